# A word is the sum of its 4-grams, and predicts whole words.
extends: thesis
model:
  architecture: single
  inputs: [{ngram: {size: 4}}]
