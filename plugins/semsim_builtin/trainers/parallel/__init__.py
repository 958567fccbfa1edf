"""Data-parallel training: workers train copies of the tables, and merge their changes between rounds."""
