# CBOW that weighs each column by the word's place in the window.
extends: thesis
model:
  architecture: positional
  inputs: [word]
training: {objective: cbow, window: 5}
