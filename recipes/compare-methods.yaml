# Compares the count models with word2vec, on the same words and at the same width.
grid:
  variants: [word2vec, hal, lsa, ppmi-svd, glove]
