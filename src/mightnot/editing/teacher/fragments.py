"""Where a word can go in a sentence with no finite verb: "Very easy to use" → "Not very easy to use"."""

from mightnot.editing.inflection import is_verb
from mightnot.editing.teacher.clauses import Ruling, first_word, has_finite_verb, is_question, takes_article
from mightnot.editing.teacher.parsing import Parse, Token
from mightnot.text.lexicon import HEDGE_ADVERBS, word_set

_VERDICTS = word_set(
    """great good excellent nice perfect awesome amazing wonderful fantastic bad terrible horrible awful poor
    decent solid easy cheap cute beautiful fine fast quick fun interesting useful handy sturdy comfortable
    simple lovely outstanding superb cool big huge strong reliable disappointing boring neat delicious
    friendly entertaining enjoyable happy pleased satisfied disappointed worth recommended impressed
    glad sad best worst better dependable durable affordable sharp smooth lightweight terrific brilliant ridiculous
    stupid useless worthless flimsy annoying ugly gorgeous incredible impressive soft tasty fresh clean"""
)
_DEGREES = word_set(
    "very really so too pretty quite super highly well extremely absolutely definitely totally way much real"
)
_COUNTERS = word_set("other many few several same first second last next only various")
_FORMULAS = word_set("thanks thank wow oh hello hi sorry what how why ok okay lol ah yes yeah hey")
_PLACES = word_set("at in on for from with by during after before under because")
_BEFORE_FINDING = {"not": "no", "probably": "probable", "perhaps": "possible"}
_HEADING_MARKS = word_set(": - -- = ~ * / [")


def prefix_fragment(parse: Parse, word: str, clinical: bool) -> Ruling:
    """Put `word` ("not" or a hedging adverb) in front, with the article that a headline leaves out."""
    start = first_word(parse)
    if start is None or is_question(parse):
        return "no_statement"
    if (start.near(-1).form, start.form) in (("just", "what"), ("exactly", "what")):
        return {start.i - 1: f"BEFORE:{word}"}
    if start.form in _FORMULAS:
        return "no_statement"
    if _may_hide_verb(parse):
        return None
    negating = word == "not"
    if negating and (start.form == "not" or _is_list(parse, start)):
        return "no_statement"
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
    if has_finite_verb(parse) and not (start.form in ("a", "an", "the") and _has_only_relative_verbs(parse)):
        return None
    return _prefix_phrase(parse, start, core, word, clinical)


def _may_hide_verb(parse: Parse) -> bool:
    """The parser often takes the verb of "the logs burn" or "a man dances" for a noun."""
    return any(
        is_verb(token.form, "base" if token.near(-1).tag == "NNS" else "s")
        for token in parse.tokens
        if token.near(-1).tag.startswith("NN") and token.tag not in ("IN", "RB")
    )


def _is_list(parse: Parse, start: Token) -> bool:
    """In "Great pan, fast shipping", a negator would leave the other items standing oddly."""
    commas = (token for token in parse.tokens[start.i :] if token.form == "," and token.near(-1).tag[:2] == "NN")
    return any(comma.near(1).tag[:2] in ("NN", "JJ") or comma.near(1).form == "very" for comma in commas)


def _prefix_phrase(parse: Parse, start: Token, core: Token, word: str, clinical: bool) -> Ruling:
    root = next(token for token in parse.tokens if token.head is token)
    if action := _captioned_action(root):
        return {action.i: f"BEFORE:{word}"}
    if any(token.form in _HEADING_MARKS for token in parse.tokens[start.i :]):
        return "no_statement"
    is_quality = core.tag in ("JJ", "JJR", "VBN") and not _modified_noun(core) and core.dep != "amod"
    if start.form in ("a", "an") or is_quality or (start.form == "the" and start.near(1).tag == "JJS"):
        return {start.i: f"BEFORE:{word}"}
    is_action = start.tag == "VBG" and start is root and start.near(1).tag[:2] != "NN"
    if is_action or (core.form in ("a", "an") and core is not start) or start.form in ("such", "another"):
        return {start.i: f"BEFORE:{word}"}
    if clinical and start.tag in ("JJ", "NN", "NNS") and root.tag in ("NN", "NNS"):
        return {start.i: f"BEFORE:{_BEFORE_FINDING[word]}"}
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
    return None if has_hidden_verb else _prefix_bare_phrase(parse, start, root, word)


def _captioned_action(root: Token) -> Token | None:
    """The -ing verb of a caption such as "Two boys in red playing football"."""
    verbs = (token for token in root.sentence if token.tag == "VBG" and token.dep in ("ROOT", "acl"))
    verb = next(verbs, None)
    follows_noun = verb is not None and verb.near(-1).tag[:2] == "NN" and verb.near(1).tag[:2] != "VB"
    return verb if follows_noun and root.sentence[0].tag in ("DT", "CD", "NN", "NNS", "JJ") else None


def _prefix_bare_phrase(parse: Parse, start: Token, root: Token, word: str) -> Ruling:
    """A short answer ("At the station", "The blue one") can be denied or hedged; a name or a title cannot."""
    words = [token for token in parse.tokens if token.form[0].isalnum()]
    names = sum(token.tag.startswith("NNP") for token in words)
    is_unfinished = words[-1].tag in ("DT", "IN", "CC", "TO", "PRP$", "JJ") and words[-1] is not root
    if 2 * names > len(words) or is_unfinished or len(words) < 2:
        return "no_statement"
    is_thing = root.tag.startswith("NN") and root.subtree()[0].i <= start.i <= root.i
    is_definite = start.form in ("the", "my", "our", "his", "her", "their", "your")
    is_place = start.form in _PLACES and start is root and start.near(1).form not in ("example", "fact", "addition")
    if is_place or (is_thing and is_definite):
        return {start.i: f"BEFORE:{word}"}
    if not is_thing or start.tag in ("RB", "IN"):
        return "no_statement"
    if word != "not":
        is_bare = start.tag in ("NN", "JJ") and start.form not in _COUNTERS
        article = " a" if is_bare and takes_article(root) else ""
        return {start.i: f"BEFORE:{word}{article}"}
    is_bare = start.tag in ("NN", "NNS", "JJ") and start.form not in _COUNTERS and not root.kids("conj", "appos")
    return {start.i: "BEFORE:no"} if is_bare else "no_statement"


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
