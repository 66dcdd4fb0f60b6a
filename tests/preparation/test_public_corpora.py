import itertools
import zipfile
from dataclasses import replace
from functools import partial

import pytest

from mightnot.corpus import download, labelled, written
from mightnot.corpus.labelled.markup import without_text
from mightnot.corpus.sieve import text_key
from mightnot.corpus.sources import ewt, szeged
from mightnot.corpus.sources.source import PublicSource
from mightnot.corpus.store import load_corpus
from mightnot.editing.teacher import teacher
from mightnot.errors import InputError
from mightnot.files import sha256_of
from mightnot.preparation import saving
from mightnot.preparation.public import CORPORA, augmented, mixed, prepare_public, reviews
from mightnot.preparation.summary import summary_tables
from mightnot.schema.rows import Row
from mightnot.schema.word_labels import OTHER_KINDS

NOUNS = ["lid", "pan", "cord", "dial", "tray", "knob", "hose", "case", "strap", "latch"]
TRAITS = ["red", "thin", "loose", "warm", "cheap", "wide"]
NOT = '<cue type="negation"><W>not</W></cue>'
PROBABLY = '<cue type="speculation"><W>probably</W></cue>'
CDSCO = "cdsco/SEM-2012-SharedTask-CD-SCO-{}-09032012.txt"
WIKIPEDIA = [
    ["Owls hunt."],
    [
        'Bats <ccue type="speculation_modal_probable_">may</ccue> sing, but can hum.',
        'Moths were <ccue type="speculation_hypo_investigation _">studied</ccue>.',
        "Moles dig.",
    ],
]
BELIEF = '<ccue type="speculation_hypo_doxastic _">thought</ccue>'
LABELLED = {
    "written/notes.txt": ["The [hinge] is {<n not> [-bent]}.", "[Owls] hunt.", "The hinge is <n not> bent."],
    "public/ewt.txt": [without_text("We {<e might> [?sail]}. |4")],
    "public/negex.txt": [without_text("{<n No> [-cough]}."), without_text("{<n No> rash}.")],
    "public/amazon.txt": [],
    "public/szeged.txt": [],
}


def szeged_file(documents):
    bodies = ("".join(f"<Sentence>{text}</Sentence>" for text in texts) for texts in documents)
    return "<A>" + "".join(f"<Document>{body}</Document>" for body in bodies) + "</A>"


def sentences(template):
    return [template.format(noun, trait) for noun, trait in itertools.product(NOUNS, TRAITS)]


@pytest.fixture(autouse=True)
def tiny_data(tmp_path, monkeypatch):
    """Made-up files in place of every public one."""
    amazon = sentences("My {} was not {} .") + sentences("Our {} was {} .") + sentences("the {} is {}")
    files = {
        "amazon/a": "".join(f"{text}\t1\n" for text in [*amazon, "very " * 20 + "long ."]),
        "yelp/y": "we waited _num_ minutes .\nwe waited _num_ hours .\n",
        "bioscope/abstracts.xml": "<A>"
        + "".join(f"<Document><sentence>{n} binds.</sentence><sentence>{n} folds.</sentence></Document>" for n in NOUNS)
        + "</A>",
        "bioscope/full_papers.xml": "<A><Document><sentence>Lid binds.</sentence></Document></A>",
        CDSCO.format("training"): "c\t0\t0\tHullo\t_\t_\t_\t***\n",
        CDSCO.format("dev"): "c\t0\t0\tFarewell\t_\t_\t_\t***\n",
        "negex/n": "h\n1\titch\tNo ITCH.\tNegated\n2\titch\tNo ITCH.\tNegated\n3\trash\tNo RASH.\tNegated\n"
        "5\tcough\tNo COUGH.\tNegated\n",
        "szeged/wiki.xml": szeged_file(WIKIPEDIA),
        "szeged/bio_hbc.xml": szeged_file([[f"Tin is {BELIEF} to bind.", " "]]),
        "szeged/bio_fly.xml": szeged_file([["Flies hatch."]]),
        "szeged/bio_bmc.xml": szeged_file([["Lid folds."]]),
        "ewt/en_ewt-ud-train.conllu": "# sent_id = 1\n# text = We might sail.\n1\tWe\n\n# text = Ahoy!\n1\tAhoy\n",
        "ewt/en_ewt-ud-dev.conllu": "# text = Pan folds.\n",
        **{f"labelled/{name}": "".join(f"{line}\n" for line in lines) for name, lines in LABELLED.items()},
        "negation-pairs/p": "h\n",
        "science-certainty/s": "",
        "sfu/s.zip": "",
    }
    root = tmp_path / "data"
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    review = "".join(
        f"<SENTENCE>{text}<C><W>and</W></C><W>so</W></SENTENCE>"
        for cue in ("", NOT, PROBABLY)
        for text in sentences("<W>The</W><W>{}</W><W>is</W>" + cue + "<W>{}</W>")
    )
    with zipfile.ZipFile(root / "sfu/s.zip", "w") as archive:
        archive.writestr("corpus/PANS/no1done.xml", f"<DOCUMENT>{review}</DOCUMENT>")

    def files_of(source):
        paths = sorted((root / source.name).iterdir())
        return [download.PublicFile(source.name, path.name, sha256_of(path), "") for path in paths]

    source = replace(augmented.AMAZON, train=80, dev=10, test=10)
    monkeypatch.setenv("MIGHTNOT_DATA", str(root))
    monkeypatch.setattr(PublicSource, "files", files_of)
    monkeypatch.setitem(CORPORA, "sfu-amazon", partial(augmented.build_augmented, source))
    monkeypatch.setattr(mixed, "AMAZON", source)
    monkeypatch.setattr(mixed, "BIOSCOPE_DEV_ROWS", 4)
    monkeypatch.setattr(mixed, "DEV_ROWS_PER_SOURCE", 0)
    monkeypatch.setattr(mixed, "WIKIPEDIA_DEV_ROWS", 0)
    monkeypatch.setattr(labelled, "FOLDER", root / "labelled")
    monkeypatch.setattr(written, "write_rows", lambda seed: [])


