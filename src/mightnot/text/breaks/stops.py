"""Which full stops, question marks, exclamation marks and emoji end a sentence."""

import re
from collections.abc import Iterator

from mightnot.text.breaks import signs
from mightnot.text.breaks.signs import EMOJI, LINE_BREAKS, SPACE, STARTERS, SUBJECTS

_REACH = 40
# Not "it", which ends the names of Italian sites.
_UNSPACED_STARTERS = SUBJECTS - {"it"} | {"denies", "no", "not", "patient", "pt", "reports"}
_FACE = rf"(?:[{EMOJI}][\ufe0f\u200d]*+|(?:[:;=][-']?(?:[()]++|[DP/|](?![\w/]))|<3|\^_?\^)(?![^\W_]))"
_END = re.compile(
    rf"""
    (?=[.!?…。！？।؟:;=<^{EMOJI}])(?:
      (?P<stop>[.!?…。！？।؟]++(?:[ ][.!?]++(?!\S))*+)
      (?P<closers>(?:["”’»)\]」』）]|'(?![a-z])|\[\d[\d,–-]{{0,12}}\]|[ ](?:[)\]”]|'')(?!\w))*+)
      (?P<faces>(?:{SPACE}?{_FACE})*+)
    | {_FACE}(?:{SPACE}?{_FACE})*+(?![.!?,])
    )""",
    re.VERBOSE,
)
_NEXT = re.compile(r"""(?P<gap>\s*+)(?P<openers>["“‘'`(\[¿¡]{0,3}+)(?P<word>[^\W_]{0,40}+)(?P<then>.?)""", re.DOTALL)
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]")
_ITEM_NUMBER = re.compile(
    rf"(?:^|[{LINE_BREAKS}]|(?<!\d):|[.!?]\s(?!\s*\d))\s*(?:\d{{1,3}}(?:\.\d\d?)*|[a-h]|[ivx]{{1,4}}|[IVX]{{1,4}})\Z"
)
_LAST_PART = re.compile(r"(?:.*[/-])?(?:\w{3,}\.)*")
_ADDRESS = re.compile(r"://|www\.|@|\\|\w\.[a-z]")
_LINE_BREAK = re.compile(f"[{LINE_BREAKS}]")


def stop_cuts(text: str, abbreviations: frozenset[str]) -> Iterator[int]:
    for end in _END.finditer(text):
        following = _NEXT.match(text, end.end())
        if following and (following["word"] or following["then"]) and _ends(end, following, abbreviations):
            yield end.end() - (not following["gap"] and end[0][-1] == '"' and _opens_quote(end))


def _opens_quote(end: re.Match[str]) -> bool:
    """In 'It broke."Never again", I said', with no space to tell by, no quote is open yet."""
    return not end.string.count('"', max(end.start() - 10 * _REACH, 0), end.start()) % 2


def _ends(end: re.Match[str], following: re.Match[str], abbreviations: frozenset[str]) -> bool:
    stop, after = end["stop"], following["word"]
    before = end.string[max(end.start() - _REACH, 0) : end.start()]
    earlier, token = ["", "", *before.rsplit(None, 2)][-2:]
    word = token.lstrip("\"“‘'([")
    if stop is None:
        # "I ❤️ London" goes on.
        is_object = word.lower() in signs.NEVER_LAST or word.lower() in ("i", "we")
        at_line_start = not token or bool(_LINE_BREAK.search(before[len(before.rstrip()) :]))
        return not (is_object or at_line_start) and (after[:1].isupper() or after in SUBJECTS)
    if stop[0] in "。！？।؟":
        return True
    if not after and following["then"] in ",;:":
        return False
    if end["faces"]:
        return True
    if not following["gap"]:
        return _ends_unspaced(end, token, word, following, abbreviations)
    if stop == ".":
        if word and (word[0].isdigit() or not word[1:].strip("ivxIVX")) and _ITEM_NUMBER.search(before):
            return _is_value(earlier, word)
        if (verdict := _ends_abbreviation(earlier, word, following, abbreviations)) is not None:
            return verdict
    elif stop[0] in "!?" and token[-1:] in ("(", "[", ",", ":"):
        return False  # "(!)", and the doubt of "cough, ? pneumonia"
    if _LINE_BREAK.search(following["gap"]):
        return True
    if stop[0] == "…" or stop.replace(" ", "").startswith(".."):
        return after[:1].isupper()
    if not (after.islower() and after[0].isalpha()):
        return True
    return _ends_before_lower_case(end, word, after)


def _is_value(earlier: str, number: str) -> bool:
    """Whether this is the number of "Pain score: 7." and not that of "Plan: 1. Rest"."""
    return earlier.endswith(":") and number[0].isdigit() and number != "1"


