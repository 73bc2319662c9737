"""Quinlan's C4.5 (release 8), on which J48 and PART are both built."""
