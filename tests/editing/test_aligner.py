"""Aligning a text with its rewrite, and the general tags that this needs."""

import random

import pytest

from mightnot.editing import aligner
from mightnot.editing.aligner import align
from mightnot.editing.candidates import GRAMMATICAL_TAGS
from mightnot.editing.differences import Wording
from mightnot.editing.general_edits import is_general
from mightnot.editing.tags import apply_tags, tag_fits
from mightnot.text.words import split_words

TEXTS = [
    "The lid fits well, and it already keeps some soup warm.",
    "I think it doesn't leak, but I haven't tried any hot drinks yet.",
    "Nobody said that the parcel might have arrived on Monday.",
    "It’s probably an old model (the box seems to be faded).",
    "THE STRAP BROKE AND WE WON'T BUY ANOTHER",
    "no dents, no rust , and it still runs",
    '"Maybe Dr. Ito cannot come," she wrote.',
    "These results suggest that the protein may not bind either receptor in cultured lymphoblastoid cells.",
]
NEW_WORDS = ["not", "but", "a", "an", "apple", "seemed", "Paris", "I", "isn't", ",", ".", "(", "'s", "3:1", "🙂"]


def applied(text, tags):
    return apply_tags(text, split_words(text), tags)


def assert_aligns(source, target):
    tags = align(source, target)
    assert tags is not None, (source, target)
    assert Wording(applied(source, tags)).reads_as(Wording(target)), (source, target, tags)
    return tags


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("It fits.", "It fits.", {}),
        ("It can't fit.", "It cannot fit.", {}),
        ("It broke.", "It did not break.", {1: "DO_NOT:did"}),
        ("It's warm.", "It isn't warm.", {1: "NOT"}),
        ("It won't fit any lid.", "It will fit some lid.", {2: "DROP_NOT", 4: "SWAP"}),
        ("It works.", "It seems to work.", {1: "MODAL:seems to"}),
        ("Any of the old ovens fits.", "None of the old ovens fits.", {0: "WRITE:none"}),
        ("It fit, so I kept it.", "It didn't fit, so I didn't keep it.", {1: "DO_NOT:did", 5: "DO_NOT:did"}),
        ("I do not think we won.", "We did not win.", {3: "DROP_FRAME", 5: "DO_NOT:did"}),
        ("It is cheap and ugly.", "It isn't cheap but ugly.", {1: "NOT", 3: "WRITE:but"}),
        ("It is way too big.", "It isn't too big.", {1: "NOT", 2: "ERASE"}),
        ("She looked up.", "She seemed to look up.", {1: "GOVERN:seemed to"}),
        ("She tried to look up.", "She looked up.", {1: "ERASE", 2: "ERASE", 3: "INFLECT:past"}),
        ("It fits.", "It fits, I guess.", {1: "APPEND:, i guess"}),
        ("It fits.", "Surely it fits.", {0: "PREPEND:surely"}),
        ("All lids fit.", "Few lids fit.", {0: "WRITE:few"}),
        ("We saw it.", "We saw Paris.", {2: "WRITE:Paris"}),
        ("It is a pear.", "It is a apple.", {3: "LITERAL: apple"}),
    ],
)
def test_the_fewest_and_most_grammatical_tags_are_chosen(source, target, expected):
    assert assert_aligns(source, target) == expected


@pytest.mark.parametrize(
    ("left", "right", "alike"),
    [
        ("Won't do.", "Will not do.", True),
        ("I CAN'T", "I CANNOT", True),
        ("It’s not, we'll see", "It isnt, we will see", True),
        ("Ann's cat", "Ann is cat", False),
        ("It fits.", "it fits.", False),
        ("It fits.", "It fits .", False),
    ],
)
def test_only_the_spelling_of_contractions_is_ignored(left, right, alike):
    assert Wording(left).reads_as(Wording(right)) == alike


@pytest.mark.parametrize("text", TEXTS)
def test_the_text_of_random_grammatical_tags_is_aligned(text):
    rng, words = random.Random(0), split_words(text)
    fitting = [(index, tag) for index in range(len(words)) for tag in GRAMMATICAL_TAGS if tag_fits(tag, words, index)]
    # Insertions fit nearly everywhere, and would crowd out the rest.
    weights = [0.05 if tag.startswith(("BEFORE", "AFTER")) else 1 for _, tag in fitting]
    drawn = [dict(rng.choices(fitting, weights, k=rng.randint(1, 3))) for _ in range(40)]
    edits = [(tags, target) for tags in drawn if (target := applied(text, tags))]
    assert len(edits) > 10
    for tags, target in edits:
        found = assert_aligns(text, target)
        if len(tags) == 1:
            assert len(found) <= 1 and not any(map(is_general, found.values())), (tags, found)


@pytest.mark.parametrize("text", TEXTS)
def test_a_random_small_edit_is_aligned(text):
    rng = random.Random(0)
    for _ in range(40):
        words = text.split()
        for _ in range(rng.randint(1, 3)):
            start = rng.randint(0, len(words))
            words[start : start + rng.randint(0, 2)] = rng.choices(NEW_WORDS + words, k=rng.randint(0, 2))
        assert_aligns(text, " ".join(words))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("", "It fits."),
        ("It fits.", " "),
        ("It fits.", "?"),
        ("so " * 300, "so " * 301),
        ("x" * 5000, "y"),
        ("up " * 20, "down " * 20),
    ],
    ids=["no source", "no target", "marks only", "many words", "many characters", "large edit"],
)
def test_a_pair_that_is_no_small_edit_is_not_aligned(source, target):
    assert align(source, target) is None


def test_the_trials_are_bounded_where_every_word_offers_tags(monkeypatch):
    trials = []
    monkeypatch.setattr(aligner, "apply_tags", lambda *arguments: trials.append(1) or apply_tags(*arguments))
    assert_aligns("it works and " * 9, "it might not work and " * 6 + "it works and " * 3)
    assert 0 < len(trials) <= aligner.MAX_GRAMMATICAL_TAGS * aligner.BEAM * aligner.MAX_CANDIDATES


@pytest.mark.parametrize(
    "tags", [{1: "WRITE:"}, {0: "INFLECT:past"}, {1: "INFLECT:future"}, {0: "GOVERN:to"}, {0: "LITERAL:A", 1: "ERASE"}]
)
def test_a_general_tag_that_does_not_fit_gives_no_text(tags):
    assert applied("It fits.", tags) is None
