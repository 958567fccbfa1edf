"""Vector files of other tools."""
