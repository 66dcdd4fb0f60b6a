import csv
from itertools import product

import mightnot
from mightnot.cli import run

BE = {"past": ("was", "were", "was"), "present": ("am", "are", "is"), "future": ("will be",) * 3}
SUBJECTS = {"first": "i", "second": "you", "third": "she"}
STATES = ["late", "ready", "calm", "busy", "warm", "lost", "early", "tired", "safe", "alone"]
TINY = [f"{part}.{size}=32" for part in ("encoder", "decoder") for size in ("embedding_size", "hidden_size")]
TINY += ["latents.content_size=8", "training.batch_size=32", "training.learning_rate=2e-2", "training.evaluations=1"]
TINY += ["objectives.min.weight=0"]  # its networks, one for each pair of latents, would take most of the time


def test_new_factors_go_from_a_file_to_rewrites_by_a_recipe_alone(tmp_path, capsys):
    file, corpus, folder = tmp_path / "mine.csv", tmp_path / "corpus", tmp_path / "run"
    with file.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["text", "negated", "tense", "person"])
        for state, negated, tense, (at, person) in product(STATES, (False, True), BE, enumerate(SUBJECTS)):
            verb, *rest = BE[tense][at].split()
            writer.writerow(
                [" ".join([SUBJECTS[person], verb, *["not"] * negated, *rest, state]), negated, tense, person]
            )
    options = ["--factor", "tense", "--factor", "person", "--labeller", "none", "--out", str(corpus)]
    assert run(["prepare", str(file), *options]) == 0

    # The lines that prepare prints are a recipe's.
    printed = capsys.readouterr().out
    recipe = tmp_path / "mine.toml"
    recipe.write_text('extends = "dsentences"\n' + printed[printed.index("factors = [") :])
    model = mightnot.train(recipe, corpus, folder, steps=300, overrides=TINY, device="cpu", progress=False)

    assert model.analyze("you were not calm").labels == {"negated": True, "tense": "past", "person": "second"}
    # So few rows do not keep the last word, the content, out of the factors.
    assert model.rewrite("she is busy", tense="past", negated=True).rewrite.startswith("she was not ")
    assert model.transfer("she is busy", "i was late", factors="person").startswith("i am ")
    assert run(["rewrite", "--model", str(folder), "--to", "tense=future", "you are ready"]) == 0
    assert capsys.readouterr().out.startswith("you will be ")
