# One vector for each word.
extends: thesis
model:
  architecture: single
  inputs: [word]
