"""Every word of a text, with its latents and whatever word labels the model has."""

from collections.abc import Iterator, Sequence
from typing import Any

from mightnot.model.passages import SplitText
from mightnot.model.records import DIGITS, LabelledWord
from mightnot.model.word_reader import Passage, WordReader
from mightnot.text.sentences import Segment


def label_texts(words: WordReader, texts: Sequence[str], segment: Segment) -> list[list[LabelledWord]]:
    splits = [SplitText(text, segment, words.reader.shorthand) for text in texts]
    windows = [
        (number, start, window)
        for number, split in enumerate(splits)
        for sentence, (start, _) in enumerate(split.spans)
        for window in split.windows(sentence, under_headers=True)
    ]
    passages = words.read([(texts[number], window) for number, _, window in windows])
    found: list[list[LabelledWord]] = [[] for _ in texts]
    for (number, start, _), passage in zip(windows, passages, strict=True):
        found[number] += (word for word in _labelled(words, passage) if word.start >= start)
    return found


def _labelled(words: WordReader, passage: Passage) -> Iterator[LabelledWord]:
    statement, reading = passage.statement, passage.reading
    anchors = [statement.words[word].start for word in passage.anchors]
    for word, unit in zip(statement.words, passage.units.of_words, strict=True):
        labels: dict[str, Any] = {}
        for name, label in words.labels.items():
            if label.anchored:
                likeliest = reading.anchored[:, unit, words.anchored_columns[name]].argmax(1) if anchors else ()
                labels[name] = {cue: label.classes[index] for cue, index in zip(anchors, likeliest, strict=True)}
            else:
                labels[name] = label.classes[reading.logits[unit, words.columns[name]].argmax()]
        mean = [round(value, DIGITS) for value in reading.mean[unit].tolist()]
        latents = {factor.name: mean[words.reader.columns[factor.name]] for factor in words.reader.factors}
        yield LabelledWord(statement.text[word.start : word.end], word.start, word.end, latents, labels)
