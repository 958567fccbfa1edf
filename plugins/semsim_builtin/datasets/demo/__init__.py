"""A Czech demo corpus with its own test sets, generated from a model-written lexicon and templates."""
