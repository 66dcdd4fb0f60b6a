"""The mends of the teacher and of models with no rewriter: the words that depended on the old state follow it."""

import pytest

from mightnot.editing.mends.neighbours import suits_its_neighbours
from mightnot.editing.mends.operations import apply_mended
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
    assert edited(text, tags, apply_mended) == expected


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
    assert edited(text, tags, apply_mended) == expected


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
    assert edited(text, tags, apply_mended) == expected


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


@pytest.mark.parametrize(
    ("sentence", "index", "tag", "suits"),
    [
        ("we have no regrets .", 2, "REPLACE:a", False),
        ("we have no big regrets .", 2, "REPLACE:a", False),
        ("there is no evidence of it", 2, "REPLACE:a", False),
        ("it has no cable .", 2, "REPLACE:a", True),
        ("it has no cable .", 2, "DELETE", False),
        ("no doctor visits", 0, "REPLACE:a", True),
        ("it is no real threat .", 2, "DELETE", False),
        ("no one came", 0, "DELETE", False),
        ("she has two cats", 1, "NOT", False),
        ("she has long had cats", 1, "NOT", True),
        ("it fit my car", 1, "DO_NOT:do", False),
        ("neither al nor bo came", 0, "REPLACE:each", False),
        ("neither key fits", 0, "SWAP", False),
        ("it is likely that we won", 2, "DELETE", False),
        ("the vet suggested a diet", 2, "SWAP", False),
        ("the data suggested that it helps", 2, "SWAP", True),
        ("it makes the room seem big", 4, "DROP_VERB:present", False),
        ("great lids !", 0, "BEFORE:not a", False),
        ("he left without his hat", 2, "REPLACE:while", False),
        ("he left without paying", 2, "REPLACE:while", True),
        ("the old dogs may bark", 3, "DROP_MODAL:s", False),
        ("the dog may bark", 2, "DROP_MODAL:present", False),
        ("they also may bark", 2, "DROP_MODAL:s", False),
        ("one of the dogs may bark", 4, "DROP_MODAL:s", True),
        ("cats and the dog may bark", 4, "DROP_MODAL:present", True),
    ],
)
def test_tags_agree_with_their_neighbours(sentence, index, tag, suits):
    assert suits_its_neighbours(tag, sentence.split(), index) == suits


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("He sings and plays jazz.", {1: "DO_NOT:does"}, "He doesn't sing and play jazz."),
        ("He doesn't sing or dance.", {2: "DROP_NOT"}, "He sings or dances."),
        ("It doesn't work and support is slow.", {2: "DROP_NOT"}, "It works and support is slow."),
        ("It may bend and snap.", {1: "DROP_MODAL:s"}, "It bends and snaps."),
        ("I bought some pears.", {1: "DO_NOT:did"}, "I didn't buy any pears."),
        ("I liked some of them.", {1: "DO_NOT:did"}, "I didn't like some of them."),
        ("We have seen something.", {1: "NOT"}, "We haven't seen anything."),
    ],
)
def test_a_verbs_edit_carries_its_twin_and_its_object(text, tags, expected):
    assert apply_mended(text, split_words(text), tags) == expected


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("in mice but not in rats", {"not": "DROP_NOT"}, "in mice and in rats"),
        ("The bed is a bit hard.", {"is": "NOT"}, "The bed isn't hard."),
        ("It feels kind of cheap.", {"feels": "DO_NOT:does"}, "It doesn't feel cheap."),
        ("She has already left.", {"has": "NOT"}, "She hasn't yet left."),
        ("It wasn't too bad.", {"n't": "DROP_NOT"}, "It was bad."),
        ("He didn't say a word.", {"n't": "DROP_NOT"}, "He said something."),
        ("I use it for work, not for play.", {"not": "DROP_NOT"}, "I use it for work, and for play."),
        ("She gave him some tea too.", {"gave": "DO_NOT:did"}, "She didn't give him any tea either."),
        ("Rents may fall next year.", {"may": "DROP_MODAL:present"}, "Rents will fall next year."),
        ("The lid is loose as well.", {"is": "NOT"}, "The lid isn't loose either."),
        ("It doesn't wobble one bit.", {"n't": "DROP_NOT"}, "It wobbles."),
        ("It doesn't fit too well.", {"n't": "DROP_NOT"}, "It fits very well."),
        ("We just can't sleep.", {"n't": "DROP_NOT"}, "We can sleep."),
        ("It finally came.", {"came": "DO_NOT:did"}, "It didn't come."),
        ("I already paid.", {"paid": "DO_NOT:did"}, "I didn't pay."),
    ],
)
def test_plain_tags_leave_what_the_mends_change(text, tags, expected):
    assert edited(text, tags, apply_mended) == expected != edited(text, tags)