def keys(rows):
    return [text_key(row.text) for row in rows]


def test_sfu_amazon_has_distinct_rows_weak_labels_and_full_counts(tmp_path):
    info = prepare_public("sfu-amazon", tmp_path / "c")
    splits = load_corpus(tmp_path / "c").splits
    rows = list(itertools.chain(*splits.values()))
    assert [len(split) for split in splits.values()] == [126 + 80, 27 + 10, 27 + 10]
    assert len(set(keys(rows))) == len({row.id for row in rows}) == len(rows)
    assert all(row.labels["negated"] == (" not " in row.text) for row in rows)
    assert all(row.gold == (row.source == "sfu") for row in rows)
    assert info["counts"] == {
        "sfu": {"read": 360, "kept": 180, "too_short": 180},
        "amazon": {"read": 181, "kept": 100, "duplicate": 60, "not_sampled": 20, "too_long": 1},
    }
    _, scores, statistics, _ = summary_tables(info)
    assert scores.rows[1] == ["negation", "test", "1.000 (0.946)", "1.000 (0.880)", "1.000 (0.909)"]
    assert statistics.rows[0][:2] == ["train", "206 (109,889)"]


def test_the_seed_decides_the_split(tmp_path):
    first, again, other = (
        prepare_public("sfu-amazon", tmp_path / name, seed=seed) for name, seed in zip("abc", [1, 1, 2], strict=True)
    )
    assert first == again
    assert first["hashes"] != other["hashes"]


def test_a_corpus_is_never_replaced_unasked(tmp_path):
    out = tmp_path / "c"
    info = prepare_public("sfu-amazon", out)
    inode = (out / "train.jsonl").stat().st_ino
    assert prepare_public("sfu-amazon", out) == info
    assert (out / "train.jsonl").stat().st_ino == inode
    with pytest.raises(InputError, match="with seed 0"):
        prepare_public("sfu-amazon", out, seed=1)
    (out / "dev.jsonl").write_text('{"text": "Mine."}\n')
    with pytest.raises(InputError, match="was changed"):
        prepare_public("sfu-amazon", out)
    (out / "corpus.json").unlink()
    with pytest.raises(InputError, match="already holds corpus files"):
        prepare_public("sfu-amazon", out)
    assert prepare_public("sfu-amazon", out, overwrite=True) == info


