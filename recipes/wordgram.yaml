# Words and 4-grams train in turns against one output table; the word's own vector is kept.
extends: thesis
model:
  architecture: {separated: {final: word}}
  inputs: [word, {ngram: {size: 4}}]
training:
  epochs: 1  # for each input, so it counts as two
