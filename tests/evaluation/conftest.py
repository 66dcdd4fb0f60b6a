"""A corpus of one template, and a model that knows the template, so that every score has a known answer."""

from dataclasses import dataclass, replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from mightnot.corpus.store import save_corpus
from mightnot.evaluation import Sizes, evaluate
from mightnot.schema.factors import NEGATION, Factor
from mightnot.schema.rows import Row

NOUNS = ["cats", "dogs", "owls", "bees", "pigs", "hens", "rats", "cows", "bats", "elks"]
VERBS = ["see", "like", "chase", "hear", "fear"]
DAYS = ("yesterday", "today", "tomorrow")
DAY = Factor(name="day", field="day", classes=DAYS, size=2)
CENTRES = {"negation": np.array([[-1.0], [1.0]]), "day": np.array([[0.0, 2.0], [2.0, 0.0], [-2.0, -1.0]])}


def sentence(subject, verb, thing, negated, day):
    return f"the {NOUNS[subject]} {'never ' * negated}{VERBS[verb]} the {NOUNS[thing]} {DAYS[day]} ."


@dataclass
class Posterior:
    mean: dict

    def sample(self, rng):
        return {name: mean + 0.05 * rng.normal(size=mean.shape) for name, mean in self.mean.items()}


class Oracle:
    factors = (NEGATION, DAY)
    generative = supervised = True
    device = None
    class_means = CENTRES
    recipe = SimpleNamespace(model_dump=lambda mode: {"name": "oracle", "seed": 7, "objectives": {}})

    @property
    def training(self):
        history = [{"step": step, "train": {"loss": 1 / step}, "dev": {"loss": np.nan}} for step in (1, 2)]
        return {"steps": 2, "seconds": 1.0, "best_step": 2, "history": history}

    @staticmethod
    def parse(text):
        words = [word for word in text.split() if word != "never"]
        thing = NOUNS.index(words[4]) if words[4] in NOUNS else 0
        return NOUNS.index(words[1]), VERBS.index(words[2]), thing, int("never" in text), DAYS.index(words[5])

    def posterior(self, texts):
        parts = np.array([self.parse(text) for text in texts])
        factors = {"negation": CENTRES["negation"][parts[:, 3]], "day": CENTRES["day"][parts[:, 4]]}
        return Posterior({**factors, "content": parts[:, :3].astype(float)})

    def classify(self, latents):
        closeness = {name: np.exp(-((latents[name][:, None] - at) ** 2).sum(2)) for name, at in CENTRES.items()}
        return {name: values / values.sum(axis=1, keepdims=True) for name, values in closeness.items()}

    def decode(self, latents, method="greedy", seed=0):
        classes = [shares.argmax(axis=1) for shares in self.classify(latents).values()]
        return [sentence(*parts) for parts in np.column_stack([latents["content"].round().astype(int), *classes])]


@pytest.fixture(scope="session")
def oracle():
    return Oracle


@pytest.fixture(scope="session")
def template_corpus(tmp_path_factory):
    rng = np.random.default_rng(0)
    rows = []
    for number, content in enumerate(rng.permutation(list(product(range(10), range(5), range(10))))):
        negated, day = bool(rng.random() < 0.4), int(rng.integers(3))
        labels = {"negated": negated, "day": DAYS[day]}
        rows.append(Row(str(number), sentence(*content, negated, day), labels, "template", number % 2 == 0))
    rows[-5:] = [replace(row, labels={**row.labels, "day": None}) for row in rows[-5:]]
    folder = tmp_path_factory.mktemp("template")
    save_corpus(folder, {"train": rows[:200], "dev": rows[200:350], "test": rows[350:]})
    return folder


@pytest.fixture(scope="session")
def run(template_corpus):
    def run(model, out=None, data=template_corpus, **options):
        sizes = Sizes(other_split_rows=40, flip_rows=30, dimension_rows=0, tsne_rows=0, bootstrap=20)
        return evaluate(model, data, out, **{"resamples": 2, "perplexity": False, "sizes": sizes, **options})

    return run


@pytest.fixture(scope="session")
def tiny_language_model(tmp_path_factory):
    """The folder of a GPT-2 whose every prediction is uniform over its 50 tokens."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

    words = ["<s>", "?", "the", "never", ".", *NOUNS, *VERBS, *DAYS]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    sizes = {"vocab_size": 50, "n_positions": 32, "n_embd": 8, "n_layer": 1, "n_head": 1}
    network = GPT2LMHeadModel(GPT2Config(**sizes, bos_token_id=0, eos_token_id=0))
    torch.nn.init.zeros_(network.lm_head.weight)
    folder = tmp_path_factory.mktemp("uniform")
    network.save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return folder
