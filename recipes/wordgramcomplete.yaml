# The word and its 4-grams are summed, and predict both words and 4-grams.
extends: thesis
model:
  architecture: complete
  inputs: [word, {ngram: {size: 4}}]
