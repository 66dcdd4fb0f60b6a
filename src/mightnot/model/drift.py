"""Whether an edit moved a factor that it should have left alone."""

from mightnot.model.reader import Reader, Statement
from mightnot.text.words import model_form

# Each is a hedge in one polarity or spelling and none in the other: "can" and "can't", "I'd" and "I wouldn't".
UNSTEADY_CUES = {"can": ("can", "ca"), "would": ("'d",), "or": ("or",), "either": ("either",)}


def has_moved(reader: Reader, before: Statement, after: Statement, factor: str) -> bool:
    """A reading that flips only by the corpora's conventions, while its cue stands untouched, does not count."""
    if before.classes[factor] == after.classes[factor]:
        return False
    marked, plain = (before, after) if before.classes[factor] else (after, before)
    cues = [model_form(marked.words[index].text) for index in reader.cue_words(marked, factor)]
    forms = {model_form(word.text) for word in plain.words}
    return not cues or any(forms.isdisjoint(UNSTEADY_CUES.get(cue, ())) for cue in cues)
