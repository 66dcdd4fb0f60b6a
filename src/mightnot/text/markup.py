"""HTML tags and Markdown marks: characters that shape a text and say nothing."""

import re
from typing import NamedTuple

PARAGRAPH_BREAK = "\u2029"

_BLOCKS = (
    "article|aside|blockquote|body|caption|center|dd|details|div|dl|dt|figcaption|figure|footer|form|h[1-6]|head|"
    "header|hr|html|li|link|main|meta|nav|ol|p|pre|section|summary|table|tbody|tfoot|thead|title|tr|ul"
)
_INLINE = (
    "a|abbr|b|big|button|cite|code|del|em|font|i|img|input|ins|kbd|label|mark|o:p|q|s|small|span|strike|strong|"
    "sub|sup|time|tt|u|wbr"
)
# Only known names and attributes with values make a tag, so "<not tested>" and "a<b and c>d" stay words.
_ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))*+\s*+/?>"""
_ADDRESS = r"\]\((?:https?:|mailto:|[./\#])[^\s()\[]*+\)"
_EMPHASIS = r"(?:[*_]{1,3}+|~~|`)"
_MARK = re.compile(
    rf"""
    (?=[<*_~`\[\]\#>])(?:
      </?(?:(?P<block>{_BLOCKS})|(?P<cell>t[dh])|(?P<inline>{_INLINE})){_ATTRIBUTES}
    | (?P<br></?br{_ATTRIBUTES}(?:\r?\n)?)
    | (?P<hidden><!--[^<>]*-->|<!doctype[^<>]*+>|<(?:style|script)[^<>]*+>[^<]*+</(?:style|script)>)
    | (?P<link>\[(?=[^\[\]]++{_ADDRESS})) | (?P<address>{_ADDRESS})
    | (?P<line>^(?:\#{{1,6}}[ ]|>[> ]*+(?=[a-z]{{2}}|[ai]\b|\r?$)))
    | (?<=[\w.!?:%])(?<![*_~`])(?!(?<=\d)\*(?!\*))(?P<closer>{_EMPHASIS})(?![\w*~`])(?!(?<=[*_])[("“][a-z])
    | (?:(?<![\w*~`])|(?=\*\*n['’]t))(?P<opener>{_EMPHASIS})(?=[\w("“\[<&])
    | (?<=[)"”\]>;,])(?P<late_closer>{_EMPHASIS})(?![\w*~`])
    )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_READINGS = {"block": PARAGRAPH_BREAK, "cell": " ", "br": "\n"}


class Mark(NamedTuple):
    """An opener and its closer share a `name`. `reading` is the white space that the mark stands for, if any."""

    start: int
    end: int
    name: str
    opens: bool
    reading: str


def find_marks(text: str) -> list[Mark]:
    """Marks need no partner, since emphasis may open in one sentence and close in another."""
    return [_mark(found) for found in _MARK.finditer(text)]


def _mark(found: re.Match[str]) -> Mark:
    kind = found.lastgroup or ""
    is_tag = kind in ("block", "cell", "inline")
    opens = found[0][1] != "/" if is_tag else kind in ("link", "line", "opener")
    name = found[kind].lower() if is_tag else "[" if kind == "address" else "".join(sorted(found[0]))
    return Mark(found.start(), found.end(), name, opens, _READINGS.get(kind, ""))
