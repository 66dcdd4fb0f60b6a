"""The parser-based teacher that the edit decoder learns from."""

from mightnot.editing.teacher.teacher import add_pairs

__all__ = ["add_pairs"]
