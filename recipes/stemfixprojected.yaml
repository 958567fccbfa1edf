# Half of the vector is the stem's, and half the suffix's.
extends: thesis
stemmer: hps
model:
  architecture: projected
  inputs: [stem, suffix]
