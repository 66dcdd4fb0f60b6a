"""Where a word can go in a sentence with no finite verb: "Very easy to use" → "Not very easy to use"."""

from mightnot.labeling.pairs.clauses import Outcome, first_word, has_finite_verb, is_question, takes_article
from mightnot.labeling.pairs.parsing import Parse, Token
from mightnot.text.lexicon import HEDGE_ADVERBS, word_set

_VERDICTS = word_set(
    """great good excellent nice perfect awesome amazing wonderful fantastic bad terrible horrible awful poor
    decent solid easy cheap cute beautiful fine fast quick fun interesting useful handy sturdy comfortable
    simple lovely outstanding superb cool big huge strong reliable disappointing boring neat delicious
    friendly entertaining enjoyable happy pleased satisfied disappointed worth recommended impressed
    glad sad best worst better dependable durable affordable sharp smooth lightweight terrific brilliant"""
)
_DEGREES = word_set(
    "very really so too pretty quite super highly well extremely absolutely definitely totally way much real"
)
_COUNTERS = word_set("other many few several same first second last next only various")
_FORMULAS = word_set("thanks thank wow oh hello hi sorry what how ok okay lol")


def prefix_fragment(parse: Parse, word: str, clinical: bool) -> Outcome:
    """Put `word` ("not" or a hedging adverb) in front, with the article that a headline leaves out."""
    start = first_word(parse)
    if start is None or start.form in _FORMULAS or is_question(parse):
        return "no_statement"
    negating = word == "not"
    if start.tag == "RB" and start.near(1).form == "," and start.near(2).form[:1].isalpha():
        start = start.near(2)
    elif (start.form, start.near(1).form, start.near(2).form, start.near(3).form) == (
        "all",
        "in",
        "all",
        ",",
    ):
        start = start.near(4)
    if not start.form or (start.form == "far" and start.near(-1).form == "so"):
        return "no_statement"
    if start.near(-1).form == "so" and start.tag in ("JJ", "RB"):
        start = start.near(-1)
    if start.near(-1).form == "just" and not negating:
        start = start.near(-1)
    while start.form in HEDGE_ADVERBS or (negating and start.form in ("definitely", "absolutely", "certainly")):
        start = start.near(1)
    if start.form in ("definitely", "certainly") and word == "probably":
        return {start.i: "REPLACE:probably"}
    if start.form in ("not", "no", "never", "nothing") and start.near(1).form[:1].isalpha():
        return {start.i: f"BEFORE:{word}"}
    core = start
    while core.form in _DEGREES or (core.form.endswith("ly") and core.near(1).tag in ("JJ", "VBN")):
        core = core.near(1)
    if core.form == "not" and not negating:
        return {start.i: f"BEFORE:{word}"}
    noun = _modified_noun(core)
    in_subject = any(token.dep.startswith("nsubj") for token in (noun, core) if token)
    if core.form in _VERDICTS and not in_subject and not clinical:
        article = " a" if noun and takes_article(noun) else ""
        article = " the" if noun and core.form in ("best", "worst") else article
        return {start.i: f"BEFORE:{word}{article}"}
    if has_finite_verb(parse) and not (start.form in ("a", "an") and _has_only_relative_verbs(parse)):
        return None
    return _prefix_phrase(parse, start, core, word, clinical)


def _prefix_phrase(parse: Parse, start: Token, core: Token, word: str, clinical: bool) -> Outcome:
    root = next(token for token in parse.tokens if token.head is token)
    actions = [verb for verb in (root, *root.kids("acl")) if verb.tag == "VBG" and verb.near(-1).tag[:2] == "NN"]
    if actions and len(parse.tokens) < 20 and root.i < 5:
        return {actions[0].i: f"BEFORE:{word}"}
    if any(token.form in (":", "-") for token in parse.tokens):
        return "no_statement"
    is_quality = core.tag in ("JJ", "JJR", "VBN") and not _modified_noun(core) and core.dep != "amod"
    if start.form in ("a", "an") or is_quality or (start.form == "the" and start.near(1).tag == "JJS"):
        return {start.i: f"BEFORE:{word}"}
    is_action = start.tag == "VBG" and start is root and start.near(1).tag[:2] != "NN"
    if is_action or (core.form in ("a", "an") and core is not start) or start.form in ("such", "another"):
        return {start.i: f"BEFORE:{word}"}
    if clinical and start.tag in ("JJ", "NN", "NNS") and root.tag in ("NN", "NNS"):
        return {start.i: f"BEFORE:{'no' if word == 'not' else word}"}
    if (start.form, start.near(1).form) in (("lots", "of"), ("one", "of"), ("plenty", "of")):
        return {start.i: f"BEFORE:{word}"}
    noun = _modified_noun(core)
    if (
        len(parse.tokens) < 10
        and core.tag == "JJ"
        and noun
        and noun.tag in ("NN", "NNS")
        and not clinical
        and core.form not in _COUNTERS
    ):
        return {start.i: f"BEFORE:{word}{' a' if takes_article(noun) else ''}"}
    # The parser takes many a verb of a technical sentence for a noun or a participle.
    has_hidden_verb = any(
        token.tag in ("VBN", "VB") and (token is root or token.kids("dobj")) and token.i > 0 for token in parse.tokens
    )
    return None if has_hidden_verb else "no_statement"


def _modified_noun(adjective: Token) -> Token | None:
    """The last noun of "great little travel mug", going by tags, as fragments are parsed badly."""
    word = adjective.near(1)
    while word.tag in ("JJ", "VBG", "VBN") and word.near(1).tag[:2] in ("NN", "JJ"):
        word = word.near(1)
    if adjective.form == "worth" or not word.tag.startswith("NN"):
        is_attributive = adjective.dep == "amod" and adjective.head.i > adjective.i
        return adjective.head if is_attributive and adjective.form != "worth" else None
    while word.near(1).tag.startswith("NN"):
        word = word.near(1)
    return word


def _has_only_relative_verbs(parse: Parse) -> bool:
    verbs = (token for token in parse.tokens if token.tag in ("VBZ", "VBP", "VBD", "MD"))
    return all(any(above.dep == "relcl" for above in (verb, *verb.ancestors())) for verb in verbs)
