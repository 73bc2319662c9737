"""Pure functions that read an answer, judge it and turn verdicts into a score."""
