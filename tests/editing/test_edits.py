import subprocess
import sys

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mightnot.editing.inflection import base_of, inflect
from mightnot.editing.tags import KEEP, apply_tags, tag_fits
from mightnot.text.words import split_words
from tests.editing.tagging import edited


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("She  caught it 🙂", {"caught": "DO_NOT:did"}, "She  didn't catch it 🙂"),
        ("Zoë’s pump runs.", {"runs": "DO_NOT:does"}, "Zoë’s pump doesn’t run."),
        ("MY FAN HUMS", {"HUMS": "DO_NOT:does"}, "MY FAN DOESN'T HUM"),
        ("Highly recommend it.", {"recommend": "DO_NOT:do"}, "Don't highly recommend it."),
        ("I really like it", {"like": "DO_NOT:do"}, "I really don't like it"),
        ("Be quick.", {"Be": "DO_NOT:do"}, "Don't be quick."),
        ("It is also loud.", {"is": "NOT"}, "It is also not loud."),
        ("We'll stay.", {"'ll": "NOT"}, "We won't stay."),
        ("it wo n't start .", {"n't": "DROP_NOT"}, "it will start ."),
        ("Doesnt even fly", {"nt": "DROP_NOT", "even": "DELETE"}, "Flies"),
        ("Didn't people go?", {"n't": "DROP_NOT"}, "Did people go?"),
        ("I didn't eat at all.", {"n't": "DROP_NOT", "at": "DELETE"}, "I ate."),
        ("No one came.", {"No": "SWAP"}, "Someone came."),
        ("It has no alarm.", {"no": "REPLACE:a"}, "It has an alarm."),
        ("Excellent pan.", {"Excellent": "BEFORE:not a"}, "Not an excellent pan."),
        ("A possible ulcer.", {"possible": "DELETE"}, "An ulcer."),
        ("Dogs bark.", {"Dogs": "BEFORE:i think"}, "I think dogs bark."),
        ("Priya left.", {"Priya": "BEFORE:i think"}, "I think Priya left."),
        ("dogs bark", {"dogs": "BEFORE:i think"}, "i think dogs bark"),
        ("It never really fit.", {"fit": "ADVERB:probably"}, "It probably never really fit."),
        ("It isn't on.", {"is": "MODAL:might"}, "It might not be on."),
        ("It didn't break.", {"did": "MODAL_HAVE:might"}, "It might not have broken."),
        ("It may not have broken.", {"may": "DROP_MODAL:past"}, "It did not break."),
        ("I may be late.", {"may": "DROP_MODAL:present"}, "I am late."),
        ("It doesn't seem to be on.", {"seem": "DROP_VERB:s"}, "It isn't on."),
        ("It is possible that iPads bend.", {"possible": "DROP_FRAME:that"}, "iPads bend."),
        ("It leaks, I think.", {"think": "DROP_FRAME"}, "It leaks."),
        ("It is a little red car.", {"is": "NOT"}, "It isn't a little red car."),
        ("They all fit.", {"fit": "DO_NOT:do"}, "They don't all fit."),
        ("You'd better go.", {"'d": "NOT"}, "You'd better not go."),
        (
            "Neither Al nor Bo was in.",
            {"Neither": "SWAP", "nor": "SWAP", "was": "FORM:plural"},
            "Both Al and Bo were in.",
        ),
        ("This Lamp Works Well", {"Works": "DO_NOT:does"}, "This Lamp Doesn't Work Well"),
        ("It Has No Alarm", {"No": "REPLACE:a"}, "It Has An Alarm"),
        ("We usually walk.", {"walk": "ADVERB:probably"}, "We probably usually walk."),
        ("Vitamin A is cheap.", {"is": "NOT"}, "Vitamin A isn't cheap."),
        ("Seems sturdy.", {"Seems": "DROP_VERB:s"}, "Sturdy."),
        ("Perhaps, it leaks.", {"Perhaps": "DELETE"}, "It leaks."),
    ],
)
def test_edits(text, tags, expected):
    assert edited(text, tags) == expected


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("It can't fly.", {"n't": "DELETE"}),
        ("There is no proof.", {"is": "NOT"}),
        ("It ain't so.", {"n't": "DROP_NOT"}),
        ("It's not.", {"not": "DROP_NOT"}),
        ("It works.", {"works": "FORM:base"}),
        ("It works.", {"works": "DO_NOT:did"}),
        ("It will work.", {"will": "NOT", "work": "ADVERB:probably"}),
        ("Critics think it fails.", {"think": "DROP_FRAME"}),
        ("I can't believe it broke.", {"believe": "DROP_FRAME"}),
        ("Never.", {"Never": "DELETE"}),
        ("It works.", {"works": "UNHEARD_OF"}),
    ],
)
def test_incoherent_tags_give_nothing(text, tags):
    assert edited(text, tags) is None


