# Stems and suffixes train in turns; their vectors are joined.
extends: thesis
stemmer: hps
model:
  architecture: separated
  inputs: [stem, suffix]
training:
  epochs: 1  # for each input, so it counts as two