def test_a_run_that_was_cut_off_is_done_again(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(saving, "save_corpus", interrupt)
        prepare_public("sfu-amazon", tmp_path / "c")
    assert prepare_public("sfu-amazon", tmp_path / "c")["name"] == "sfu-amazon"
    assert len(list((tmp_path / "c").iterdir())) == 5


def test_a_wrong_name_or_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="sfu-amazon, sfu-yelp, sfu-reviews, mixed"):
        prepare_public("amazon", tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot make the folder"):
        prepare_public("sfu-amazon", tmp_path / "file")


def test_mixed_trains_on_nothing_that_is_scored(tmp_path, monkeypatch):
    prepare_public("sfu-amazon", tmp_path / "paper")
    paper = load_corpus(tmp_path / "paper").splits
    scored = paper["dev"] + paper["test"]

    def paired_rows(rows, *, flipped_share, **_):
        is_train = len(rows) > 100
        assert flipped_share > 0 or not is_train
        return [*rows, Row("flip", scored[-1].text, {}, "amazon", False)] if is_train else rows

    monkeypatch.setattr(teacher, "paired_rows", paired_rows)
    info = prepare_public("mixed", tmp_path / "mixed")
    splits = load_corpus(tmp_path / "mixed").splits
    train = splits["train"]
    assert splits["test"] == [row for row in paper["test"] if row.gold]
    assert info["statistics"]["train"]["sources"] == {
        "amazon": 81,
        "bioscope": 17 - info["statistics"]["dev"]["sources"]["bioscope"],
        "cdsco": 1,
        "labelled-ewt": 1,
        "labelled-negex": 2,
        "labelled-notes": 1,
        "sfu": 126,
        "sfu-long": 126,
        "szeged": 2,
        "yelp": 2,
    }
    assert not {key.removesuffix(" and so") for key in keys(train)} & {
        *keys(scored),
        "lid binds .",
        "lid folds .",
        "no itch .",
        "owls hunt .",
        "pan folds .",
    }
    assert not any("_num_" in row.text for row in train)
    assert info["counts"]["paired train"]["reserved"] == 1
    assert all(2 * counts["read"] == sum(counts.values()) for counts in info["counts"].values())


def labelled_as(row, label):
    return [(row.text[span.start : span.end], *span.values) for span in row.spans if span.label == label]


def test_szeged_gives_each_cue_its_kind_and_holds_out_every_fifth_article():
    (row,) = szeged.read_biology(scoring=False)
    assert (row.text, row.labels) == ("Tin is thought to bind.", {"negated": None, "uncertain": True})
    assert ([cue.text for cue in row.cues], labelled_as(row, "kind")) == (["thought"], [("thought", "belief")])
    assert [row.text for row in szeged.read_wikipedia(scoring=True)] == ["Owls hunt."]
    kinds = [labelled_as(row, "kind") for row in szeged.read_wikipedia(scoring=False)]
    assert kinds == [[("may", "epistemic")], [("studied", "question")], []]


def test_ewt_gives_its_sentences():
    assert ewt.read_part("train") == ["We might sail.", "Ahoy!"]


def test_mixed_has_the_word_labels_of_each_origin():
    rows = {row.text: row for row in mixed.gather(0).splits["train"]}
    assert labelled_as(rows["The hinge is not bent."], "denied") == [("hinge", False), ("bent", True)]
    assert labelled_as(rows["We might sail."], "certainty") == [("We might sail.", 4)]
    assert labelled_as(rows["No rash."], "denied") == [("rash", True)]
    assert labelled_as(rows["Bats may sing, but can hum."], "kind") == [("may", "epistemic"), ("can", *OTHER_KINDS)]
    studied = rows["Moths were studied."]
    assert (studied.labels["uncertain"], studied.gold, studied.spans) == (False, False, ())


def test_sfu_reviews_keeps_the_papers_dev_and_test_out_of_its_training_rows_and_flips(tmp_path, monkeypatch):
    monkeypatch.setattr(reviews, "AMAZON", mixed.AMAZON)
    paper, info = (prepare_public(name, tmp_path / name) for name in ("sfu-amazon", "sfu-reviews"))
    assert all(info["hashes"][split] == paper["hashes"][split] for split in ("dev", "test"))
    splits = load_corpus(tmp_path / "sfu-reviews").splits
    rows = list(itertools.chain(*splits.values()))
    assert len(set(keys(rows))) == len(rows)
    assert info["statistics"]["train"]["sources"]["amazon"] == 100
    pairs = [(row, flip) for row, flip in itertools.pairwise(splits["train"]) if flip.source == "flips"]
    assert len(pairs) > 10
    for row, flip in pairs:
        assert row.group == flip.group == row.id
        assert sum(row.labels[field] != flip.labels[field] for field in row.labels) == 1
        assert flip.labels["negated"] == bool({"not", "n't"} & set(text_key(flip.text).split()))
