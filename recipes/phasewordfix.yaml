# Suffixes train first, then words; the word's own vector is kept.
extends: thesis
stemmer: hps
model:
  architecture: {phased: {final: word}}
  inputs: [suffix, word]
training:
  epochs: 1  # for each input, so it counts as two
