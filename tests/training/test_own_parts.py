"""Parts from outside the package. The files that the docs print are the ones that run here."""

import json
import sys
from pathlib import Path

import pytest
import torch
from torch import nn

import mightnot
from mightnot import parts, registry
from mightnot.cli import run
from mightnot.corpus.store import load_corpus, save_corpus
from mightnot.errors import InputError, PartError, RecipeError
from mightnot.training.learner import Learner
from mightnot.training.recipe_files import load_recipe
from mightnot.training.setup import make_assets
from tests.test_docs import BLOCK, ROOT, check_options

PAGES = [ROOT / "docs/tutorials/own-objective.md", ROOT / "docs/parts.md"]
BLOCKS = [block for page in PAGES for block in BLOCK.findall(page.read_text(encoding="utf-8"))]
REGISTRIES = (parts.objectives, parts.encoders, parts.decoders)
OURS = [dict(one._parts) for one in REGISTRIES]
TINY = ["encoder.kind=bag", "decoder.kind=gru", "decoder.size=32"]
SMALL = [f"{part}.{size}_size=16" for part in ("encoder", "decoder") for size in ("embedding", "hidden")]


def forget():
    """As in a new process."""
    for one, ours in zip(REGISTRIES, OURS, strict=True):
        one._parts = dict(ours)
    registry._files.clear()


@pytest.fixture(autouse=True)
def files_of_the_docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _, file, block in BLOCKS:
        if file:
            Path(file).write_text(block, encoding="utf-8")
    yield
    forget()


def command(*arguments, settings=()):
    return run([*map(str, arguments), *(word for setting in settings for word in ("--set", setting))])


def learner_with(corpus, *settings):
    recipe, rows = load_recipe("smoke", settings), load_corpus(corpus).splits["train"][:16]
    learner = Learner(recipe, make_assets(recipe, rows), torch.device("cpu"))
    return learner, lambda step: learner.step(learner.batch(rows, step), step, 0.5)


def test_the_commands_in_the_docs_have_their_options():
    for language, _, block in BLOCKS:
        if language == "sh":
            check_options(block)


def test_the_tutorials_penalty_lowers_dependence_and_its_model_loads_without_it(toy_corpus):
    for out, changes in (("run", []), ("faint", ["objectives.hsic.weight=1e-9"])):
        settings = [*SMALL, "training.batch_size=32", "training.evaluations=1", "training.learning_rate=2e-2", *changes]
        options = ["--code", "hsic.py", "--data", toy_corpus, "--out", out, "--steps", 40]
        assert command("train", "hsic.toml", *options, settings=settings) == 0
    forget()
    model, faint = mightnot.load("run"), mightnot.load("faint")
    assert model.training["history"][-1]["dev"]["hsic"] < 0.7 * faint.training["history"][-1]["dev"]["hsic"]
    assert model.recipe.model_dump()["objectives"]["hsic"] == {"weight": 100, "bandwidth": 1}


def test_an_outside_encoder_and_decoder_train_and_are_needed_to_load(toy_corpus, capsys):
    mightnot.load_code("tiny.py")
    model = mightnot.train("smoke", toy_corpus, "run", overrides=TINY, progress=False)
    texts = ["the lamp is not cheap .", "my kettle is new ."]
    assert [one.negated for one in model.analyze(texts)] == [True, False]
    for method in ("greedy", "beam"):
        assert [" not " in text for text in model.reconstruct(texts, method)] == [True, False]
    assert model.recipe.encoder.size == 64
    assert command("export", "run", "--out", "exported") == 2
    assert "only the encoders bilstm and pretrained, not bag" in capsys.readouterr().err
    forget()
    assert command("generate", "sample", "--model", "run") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "the decoder 'gru' is not registered" in line and "--code FILE" in line
    assert command("generate", "reconstruct", texts[0], "--model", "run", "--code", "tiny.py") == 0
    assert model.reconstruct(texts[0]) in capsys.readouterr().out


def test_the_code_reaches_the_workers_of_reproduce(toy_corpus):
    save_corpus(Path("corpus"), load_corpus(toy_corpus).splits, {"name": "sfu-amazon"})
    options = ["--data", "corpus", "--out", "out", "--only", "inf", "--steps", 5, "--quick"]
    code = ["--code", "hsic.py", "--code", "tiny.py"]
    assert command("reproduce", "sfu-amazon", *options, *code, settings=[*TINY, "objectives.hsic.weight=1"]) == 0
    recipe = json.loads(Path("out/inf-seed0/results.json").read_text())["recipe"]
    assert (recipe["decoder"]["kind"], recipe["objectives"]["hsic"]["weight"]) == ("gru", 1)


def test_an_entry_point_brings_its_parts_and_a_broken_one_only_warns(tmp_path, monkeypatch):
    info = tmp_path / "mine-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[mightnot.parts]\nbroken = no_such_parts\nmine = hsic\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.warns(UserWarning, match="cannot load no_such_parts"):
        assert load_recipe("hsic.toml").objectives.hsic.bandwidth == 1
    del sys.modules["hsic"]


def test_a_name_in_a_models_files_imports_nothing(tmp_path, monkeypatch):
    manifest = json.loads((ROOT / "tests/formats/v2/lstm/model.json").read_text())
    manifest["recipe"]["encoder"] = {"kind": "tiny"}
    for name in manifest["files"]:
        Path(name).write_bytes((ROOT / "tests/formats/v2/lstm" / name).read_bytes())
    Path("model.json").write_text(json.dumps(manifest))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(PartError, match="the encoder 'tiny' is not registered"):
        mightnot.load(tmp_path)
    assert "tiny" not in sys.modules


