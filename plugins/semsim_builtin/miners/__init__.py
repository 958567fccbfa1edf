"""Relation miners."""
