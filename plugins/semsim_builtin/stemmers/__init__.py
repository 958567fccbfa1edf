"""Stemmers."""
