"""An edit mends the words that depended on the old state."""

import pytest

from mightnot.editing.pitfalls import reads_badly, reads_oddly, suits_its_neighbours
from mightnot.text.words import split_words
from tests.editing.tagging import edited


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        (
            "It still hums and rattles.",
            {"hums": "DO_NOT:does", "rattles": "FORM:base"},
            "It no longer hums and rattles.",
        ),
        ("The oven is still warm.", {"is": "NOT"}, "The oven is no longer warm."),
        ("The lake is still.", {"is": "NOT"}, "The lake isn't still."),
        ("Any key fits.", {"fits": "DO_NOT:does"}, "No key fits."),
        ("Anyone can join.", {"can": "NOT"}, "Nobody can join."),
        ("Some of the bulbs were dead.", {"were": "NOT"}, "None of the bulbs were dead."),
        ("Some days I walk.", {"walk": "DO_NOT:do"}, "Some days I don't walk."),
        ("Yes, it floats.", {"floats": "DO_NOT:does"}, "No, it doesn't float."),
        ("Yes, it's old, but it floats.", {"floats": "DO_NOT:does"}, "Yes, it's old, but it doesn't float."),
        ("It pretty much works.", {"works": "DO_NOT:does"}, "It doesn't work."),
        ("We travel quite a bit.", {"travel": "DO_NOT:do"}, "We don't travel much."),
        ("It saves quite a bit of time.", {"saves": "DO_NOT:does"}, "It doesn't save much time."),
        ("It has quite a lot of knobs.", {"has": "DO_NOT:does"}, "It doesn't have many knobs."),
        ("The door hangs a little low.", {"hangs": "DO_NOT:does"}, "The door doesn't hang low."),
        ("She drives a little car.", {"drives": "DO_NOT:does"}, "She doesn't drive a little car."),
        ("It dices onions also.", {"dices": "DO_NOT:does"}, "It doesn't dice onions either."),
        ("We love it and would go again.", {"love": "DO_NOT:do"}, "We don't love it and wouldn't go again."),
        ("It folds and is blue.", {"folds": "DO_NOT:does"}, "It doesn't fold and is blue."),
        ("Lovely kettle!", {"Lovely": "BEFORE:not"}, "Not a lovely kettle!"),
        ("Great service!", {"Great": "BEFORE:not"}, "Not great service!"),
    ],
)
def test_adding_negation(text, tags, expected):
    assert edited(text, tags) == expected


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("The coat isn't all that warm.", {"n't": "DROP_NOT"}, "The coat is warm."),
        ("I didn't do all that hard work.", {"n't": "DROP_NOT"}, "I did all that hard work."),
        ("He didn't spill a drop.", {"n't": "DROP_NOT"}, "He spilled."),
        ("We didn't notice a drop.", {"n't": "DROP_NOT"}, "We noticed a drop."),
        ("So far, the seam hasn't torn.", {"n't": "DROP_NOT"}, "The seam has torn."),
        ("It is cheap but it doesn't work.", {"n't": "DROP_NOT"}, "It is cheap and it works."),
        ("No rust that I can see.", {"No": "SWAP"}, "Some rust as far as I can see."),
        ("No dents, no rust.", {"No": "SWAP", "no": "DELETE"}, "Some dents, some rust."),
        ("We're without a car.", {"without": "SWAP"}, "We have a car."),
        ("The town was without power.", {"without": "SWAP"}, "The town had power."),
        ("It isn't without charm.", {"n't": "DROP_NOT", "without": "SWAP"}, "It has charm."),
        ("It does no fit.", {"no": "SWAP"}, "It fits."),
        ("It does no harm.", {"no": "SWAP"}, "It does some harm."),
    ],
)
def test_removing_negation(text, tags, expected):
    assert edited(text, tags) == expected


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("She may very well be right.", {"may": "DROP_MODAL:s"}, "She is right."),
        ("It may very well rain.", {"may": "SWAP"}, "It will rain."),
        ("The bus is late, it seems.", {"seems": "DROP_VERB:s"}, "The bus is late."),
        ("The bus, it seems, is late.", {"seems": "DROP_VERB:s"}, "The bus is late."),
        ("It is harder than it seems.", {"seems": "DROP_VERB:s"}, None),
        ("We sat for what seemed like hours.", {"seemed": "DROP_VERB:past"}, "We sat for hours."),
        ("What seems to be the matter?", {"seems": "DROP_VERB:s"}, "What is the matter?"),
        ("As you might expect, it sank.", {"might": "SWAP"}, "As expected, it sank."),
        ("I would never stay there.", {"would": "DROP_MODAL:present"}, "I will never stay there."),
        ("Wouldn't advise it.", {"Would": "DROP_MODAL:present"}, "I don't advise it."),
        ("Maybe the fuse blew?", {"Maybe": "DELETE"}, "The fuse blew."),
        ("Maybe, just maybe, it fits.", {"Maybe": "DELETE"}, "It fits."),
        ("Maybe it is the fuse, perhaps.", {"Maybe": "DELETE"}, "It is the fuse."),
    ],
)
def test_removing_a_hedge(text, tags, expected):
    assert edited(text, tags) == expected


@pytest.mark.parametrize(
    ("sentence", "word", "tag", "suits"),
    [
        ("the lid and the base may bend", "may", "DROP_MODAL:s", False),
        ("the lid cracks and the base may bend", "may", "DROP_MODAL:s", True),
        ("add water and the mix may foam", "may", "DROP_MODAL:s", True),
        ("the pipes in the attic may leak", "may", "DROP_MODAL:s", False),
        ("we avoid foods that may stain", "may", "DROP_MODAL:s", False),
        ("a box of pens that may leak", "may", "DROP_MODAL:s", True),
        ("it seems that the rear tires may leak", "may", "DROP_MODAL:s", False),
        ("the pipes may have been old", "may", "DROP_MODAL:past", False),
        ("it does n't bend or snap", "or", "SWAP", True),
        ("it has no den ( or study )", "or", "SWAP", False),
        ("do n't pull or it snaps", "or", "SWAP", False),
        ("tea or coffee is not served", "or", "SWAP", False),
    ],
)
def test_a_tag_agrees_with_its_subject_and_scope(sentence, word, tag, suits):
    forms = sentence.split()
    assert suits_its_neighbours(tag, forms, forms.index(word)) == suits


def test_a_hedge_on_ones_own_habit_is_odd_but_allowed():
    words = split_words("We use it daily.")
    assert reads_oddly(words, split_words("We probably use it daily."))
    assert not reads_badly(words, "We probably use it daily.")
    assert not reads_oddly(words, split_words("We might use it daily."))
