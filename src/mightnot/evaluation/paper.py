"""The `paper` protocol: sampled latents, in-sample probes, sampled text, the model as its own judge."""

from dataclasses import asdict

import numpy as np

from mightnot.evaluation.flips import directions, flip
from mightnot.evaluation.fluency import LanguageModel, perplexity_of
from mightnot.evaluation.scores import gap_record, mean_record, unknown_share
from mightnot.evaluation.study import Latents, Section, Study, take, tree
from mightnot.evaluation.tokens import output_tokens
from mightnot.metrics import correlation, macro_scores, mig, probe, r_squared
from mightnot.metrics.overlap import bleu_of_tallies, ngram_tallies


def paper_protocol(study: Study, language_model: LanguageModel | None) -> tuple[Section, Section]:
    """The figures, and apart from them the examples, which quote the corpus.

    Probes, text and flips are also scored on the "gold" and "weak" rows apart. MI is not: its bias grows as rows go.
    """
    study.progress("paper: probes and mutual information")
    by_group = tree()
    figures = by_group["all"]
    _informativeness(study, by_group)
    figures |= {"correlation": _correlation(study), "length": _length(study)}
    examples: Section = {}
    reconstructions = _reconstruction(study, language_model, by_group) if study.model.generative else []
    if study.model.supervised:
        study.progress("paper: consistency")
        _consistency(study, reconstructions, by_group)
        study.progress("paper: flips")
        examples["flips"] = _flips(study, by_group)
    examples["reconstructions"] = reconstructions
    return {**by_group.pop("all"), **by_group}, examples


def _informativeness(study: Study, by_group: Section) -> None:
    table: Section = {latent: {} for latent in study.latent_names}
    gaps: Section = {}
    by_group["all"] |= {"informativeness": table, "mig": gaps}
    for factor in study.model.factors:
        if (rows := study.scored.scorable(factor)) is None:
            continue
        labels = study.scored.labels[factor.name][rows]
        draws, guesses = [], []
        for latents in (take(draw, rows) for draw in study.draws()):
            draws.append(mig(latents, labels, factor.name, seed=study.seed))
            guesses.append({name: probe(z, labels) for name, z in latents.items()})
        gaps[factor.name] = gap_record(draws)
        for latent, cells in table.items():
            cells[factor.name] = {"mi": np.mean([gap.information[latent] for gap in draws])}
        for group, within in study.scored.groups().items():
            if study.scored.scorable(factor, within) is None:
                continue
            members = within[rows]
            for latent in table:
                scores = [asdict(macro_scores(labels[members], guess[latent][members])) for guess in guesses]
                by_group[group]["informativeness"][latent][factor.name] |= mean_record(scores)


def _correlation(study: Study) -> Section:
    table: Section = {}
    for left, right in study.latent_pairs:
        found = [asdict(correlation(draw[left], draw[right])) for draw in study.draws()]
        table.setdefault(left, {})[right] = mean_record(found)
    return table


def _length(study: Study) -> Section:
    table: Section = {}
    for split, encoded, rows in study.text_splits():
        used = slice(None if split == study.split else rows)
        latents = take(encoded.posterior.sample(study.rng(f"length {split}")), used)
        table[split] = {name: r_squared(z, encoded.lengths[used]) for name, z in latents.items()}
    return table


def _reconstruction(study: Study, language_model: LanguageModel | None, by_group: Section) -> list[str]:
    texts = {}
    for split, encoded, rows in study.text_splits():
        study.progress(f"paper: reconstructing {rows:,} {split} rows")
        latents = take(encoded.posterior.sample(study.rng(f"reconstruction {split}")), slice(rows))
        texts[split] = study.model.decode(latents, method="sample", seed=study.seed)
        outputs = [output_tokens(text) for text in texts[split]]
        tallies = ngram_tallies(outputs, encoded.tokens[:rows])
        for group, within in encoded.groups().items():
            if len(members := np.flatnonzero(within[:rows])):
                by_group[group]["reconstruction"][split] = {
                    "rows": len(members),
                    "self_bleu": bleu_of_tallies(tallies[members].sum(axis=0)),
                    "unknown_share": unknown_share([outputs[row] for row in members]),
                }
        if language_model:
            study.progress(f"paper: perplexity on {split}")
            read = outputs[: study.perplexity_rows(split)]
            record = by_group["all"]["reconstruction"][split]
            record["perplexity"] = perplexity_of(language_model.document_tallies(read).sum(axis=0))
            record["perplexity_rows"] = len(read)
    return texts[study.split]


def _reread(study: Study, texts: list[str], purpose: str) -> Latents:
    return study.classify(study.model.posterior(texts).sample(study.rng(purpose)))


def _consistency(study: Study, reconstructions: list[str], by_group: Section) -> None:
    passes = {"first": study.classify(study.scored.posterior.sample(study.rng("first pass")))}
    if reconstructions:
        passes["second"] = _reread(study, reconstructions, "second pass")
    for group, within in study.scored.groups().items():
        for factor in study.model.factors:
            for name, predictions in passes.items():
                predicted = predictions[factor.name]
                if len(rows := np.flatnonzero((within & study.scored.labelled(factor))[: len(predicted)])):
                    scores = macro_scores(study.scored.labels[factor.name][rows], predicted[rows])
                    by_group[group]["consistency"][factor.name][name] = {"rows": len(rows), **asdict(scores)}


def _flips(study: Study, by_group: Section) -> Section:
    examples: Section = {}
    latents = study.scored.posterior.sample(study.rng("flips"))
    for factor, direction, target, sources in directions(study):
        rows = np.flatnonzero(sources)[: study.sizes.flip_rows]
        if not len(rows):
            continue
        study.note_sample(f"Flips, paper, {factor.name}, {direction}", len(rows), sources.sum(), "rows")
        flips = flip(study, factor, target, rows, latents)
        verdicts = _reread(study, flips.outputs, f"flips {factor.name} {direction}")
        succeeded = flips.written & (verdicts[factor.name] == target)
        for group, within in study.scored.groups().items():
            if (tried := within[rows]).any():
                by_group[group]["flips"][factor.name][direction] = {
                    "rows": tried.sum(),
                    "success": succeeded[tried].mean(),
                    "not_rewritten": 1 - flips.written[tried].mean(),
                }
        examples.setdefault(factor.name, {})[direction] = flips.examples(succeeded)
    return examples
