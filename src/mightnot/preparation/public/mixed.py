"""The corpus of the shipped model: reviews, science, fiction and clinical notes, of every length."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from mightnot.corpus import labelled, written
from mightnot.corpus.annotated import FACTORS
from mightnot.corpus.sieve import LONGEST, SHORTEST, Sieve, text_key
from mightnot.corpus.sources import bioscope, cdsco, negex, sfu, szeged
from mightnot.corpus.sources.amazon import read_amazon
from mightnot.corpus.sources.yelp import read_yelp
from mightnot.corpus.spacing import detokenise
from mightnot.labeling.weak import fit_labeller
from mightnot.preparation.public.augmented import AMAZON, draw_sentences
from mightnot.preparation.public.harmonise import harmonise
from mightnot.preparation.public.reserved import is_reserved, scoring_keys
from mightnot.preparation.public.word_rows import (
    CueWordings,
    with_concepts,
    with_kinds,
    with_narrow_cues,
    with_narrow_flips,
    with_wide_cues,
    without_disputed_label,
)
from mightnot.preparation.unsaved import UnsavedCorpus
from mightnot.schema.rows import SPLITS, Row

SFU_LONG = "sfu-long"
BIOSCOPE_DEV_ROWS = 600
DEV_ROWS_PER_SOURCE = 100
SHORT_AMAZON_ROWS = 30_000
LONG_AMAZON_ROWS = 15_000
YELP_ROWS = 12_000
LONGEST_REVIEW = 45
LABELLED_DEV_EVERY = 20
WIKIPEDIA_DEV_ROWS = 500
PLAIN_WIKIPEDIA_EVERY = 2
LONGEST_WIKIPEDIA = 60
FLIPPED_SHARE = 0.4
# The parser is least often wrong on these.
CLAIM_SOURCES = ("amazon", "yelp", sfu.SOURCE.name, SFU_LONG, cdsco.SOURCE.name, bioscope.SOURCE.name)


def build_mixed(seed: int) -> UnsavedCorpus:
    return with_pairs(gather(seed), seed)


def with_pairs(corpus: UnsavedCorpus, seed: int, parse_cache: Path | None = None) -> UnsavedCorpus:
    """Fill the missing labels and add edits and flipped rows. This parses every row, so it is slow."""
    from mightnot.editing.teacher.claims import with_claims
    from mightnot.editing.teacher.parsing import Parser
    from mightnot.editing.teacher.teacher import paired_rows

    parser = Parser(parse_cache)
    teach = partial(paired_rows, parser=parser, seed=seed)
    splits = {}
    for split, rows in corpus.splits.items():
        # A flip would get its cues from the rules, which know fewer than these rows show.
        wikipedia = [row for row in rows if row.source == szeged.SOURCE.name]
        own = [row for row in rows if row.source.startswith(labelled.SOURCE)]
        others = [row for row in rows if not row.source.startswith((szeged.SOURCE.name, labelled.SOURCE))]
        paired = list(with_narrow_flips(teach(others, flipped_share=0 if split == "test" else FLIPPED_SHARE)))
        splits[split] = paired + [without_disputed_label(row) for row in teach(own, flipped_share=0) + wikipedia]
    # A flip can land on a held-out text.
    reserved = corpus.reserved | {text_key(row.text) for row in splits["dev"] + splits["test"]}
    free = [row for row in splits["train"] if not is_reserved(row.text, reserved)]
    wordings = CueWordings([row for row in corpus.splits["train"] if row.source.startswith(labelled.SOURCE)])
    train = [row for row in free if row.gold or row.spans or not wordings.are_overlooked(row)]
    train = [with_claims(row, parser.parse(row.text)) if row.source in CLAIM_SOURCES else row for row in train]
    read = len(splits["train"])
    counts = {"read": read, "kept": len(train), "reserved": read - len(free), "cue_overlooked": len(free) - len(train)}
    return replace(corpus, splits={**splits, "train": train}, counts={**corpus.counts, "paired train": counts})


def gather(seed: int) -> UnsavedCorpus:
    """Every source's rows, before pairs. SFU is split as in sfu-amazon, whose dev and test stay unseen."""
    sentences = sfu.read_sentences()
    paper_sieve = Sieve()
    statements, statement_counts = sfu.split_statements(sentences, seed, paper_sieve)
    amazon, _ = draw_sentences(AMAZON, seed, paper_sieve)

    held_out = {text_key(row.text) for row in statements["dev"] + statements["test"]}
    reserved = scoring_keys() | {text_key(text) for _, text in amazon["dev"] + amazon["test"]}
    mix = _Mix(random.Random(seed), reserved, Sieve(shortest=1, longest=None, seen=set(held_out)))
    mix.splits["dev"] += statements["dev"]
    mix.splits["test"] += statements["test"]
    mix.splits["train"] += map(_mended_review, mix.admitted(statements["train"]))
    # The training statements were counted a second time as they joined the mix.
    mix.counts[sfu.SOURCE.name].update(statement_counts)
    mix.counts[sfu.SOURCE.name].subtract(dict.fromkeys(("read", "kept"), len(statements["train"])))

    _add_whole_sentences(mix, sentences, held_out)
    _add_abstracts(mix)
    own = [*map(with_narrow_cues, labelled.written_rows()), *labelled.public_rows()]
    _add_labelled(mix, with_concepts(own, negex.read_half(scoring=False)))
    _add_wikipedia(mix)
    mix.add(map(harmonise, cdsco.read_part("training")))
    mix.add(written.write_rows(seed))
    _add_reviews(mix, amazon["train"], random.Random(seed))
    return UnsavedCorpus(mix.splits, mix.counts, *fit_labeller(statements), reserved=frozenset(reserved))


