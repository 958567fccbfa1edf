# Words and stems train in turns; the word's own vector is kept.
extends: thesis
stemmer: hps
model:
  architecture: {separated: {final: word}}
  inputs: [word, stem]
training:
  epochs: 1  # for each input, so it counts as two
