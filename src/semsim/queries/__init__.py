"""What can be asked of a model. Nothing here imports numba."""
