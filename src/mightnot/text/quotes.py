"""Quoted stretches of a text."""

import re

from mightnot.schema.rows import Offsets

# An inch mark follows its number, so it opens nothing. Single quotes count only around speech, which ends in a mark.
_QUOTED = re.compile(
    r"""(?<![\w.,!?])(?:["“]|``)(?:(?!``|'')[^"“”]){1,2000}(?:["”]|'')
      | (?<![\w.,!?])[‘'](?=[A-Z])[^\n‘"“]{1,400}?[,.!?][’'](?!\w)""",
    re.VERBOSE,
)


def quoted_spans(text: str) -> list[Offsets]:
    return [found.span() for found in _QUOTED.finditer(text)]
