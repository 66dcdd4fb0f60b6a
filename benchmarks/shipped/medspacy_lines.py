"""medspaCy's default pipeline over JSON lines on standard input. It runs in medspaCy's own environment.

With a file of terms it finds them in each {"text": …}. Without one it judges each {"text": …, "span": [start, end]}.
"""

import json
import sys
from pathlib import Path

import medspacy
from loguru import logger
from medspacy.ner import TargetRule

logger.remove()  # the sentence splitter logs every token
nlp = medspacy.load()
rows = [json.loads(line) for line in sys.stdin]
if sys.argv[1:]:
    terms = Path(sys.argv[1]).read_text("utf-8").splitlines()
    nlp.get_pipe("medspacy_target_matcher").add([TargetRule(term, "TERM") for term in terms])
    docs = nlp.pipe(row["text"] for row in rows)
else:
    docs = list(nlp.pipe((row["text"] for row in rows), disable=["medspacy_context"]))
    for doc, row in zip(docs, rows, strict=True):
        doc.ents = [doc.char_span(*row["span"], label="TERM", alignment_mode="expand")]
        nlp.get_pipe("medspacy_context")(doc)
for doc in docs:
    print(json.dumps([[one._.is_negated, one._.is_uncertain, one._.is_hypothetical] for one in doc.ents]))
