"""Recipes: YAML files, merged and overridden as plain data, then built into checked objects."""
