"""One reproduction: prepare, train, evaluate, report."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import filelock

from mightnot.corpus.store import load_corpus
from mightnot.errors import InputError, TrainingError
from mightnot.preparation.public import prepare_public
from mightnot.report import write_report
from mightnot.report.published import RECIPES
from mightnot.reproduction.plan import CORPORA, Job, Plan, Scoring, budget_of
from mightnot.reproduction.pool import LOG, run_jobs, slots
from mightnot.reproduction.stored import is_scored, is_trained, other_scoring, require_same_training
from mightnot.runtime.device import pick_device

REPORT = "report.html"


def reproduce(
    corpus: str,
    out: str | Path,
    *,
    seeds: int = 1,
    objectives: Sequence[str | Path] = RECIPES,
    recipes: str = "cpu",
    steps: int | None = None,
    overrides: Sequence[str] = (),
    data: str | Path | None = None,
    split: str = "test",
    quick: bool = False,
    perplexity: bool = True,
    examples: bool = True,
    rescore: bool = False,
    jobs: int | None = None,
    device: str | None = None,
    progress: Callable[[str], None] | None = None,
    grid: Sequence[str] = (),
) -> Path:
    """Train and score each of `objectives` with seeds 0 to `seeds` - 1, and return the path of the report.

    Each is a name within the family `recipes`, a shipped recipe or a TOML file. It is trained with every combination
    of the values in `grid`, whose entries are `key.path=A,B`.
    Whatever `out` already holds is kept and reported too, provided that it has the same settings.
    `data` names a prepared corpus to use in place of `out`/corpus.
    """
    say, out = progress or (lambda line: None), Path(out)
    _check_arguments(corpus, split, {"seeds": seeds, "jobs": 1 if jobs is None else jobs})
    folder = Path(data or out / "corpus")
    sources = [objectives] if isinstance(objectives, str | Path) else objectives
    settings = [*overrides, *([] if steps is None else [f"training.steps={steps}"])]
    plan = Plan(out, folder, recipes, sources, settings, grid, Scoring(split, quick, perplexity, examples))
    asked = plan.asked(seeds)
    pick_device(device)
    out.mkdir(parents=True, exist_ok=True)
    if data is None:
        say(f"preparing {corpus}")
        with filelock.FileLock(out / ".lock"):
            prepare_public(corpus, folder)
    hashes = _hashes(corpus, folder)

    stale = _check_folder(plan, hashes, rescore)
    pending = [job for job in asked if not is_scored(job)] + [job for job in stale if job not in asked]
    faults = {}
    if pending:
        room = slots(device, jobs, len(pending), pending[0].recipe)
        budget = " or ".join(dict.fromkeys(budget_of(job.recipe) for job in pending if job.recipe))
        say(f"models to finish: {len(pending)}, at {budget} each, {len(room)} at a time on {room[0].device}")
        faults = run_jobs(pending, room, say)
    if faults:
        name, fault = next(iter(faults.items()))
        raise TrainingError(
            f"{', '.join(faults)} failed, and the same command tries again; {out / name / LOG}: {fault}"
        )
    # Another command may have written here in the meantime.
    _check_folder(plan, hashes, rescore=False)
    for job in plan.found():
        if not job.results.exists():
            say(f"warning: {job.name} is unfinished, and is not in the report")
    write_report([out], out / REPORT)
    return out / REPORT


def _check_arguments(corpus: str, split: str, counts: Mapping[str, int]) -> None:
    if corpus not in CORPORA:
        raise InputError(f"the paper has no corpus named {corpus!r}; use {' or '.join(CORPORA)}")
    if split not in ("dev", "test"):
        raise InputError(f"cannot score the split {split!r}; use dev or test")
    for name, count in counts.items():
        if count < 1:
            raise InputError(f"{name} is {count}; pass 1 or more")


def _hashes(name: str, folder: Path) -> dict[str, str]:
    corpus = load_corpus(folder)
    if corpus.name != name:
        raise InputError(f"{folder} holds {corpus.name}, not {name}; name that corpus, or leave out --data")
    return corpus.hashes


def _check_folder(plan: Plan, hashes: Mapping[str, str], rescore: bool) -> list[Job]:
    """Refuse to mix settings. Returns the jobs to score again."""
    stale = []
    for job in plan.found():
        require_same_training(job, hashes, plan.training)
        if difference := other_scoring(job):
            possible = job.recipe and is_trained(job)
            if not (rescore and possible):
                cure = "pass --rescore to replace its results" if possible else "move it away"
                raise InputError(
                    f"{job.folder} was scored with {difference}; repeat the options that made it, or {cure}"
                )
            stale.append(job)
    return stale
