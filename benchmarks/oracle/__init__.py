"""Real Weka behind the protocol of `tenfold experiment`."""
