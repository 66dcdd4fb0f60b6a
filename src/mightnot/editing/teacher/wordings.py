"""Other ways to word an added cue. The tagger is not taught to write them, but must read and remove them."""

import re
from random import Random

from mightnot.editing.mends.operations import apply_mended
from mightnot.editing.teacher.clauses import Clause, main_clause
from mightnot.editing.teacher.parsing import Parse
from mightnot.schema.rows import Edit
from mightnot.text.lexicon import BE

_ADVERBS = ("probably",) * 4 + ("possibly", "likely", "apparently", "presumably", "most likely")
_MODALS = ("might", "might", "may", "may", "may")
_FRAMES = (
    *("i think", "maybe", "perhaps") * 3,
    *("i think that", "i believe", "i believe that", "i guess", "i suppose", "i suspect", "apparently"),
    *("it seems", "it seems that", "it seems like", "it appears that", "it is possible that"),
)
_FORMAL_FRAMES = ("perhaps", "it seems that", "it appears that", "it is possible that", "it is likely that")
_LAST_WORD_END = re.compile(r"(?<=\w)(?=[\s.!]*$)")


def reworded(parse: Parse, edit: Edit, formal: bool, random: Random) -> str | None:
    """The text that the edit makes, often with another cue of the same kind."""
    clause = main_clause(parse)
    tags = {index: _other_hedge(tag, clause, formal, random) for index, tag in edit.tags.items()}
    negates_clause = clause is not None and tags.get(clause.finite.i, "").startswith(("NOT", "DO_NOT"))
    ending = ""
    if clause and negates_clause and clause.mood == "statement":
        if random.random() < 0.3 and (others := _other_negations(clause)):
            tags = random.choice(others)
        elif random.random() < 0.25 and len(parse.tokens) < 9 and not formal:
            ending = _polarity_ending(clause, random)
    text = apply_mended(parse.text, parse.words, tags, contract=not formal and random.random() < 0.6)
    if text and ending:
        return _LAST_WORD_END.sub(f" {ending.upper() if text.isupper() else ending}", text, count=1)
    return text


def _other_hedge(tag: str, clause: Clause | None, formal: bool, random: Random) -> str:
    operation, _, cue = tag.partition(":")
    if operation in ("ADVERB", "AFTER") and cue == "probably":
        return f"{operation}:{random.choice(_ADVERBS)}"
    if clause is None:
        return tag
    if operation == "MODAL" and random.random() < 0.4 and _can_seem(clause):
        return f"MODAL:{random.choice(('seem', 'seem', 'appear'))}{'s' if clause.tense == 's' else ''} to"
    if cue == "might":
        return f"{operation}:{random.choice(_MODALS)}"
    if operation == "BEFORE" and cue in ("i think", "perhaps") and clause.mood == "statement":
        return f"BEFORE:{random.choice(_FORMAL_FRAMES if formal else _FRAMES)}"
    return tag


def _can_seem(clause: Clause) -> bool:
    return clause.finite.tag != "MD" and clause.finite.near(1).form not in ("not", "n't")


def _other_negations(clause: Clause) -> list[dict[int, str]]:
    head, finite = clause.head, clause.finite
    others = []
    if clause.subject is not None and clause.subject.form in ("someone", "somebody", "something"):
        return [{clause.subject.i: "REPLACE:nothing" if clause.subject.form == "something" else "REPLACE:nobody"}]
    if head.kids("expl") or head.form in ("has", "have", "had", "found", "showed", "shows", "made", "saw"):
        articles = (word for noun in head.kids("dobj", "attr") for word in noun.kids("det"))
        others += [
            {word.i: "REPLACE:no"}
            for word in articles
            if word.form in ("a", "an", "some")
            and word.near(1).form not in ("lot", "few", "little", "very", "couple", "bit")
        ] * 4
    if finite.near(-1).tag == "RB" or finite.near(1).tag == "RB":
        return others
    if not clause.has_auxiliary:
        others.append({finite.i: "ADVERB:never"})
        if clause.tense != "past":
            others.append({finite.i: "ADVERB:no longer"})
    elif finite.form not in BE and finite.form not in ("do", "does", "did"):
        others.append({finite.i: "AFTER:never"})
    return others


def _polarity_ending(clause: Clause, random: Random) -> str:
    if clause.has_auxiliary and clause.finite.form in ("has", "have", "'ve"):
        return "yet"
    return random.choice(("at all", "either") if clause.tense == "past" else ("at all", "anymore", "either"))
