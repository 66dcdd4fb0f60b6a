"""Starting or resuming a run in its folder."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import filelock
from torch import Tensor

from mightnot.corpus.store import Corpus
from mightnot.errors import TrainingError
from mightnot.files import PARTIAL_SUFFIX
from mightnot.model import Model, load
from mightnot.runtime.device import pick_device
from mightnot.schema.recipe import Recipe
from mightnot.storage.folder import FILES, MANIFEST
from mightnot.training.checkpoint import CHECKPOINT, RunState, load_checkpoint
from mightnot.training.cpu import tuned_cpu
from mightnot.training.earlier_runs import as_begun, with_current_tags
from mightnot.training.learner import Learner, under
from mightnot.training.loop import Run
from mightnot.training.monitor import TENSORBOARD
from mightnot.training.pair_scores import pair_lines
from mightnot.training.part_learner import ComparerLearner
from mightnot.training.rewriter_learner import RewriterLearner
from mightnot.training.setup import (
    check_corpus,
    for_pairs,
    make_assets,
    set_first_weights,
    teaches_pairs,
    with_learnable_labels,
    with_parts_of_start,
)
from mightnot.training.status_scores import status_lines
from mightnot.training.team import join_team

LOCK = ".lock"
LEARNERS = {None: Learner, "rewriter": RewriterLearner, "comparer": ComparerLearner}


def start_run(
    recipe: Recipe,
    corpus: Corpus,
    folder: Path,
    device: str | None,
    threads: int | None,
    overwrite: bool,
    visible: bool,
) -> Model:
    """Train to the end of the budget. Every process of a team gets the best model."""
    has_pairs = teaches_pairs(recipe, corpus)
    recipe = for_pairs(recipe) if has_pairs else recipe
    recipe = with_learnable_labels(as_begun(with_parts_of_start(recipe), folder, overwrite), corpus)
    check_corpus(recipe, corpus)
    with (
        join_team(pick_device(device, recipe)) as (team, place),
        _locked(folder) if team.leads else nullcontext(),
        tuned_cpu(threads or recipe.training.threads),
    ):
        if team.share.count > recipe.training.batch_size:
            raise TrainingError(f"{team.share.count} processes need a training.batch_size of at least as many rows")
        stored = _stored_state(folder, recipe, corpus, overwrite) if team.leads else None
        state, tensors = team.from_leader(stored)
        if Recipe.model_validate(state.recipe) != recipe or state.data != corpus.hashes:
            raise TrainingError("this machine's recipe or corpus is not the first machine's; copy them over")
        assets = make_assets(recipe, corpus.splits["train"])
        tensors = with_current_tags(tensors, folder, assets)
        learner = LEARNERS[recipe.training.only](recipe, assets, place, team)
        if tensors:
            learner.load_state(tensors)
        else:
            set_first_weights(learner, corpus.splits["train"])
            if not team.alone:
                learner.load_state(team.from_leader(learner.state()))
        if team.leads:
            _clear(folder, everything=overwrite)
        run = Run(learner, assets, corpus, folder, state, under("best/", tensors))
        del tensors, stored
        try:
            run.run(visible)
        except OSError as error:
            cause = error.strerror or error
            raise TrainingError(
                f"cannot write to {folder} ({cause}); mend that, and the same command resumes"
            ) from error
        model = team.from_leader(load(folder, device=device) if team.leads else None)
    for line in (pair_lines if has_pairs else status_lines)(model, corpus) if visible and team.leads else ():
        print(line, file=sys.stderr, flush=True)
    return model


def _stored_state(folder: Path, recipe: Recipe, corpus: Corpus, overwrite: bool) -> tuple[RunState, dict[str, Tensor]]:
    if (folder / CHECKPOINT).exists() and not overwrite:
        state, tensors = load_checkpoint(folder / CHECKPOINT)
        _require_same_run(folder, state, recipe, corpus)
        return state, tensors
    if (folder / MANIFEST).exists() and not overwrite:
        raise TrainingError(f"{folder} holds a finished run; choose another --out, or pass --overwrite")
    return RunState(recipe.model_dump(mode="json"), corpus.hashes), {}


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise TrainingError(f"another process is training in {folder}; wait for it, or choose another --out") from None
    with held:
        yield


def _require_same_run(folder: Path, state: RunState, recipe: Recipe, corpus: Corpus) -> None:
    same_recipe = Recipe.model_validate(state.recipe) == recipe
    if not same_recipe or state.data != corpus.hashes:
        raise TrainingError(
            f"{folder} holds an unfinished run with {'another corpus' if same_recipe else 'other settings'}; "
            "repeat its command to resume it, choose another --out, or pass --overwrite"
        )


def _clear(folder: Path, everything: bool) -> None:
    """Remove what a killed writer left, or all of an earlier run; never a file of the user's."""
    for name in (*FILES, CHECKPOINT):
        for leftover in folder.glob(f".*{name}.*{PARTIAL_SUFFIX}"):
            leftover.unlink()
        if everything:
            (folder / name).unlink(missing_ok=True)
    if everything:
        shutil.rmtree(folder / TENSORBOARD, ignore_errors=True)
