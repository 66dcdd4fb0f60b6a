import json
from dataclasses import replace
from functools import reduce
from operator import getitem
from types import SimpleNamespace

import numpy as np
import pytest

from mightnot.corpus.store import load_corpus, save_corpus
from mightnot.errors import InputError
from mightnot.evaluation import Sizes
from mightnot.model.records import Posterior
from mightnot.report import write_report


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def perfect(run, oracle, folder, tiny_language_model):
    sizes = Sizes(other_split_rows=40, flip_rows=30, perplexity_rows=10, tsne_rows=20, bootstrap=20)
    return run(oracle(), folder, perplexity=tiny_language_model, sizes=sizes)


def test_perfect_model_under_the_papers_protocol(perfect):
    paper = perfect["paper"]
    for factor in ("negation", "day"):
        own = paper["informativeness"][factor][factor]
        assert own["f1"] == paper["consistency"][factor]["second"]["f1"] == 1
        assert paper["informativeness"]["content"][factor]["f1"] < 0.65
        assert {flip["success"] for flip in paper["flips"][factor].values()} == {1}
    assert list(paper["flips"]["negation"]) == ["add", "remove"]
    assert list(paper["flips"]["day"]) == ["to yesterday", "to today", "to tomorrow"]
    assert paper["mig"]["negation"]["signed"] > 0.7
    assert len(paper["mig"]["negation"]["values"]) == 2
    assert paper["mig"]["day"]["exceeds_entropy"]  # both of its dimensions hold the whole label
    assert [found["self_bleu"] for found in paper["reconstruction"].values()] == [1, 1, 1]
    assert paper["reconstruction"]["test"]["perplexity"] == pytest.approx(50)
    assert paper["length"]["test"]["negation"] > 0.99 > 0.1 > paper["length"]["test"]["content"]


def test_the_paper_protocol_scores_gold_and_weak_rows_apart(run, oracle, template_corpus, tmp_path):
    splits = dict(load_corpus(template_corpus).splits)
    # A quarter of the test rows, all weak, get the wrong label.
    splits["test"] = [
        replace(row, labels=row.labels | {"negated": not row.labels["negated"]}) if int(row.id) % 4 == 1 else row
        for row in splits["test"]
    ]
    save_corpus(tmp_path, splits)
    paper = run(oracle(), data=tmp_path, protocols="paper")["paper"]
    for path in ("informativeness", "negation", "negation", "f1"), ("consistency", "negation", "first", "f1"):
        gold, together, weak = (reduce(getitem, path, group) for group in (paper["gold"], paper, paper["weak"]))
        assert 1 == gold > together > weak
    gold, together, weak = (group["flips"]["negation"]["add"] for group in (paper["gold"], paper, paper["weak"]))
    assert gold["rows"] + weak["rows"] == together["rows"]
    assert paper["gold"]["reconstruction"]["test"] == {"rows": 75, "self_bleu": 1, "unknown_share": 0}


def test_perfect_model_under_the_strict_protocol(perfect):
    strict = perfect["strict"]
    assert strict["probes_fitted_on"] == {"split": "dev", "rows": 150}
    assert (strict["rows"], strict["gold"]["rows"], strict["weak"]["rows"]) == (150, 75, 75)
    for group in (strict, strict["gold"], strict["weak"]):
        assert group["informativeness"]["negation"]["negation"]["mlp"]["f1_interval"] == [1, 1]
        assert group["informativeness"]["content"]["negation"]["mlp"]["f1"] < 0.65
        assert group["reconstruction"]["test"]["exact"] == 1
        assert group["flips"]["negation"]["add"]["clean_success"] == 1
        assert group["flips"]["negation"]["remove"]["tokens_kept"] == 7 / 8
    assert strict["judge"]["day"]["gold"]["f1"] == 1
    assert strict["reconstruction"]["test"]["perplexity_interval"] == pytest.approx([50, 50])
    assert strict["dimensions"]["informativeness"] == 1


def test_file_holds_the_results_and_their_origin(perfect, folder, template_corpus):
    assert json.loads((folder / "results.json").read_text()) == perfect
    assert perfect["format_version"] == 1
    assert perfect["recipe"]["seed"] == 7
    assert perfect["corpus"]["hashes"] == load_corpus(template_corpus).hashes
    assert sum(map(sum, perfect["plots"]["histograms"]["day"]["counts"])) == 145