def _ends_abbreviation(earlier: str, word: str, following: re.Match[str], own: frozenset[str]) -> bool | None:
    """None if the word is no abbreviation."""
    if not word.isalpha():
        word = _LAST_PART.sub("", word, count=1)  # of "mg/ml", "non-U.S" or "Maj.Gen"
    form, after = word.lower(), following["word"]
    is_capital = after[:1].isupper()
    is_starter = is_capital and after.lower() in STARTERS and following["then"] != "."
    is_new_line = bool(_LINE_BREAK.search(following["gap"]))
    is_initial = len(word) == 1 and word.isalpha()
    if is_initial and (
        earlier.lower() in signs.LABELLED or (word in "ABCD" and earlier[-5:].islower() and len(earlier) > 5)
    ):
        return not after.islower() or after in SUBJECTS or is_new_line
    if form in signs.CONNECTIVES and word != "V":
        return False
    # "MS" is a disease, and "5 ft" a length.
    if form in signs.TITLES and (not word.isupper() or after.isupper()):
        return is_starter or (is_capital and word.islower() and earlier[-1:].isdigit())
    is_label = after[:1].isdigit() or (after.isupper() and (len(after) == 1 or not after.isalpha()) and not is_starter)
    if form in signs.LABELLED and is_label and len(form) < 6 and not (earlier.endswith(":") or is_new_line):
        return False
    is_dotted = "." in form and _DOTTED.fullmatch(form)
    if form in signs.BEFORE_NAMES or ((is_initial or is_dotted) and word[0].isupper() and form not in ("a.m", "p.m")):
        return is_starter or (is_new_line and is_capital and not is_initial)
    if form in signs.ABBREVIATIONS or form in own or is_dotted or is_initial:
        is_subject = form in ("pt", "pts") and word[0].isupper() and not is_starter
        return not is_subject and (
            (is_capital and not (is_dotted and after.isupper() and not is_starter)) or after == "i"
        )
    return None


def _ends_before_lower_case(end: re.Match[str], word: str, after: str) -> bool:
    stop = end["stop"]
    if after in SUBJECTS and not end["closers"]:
        return True
    if end["closers"]:
        return stop == "." and after in SUBJECTS  # '"Why?" he asked'
    if end.string[end.start() - 1].isspace():
        return True
    if stop == ".":
        # No list has every abbreviation: "qual. of", "pkgs. arrived".
        if len(word) < 5 and after in signs.NEVER_FIRST - {"and", "that", "are"}:
            return False
        return not (word.isalpha() and not word.isupper() and set(word.lower()).isdisjoint("aeiouy"))
    return not (stop == "!" and word.istitle() and after not in STARTERS - {"is", "has", "was", "and", "to", "for"})


def _ends_unspaced(end: re.Match[str], token: str, word: str, following: re.Match[str], own: frozenset[str]) -> bool:
    """ "No rash.Reports itching" is two sentences, and "ASP.NET" one word."""
    stop, after, then = end["stop"], following["word"], following["then"]
    is_apart = end.string[end.start() - 1 : end.start()].isspace()
    if after.isdigit():
        is_plain_word = word.isalpha() and word.islower() and len(word) > 3 and word not in signs.LABELLED
        return (
            stop == "."
            and is_plain_word
            and then == " "
            and end.string[following.end() : following.end() + 1].islower()
        )
    if (
        not after[:1].isalpha()
        or after.lower() in signs.SUFFIXES
        or _ADDRESS.search(token)
        or then in ("(", "@", "=", "_")
    ):
        return False
    is_starter = after.lower() in STARTERS and then != "."
    if is_apart and not (is_starter and stop[0] == "."):
        return False  # "?Appendicitis"
    if after.islower():
        return stop == "." and after in _UNSPACED_STARTERS and then == " " and len(word) > 2 and word.isalpha()
    if not (after.istitle() or after.isupper()) or (len(after) == 1 and not is_starter):
        return False
    if stop != ".":
        return stop[0] in "!?" or (is_starter and after != "I")
    last = word.rpartition(".")[2]
    if last.isdigit() and _ITEM_NUMBER.search(end.string[max(end.start() - _REACH, 0) : end.start()]):
        return False
    if after.isupper() and last.isupper() and (len(last) < 4 or not after.isalpha()):
        return is_starter and len(after) > 1
    if last.rpartition("-")[2].isalpha() and len(last.rpartition("-")[2]) == 1:
        return is_starter and len(after) > 1
    return _ends_abbreviation("", last, following, own) is not False
