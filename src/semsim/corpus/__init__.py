"""From files or Python objects to a memory-mapped array of token ids."""
