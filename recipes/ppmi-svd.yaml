# The truncated SVD of positive pointwise mutual information.
extends: counts
model:
  method: ppmi-svd