@dataclass
class _Mix:
    rng: random.Random
    reserved: set[str]
    sieve: Sieve
    splits: dict[str, list[Row]] = field(default_factory=lambda: {split: [] for split in SPLITS})
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def admitted(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if is_reserved(row.text, self.reserved):
                self.leave_out(row.source, "reserved")
            elif self.sieve.admits(row.text, self.counts[row.source]):
                yield row

    def leave_out(self, source: str, reason: str) -> None:
        self.counts[source].update(["read", reason])

    def add(self, rows: Iterable[Row], dev_rows: int | None = None) -> None:
        """Give a few random rows to dev, and the rest to train."""
        kept, dev_rows = list(self.admitted(rows)), DEV_ROWS_PER_SOURCE if dev_rows is None else dev_rows
        self.rng.shuffle(kept)
        self.splits["dev"] += kept[:dev_rows]
        self.splits["train"] += kept[dev_rows:]


def _mended_review(row: Row) -> Row:
    """SFU's scopes are left out: they stop sooner than those of every other source."""
    return harmonise(replace(row, spans=()), mend_omissions=True)


def _add_whole_sentences(mix: _Mix, sentences: list[sfu.Sentence], held_out: set[str]) -> None:
    trained = {text_key(row.text) for row in mix.splits["train"]}
    overlapping: list[Row] = []
    unseen: list[Row] = []
    for sentence in sentences:
        keys = {text_key(row.text) for row in sentence.statement_rows()}
        if keys & held_out:
            mix.leave_out(SFU_LONG, "holds_held_out_statement")
        else:
            row = _mended_review(sentence.whole_row(SFU_LONG))
            (overlapping if keys & trained else unseen).append(row)
    mix.splits["train"] += mix.admitted(overlapping)
    mix.add(unseen)


def _add_abstracts(mix: _Mix) -> None:
    kinds = {row.text: row.spans for row in szeged.read_biology(scoring=False)}
    documents = [with_kinds(rows, kinds) for rows in bioscope.read_abstracts()]
    mix.rng.shuffle(documents)
    dev: list[Row] = []
    for rows in documents:
        if len(dev) < BIOSCOPE_DEV_ROWS:
            dev += mix.admitted(rows)
        else:
            mix.splits["train"] += map(harmonise, mix.admitted(rows))
    mix.splits["dev"] += dev


def _add_labelled(mix: _Mix, rows: Iterable[Row]) -> None:
    """A row's split follows from its words, so it stays as rows are added. "?Sprain" and "Sprain" both count."""
    taken, texts = set(mix.sieve.seen), set()
    for row in rows:
        key = text_key(row.text)
        if is_reserved(row.text, mix.reserved):
            mix.leave_out(row.source, "reserved")
        elif key in taken or row.text in texts:
            mix.leave_out(row.source, "duplicate")
        else:
            texts.add(row.text)
            mix.sieve.seen.add(key)
            mix.counts[row.source].update(["read", "kept"])
            mix.splits["dev" if zlib.crc32(key.encode()) % LABELLED_DEV_EVERY == 0 else "train"].append(row)


def _add_wikipedia(mix: _Mix) -> None:
    rows = [with_wide_cues(row) for row in szeged.read_wikipedia(scoring=False)]
    rows = [row for row in rows if len(row.text.split()) <= LONGEST_WIKIPEDIA]
    plain = [row for row in rows if not row.cues][::PLAIN_WIKIPEDIA_EVERY]
    mix.add([row for row in rows if row.cues] + plain, dev_rows=WIKIPEDIA_DEV_ROWS)


def _add_reviews(mix: _Mix, short_amazon: list[tuple[int, str]], rng: random.Random) -> None:
    long_amazon = _sample(read_amazon(), LONGEST + 1, LONGEST_REVIEW, LONG_AMAZON_ROWS, rng)
    yelp = _sample(read_yelp(), SHORTEST, LONGEST, YELP_ROWS, rng)
    for source, sentences in ("amazon", short_amazon[:SHORT_AMAZON_ROWS] + long_amazon), ("yelp", yelp):
        mix.add(_unlabelled(f"{source}-{number}", text, source, rng) for number, text in sentences)


def _sample(texts: Iterable[str], shortest: int, longest: int, size: int, rng: random.Random) -> list[tuple[int, str]]:
    distinct = {text: number for number, text in enumerate(texts) if shortest <= len(text.split()) <= longest}
    return [(distinct[text], text) for text in rng.sample(list(distinct), min(size, len(distinct)))]


def _unlabelled(identifier: str, text: str, source: str, rng: random.Random) -> Row:
    while "_num_" in text:
        text = text.replace("_num_", str(rng.choice([2, 3, 4, 5, 10, 15, 20, 30, 45])), 1)
    if rng.random() < 0.5:
        text = detokenise(text)
    return Row(identifier, text, {factor.field: None for factor in FACTORS}, source, gold=False)