def test_a_tag_fits_only_words_that_license_it():
    words = split_words("The kettle boiled")
    assert [tag_fits("DO_NOT:did", words, i) for i in range(4)] == [False, False, True, False]


VOCABULARY = "I it does did n't not no any works work may seems to be have left think that , . ? a 's at all"
TAGS = """NOT DO_NOT:does DROP_NOT MODAL:might MODAL_HAVE:might DROP_MODAL:s DROP_MODAL:past
    DROP_VERB:s DROP_FRAME DROP_FRAME:that FORM:s FORM:base DELETE SWAP REPLACE:a BEFORE:not AFTER:not
    ADVERB:probably"""


@given(st.lists(st.sampled_from(VOCABULARY.split()), min_size=1, max_size=8), st.data())
def test_any_fitting_tags_leave_the_rest_alone(spelled, data):
    text = f"Ünï  #1: {' '.join(spelled)} 🙂 "
    words = split_words(text)
    index = data.draw(st.integers(4, len(words) - 2))
    assert apply_tags(text, words, {index: KEEP}) == text
    fitting = [tag for tag in TAGS.split() if tag_fits(tag, words, index)]
    assume(fitting)
    tag = data.draw(st.sampled_from(fitting))
    result = apply_tags(text, words, {index: tag})
    # Hypothesis fails the test if too few edits apply.
    assume(result is not None)
    assert result != text and result.startswith("Ünï  #1:") and result.endswith(" 🙂 ")


@given(
    st.sampled_from(["It", "Zoë", "The old  pump"]),
    st.sampled_from(["carry", "catch", "fix", "hold", "stop"]),
    st.sampled_from([("s", "does"), ("past", "did")]),
    st.sampled_from([".", " them!", " the lid 🙂"]),
)
def test_dropping_an_added_negation_restores_the_text(subject, base, tense, rest):
    form, do = tense
    verb = inflect(base, form)
    negated = edited(f"{subject} {verb}{rest}", {verb: f"DO_NOT:{do}"})
    assert negated == f"{subject} {do}n't {base}{rest}"
    assert edited(negated, {"n't": "DROP_NOT"}) == f"{subject} {verb}{rest}"


def test_inflection():
    assert [inflect("go", form) for form in ("s", "past", "participle")] == ["goes", "went", "gone"]
    assert [inflect("glorpify", form) for form in ("s", "past")] == ["glorpifies", "glorpified"]
    assert [base_of(word, "past") for word in ("found", "re-ran", "table")] == ["find", "re-run", None]


def test_inflecting_imports_nothing_heavy():
    code = (
        "import sys; from mightnot.editing.inflection import inflect; inflect('go', 's');"
        "sys.exit('lemminflect' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("verb", "do", "negated"),
    [
        ("correlate", "do", "don't correlate"),
        ("correlates", "does", "doesn't correlate"),
        ("phosphorylated", "did", "didn't phosphorylate"),
        ("transfected", "did", "didn't transfect"),
        ("gamified", "did", "didn't gamify"),
        ("vlogged", "did", "didn't vlog"),
        ("correlate", "does", None),
        ("correlates", "do", None),
    ],
)
def test_a_verb_that_the_table_lacks_is_inflected_by_rule(verb, do, negated):
    text = f"Those {verb} it."
    assert apply_tags(text, split_words(text), {1: f"DO_NOT:{do}"}) == (negated and f"Those {negated} it.")
