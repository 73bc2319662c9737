"""The estimates behind NaiveBayes, and their layout as text."""
