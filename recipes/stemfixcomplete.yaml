# Stem and suffix are summed, and predict both stems and suffixes.
extends: thesis
stemmer: hps
model:
  architecture: complete
  inputs: [stem, suffix]
