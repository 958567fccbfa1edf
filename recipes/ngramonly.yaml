# A word is the sum of its 4-grams, and predicts the 4-grams of its neighbours.
extends: thesis
model:
  architecture: {single: {predict: pieces}}
  inputs: [{ngram: {size: 4}}]
