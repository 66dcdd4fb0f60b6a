"""The paper's tokens: lower-case words, "n't", and the marks . ! ?"""

import re

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘`´ʼ\x91\x92", "'"))
_TOKEN = re.compile(r"[.!?]|n't(?![^\W\d_])|(?:(?!n't(?![^\W\d_]))(?:[^\W\d_]|'))+")


def paper_tokens(text: str) -> list[str]:
    """Digits and other punctuation are dropped, as in the paper."""
    return _TOKEN.findall(text.lower().translate(_APOSTROPHES))
