import pytest

from mightnot.editing.pitfalls import reads_badly, suits_its_neighbours
from mightnot.editing.tags import apply_tags
from mightnot.text.words import split_words


@pytest.mark.parametrize(
    ("text", "edited", "bad"),
    [
        ("It came out of nowhere.", "It came out of somewhere.", True),
        ("It isn't better than nothing.", "It is better than nothing.", False),
        ("They all fit.", "They all don't fit.", True),
        ("The soup was hot and so was the tea.", "The soup wasn't hot and so was the tea.", True),
        ("When it arrived.", "When it didn't arrive.", True),
        ("When it arrived, I smiled.", "When it arrived, I didn't smile.", False),
        ("It doesn't help in the least.", "It helps in the least.", True),
        ("It is hot, isn't it?", "It is hot, is it?", True),
        ("The bus didn't arrive until noon.", "The bus arrived until noon.", True),
        ("The shop wasn't open until noon.", "The shop was open until noon.", False),
        ("It may or may not rain.", "It may or may rain.", True),
        ("Here is the bill.", "Here isn't the bill.", True),
        ("I did enjoy it.", "I didn't do enjoy it.", True),
        ("It is not somewhat odd.", "It is probably not somewhat odd.", False),
    ],
)
def test_only_a_clash_that_the_edit_made_counts(text, edited, bad):
    assert reads_badly(split_words(text), edited) == bad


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
    assert apply_tags(text, split_words(text), tags) == expected


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        ("I like it none the less.", "I like it some the less."),
        ("It is nothing less than a scam.", "It is something less than a scam."),
        ("It isn't only cheap.", "It is only cheap."),
    ],
)
def test_an_idiom_that_the_labels_know_is_not_broken(text, broken):
    assert reads_badly(split_words(text), broken)