def test_missing_labels_and_samples_are_told(perfect):
    assert [factor["missing"] for factor in perfect["factors"]] == [0, 5]
    assert perfect["paper"]["consistency"]["day"]["first"]["rows"] == 145
    assert perfect["paper"]["consistency"]["negation"]["first"]["rows"] == 150
    assert "5 test rows have no day label and are left out of it." in perfect["notes"]
    assert "t-SNE: a random 20 of 150 test rows." in perfect["notes"]


def test_corpus_text_is_only_in_the_examples(perfect):
    assert "never" in json.dumps(perfect["examples"])
    rest = json.dumps({key: part for key, part in perfect.items() if key != "examples"})
    assert not any(word in rest for word in ("never", "cats", "chase"))


def test_results_make_a_report(perfect, folder):
    write_report([folder], folder / "report.html")
    page = (folder / "report.html").read_text()
    assert page.count("data:image/png") == 4
    assert "<mark>never</mark>" in page
    assert "day: to tomorrow" in page


def test_a_seed_fixes_the_figures_whatever_else_is_measured(perfect, run, oracle):
    again, other = (run(oracle(), protocols=["paper"], examples=False, seed=seed) for seed in (0, 1))
    assert "examples" not in again
    assert "strict" not in again
    assert again["paper"]["informativeness"] == perfect["paper"]["informativeness"]
    assert other["paper"]["informativeness"] != perfect["paper"]["informativeness"]


def test_a_model_that_fools_its_own_head_does_not_fool_the_judge(run, oracle):
    class Secretive(oracle):
        """Marks negation with a word that only its own encoder reads so."""

        def decode(self, latents, **options):
            return [text.replace("never", "nevertheless") for text in super().decode(latents)]

        def parse(self, text):
            return oracle.parse(text.replace("nevertheless", "never"))

    results = run(Secretive())
    assert results["paper"]["flips"]["negation"]["add"]["success"] == 1
    assert results["strict"]["flips"]["negation"]["add"]["success"] == 0
    assert results["strict"]["flips"]["day"]["to today"]["others_kept"] < 0.9


def test_unknown_words_never_match(run, oracle):
    class Forgetful(oracle):
        def decode(self, latents, **options):
            return [" ".join([*t.split()[:-3], "<unk>", *t.split()[-2:]]) for t in super().decode(latents)]

    found = run(Forgetful(), protocols="paper")["paper"]["reconstruction"]["test"]
    assert found["unknown_share"] == pytest.approx(1 / 7.4, abs=0.005)
    assert 0.4 < found["self_bleu"] < 0.65


def test_a_refusal_is_a_miss_for_an_editing_model(run, oracle):
    class Editor(oracle):
        generative = False
        decode = None

        def rewrite(self, texts, negated=None, day=None):
            if negated is False:
                return [SimpleNamespace(rewrite=t.replace("never ", ""), status="changed") for t in texts]
            return [SimpleNamespace(rewrite=text, status="refused", reason="no verb") for text in texts]

    results = run(Editor())
    for protocol in ("paper", "strict"):
        flips = results[protocol]["flips"]["negation"]
        assert (flips["remove"]["success"], flips["add"]["success"], flips["add"]["not_rewritten"]) == (
            1,
            0,
            1,
        )
        assert "reconstruction" not in results[protocol]
        assert list(results[protocol]["consistency"]["negation"]) == ["first"]
    assert results["examples"]["strict"]["flips"]["negation"]["add"][0]["reason"] == "no verb"
    assert any("cannot decode" in note for note in results["notes"])


def test_untrained_heads_are_not_consulted_and_dev_leaves_test_unread(run, oracle, template_corpus):
    seen = set()

    class Unsupervised(oracle):
        supervised = False

        def posterior(self, texts):
            seen.update(texts)
            return super().posterior(texts)

    results = run(Unsupervised(), split="dev", quick=True, sizes=None, resamples=30, perplexity=True)
    assert not {"flips", "consistency"} & set(results["paper"])
    assert list(results["strict"]["consistency"]["negation"]) == ["judged"]
    assert results["settings"]["resamples"] == 3
    assert results["language_model"] is None
    assert not seen & {row.text for row in load_corpus(template_corpus).splits["test"]}


