"""The `strict` protocol's measures of generated text. Each fills `by_group[group][measure]`."""

import numpy as np

from mightnot.errors import InputError
from mightnot.evaluation.flips import Flips, directions, flip
from mightnot.evaluation.fluency import LanguageModel, perplexity_of
from mightnot.evaluation.judge import Judge
from mightnot.evaluation.scores import bleu_record, f1_record, share_record, unknown_share
from mightnot.evaluation.study import Latents, Mask, Section, Study, take
from mightnot.evaluation.tokens import output_tokens
from mightnot.metrics.overlap import ngram_tallies, share_kept

# A clean flip keeps at least this share of its input's tokens.
_CLEAN_SHARE = 2 / 3


def measure_text(study: Study, language_model: LanguageModel | None, by_group: Section) -> Section:
    """Returns the examples."""
    study.progress("strict: fitting the judge")
    judges = _judges(study, by_group)
    reconstructions = _reconstruction(study, language_model, by_group) if study.model.generative else []
    study.progress("strict: consistency")
    _consistency(study, judges, reconstructions, by_group)
    study.progress("strict: flips")
    return {"reconstructions": reconstructions, "flips": _flips(study, judges, by_group)}


def _judges(study: Study, by_group: Section) -> dict[str, Judge]:
    judges = {}
    rows = study.corpus.splits[study.split]
    for factor in study.model.factors:
        try:
            judge = judges[factor.name] = Judge(factor, study.corpus.splits["train"])
        except InputError as error:
            study.note(f"Strict flips of {factor.name} are skipped: {error}.")
            continue
        by_group["all"]["judge"][factor.name] = {
            "fitted_on": judge.fitted_on,
            "gold": judge.score([row for row in rows if row.gold]),
            "weak": judge.score([row for row in rows if not row.gold]),
        }
    return judges


def _verdicts(judges: dict[str, Judge], texts: list[str]) -> Latents:
    return {name: judge.predict(texts) for name, judge in judges.items()}


def _reconstruction(study: Study, language_model: LanguageModel | None, by_group: Section) -> list[str]:
    texts = {}
    for split, encoded, rows in study.text_splits():
        study.progress(f"strict: reconstructing {rows:,} {split} rows")
        texts[split] = study.model.decode(take(encoded.posterior.mean, slice(rows)), method="greedy")
        inputs, outputs = encoded.tokens[:rows], [output_tokens(text) for text in texts[split]]
        tallies = ngram_tallies(outputs, inputs)
        for group, within in encoded.groups().items():
            if len(members := np.flatnonzero(within[:rows])):
                by_group[group]["reconstruction"][split] = {
                    "rows": len(members),
                    **bleu_record(study, "self_bleu", tallies[members]),
                    "exact": np.mean([outputs[row] == inputs[row] for row in members]),
                    "unknown_share": unknown_share([outputs[row] for row in members]),
                }
        if language_model and split == study.split:
            study.progress(f"strict: perplexity on {split}")
            record = by_group["all"]["reconstruction"][split]
            read = record["perplexity_rows"] = min(rows, study.sizes.perplexity_rows)
            # The inputs' own perplexity is what a faithful decoder would score.
            for name, sentences in (("perplexity", outputs), ("input_perplexity", inputs)):
                surprisal = language_model.sentence_tallies(sentences[:read])
                record[name] = perplexity_of(surprisal.sum(axis=0))
                record[f"{name}_interval"] = study.interval(surprisal, perplexity_of)
    return texts[study.split]


def _consistency(study: Study, judges: dict[str, Judge], reconstructions: list[str], by_group: Section) -> None:
    scored, passes = study.scored, {}
    if study.model.supervised:
        passes["first"] = study.classify(scored.posterior.mean)
        if reconstructions:
            passes["second"] = study.classify(study.model.posterior(reconstructions).mean)
    if reconstructions:
        passes["judged"] = _verdicts(judges, reconstructions)
    for group, within in scored.groups().items():
        for factor in study.model.factors:
            for name, predictions in passes.items():
                predicted = predictions.get(factor.name, np.zeros(0))
                if len(rows := np.flatnonzero((within & scored.labelled(factor))[: len(predicted)])):
                    record = f1_record(study, scored.labels[factor.name][rows], predicted[rows])
                    by_group[group]["consistency"][factor.name][name] = record


def _flips(study: Study, judges: dict[str, Judge], by_group: Section) -> Section:
    examples: Section = {}
    before = _verdicts(judges, study.scored.texts)
    for factor, direction, target, sources in directions(study):
        if factor.name not in judges:
            continue
        # Where the judge already disputes the label, copying the input could pass for a flip.
        agreed = sources & (before[factor.name] == study.scored.labels[factor.name])
        rows = np.flatnonzero(agreed)[: study.sizes.flip_rows]
        if not len(rows):
            study.note(f"Flips, strict, {factor.name}, {direction}: skipped, as no row can start one.")
            continue
        study.note_sample(f"Flips, strict, {factor.name}, {direction}", len(rows), agreed.sum(), "rows")
        flips = flip(study, factor, target, rows, None)
        after = _verdicts(judges, flips.outputs)
        succeeded = flips.written & (after[factor.name] == target)
        others = [after[name] == before[name][rows] for name in judges if name != factor.name]
        for group, record in _flip_records(study, flips, succeeded, others).items():
            disputed = np.sum(sources & ~agreed & study.scored.groups()[group])
            by_group[group]["flips"][factor.name][direction] = record | {"disputed_rows": disputed}
        examples.setdefault(factor.name, {})[direction] = flips.examples(succeeded)
    return examples


def _flip_records(study: Study, flips: Flips, succeeded: Mask, others: list[Mask]) -> Section:
    """Success is a share of all attempts; what was kept is a share of the outputs that were written."""
    inputs = [study.scored.tokens[row] for row in flips.rows]
    outputs = [output_tokens(text) for text in flips.outputs]
    tallies = ngram_tallies(outputs, inputs)
    tokens_kept = np.array([share_kept(*pair) for pair in zip(outputs, inputs, strict=True)])
    others_kept = np.all([np.ones_like(succeeded), *others], axis=0)
    clean = succeeded & others_kept & (tokens_kept >= _CLEAN_SHARE)
    records = {}
    for group, within in study.scored.groups().items():
        if not (tried := within[flips.rows]).any():
            continue
        written = tried & flips.written
        records[group] = {
            "rows": tried.sum(),
            **share_record(study, "success", succeeded[tried]),
            **share_record(study, "clean_success", clean[tried]),
            "not_rewritten": 1 - flips.written[tried].mean(),
            **(share_record(study, "others_kept", others_kept[written]) if others else {}),
            **share_record(study, "tokens_kept", tokens_kept[written]),
            **bleu_record(study, "bleu", tallies[written]),
        }
    return records
