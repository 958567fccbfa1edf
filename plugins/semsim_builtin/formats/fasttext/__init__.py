"""fastText's .bin files, and its way of building a word from hashed n-grams."""
