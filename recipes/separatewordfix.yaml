# Words and suffixes train in turns; the word's own vector is kept.
extends: thesis
stemmer: hps
model:
  architecture: {separated: {final: word}}
  inputs: [word, suffix]
training:
  epochs: 1  # for each input, so it counts as two
