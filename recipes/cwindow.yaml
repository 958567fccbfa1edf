# CBOW that joins the window's vectors in their order.
extends: thesis
model:
  architecture: cwindow
  inputs: [word]
  dim: 100  # the hidden vector has this many columns for each of the 10 places
training: {objective: cbow, window: 5}
