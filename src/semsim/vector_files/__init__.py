"""What a plugin needs to read or write another tool's vectors."""

from semsim.vector_files.protocol import VectorFile, VectorFormat, created

__all__ = ["VectorFile", "VectorFormat", "created"]
