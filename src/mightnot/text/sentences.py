"""Where the sentences of a text begin and end."""

import re

import sentencex

_SURROGATE = re.compile("[\ud800-\udfff]")
# The library takes "!" or "?" before a small letter for part of a name, as in "Yahoo! is".
_LOWER_CASE_END = re.compile(r"(?<!\S)[a-z']*+[!?]++(?=\s++\w)")
_LETTER = re.compile(r"[^\W\d_]")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Character spans, in order, that cover every non-space character and have no space at either end."""
    spans: list[tuple[int, int]] = []
    start = previous = 0
    for cut in _cuts(text):
        # A piece without letters, such as the "1." of a list, belongs to the next sentence.
        if _LETTER.search(text, previous, cut):
            spans.append(_trimmed(text, start, cut))
            start = cut
        previous = cut
    if text[start:].strip():
        spans.append(_trimmed(text, spans.pop()[0] if spans else start, len(text)))
    return spans


def _cuts(text: str) -> list[int]:
    # The library cannot take half of a surrogate pair.
    boundaries = sentencex.get_sentence_boundaries("en", _SURROGATE.sub("\ufffd", text))
    ends = (boundary["end_index"] for boundary in boundaries)
    # It also cuts inside "Amazon.Com" and "ASP.NET", so keep only the cuts beside a space.
    inner = [end for end in ends if 0 < end < len(text) and (text[end - 1].isspace() or text[end].isspace())]
    return sorted({*inner, *(found.end() for found in _LOWER_CASE_END.finditer(text)), len(text)})


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
