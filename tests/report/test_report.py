import json
import re
from pathlib import Path

import pytest

from mightnot.errors import FormatError, InputError
from mightnot.report import write_report
from mightnot.report.published import OBJECTIVES, published_figures
from mightnot.report.runs import read_runs
from mightnot.report.settings import settings_table
from mightnot.training.recipe_files import load_recipe


def results(name="cpu/full", corpus="sfu-amazon", objectives=("inf", "adv", "min"), seed=0, **parts):
    weights = {key: {"weight": float(key in objectives)} for key in ("inf", "adv", "min")}
    return {
        "format_version": 1,
        "recipe": {"name": name, "seed": seed, "objectives": weights},
        "corpus": {"name": corpus, "hashes": {"test": "c0ffee"}, "rows": {"dev": 99, "test": 1234}},
        "split": "test",
        "factors": [{"name": "negation", "field": "negated", "classes": [False, True]}],
        "notes": ["t-SNE: a random 5 of 1,234 test rows."],
        "paper": {"flips": {"negation": {"add": {"success": 0.4321, "rows": 1000}}}},
        **parts,
    }


@pytest.fixture
def page(tmp_path):
    def page(*sources):
        write_report(sources, tmp_path / "report.html")
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return page


def beside(page):
    return re.findall(r'0\.432<small class="published"[^>]*>([^<]*)', page)


def test_the_papers_figure_follows_the_objectives(page):
    assert beside(page(results(), results("cpu/inf-adv", objectives=("inf", "adv"))))[:2] == ["0.38", "0.50"]


@pytest.mark.parametrize("options", [{"corpus": "mine"}, {"corpus": "sfu-yelp"}, {"objectives": ("adv",)}])
def test_no_figure_is_shown_where_the_paper_has_none(page, options):
    found = page(results(**options))
    assert "0.432" in found
    assert beside(found) == []


@pytest.mark.parametrize("corpus", ["sfu-amazon", "sfu-yelp"])
@pytest.mark.parametrize("objectives", OBJECTIVES)
def test_every_published_model_has_a_whole_informativeness_table(corpus, objectives):
    table = published_figures(corpus, objectives)["informativeness"]
    assert [len(cell) for row in table.values() for cell in row.values()] == [4] * 6


def test_page_is_offline_and_tells_its_samples_intervals_and_flags(page):
    strict = {
        "mig": {"negation": {"signed": -1.25, "values": [-1.2, -1.3], "exceeds_entropy": True}},
        "gold": {"flips": {"negation": {"add": {"success": 0.5, "success_interval": [0.25, 0.75]}}}},
    }
    found = page(results(strict=strict))
    for expected in ("a random 5 of 1,234", "0.250 to 0.750", '−1.250<span class="warning">†', "c0ffee"):
        assert expected in found
    links = re.findall(r'(?:src|href)="(.{1,5})', found)
    assert "data:" in links
    assert all(link == "data:" or link.startswith("#") for link in links)


def test_users_text_stays_text(page):
    odd = "<b>$\\x$</b>"
    flips = {odd: {odd: [{"input": odd, "output": f"{odd} new", "success": False, "reason": None}]}}
    examples = {"paper": {"reconstructions": [], "flips": flips}}
    training = {"history": [{"step": 1, "train": {odd: 1.0}, "dev": {}}]}
    found = page(results(odd, odd, examples=examples, notes=[odd], training=training))
    assert "<b>" not in found
    assert "&lt;b&gt;$\\x$&lt;/b&gt; <mark>new</mark>" in found
    assert ">failed<" in found


def test_runs_of_one_recipe_are_told_apart():
    runs = read_runs([results(), results(seed=1), results(seed=1), results("other")])
    assert [run.label for run in runs] == ["cpu/full, seed 0/1", "cpu/full, seed 1", "other"]


def trained(name, *overrides):
    return results(recipe=load_recipe(name, overrides).model_dump(mode="json"), training={"steps": 1500, "seconds": 9})


def test_recipes_of_one_name_are_labelled_by_their_keys_and_only_seeds_are_averaged():
    sources = [
        trained("cpu/full", f"objectives.adv.memory={rows}", f"seed={seed}") for seed, rows in enumerate((0, 8, 8))
    ]
    assert [run.heading for run in read_runs(sources)] == ["cpu/full, adv.memory=0", "cpu/full, adv.memory=8 (2 seeds)"]


def test_a_part_of_another_kind_differs_in_that_alone_and_a_word_label_named_kind_hides_nothing():
    caption = settings_table(read_runs([trained("default")])).caption
    assert re.findall(r"encoder\.\w+", caption) == ["encoder.kind"]
    assert "words.labels.kind" in caption and "words.labels.scope" in caption


def test_the_top_gives_the_steps_and_how_recipes_differ_from_each_other_and_the_papers():
    table = settings_table(read_runs([trained("cpu/inf"), trained("cpu-paper/inf")]))
    rows = {key: [(cell.text, cell.published) for (cell,) in cells] for (key,), cells in table.rows}
    assert rows == {
        "Steps": [("1,500", "31,260")] * 2,
        "Seeds": [("0", "")] * 2,
        "objectives.elbo.beta.content.value": [("0.015", "0.01"), ("0.01", "")],
        "objectives.elbo.decorrelation": [("0.015", "0"), ("0", "")],
        "objectives.inf.weight": [("10", "1"), ("1", "")],
    }
    assert "training.batch_size 64 (128)" in table.caption
    assert settings_table(read_runs([trained("paper/inf-min", "seed=4")])).caption == "The settings are the paper's."


