"""Tells whether two sentences say the same, and finds such pairs among articles."""

from semsim.sentence_pairs.classifier import PairClassifier

__all__ = ["PairClassifier"]
