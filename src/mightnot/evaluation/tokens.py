"""Tokens of text that a decoder may have written."""

from mightnot.text.tokens import paper_tokens

UNKNOWN = "<unk>"


def output_tokens(text: str) -> list[str]:
    """The paper's tokens, with UNKNOWN kept whole so that it matches no word of an input."""
    first, *rest = text.split(UNKNOWN)
    return paper_tokens(first) + [token for part in rest for token in (UNKNOWN, *paper_tokens(part))]
