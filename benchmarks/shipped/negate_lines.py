"""Flip each line of standard input with the negate package. A line that it fails on comes back as it was."""

import json
import sys

from negate import Negator

negator = Negator()
for line in sys.stdin.buffer:
    text = line.decode().rstrip("\n")
    try:
        flipped = negator.negate_sentence(text)
    except Exception:
        flipped = text
    print(json.dumps(flipped))
