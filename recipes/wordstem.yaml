# Word and stem are summed in training; the word's own vector is kept.
extends: thesis
stemmer: hps
model:
  architecture: {basic: {final: word}}
  inputs: [word, stem]
