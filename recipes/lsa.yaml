# The truncated SVD of words' weighted counts in documents.
extends: counts
model:
  method: lsa
