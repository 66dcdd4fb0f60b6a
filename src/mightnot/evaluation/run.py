"""One evaluation, from a model and a corpus to results.json."""

import json
import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from mightnot.corpus.store import load_corpus
from mightnot.errors import InputError, UnsupportedError
from mightnot.evaluation.fluency import GPT2, LanguageModel
from mightnot.evaluation.paper import paper_protocol
from mightnot.evaluation.plot_data import plot_data
from mightnot.evaluation.settings import QUICK, RESAMPLES, Sizes, settings_record
from mightnot.evaluation.strict import strict_protocol
from mightnot.evaluation.study import Section, Study
from mightnot.files import write_text
from mightnot.model import Model, load
from mightnot.runtime.device import pick_device
from mightnot.schema.factors import MISSING

FORMAT_VERSION = 1
RESULTS_FILE = "results.json"
PROTOCOLS = {"paper": paper_protocol, "strict": strict_protocol}
_EXAMPLE_RECONSTRUCTIONS = 10


def evaluate(
    model: Model | str | Path,
    data: str | Path,
    out: str | Path | None = None,
    *,
    split: str = "test",
    seed: int = 0,
    protocols: Sequence[str] = ("paper", "strict"),
    resamples: int = RESAMPLES,
    perplexity: bool | str | Path = True,
    quick: bool = False,
    examples: bool = True,
    sizes: Sizes | None = None,
    progress: Callable[[str], None] | None = None,
    device: str | None = None,
) -> dict[str, Any]:
    """Score `model` on one split of the corpus folder `data`, and write results.json in the folder `out`.

    `perplexity` may name a causal language model to use in GPT-2's place. `quick` takes few resamples,
    small samples and no perplexity. Without `examples` the results hold no text of the corpus.
    `progress` is called with the name of each stage. `device` is where a model folder and GPT-2 run;
    without it, GPT-2 follows the device that a loaded model was given.
    """
    started = time.monotonic()
    protocols = [protocols] if isinstance(protocols, str) else list(protocols)
    _check_arguments(split, seed, protocols, resamples)
    if out is not None:
        _check_folder(Path(out))
    settings = settings_record(quick, bool(perplexity), examples, resamples, sizes)
    study = Study(
        corpus=load_corpus(data),
        model=load(model, device=device) if isinstance(model, str | Path) else model,
        split=split,
        seed=seed,
        resamples=settings["resamples"],
        sizes=sizes or (QUICK if quick else Sizes()),
        progress=progress or (lambda stage: None),
    )
    _check_labels(study)
    if quick:
        study.note("This is a quick evaluation: its figures are for tuning, not for quoting.")
    language_model = _language_model(study, False if quick else perplexity, device or study.model.device)
    _note_limits(study)

    figures, quoted = {}, {}
    for name, protocol in PROTOCOLS.items():
        if name in protocols:
            figures[name], quoted[name] = protocol(study, language_model)
    plots = plot_data(study)
    results = {
        "format_version": FORMAT_VERSION,
        **_provenance(study),
        "settings": settings,
        "language_model": _language_model_name(perplexity) if language_model else None,
        "seconds": round(time.monotonic() - started, 1),
        "notes": study.notes,
        **_plain(figures),
        "training": _plain(study.model.training),
        "plots": _plain(plots),
    }
    if examples:
        results["examples"] = {name: _examples(study, found) for name, found in quoted.items()}
    if out is not None:
        write_text(Path(out) / RESULTS_FILE, _compact_json(results) + "\n")
    return results


def _check_arguments(split: str, seed: int, protocols: list[str], resamples: int) -> None:
    if split not in ("dev", "test"):
        raise InputError(f"cannot score the split {split!r}; use dev or test")
    if not protocols or not set(protocols) <= set(PROTOCOLS):
        raise InputError(f"the protocols are {protocols}; choose from {' and '.join(PROTOCOLS)}")
    if resamples < 1:
        raise InputError(f"resamples is {resamples}; pass 1 or more")
    if not 0 <= seed < 2**31:
        raise InputError(f"the seed is {seed}; pass one from 0 to {2**31 - 1}")


def _check_folder(out: Path) -> None:
    """Fail now rather than after minutes of work."""
    nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} is not a folder that can be written; choose another place for results")


