# Compares word2vec with and without punctuation.
extends: word2vec
training:
  epochs: 1
grid:
  vary:
    tokenizer: [partial, complete]
