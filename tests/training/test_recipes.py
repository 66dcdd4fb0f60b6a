import pytest

from mightnot.errors import RecipeError
from mightnot.schema.differences import differences
from mightnot.training.recipe_files import load_recipe, shipped_recipes

OBJECTIVES = {"elbo": (0, 0, 0), "inf": (1, 0, 0), "inf-adv": (1, 1, 0), "inf-min": (1, 0, 0.01), "full": (1, 1, 0.01)}


def weights(recipe):
    return recipe.objectives.inf.weight, recipe.objectives.adv.weight, recipe.objectives.min.weight


def sizes(recipe):
    return [(part.embedding_size, part.hidden_size, part.layers) for part in (recipe.encoder, recipe.decoder)]


@pytest.mark.parametrize("name", shipped_recipes())
def test_every_shipped_recipe_loads_and_survives_a_round_trip(name):
    recipe = load_recipe(name)
    assert recipe.name == name
    assert load_recipe(recipe) == recipe


@pytest.mark.parametrize("name", OBJECTIVES)
def test_paper_recipes_are_appendix_e(name):
    recipe = load_recipe(f"paper/{name}")
    objectives, training = recipe.objectives, recipe.training
    assert weights(recipe) == OBJECTIVES[name]
    assert sizes(recipe) == [(256, 256, 2)] * 2
    assert recipe.latent_sizes == {"negation": 1, "uncertainty": 1, "content": 62}
    for part in recipe.encoder, recipe.decoder:
        assert (part.dropout, part.embedding_dropout, part.word_dropout) == (0.5, 0.5, 0)
    assert (recipe.decoder.teacher_forcing, recipe.decoder.vocabulary_size) == (0.5, None)
    assert [objectives.elbo.beta_of(latent).at(0) for latent in recipe.latent_sizes] == [0.005, 0.005, 0.01]
    assert (training.epochs, training.batch_size, training.gold_share) == (20, 128, 0.5)
    assert [part.learning_rate for part in (training, objectives.adv, objectives.min)] == [3e-4, 3e-4, 5e-4]


@pytest.mark.parametrize("name", OBJECTIVES)
def test_cpu_recipes_keep_the_papers_sizes_and_objectives(name):
    ours, papers = load_recipe(f"cpu/{name}"), load_recipe(f"paper/{name}")
    assert (sizes(ours), ours.latent_sizes) == (sizes(papers), papers.latent_sizes)
    assert list(map(bool, weights(ours))) == list(map(bool, weights(papers)))


@pytest.mark.parametrize("name", OBJECTIVES)
def test_cpu_paper_recipes_are_the_cpu_ones_with_the_papers_weights(name):
    ours, cpu, papers = (load_recipe(f"{family}/{name}") for family in ("cpu-paper", "cpu", "paper"))
    assert (weights(ours), ours.objectives.elbo) == (weights(papers), papers.objectives.elbo)
    for key in differences(ours.model_dump(), cpu.model_dump()):
        assert key == "name" or key.endswith(".weight") or key.startswith("objectives.elbo.")


def test_a_file_extends_a_recipe_and_overrides_come_last(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('extends = "cpu/inf"\n[objectives.elbo.beta]\nnegation = {value = 1, schedule = "cyclic"}\n')
    recipe = load_recipe(file, ["training.steps=7", "decoder.vocabulary_size=none"])
    assert (recipe.name, recipe.training.steps, recipe.training.minutes) == ("mine", 7, None)
    assert recipe.decoder.vocabulary_size is None
    assert [recipe.objectives.elbo.beta_of(name).value for name in recipe.latent_sizes] == [1, 0.005, 0.015]


def test_a_word_label_is_changed_added_or_unset_alone():
    shipped = load_recipe("default").words.labels
    labels = load_recipe("default", ["words.labels.kind.weight=2", "words.labels.steps={}"]).words.labels
    assert list(labels) == [*shipped, "steps"]
    assert labels["kind"] == shipped["kind"].model_copy(update={"weight": 2})
    assert load_recipe("default", ["words.labels.kind=none"]).words.labels.keys() == shipped.keys() - {"kind"}


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("training.bach_size=3", "unknown key training.bach_size; did you mean batch_size?"),
        ("encoder.hiden_size=3", "unknown key encoder.hiden_size; did you mean hidden_size?"),
        ("training.batch_size=many", "training.batch_size: Input should be a valid integer"),
        ("training.minutes=-1", "training.minutes: Input should be greater than 0"),
        ("objectives.elbo.beta.tense=1", "tense names no latent"),
        ("decoder.kind=edit", 'need encoder.kind = "pretrained"'),
        ("words.labels.part={}", 'need encoder.kind = "pretrained"'),
        ("screen.watches=['part']", "part, which is no word label"),
        ("seed", "write KEY=VALUE"),
    ],
)
def test_a_wrong_setting_gets_one_line(override, message):
    with pytest.raises(RecipeError) as caught:
        load_recipe("smoke", [override])
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "message"), [(None, "no recipe"), ("a = ", "not valid"), ('extends = "r.toml"', "extends itself")]
)
def test_a_bad_recipe_file(tmp_path, content, message):
    if content:
        (tmp_path / "r.toml").write_text(content)
    with pytest.raises(RecipeError, match=message):
        load_recipe(tmp_path / "r.toml")