def _check_labels(study: Study) -> None:
    rows = study.corpus.splits[study.split]
    if not rows:
        raise InputError(f"the {study.split} split of {study.corpus.name} is empty; score another split")
    if all((factor.indices(rows) == MISSING).all() for factor in study.model.factors):
        fields = " or ".join(factor.field for factor in study.model.factors)
        raise InputError(f"no {study.split} row has a label for {fields}; use a corpus that has them")


def _language_model_name(choice: bool | str | Path) -> str:
    if isinstance(choice, bool):
        return GPT2
    return Path(choice).name if Path(choice).is_dir() else str(choice)


def _language_model(study: Study, choice: bool | str | Path, device: str | None) -> LanguageModel | None:
    if not study.model.generative:
        return None
    if not choice:
        study.note("Perplexity is skipped: it was turned off.")
        return None
    study.progress(f"loading {_language_model_name(choice)}")
    try:
        language_model = LanguageModel.load(GPT2 if choice is True else str(choice), pick_device(device))
    except UnsupportedError as error:
        study.note(f"Perplexity is skipped: {error}")
        return None
    for split, _, rows in study.text_splits():
        study.note_sample("Perplexity", study.perplexity_rows(split), rows, f"{split} reconstructions")
    return language_model


def _note_limits(study: Study) -> None:
    model = study.model
    if not model.generative:
        study.note(
            "Self-BLEU, perplexity and the second pass are skipped: this model edits its input "
            "and cannot decode from the latents alone."
        )
    if not model.supervised:
        study.note("Measures by the model's own heads are skipped: without INF they are untrained.")
    for split, _, rows in study.text_splits():
        available = len(study.corpus.splits[split])
        uses = ["reconstruction"] if model.generative else []
        uses += ["length regression"] if split != study.split else []
        if uses:
            study.note_sample(" and ".join(uses).capitalize(), rows, available, f"{split} rows")
    for factor in model.factors:
        if missing := np.sum(~study.scored.labelled(factor)):
            study.note(f"{missing:,} {study.split} rows have no {factor.name} label and are left out of it.")
        if study.scored.scorable(factor) is None:
            study.note(f"Probes and MI of {factor.name} are skipped: they need two classes of two rows each.")


def _provenance(study: Study) -> Section:
    model, corpus = study.model, study.corpus
    factors = []
    for factor in model.factors:
        labels = study.scored.labels[factor.name]
        counts = np.bincount(labels[labels != MISSING], minlength=len(factor.classes)).tolist()
        missing = len(labels) - sum(counts)
        factors.append({**factor.model_dump(mode="json"), "counts": counts, "missing": missing})
    return {
        "mightnot": version("mightnot"),
        "recipe": model.recipe.model_dump(mode="json"),
        "seed": study.seed,
        "corpus": {
            "name": corpus.name,
            "hashes": corpus.hashes,
            "rows": {split: len(rows) for split, rows in corpus.splits.items()},
            "statistics": _plain(
                {
                    split: {key: value for key, value in figures.items() if isinstance(value, int | float)}
                    for split, figures in corpus.info.get("statistics", {}).items()
                }
            ),
        },
        "split": study.split,
        "factors": factors,
    }


def _examples(study: Study, found: Section) -> Section:
    pairs = zip(study.scored.texts, found["reconstructions"][:_EXAMPLE_RECONSTRUCTIONS], strict=False)
    return found | {"reconstructions": [{"input": text, "output": output} for text, output in pairs]}


def _compact_json(value: Any, indent: str = "") -> str:
    """One line for each record of figures, so that a results file is small and still reads well in a diff."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not any(isinstance(item, dict) for item in items):
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    keys = [f"{json.dumps(key, ensure_ascii=False)}: " for key in value] if isinstance(value, dict) else None
    inner = indent + " "
    lines = [inner + key + _compact_json(item, inner) for key, item in zip(keys or repeat(""), items, strict=False)]
    opening, closing = "{}" if keys else "[]"
    return opening + "\n" + ",\n".join(lines) + "\n" + indent + closing


def _plain(value: Any) -> Any:
    """JSON's own types, with floats cut to six digits and None for what is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    return value
