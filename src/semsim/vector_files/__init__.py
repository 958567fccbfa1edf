"""What a plugin needs to read or write another tool's vectors."""

from semsim.storage import created
from semsim.vector_files.protocol import VectorFile, VectorFormat

__all__ = ["VectorFile", "VectorFormat", "created"]
