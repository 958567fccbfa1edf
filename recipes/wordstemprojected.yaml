# Half of the vector is the word's own, and half its stem's.
extends: thesis
stemmer: hps
model:
  architecture: projected
  inputs: [word, stem]
