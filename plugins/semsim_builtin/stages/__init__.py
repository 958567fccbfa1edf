"""Rewrites of the tokenized corpus."""
