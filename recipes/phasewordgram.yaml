# 4-grams train first; each word then starts from its 4-grams' vector.
extends: thesis
model:
  architecture: {phased: {final: word, init_vectors: true}}
  inputs: [{ngram: {size: 4}}, word]
training:
  epochs: 1  # for each input, so it counts as two
