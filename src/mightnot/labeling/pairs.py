"""The released import path of `add_pairs`."""

from mightnot.editing.teacher import add_pairs

__all__ = ["add_pairs"]
