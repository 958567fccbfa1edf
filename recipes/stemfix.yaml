# A word is the sum of its stem and its suffix.
extends: thesis
stemmer: hps
model:
  architecture: basic
  inputs: [stem, suffix]