@pytest.mark.parametrize("suffix", ["html", "md", "tex"])
def test_every_format_opens_with_what_was_run_and_has_the_gold_rows(tmp_path, suffix):
    stored = json.loads((Path(__file__).parents[2] / "docs/results/sfu-amazon/full-seed0.json").read_text())
    write_report(stored | {"plots": {}, "training": {}}, tmp_path / f"report.{suffix}")
    found = (tmp_path / f"report.{suffix}").read_text(encoding="utf-8")
    assert found.index("What was run") < found.index("4,460 of 6,552 have weak labels")
    gold = found.partition("on gold rows alone")[2].partition("Informativeness")[0]
    assert f"{stored['strict']['gold']['mig']['negation']['signed']:.3f}" in gold


def test_latex_has_booktabs_tables_and_users_text_stays_text(tmp_path):
    odd = results("[a_b] 5% & #1 \\input{x} $~^--\n\n", objectives=())
    write_report([flipping(0.2), flipping(0.4, seed=1), odd], tmp_path / "tables.TEX")
    found = (tmp_path / "tables.TEX").read_text(encoding="ascii")
    name = r"{[}a\_b{]} 5\% \& \#1 \textbackslash{}input\{x\} \$\textasciitilde{}\textasciicircum{}-{}-"
    assert f"\\toprule\nFactor & Direction & Measure & cpu/full (2 seeds) & {name} \\\\\n\\midrule" in found
    assert r"negation & add & Success & 0.300 $\pm$ 0.141 \textit{(0.38)} & 0.432 \\" in found


@pytest.mark.parametrize("name", ["report.pdf", "report"])
def test_an_unknown_suffix_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"\.html, \.md or \.tex"):
        write_report(results(), tmp_path / name)
    assert not list(tmp_path.iterdir())


def flipping(success, **options):
    return results(paper={"flips": {"negation": {"add": {"success": success, "rows": 1000}}}}, **options)


def test_seeds_give_a_mean_and_a_standard_deviation(page):
    found = page(*(flipping(success, seed=seed) for seed, success in enumerate((0.2, 0.4, 0.6))))
    assert '0.38</small><small class="interval" title="by seed: 0.200, 0.400, 0.600">± 0.200' in found
    assert ">0.400<small" in found
    assert ">1,000</td>" in found
    assert "± 0.141 (2 of 3 seeds)" in page(flipping(0.2), flipping(0.4, seed=1), flipping(None, seed=2))


@pytest.mark.parametrize("other", [{"objectives": ("inf",)}, {"split": "dev"}, {"settings": {"quick": True}}])
def test_seeds_with_other_settings_are_not_averaged(other):
    assert len(read_runs([results(), results(seed=1, **other)])) == 2


@pytest.mark.parametrize("layout", ["{}.json", "{}-seed0/results.json"])
def test_a_folder_of_results_is_read_in_the_papers_order(tmp_path, layout):
    for name in ("controllable", "full", "inf", "elbo"):
        (tmp_path / layout.format(name)).parent.mkdir(exist_ok=True)
        (tmp_path / layout.format(name)).write_text(json.dumps(results(f"cpu/{name}")))
    assert [run.label for run in read_runs([tmp_path])] == ["cpu/elbo", "cpu/inf", "cpu/full", "cpu/controllable"]


def test_markdown_has_the_tables_and_its_pictures_beside_it(tmp_path):
    gaps = {"mig": {"negation": {"signed": 0.5, "values": [0.4, 0.6]}}}
    sources = [flipping(0.2), flipping(0.4, seed=1), results("a|<b>", objectives=(), paper=gaps)]
    write_report(sources, tmp_path / "my page.md")
    found = (tmp_path / "my page.md").read_text(encoding="utf-8")
    assert "### Controlled generation (Table 5)" in found
    assert r"| Factor | Direction | Measure | cpu/full (2 seeds) | a\|\<b\> |" in found
    assert "| negation | add | Success | 0.300 ± 0.141 *(0.38)* | – |" in found
    assert "(my%20page-mig-paper.png)" in found
    assert (tmp_path / "my page-mig-paper.png").read_bytes().startswith(b"\x89PNG")


def test_markdown_has_the_training_curves(tmp_path):
    history = [{"step": step, "train": {"loss": 2 / step}, "dev": {"loss": 3 / step}} for step in (1, 2)]
    write_report(results() | {"training": {"history": history}}, tmp_path / "page.md")
    assert "![Training curves](page-training.png)" in (tmp_path / "page.md").read_text(encoding="utf-8")
    assert (tmp_path / "page-training.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"format_version": 2}', "upgrade mightnot"),
        ('{"format_version": 1}', "lacks the recipe"),
        (json.dumps(results(factors=[{}])), "damaged"),
    ],
)
def test_a_bad_file_gets_one_line_and_no_report(page, tmp_path, content, cause):
    (tmp_path / "results.json").write_text(content)
    with pytest.raises(FormatError, match=cause):
        page(tmp_path)
    assert not (tmp_path / "report.html").exists()


def test_nothing_to_report_or_nowhere_to_put_it(page, tmp_path):
    with pytest.raises(InputError, match="no results"):
        page()
    (tmp_path / "folder.html").mkdir()
    with pytest.raises(InputError, match="cannot write"):
        write_report(results(), tmp_path / "folder.html")
