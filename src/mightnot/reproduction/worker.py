"""The process that trains and scores one model. It reads its job from its argument, and stops when stdin closes."""

import _thread
import os
import signal
import sys
import threading
import time

import filelock
from pydantic import TypeAdapter

from mightnot.errors import MightnotError

FAILED, STOPPED = 2, 130
# Long enough to end a step and write a checkpoint.
GRACE_SECONDS = 30


def main() -> int:
    # A shell starts its background commands with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
        _work(sys.argv[1], sys.argv[2], sys.argv[3:])
    except KeyboardInterrupt:
        return STOPPED
    except (MightnotError, OSError) as error:
        print(error)
        return FAILED
    return 0


def _stop_with_parent() -> None:
    """The pipe closes however the parent ends, SIGKILL included."""
    os.read(sys.stdin.fileno(), 1)
    _thread.interrupt_main()
    time.sleep(GRACE_SECONDS)
    os._exit(STOPPED)


def _work(described: str, device: str, code: list[str]) -> None:
    from mightnot.corpus.store import split_path
    from mightnot.evaluation import evaluate
    from mightnot.files import PARTIAL_SUFFIX, sha256_of
    from mightnot.model import load
    from mightnot.registry import load_code
    from mightnot.reproduction.plan import Job
    from mightnot.reproduction.stored import is_scored, is_trained, require_same_training
    from mightnot.schema.rows import SPLITS
    from mightnot.training import train
    from mightnot.training.cpu import tuned_cpu

    for file in code:
        load_code(file)
    job = TypeAdapter(Job).validate_json(described)
    assert job.recipe
    lock = filelock.FileLock(job.folder / ".lock")
    try:
        held = lock.acquire(blocking=False)
    except filelock.Timeout:
        print("waiting for another process that works on this model")
        held = lock.acquire()
    with held:
        hashes = {split: sha256_of(split_path(job.data, split)) for split in SPLITS}
        require_same_training(job, hashes, job.recipe.training)
        if is_scored(job):
            return
        for leftover in job.folder.glob(f".{job.results.name}.*{PARTIAL_SUFFIX}"):
            leftover.unlink()
        model = (
            load(job.model, device=device) if is_trained(job) else train(job.recipe, job.data, job.model, device=device)
        )
        with tuned_cpu(job.recipe.training.threads):
            evaluate(model, job.data, job.folder, progress=print, **vars(job.scoring))


if __name__ == "__main__":
    sys.exit(main())
