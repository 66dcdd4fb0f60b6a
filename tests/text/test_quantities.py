import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.text.quantities import differ, quantities
from mightnot.text.words import split_words

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def named(text):
    return quantities(split_words(text))


def in_words(number, link):
    for size, name in (10**6, "million"), (1000, "thousand"), (100, "hundred"):
        if number >= size:
            count, rest = divmod(number, size)
            return f"{in_words(count, link)} {name}" + f"{link if rest < 100 else ' '}{in_words(rest, link)}" * (
                rest > 0
            )
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10 - 2] + f"-{in_words(number % 10, link)}" * (number % 10 > 0)


@given(st.integers(0, 3000) | st.integers(0, 10**9 - 1), st.sampled_from([" ", " and "]))
def test_a_number_is_the_same_in_digits_and_in_words(number, link):
    for spelling in str(number), f"{number:,}", f"{number}.0", in_words(number, link):
        assert named(f"We sold {spelling} lamps.") == {number}


@pytest.mark.parametrize(
    "spellings",
    [
        "1,100,000|1.1 million|one million one hundred thousand",
        "2500|two thousand five hundred|twenty-five hundred|2.5k",
        "500,000|half a million",
        "24|two dozen",
        "0.5 mg|.5 mg|0.50mg|1/2 mg|½ mg|half a milligram",
        "2.5 hours|two and a half hours|2½ hrs",
        "-5|−5|-5.0",
        "5 km|5km|five kilometres|5 kilometers",
        "a 30-day trial|30 days|thirty days",
        "10-20|10 to 20|10 - 20|ten to twenty",
        "20 or 10|twenty, ten|twenty ten",
        "the 13th|the thirteenth",
        "the 21st|the twenty-first",
        "the 30th|the thirtieth",
        "the 1990s|the 1990's",
        "3 pm|3pm|3 p.m.|3:00 PM|15:00|three pm",
        "7:30 am|07:30 am|7.30 a.m.",
        "March 5, 2024|on 5 March 2024|on the fifth of March, 2024|on Mar. 5th 2024|2024-03-05",
        "September 9|Sept. 9|9 Sep",
        "Tuesday|on Tuesdays|Tue|Tues",
    ],
)
def test_other_spellings_name_the_same(spellings):
    first, *others = map(named, spellings.split("|"))
    assert first and others == [first] * len(others)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("15", "fifty"),
        ("1.5", "15"),
        (".5 mg", "5 mg"),
        ("It is -5 outside.", "It is 5 outside."),
        ("5 mg", "5 g"),
        ("2 million", "2 billion"),
        ("two hundred and five", "two hundred and six"),
        ("7 am", "7 pm"),
        ("7:30", "7:45"),
        ("version 1.2.3", "version 1.2.4"),
        ("May 5 is the day.", "June 5 is the day."),
        ("2024-03-05", "2024-05-03"),
        ("Monday", "Friday"),
        ("today", "tomorrow"),
    ],
)
def test_other_quantities_differ(left, right):
    assert differ(named(left), named(right)) and differ(named(right), named(left))


@pytest.mark.parametrize(
    "text",
    ["", "It may rain.", "May I sit?", "We sat in the sun.", "I am a mile off.", "No one came.", "Take this one."],
)
def test_look_alikes_name_nothing(text):
    assert named(text) == set()


@pytest.mark.parametrize(("less", "more"), [("soon", "at 5"), ("on Monday", "on Monday at 5"), ("5", "5 mg")])
def test_adding_a_quantity_is_no_difference(less, more):
    assert not differ(named(less), named(more)) and not differ(named(more), named(less))


PARTS = ["half", "hundred", "million", "twenty", "second", "and", "1:2", "0", "-", ".", "٣", "²", "9" * 400, "May", " "]


@given(st.lists(st.sampled_from(PARTS)).map(" ".join) | st.lists(st.sampled_from(PARTS)).map("".join))
def test_no_text_differs_from_itself(text):
    assert not differ(named(text), named(text))
