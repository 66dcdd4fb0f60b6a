"""Negation, uncertainty and content as separate parts of a statement."""
