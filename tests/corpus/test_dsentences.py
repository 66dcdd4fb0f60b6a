import numpy as np

from mightnot.corpus.sources import dsentences


def test_copies_of_a_text_make_one_row_without_the_labels_that_they_differ_on(tmp_path, monkeypatch):
    monkeypatch.setattr(dsentences, "SIZES", {"dev": 1, "test": 1, "train": 5})
    texts = {
        (0, 0, 0, 0, 0, 1, 1, 2, 0): b"you will not hum the tune",
        (0, 0, 0, 1, 1, 1, 1, 2, 0): b"you will not hum the tune",
        (0, 1, 1, 1, 0, 2, 0, 0, 1): b"was she humming the tunes",
        (1, 0, 0, 0, 1, 0, 0, 1, 0): b"we mend the net",
    }
    np.savez(tmp_path / "d.npz", sentences_array=list(texts.values()), latents_classes=list(texts))
    splits, counts = dsentences.sample_splits(dsentences.read_sentences(tmp_path / "d.npz"), 0)
    labels = {row.text: list(row.labels.values()) for rows in splits.values() for row in rows}
    assert [len(rows) for rows in splits.values()] == [1, 1, 1]
    assert labels["you will not hum the tune"] == ["singular", False, None, None, "second", True, "future", "simple", 0]
    assert labels["was she humming the tunes"][:5] == ["plural", True, "female", "singular", "third"]
    assert counts == {"read": 4, "kept": 3, "duplicate": 1, "not_sampled": 0}


def test_the_public_file_bears_out_the_factors_names(public_data, monkeypatch):
    monkeypatch.setenv("MIGHTNOT_DATA", str(public_data))
    splits, _ = dsentences.sample_splits(dsentences.read_sentences(), 0)
    assert len({row.text for rows in splits.values() for row in rows}) == 44_000
    subjects = {"i": "first", "we": "first", "you": "second", "he": "third", "she": "third", "they": "third"}
    for row in splits["dev"]:
        words, labels = row.text.split(), row.labels
        (subject,) = subjects.keys() & words
        assert labels["negated"] == ("not" in words)
        assert (labels["tense"] == "future") == ("will" in words[:2])
        assert (labels["person"], labels["question"]) == (subjects[subject], words[0] != subject)
        assert labels["gender"] == {"he": "male", "she": "female"}.get(subject)
        assert (labels["subject_number"] == "plural") == (subject in ("we", "they"))
        assert (labels["aspect"] == "progressive") == bool({"am", "is", "are", "was", "were", "be"} & {*words})
