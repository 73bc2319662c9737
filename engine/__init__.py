"""Data-mining experiments that give the numbers Weka prints."""
