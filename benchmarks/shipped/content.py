"""What the latents hold."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import spearmanr

from benchmarks.shipped.bench import Bench, Figure
from mightnot.corpus import scoring
from mightnot.metrics import mig, mutual_information, probe
from mightnot.schema.factors import CONTENT

RESAMPLES = 30
SIMILARITY_ROWS = 500


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def information_gap(bench: Bench) -> Iterator[Figure]:
    posterior, rng = bench.model.posterior(row.text for row in bench.rows), np.random.default_rng(0)
    for factor in bench.model.factors:
        labels = factor.indices(bench.rows)
        gaps = [mig(posterior.sample(rng), labels, factor.name) for _ in range(RESAMPLES)]
        shares = {
            f"{latent}'s share of the entropy": np.mean([gap.information[latent] / gap.entropy for gap in gaps])
            for latent in (factor.name, CONTENT)
        }
        # The estimator finds some information in each of content's dimensions even where there is none.
        noise = [mutual_information(posterior.sample(rng)[CONTENT], rng.permutation(labels)).sum() for _ in range(10)]
        shares["content's with shuffled labels"] = np.mean(noise) / gaps[0].entropy
        yield Figure(f"MIG, `paper` protocol, {factor.name}", np.mean([gap.signed for gap in gaps]), shares)


def negation_pairs(bench: Bench) -> Iterator[Figure]:
    if not bench.final:
        return
    pairs = scoring.negation_pairs()
    affirmative = bench.model.encode(pair.affirmative for pair in pairs).content
    negated = bench.model.encode(pair.negated for pair in pairs).content
    # Pairs that share a sentence fall on one side of the split.
    _, sentence = np.unique([pair.affirmative for pair in pairs], return_inverse=True)
    fitted = np.random.default_rng(0).random(len(pairs))[sentence] < 0.7
    both, labels = np.concatenate([affirmative, negated]), np.repeat([0, 1], len(pairs))
    fitted = np.tile(fitted, 2)
    guesses = probe(both[fitted], labels[fitted], both[~fitted], kind="mlp")
    yield Figure("MLP probe for negation from content, held-out pairs (accuracy)", np.mean(guesses == labels[~fitted]))
    nearest = (_unit(affirmative) @ _unit(negated).T).argmax(axis=1)
    yield Figure("Nearest negated content neighbour is the sentence's own pair", np.mean(sentence[nearest] == sentence))


def similarity(bench: Bench) -> Iterator[Figure]:
    from mightnot.runtime.device import pick_device
    from mightnot.training.reference import ReferenceEncoder

    texts = [bench.rows[at].text for at in np.random.default_rng(0).permutation(len(bench.rows))[:SIMILARITY_ROWS]]
    encoder = bench.model.recipe.encoder
    assert encoder.kind == "pretrained"
    reference = ReferenceEncoder(encoder.source, pick_device("cpu")).embed(texts).numpy()
    theirs, ours = (vectors @ vectors.T for vectors in (reference, _unit(bench.model.encode(texts).content)))
    distinct = np.triu_indices(len(texts), k=1)
    yield Figure(
        f"Spearman of content cosine with the pretrained encoder's, all pairs of {len(texts)} sentences",
        spearmanr(ours[distinct], theirs[distinct]).statistic,
    )
    our_five, their_best = np.argsort(-ours, axis=1)[:, 1:6], np.argsort(-theirs, axis=1)[:, 1:2]
    yield Figure(
        "The pretrained encoder's nearest neighbour is among content's five", (our_five == their_best).any(1).mean()
    )
