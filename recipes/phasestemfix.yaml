# Stems train first, then suffixes; their vectors are joined.
extends: thesis
stemmer: hps
model:
  architecture: phased
  inputs: [stem, suffix]
training:
  epochs: 1  # for each input, so it counts as two
