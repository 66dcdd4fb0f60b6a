"""What a run shows while it goes: a progress bar and TensorBoard."""

import io
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter
from torch.utils.tensorboard import summary

from mightnot.training.checkpoint import RunState

TENSORBOARD = "tensorboard"


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


class Monitor(ExitStack):
    """Events are written in this thread: SummaryWriter's own thread dies on a full disk, and then blocks."""

    def __init__(self, folder: Path | None, state: RunState, now: float, visible: bool) -> None:
        super().__init__()
        self._state, self._now = state, now - state.seconds
        self._events = folder and folder / TENSORBOARD / f"events.out.tfevents.{int(now)}.{state.steps}"
        self._console = Console(stderr=True, quiet=not visible, markup=False, highlight=False)
        columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"))
        live = visible and self._console.is_terminal
        self._bar = Progress(*columns, console=self._console, refresh_per_second=1, disable=not live)
        self._task = self._bar.add_task("", total=1.0)
        self._status, self._loss = "", ""

    def __enter__(self) -> Self:
        if self._events:
            self._events.parent.mkdir(exist_ok=True)
        self._write(file_version="brain.Event:2")
        # Tells TensorBoard to drop the steps that a killed run logged after its last checkpoint.
        self._write(session_log={"status": "START"}, step=self._state.steps + 1)
        if not self._bar.disable:
            self.enter_context(self._bar)
        return self

    def _write(self, **fields: object) -> None:
        if not self._events:
            return
        record = io.BytesIO()
        event = Event(**{"wall_time": self._now + self._state.seconds, "step": self._state.steps} | fields)
        RecordWriter(record).write(event.SerializeToString())
        with self._events.open("ab") as stream:
            stream.write(record.getvalue())

    def say(self, message: str) -> None:
        self._console.print(message, soft_wrap=True)

    def advance(self, progress: float) -> None:
        state = self._state
        left = clock(state.seconds * (1 - progress) / progress)
        self._status = f"step {state.steps}, {state.rows / state.seconds:.0f} sentences/s, {left} left"
        self._bar.update(self._task, completed=progress, description=self._status + self._loss)

    def scalars(self, split: str, values: Mapping[str, float]) -> None:
        entries = [Summary.Value(tag=f"{split}/{name}", simple_value=value) for name, value in values.items()]
        self._write(summary=Summary(value=entries))
        if split == "train":
            self._loss = f", loss {values['loss']:.2f}"
        else:
            shown = (f"{name} {value:.3f}" for name, value in values.items() if not name.startswith(("kl", "inf")))
            self.say(f"{self._status}; dev {', '.join(shown)}")

    def reconstructions(self, pairs: Iterable[tuple[str, str]]) -> None:
        # TensorBoard reads Markdown, in which indented lines stay plain text.
        blocks = (f"    {' '.join(text.split())}\n    -> {rebuilt}" for text, rebuilt in pairs)
        self._write(summary=summary.text("dev/reconstructions", "\n\n".join(blocks)))
