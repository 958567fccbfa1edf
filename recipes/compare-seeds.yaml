# Shows how much runs differ by their seeds alone.
grid:
  variants: [word2vec, wordgramprojected]
  repeats: 5
