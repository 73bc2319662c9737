"""What the linear schemes share: numeric encoding, least squares and the logistic likelihood."""
