"""Finders of entities and lemmas in raw text."""
