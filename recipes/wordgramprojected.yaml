# Half of the vector is the word's own, and half the sum of its 4-grams.
extends: thesis
model:
  architecture: projected
  inputs: [word, {ngram: {size: 4}}]
