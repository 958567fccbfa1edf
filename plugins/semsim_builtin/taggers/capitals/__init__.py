"""A tagger that needs no model: it goes by capital letters, digits and a dictionary of lemmas."""
