"""Times the engine beside warm Weka and scikit-learn."""
