"""Running jobs side by side, each in a process that cannot outlive this one."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import joblib
import torch
from pydantic import TypeAdapter

from mightnot.registry import loaded_code
from mightnot.reproduction.plan import Job
from mightnot.runtime.device import pick_device
from mightnot.schema.recipe import Recipe

LOG = "log.txt"
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Slot:
    """Room for one job at a time."""

    device: str
    environment: dict[str, str]


def slots(device: str | None, jobs: int | None, pending: int, recipe: Recipe | None = None) -> list[Slot]:
    """One for each GPU or, without any, for each core; or `jobs` of them."""
    place, cores = pick_device(device, recipe), joblib.cpu_count()
    gpus = [""]
    if place.type == "cuda":
        numbers = range(torch.cuda.device_count())
        visible = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, numbers))).split(",")
        gpus = [visible[number] for number in numbers if place.index in (None, number) or device == "cuda"]
    count = max(1, min(pending, jobs or (cores if place.type == "cpu" else len(gpus))))
    threads = {"OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", str(max(1, cores // count)))}
    return [Slot(place.type, threads | {"CUDA_VISIBLE_DEVICES": gpus[index % len(gpus)]}) for index in range(count)]


def _out_of_reach_of_ctrl_c() -> dict[str, Any]:
    """Options for Popen. Else Ctrl-C would reach a worker twice, and the second stops a trainer before it has saved."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


class Worker(ExitStack):
    """Its output goes to a file, which, unlike a pipe, it can still write to once this process is gone."""

    def __init__(self, job: Job, slot: Slot) -> None:
        super().__init__()
        self.job, self.slot, self.last_line, self._unended = job, slot, "", b""
        job.folder.mkdir(parents=True, exist_ok=True)
        described = TypeAdapter(Job).dump_json(job).decode()
        plain_lines = {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
        with (job.folder / LOG).open("ab") as log:
            self._log = self.enter_context((job.folder / LOG).open("rb"))
            self._log.seek(0, os.SEEK_END)
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "mightnot.reproduction.worker", described, slot.device, *loaded_code()],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=os.environ | slot.environment | plain_lines,
                **_out_of_reach_of_ctrl_c(),
            )

    def new_lines(self) -> list[str]:
        *ended, self._unended = (self._unended + self._log.read()).split(b"\n")
        lines = [text for line in ended if (text := line.decode(errors="replace").strip())]
        self.last_line = lines[-1] if lines else self.last_line
        return lines

    def stop(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()

    @property
    def fault(self) -> str:
        status = self.process.returncode
        return f"it was ended by signal {-status}; if memory ran out, lower --jobs" if status < 0 else self.last_line


def run_jobs(jobs: Sequence[Job], free: list[Slot], say: Callable[[str], None]) -> dict[str, str]:
    """Returns why each job that failed did so. One failure does not stop the others."""
    waiting, free = list(jobs), list(free)
    running: list[Worker] = []
    faults = {}

    def relay(worker: Worker) -> None:
        for line in worker.new_lines():
            say(f"[{len(jobs) - len(waiting) - len(running)}/{len(jobs)} done] {worker.job.name}: {line}")

    try:
        while waiting or running:
            while waiting and free:
                running.append(Worker(waiting.pop(0), free.pop(0)))
            time.sleep(_POLL_SECONDS)
            for worker in list(running):
                status = worker.process.poll()
                relay(worker)
                if status is None:
                    continue
                running.remove(worker)
                free.append(worker.slot)
                worker.stop()
                worker.close()
                if status:
                    faults[worker.job.name] = worker.fault
                say(f"{worker.job.name} {'failed' if status else 'is finished'}")
    finally:
        for worker in running:
            worker.stop()
        try:
            for worker in running:
                worker.process.wait()
                relay(worker)
        finally:
            for worker in running:  # after a second Ctrl-C
                worker.process.kill()
                worker.close()
    return faults