def test_a_language_model_that_cannot_load_costs_only_perplexity(run, oracle, tmp_path):
    results = run(oracle(), protocols=["paper"], perplexity=tmp_path)
    assert results["paper"]["reconstruction"]["test"].keys() == {"rows", "self_bleu", "unknown_share"}
    assert any("Perplexity is skipped" in note and "could not be loaded" in note for note in results["notes"])


@pytest.mark.parametrize(
    ("models", "named", "wanted"), [(None, "cpu", "cpu"), ("cpu", None, "cpu"), ("cpu", "meta", "meta")]
)
def test_the_language_model_follows_the_device(run, oracle, tiny_language_model, monkeypatch, models, named, wanted):
    def tell_device(self, network, *_, **__):
        raise OSError(f"it is on {network.device}")

    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("mightnot.evaluation.fluency.LanguageModel.__init__", tell_device)
    monkeypatch.setattr(oracle, "device", models)
    results = run(oracle(), protocols=["paper"], perplexity=tiny_language_model, device=named)
    assert any(note.endswith(f"it is on {wanted}") for note in results["notes"])


@pytest.mark.parametrize("rows", [1, 8])
def test_a_tiny_corpus_with_one_unlabelled_factor_is_scored(run, oracle, template_corpus, tmp_path, rows):
    splits = {
        split: [replace(row, labels={"negated": row.labels["negated"]}) for row in found[:rows]]
        for split, found in load_corpus(template_corpus).splits.items()
    }
    save_corpus(tmp_path, splits)
    results = run(oracle(), tmp_path, data=tmp_path, sizes=Sizes(bootstrap=5))
    assert results["paper"]["reconstruction"]["test"]["self_bleu"] == 1
    assert "day" not in results["paper"]["mig"]
    assert any("Probes and MI of day are skipped" in note for note in results["notes"])
    write_report([results], tmp_path / "report.html")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"split": "train"}, "use dev or test"),
        ({"protocols": ["lax"]}, "choose from paper and strict"),
        ({"resamples": 0}, "1 or more"),
        ({"seed": -1}, "seed is -1"),
        ({"out": __file__}, "not a folder"),
    ],
)
def test_bad_arguments_fail_before_any_work(run, options, cause):
    with pytest.raises(InputError, match=cause):
        run(None, **options)


def test_a_leak_into_content_closes_the_gap(run, oracle):
    class Leaky(oracle):
        generative = supervised = False

        def posterior(self, texts):
            found = super().posterior(texts)
            found.mean["content"] = np.hstack([found.mean["content"], found.mean["negation"]])
            return found

    paper = run(Leaky(), protocols=["paper"])["paper"]
    assert paper["informativeness"]["content"]["negation"]["f1"] == 1
    assert paper["mig"]["negation"]["signed"] <= 0
    assert paper["correlation"]["negation"]["content"]["max_abs"] > 0.99


def test_discrete_latents_without_noise_are_scored(run, oracle, tmp_path):
    class Discrete(oracle):
        """Its negation latent takes two values, and its day latent has collapsed to one."""

        def posterior(self, texts):
            mean = super().posterior(texts).mean | {"day": np.zeros((len(texts), 2))}
            return Posterior(mean, {name: np.full(z.shape, 0.05 * (name == "content")) for name, z in mean.items()})

    results = run(Discrete(), sizes=Sizes(flip_rows=30, tsne_rows=0, bootstrap=5))
    own = results["paper"]["informativeness"]["negation"]["negation"]
    assert (own["f1"], own["mi"]) == (1, pytest.approx(results["paper"]["mig"]["negation"]["entropy"], abs=0.01))
    assert results["strict"]["informativeness"]["negation"]["negation"]["mlp"]["f1"] == 1
    assert results["paper"]["correlation"]["negation"]["day"]["mean"] == 0
    assert results["strict"]["flips"]["negation"]["add"]["success"] == 1
    assert np.count_nonzero(results["plots"]["histograms"]["negation"]["counts"]) == 2
    write_report([results], tmp_path / "report.html")
