"""What stumps, REPTree, RandomTree and the ensembles built from them share."""
