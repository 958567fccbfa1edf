"""Pivoting: Bannard and Callison-Burch, "Paraphrasing with Bilingual Parallel Corpora", 2005."""
