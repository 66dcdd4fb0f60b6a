"""Flip each line of standard input with the negate package. A line that it fails on comes back as it was."""

import json
import logging
import sys

from negate import Negator

logging.disable(logging.WARNING)  # it warns of every sentence that it cannot parse
negator = Negator()
for line in sys.stdin.buffer:
    text = line.decode().rstrip("\n")
    try:
        flipped = negator.negate_sentence(text)
    except Exception:
        flipped = text
    print(json.dumps(flipped))
