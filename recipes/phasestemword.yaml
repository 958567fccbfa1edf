# Stems train first, then words; the word's own vector is kept.
extends: thesis
stemmer: hps
model:
  architecture: {phased: {final: word}}
  inputs: [stem, word]
training:
  epochs: 1  # for each input, so it counts as two
