"""The `paper` protocol: sampled latents, in-sample probes, sampled text, the model as its own judge."""

from dataclasses import asdict

import numpy as np

from mightnot.evaluation.flips import directions, flip
from mightnot.evaluation.fluency import LanguageModel, perplexity_of
from mightnot.evaluation.scores import gap_record, mean_record, unknown_share
from mightnot.evaluation.study import Latents, Section, Study, take
from mightnot.evaluation.tokens import output_tokens
from mightnot.metrics import bleu, correlation, macro_scores, mig, probe, r_squared


def paper_protocol(study: Study, language_model: LanguageModel | None) -> tuple[Section, Section]:
    """The figures, and apart from them the examples, which quote the corpus."""
    study.progress("paper: probes and mutual information")
    figures = _informativeness(study) | {"correlation": _correlation(study), "length": _length(study)}
    examples: Section = {}
    reconstructions: list[str] = []
    if study.model.generative:
        figures["reconstruction"], reconstructions = _reconstruction(study, language_model)
    if study.model.supervised:
        study.progress("paper: consistency")
        figures["consistency"] = _consistency(study, reconstructions)
        study.progress("paper: flips")
        figures["flips"], examples["flips"] = _flips(study)
    examples["reconstructions"] = reconstructions
    return figures, examples


def _informativeness(study: Study) -> Section:
    table: Section = {latent: {} for latent in study.latent_names}
    gaps: Section = {}
    for factor in study.model.factors:
        if (rows := study.scored.scorable(factor)) is None:
            continue
        labels = study.scored.labels[factor.name][rows]
        draws, scores = [], []
        for latents in (take(draw, rows) for draw in study.draws()):
            draws.append(mig(latents, labels, factor.name, seed=study.seed))
            scores.append({name: macro_scores(labels, probe(z, labels)) for name, z in latents.items()})
        gaps[factor.name] = gap_record(draws)
        for latent, cells in table.items():
            cells[factor.name] = {
                "mi": np.mean([gap.information[latent] for gap in draws]),
                **mean_record([asdict(score[latent]) for score in scores]),
            }
    return {"informativeness": table, "mig": gaps}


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


def _reconstruction(study: Study, language_model: LanguageModel | None) -> tuple[Section, list[str]]:
    table: Section = {}
    texts = {}
    for split, encoded, rows in study.text_splits():
        study.progress(f"paper: reconstructing {rows:,} {split} rows")
        latents = take(encoded.posterior.sample(study.rng(f"reconstruction {split}")), slice(rows))
        texts[split] = study.model.decode(latents, method="sample", seed=study.seed)
        outputs = [output_tokens(text) for text in texts[split]]
        table[split] = {
            "rows": rows,
            "self_bleu": bleu(outputs, encoded.tokens[:rows]),
            "unknown_share": unknown_share(outputs),
        }
        if language_model:
            study.progress(f"paper: perplexity on {split}")
            read = outputs[: study.perplexity_rows(split)]
            table[split]["perplexity"] = perplexity_of(language_model.document_tallies(read).sum(axis=0))
            table[split]["perplexity_rows"] = len(read)
    return table, texts[study.split]


def _reread(study: Study, texts: list[str], purpose: str) -> Latents:
    return study.classify(study.model.posterior(texts).sample(study.rng(purpose)))


def _consistency(study: Study, reconstructions: list[str]) -> Section:
    passes = {"first": study.classify(study.scored.posterior.sample(study.rng("first pass")))}
    if reconstructions:
        passes["second"] = _reread(study, reconstructions, "second pass")
    table: Section = {}
    for factor in study.model.factors:
        for name, predictions in passes.items():
            predicted = predictions[factor.name]
            rows = np.flatnonzero(study.scored.labelled(factor)[: len(predicted)])
            if len(rows):
                scores = macro_scores(study.scored.labels[factor.name][rows], predicted[rows])
                table.setdefault(factor.name, {})[name] = {"rows": len(rows), **asdict(scores)}
    return table


def _flips(study: Study) -> tuple[Section, Section]:
    table: Section = {}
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
        table.setdefault(factor.name, {})[direction] = {
            "rows": len(rows),
            "success": succeeded.mean(),
            "not_rewritten": 1 - flips.written.mean(),
        }
        examples.setdefault(factor.name, {})[direction] = flips.examples(succeeded)
    return table, examples
