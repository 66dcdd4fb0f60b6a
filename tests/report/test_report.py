import json
import re

import pytest

from mightnot.errors import FormatError, InputError
from mightnot.report import write_report
from mightnot.report.published import OBJECTIVES, published_figures
from mightnot.report.runs import read_runs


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
    with pytest.raises(InputError, match="cannot write"):
        write_report(results(), tmp_path)
