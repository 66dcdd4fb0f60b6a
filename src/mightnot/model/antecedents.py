"""Who is meant by a pronoun that opens a sentence: most often the subject of the one before."""

from collections.abc import Iterator, Sequence

from mightnot.editing.inflection import is_verb
from mightnot.text.lexicon import AUXILIARIES, FUNCTION_WORDS
from mightnot.text.words import Word, model_form

PRONOUNS = ("it", "they", "he", "she")
LONGEST_SUBJECT = 5


def antecedents(sentences: Sequence[Sequence[Word]]) -> Iterator[Sequence[Word]]:
    """For each sentence, the words that its first word stands for, if any."""
    named: Sequence[Word] = ()
    for words in sentences:
        if model_form(words[0].text) in PRONOUNS and len(words) > 1:
            yield _subject(named)
        else:
            named = words
            yield ()


def _subject(words: Sequence[Word]) -> Sequence[Word]:
    """The words before the first verb, if they are few."""
    forms = [model_form(word.text) for word in words[: LONGEST_SUBJECT + 1]]
    for at in range(1, len(forms)):
        is_finite = is_verb(forms[at], "s") or is_verb(forms[at], "past")
        if forms[at] in AUXILIARIES or (is_finite and forms[at - 1] not in FUNCTION_WORDS):
            return words[:at] if set(forms[:at]) - FUNCTION_WORDS - {"i"} else ()
    return ()
