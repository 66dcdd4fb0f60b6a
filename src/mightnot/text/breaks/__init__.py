"""The evidence that a sentence ends: stops, line breaks, and headers or list items within a line.

Each module gives cuts, as offsets into a text without markup. A cut looks only a bounded way around it, and no quote
or bracket is paired, so time is linear and a stray mark harms one sentence at most.
"""
