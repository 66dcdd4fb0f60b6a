"""The training loop."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from mightnot.corpus.store import Corpus
from mightnot.errors import TrainingError
from mightnot.model.judging import Judge
from mightnot.model.reader import Reader
from mightnot.model.writer import Writer
from mightnot.runtime.pytorch import TorchRuntime
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import DecoderConfig
from mightnot.schema.rows import Row
from mightnot.storage.folder import DENSITY, WEIGHTS, Head, Manifest, open_folder, write_folder
from mightnot.storage.weights import read_weights
from mightnot.text.words import split_words
from mightnot.training.calibration import fit_calibration
from mightnot.training.checkpoint import CHECKPOINT, RunState, save_checkpoint
from mightnot.training.cpu import release_freed_memory
from mightnot.training.density import fit_density, rows_to_fit
from mightnot.training.erasure import erase_flips
from mightnot.training.learner import Learner
from mightnot.training.monitor import Monitor
from mightnot.training.sampler import MixingSampler
from mightnot.training.validation import choose_dev_rows, fit_temperatures, posterior_means, validate

# Losses stay on the device between two logs, so that a step never waits for it.
LOG_EVERY = 25
SHOWN_ROWS = 8
CALIBRATION_ROWS = 4000


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Hold back the first Ctrl-C, so that the step in hand can end; a second one stops at once."""
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield asked
        return

    def on_signal(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    previous = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


class Run:
    def __init__(
        self,
        learner: Learner,
        assets: Assets,
        corpus: Corpus,
        folder: Path,
        state: RunState,
        best: dict[str, Tensor],
    ) -> None:
        self.learner, self.assets, self.corpus, self.folder = learner, assets, corpus, folder
        self.state, self.best = state, best
        self.config = config = learner.recipe.training
        extra = {name: label.rows_per_step for name, label in learner.recipe.words.labels.items()}
        self.sampler = MixingSampler(
            corpus.splits["train"], config.batch_size, config.gold_share, learner.recipe.seed, extra
        )
        self.dev_rows = choose_dev_rows(corpus.splits["dev"], config.dev_rows)
        self._unlogged: list[dict[str, Tensor]] = []
        self._latest: dict[str, float] = {}

    @property
    def progress(self) -> float:
        if self.config.minutes:
            return min(1.0, self.state.seconds / (60 * self.config.minutes))
        steps = self.config.steps or math.ceil((self.config.epochs or 1) * self.sampler.steps_per_epoch)
        return self.state.steps / steps

    def run(self, visible: bool) -> None:
        state, team = self.state, self.learner.team
        with (
            Monitor(self.folder if team.leads else None, state, time.time(), visible and team.leads) as monitor,
            _deferred_interrupt() as interrupted,
        ):
            verb = f"Resuming at step {state.steps}" if state.steps else "Training"
            processes = "" if team.alone else f", in {team.share.count} processes"
            monitor.say(f"{verb}: {self.learner.recipe.name} on {self.learner.featurizer.device}{processes}")
            origin, saved_at = time.monotonic() - state.seconds, state.seconds
            while self.progress < 1:
                batch = self.learner.batch(self.sampler.batch(state.steps), state.steps)
                self._unlogged.append(self.learner.step(batch, state.steps, self.progress))
                state.steps, state.rows = state.steps + 1, state.rows + batch.size
                state.seconds, stop = team.largest(max(time.monotonic() - origin, 1e-9), interrupted.is_set())
                monitor.advance(self.progress)
                evaluate = int(self.progress * self.config.evaluations) > state.evaluations
                save = evaluate or stop or state.seconds - saved_at >= self.config.checkpoint_seconds
                if save or state.steps % LOG_EVERY == 0:
                    self._log(monitor)
                if evaluate:
                    state.evaluations = int(self.progress * self.config.evaluations)
                    if team.leads:
                        self._evaluate(monitor)
                if save:
                    if team.leads:
                        self._save()
                    saved_at = state.seconds
                if stop:
                    team.largest(0)  # wait for the checkpoint: torchrun ends all processes when one exits
                    monitor.say(f"Stopped at step {state.steps}. The same command resumes.")
                    raise KeyboardInterrupt
        if team.leads:
            self._finish()

    def _require_finite(self, values: Tensor, what: str) -> None:
        if not values.isfinite().all():
            kept = "the last good checkpoint is kept" if (self.folder / CHECKPOINT).exists() else "nothing was saved"
            raise TrainingError(
                f"{what} stopped being finite by step {self.state.steps}, and {kept}; "
                "start anew with a lower training.learning_rate"
            )

    def _log(self, monitor: Monitor) -> None:
        means = torch.stack([torch.stack(list(losses.values())) for losses in self._unlogged]).mean(0)
        self.learner.team.average([means])
        self._require_finite(means, "the loss")
        self._latest = dict(zip(self._unlogged[0], means.tolist(), strict=True))
        self._unlogged.clear()
        monitor.scalars("train", self._latest)
        release_freed_memory()

    def _evaluate(self, monitor: Monitor) -> None:
        state = self.state
        scores = validate(self.learner, self.dev_rows)
        self._require_finite(torch.tensor(list(scores.values())), "the dev loss")
        state.history.append({"step": state.steps, "seconds": state.seconds, "train": self._latest, "dev": scores})
        monitor.scalars("dev", scores)
        weights = self.learner.vae.weights()
        if isinstance(decoder := self.learner.recipe.decoder, DecoderConfig):
            runtime = TorchRuntime(self.learner.recipe, self.assets, weights, torch.device("cpu"))
            texts = [row.text for row in self.dev_rows[:SHOWN_ROWS]]
            reading = runtime.read(texts, [split_words(text) for text in texts])
            rebuilt = Writer(runtime, decoder, self.assets).write(reading.mean)
            monitor.reconstructions((text, found[0]) for text, found in zip(texts, rebuilt, strict=True))
        if state.best_loss is None or scores["loss"] < state.best_loss:
            state.best_loss, state.best_step, self.best = scores["loss"], state.steps, weights

    def _save(self) -> None:
        tensors = self.learner.state()
        self._require_finite(torch.stack([tensor.sum().float() for tensor in tensors.values()]), "the weights")
        tensors |= {f"best/{name}": tensor for name, tensor in self.best.items()}
        save_checkpoint(self.folder / CHECKPOINT, self.state, tensors)
        if self.state.best_step == self.state.steps:
            self._publish(self._manifest({}, finished=False), {})

    def _mix_with_start(self) -> None:
        """A weight that the starting model lacks, or has in another shape, stays as it was trained."""
        for name, first in read_weights(open_folder(self.config.start_from)).items():
            if name in self.best and first.shape == self.best[name].shape and first.is_floating_point():
                self.best[name] = self.best[name].lerp(first, self.config.start_share)

    def _finish(self) -> None:
        if self.config.start_share:
            self._mix_with_start()
        self.learner.vae.load_weights(self.best)
        if self.learner.recipe.objectives.invariance.erased and not self.config.only:
            erase_flips(self.learner, self.corpus.splits["train"])
            self.best = self.learner.vae.weights()
        rows = choose_dev_rows(self.corpus.splits["dev"], CALIBRATION_ROWS)
        fitted = fit_temperatures(self.learner, rows) if "inf" in self.learner.objectives else {}
        # A factor that no dev row labels stays calibrated as it was.
        start = open_folder(self.config.start_from).manifest if self.config.start_from else None
        earlier = {name: head.temperature for name, head in start.heads.items()} if start else {}
        manifest = self._manifest(earlier | fitted, finished=True)
        # An anchored rewriter keeps its scale, and a user's pairs hold no bad outputs to fit another on.
        calibrates = self.config.only_rewriter and not self.learner.recipe.objectives.anchor.weight
        calibration = self._calibration(manifest, rows) if calibrates else {}
        manifest = manifest.model_copy(update={"calibration": calibration or (start.calibration if start else {})})
        self._publish(manifest, self._density_file())
        (self.folder / CHECKPOINT).unlink()

    def _density_file(self) -> dict[str, bytes]:
        """From no more rows than the run has read, so that a short run stays short. One row has no spread to fit."""
        if not isinstance(decoder := self.learner.recipe.decoder, DecoderConfig):
            return {}
        rows = rows_to_fit(self.corpus.splits["train"], self.state.rows, decoder.sample_short_claims)
        if len(rows) < 2:
            return {}
        return {DENSITY: fit_density(posterior_means(self.learner, rows), self.learner.recipe.seed).to_bytes()}

    def _calibration(self, manifest: Manifest, rows: list[Row]) -> dict[str, float]:
        runtime = TorchRuntime(self.learner.recipe, self.assets, self.best, self.learner.featurizer.device)
        return fit_calibration(Judge(Reader(manifest, runtime), self.assets, {}), rows)

    def _manifest(self, temperatures: dict[str, float], finished: bool) -> Manifest:
        """That of the best weights, which the network holds just now."""
        heads = {
            name: Head(
                weight=head.linear.weight.tolist(),
                bias=head.linear.bias.tolist(),
                class_means=head.class_means.tolist(),
                temperature=temperatures.get(name, 1.0),
            )
            for name, head in self.learner.vae.heads.items()
        }
        training = {key: value for key, value in asdict(self.state).items() if key != "recipe"}
        training |= {"corpus": self.corpus.name, "finished": finished}
        return Manifest(recipe=self.learner.recipe, heads=heads, training=training)

    def _publish(self, manifest: Manifest, files: dict[str, bytes]) -> None:
        write_folder(self.folder, manifest, self.assets, {WEIGHTS: safetensors.torch.save(self.best), **files})
