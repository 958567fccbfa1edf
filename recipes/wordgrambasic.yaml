# The word's own vector and its 4-grams are summed, as in fastText.
extends: thesis
model:
  architecture: basic
  inputs: [word, {ngram: {size: 4}}]
