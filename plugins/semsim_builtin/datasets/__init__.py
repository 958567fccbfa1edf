"""Data that recipes can name."""
