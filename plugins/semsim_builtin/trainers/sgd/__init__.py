"""Stochastic gradient descent as small matrix products. docs/trainer.md explains the method."""
