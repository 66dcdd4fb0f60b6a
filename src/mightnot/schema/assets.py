"""What a network needs beside its recipe and weights."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Assets:
    """Each is empty unless a part of the recipe uses it. `varied` names the factors with several wordings."""

    vocabulary: list[str] = field(default_factory=list)
    tokenizer: str = ""
    transformer: dict[str, Any] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    variants: int = 1
    varied: list[str] = field(default_factory=list)
    rewriter_tags: list[str] = field(default_factory=list)
    rewriter_refusals: list[str] = field(default_factory=list)