def test_every_weight_of_an_outside_part_learns_and_resumes(toy_corpus):
    @parts.encoders.register("named_like_ours")
    class Lengths(parts.Encoder):
        summary_size = 4

        def __init__(self, config, context):
            super().__init__()
            self.transformer = nn.Linear(1, 4)

        def forward(self, batch, mixed=False):
            return parts.Encoded(self.transformer(batch.lengths[:, None]))

    @parts.objectives.register("projected")
    class Projected(parts.Objective):
        def __init__(self, config, context):
            super().__init__()
            self.head = nn.Linear(context.recipe.latents.content_size, 1)

        def terms(self, forward):
            return {"projected": parts.Term(self.head(forward.inference.z["content"]).square().mean(), 1.0)}

    settings = ("encoder.kind=named_like_ours", "objectives.projected.weight=1")
    (learner, step), (resumed, resumed_step) = (learner_with(toy_corpus, *settings) for _ in range(2))
    first = {name: tensor.clone() for name, tensor in learner.state().items()}
    step(0)
    resumed.load_state({name: tensor.clone() for name, tensor in learner.state().items()})
    step(1), resumed_step(1)
    for name in ("vae/encoder.transformer.weight", "objective/projected/head.weight"):
        assert not torch.equal(learner.state()[name], first[name])
        assert torch.equal(learner.state()[name], resumed.state()[name])


def test_a_term_cannot_hide_another(toy_corpus):
    @parts.objectives.register("again")
    class Again(parts.Objective):
        def __init__(self, config, context):
            super().__init__()

        def terms(self, forward):
            return {"reconstruction": parts.Term(torch.zeros(()), 1.0)}

    with pytest.raises(PartError, match="Again gives a term the name 'reconstruction'"):
        learner_with(toy_corpus, "objectives.again.weight=1")[1](0)


def test_outside_keys_are_merged_as_they_are_and_a_section_can_be_removed():
    class Config(parts.ObjectiveConfig):
        kind: str = "linear"
        steps: int | None = 3

    parts.objectives.register("mine", Config)(parts.Objective)
    recipe = load_recipe(
        "smoke", ["objectives.mine.weight=2", "objectives.mine.kind=rbf", "objectives.mine.steps=none"]
    )
    assert load_recipe(recipe).objectives.mine.model_dump() == {"weight": 2, "kind": "rbf", "steps": None}
    assert load_recipe(recipe, ["objectives.mine=none"]) == load_recipe("smoke")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["objectives.hsic.bandwith=2"], "unknown key objectives.hsic.bandwith; did you mean bandwidth?"),
        (["objectives.hsic.bandwidth=-1"], "objectives.hsic.bandwidth: Input should be greater than 0"),
        (["objectives.hsic=3"], "objectives.hsic: Input should be a valid dictionary"),
        (["objectives.advv.weight=1"], "the objective 'advv' is not registered; did you mean adv?"),
        (["encoder.kind=mamba"], "the encoder 'mamba' is not registered; give its file with --code FILE"),
        (["encoder.kind=bag", "encoder.depth=2"], "unknown key encoder.depth; its keys are kind, size"),
        (["encoder.kind=bag", "decoder.kind=edit"], 'need encoder.kind = "pretrained"'),
    ],
)
def test_a_wrong_setting_gets_one_line(settings, message):
    mightnot.load_code("hsic.py"), mightnot.load_code("tiny.py")
    with pytest.raises(RecipeError) as caught:
        load_recipe("smoke", settings)
    assert message in str(caught.value) and "\n" not in str(caught.value)


@pytest.mark.parametrize("name", ["adv", "vae", "my.loss"])
def test_a_name_that_cannot_serve_is_refused(name):
    with pytest.raises(PartError, match="choose another"):
        parts.objectives.register(name)(lambda config, context: None)


def test_a_part_of_the_wrong_class_is_refused(toy_corpus):
    parts.decoders.register("plain")(lambda config, context: nn.Identity())
    parts.decoders.register("odd", parts.ObjectiveConfig)(lambda config, context: None)
    with pytest.raises(PartError, match=r"must extend mightnot\.parts\.TextDecoder"):
        learner_with(toy_corpus, "decoder.kind=plain")
    with pytest.raises(RecipeError, match=r"must extend mightnot\.parts\.DecoderConfig"):
        load_recipe("smoke", ["decoder.kind=odd"])


def test_code_that_changed_its_keys_is_told_so():
    mightnot.load_code("tiny.py")
    section = load_recipe("smoke", TINY).encoder
    Path("tiny.py").write_text(Path("tiny.py").read_text().replace("size: int", "width: int"))
    mightnot.load_code("tiny.py")
    with pytest.raises(PartError, match=r"no longer takes this model's settings \(size"):
        parts.encoders.build("bag", section, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no such file"), ("x = 1\ny = z\n", r"failed at line 2 \(NameError"), ("def (", "SyntaxError.*line 1")],
)
def test_a_bad_file_gets_one_line(content, message):
    if content:
        Path("bad.py").write_text(content)
    with pytest.raises(InputError, match=message):
        mightnot.load_code("bad.py")
