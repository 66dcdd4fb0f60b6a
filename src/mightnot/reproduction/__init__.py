"""The paper's experiments, from public data to one report."""

from mightnot.errors import needs_extra

with needs_extra("train", "reproduce"):
    from mightnot.reproduction.run import reproduce

__all__ = ["reproduce"]
