"""Support vector machines: kernels, training and the joining of pairwise answers."""
