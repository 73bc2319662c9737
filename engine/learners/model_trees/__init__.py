"""Trees with a linear model at each node, as in Wang and Witten's M5′."""
