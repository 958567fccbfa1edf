"""DIRT: Lin and Pantel, "Discovery of Inference Rules from Text", 2001."""
