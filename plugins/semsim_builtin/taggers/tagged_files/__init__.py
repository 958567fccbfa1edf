"""Readers of text whose entities are marked."""
