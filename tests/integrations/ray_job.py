"""Runs the helpers on a Ray instance of its own and writes their rows as JSON. test_ray.py starts it, shut in."""

import fcntl
import json
import os
import shutil
import socket
import struct
import sys
from pathlib import Path

SET_INTERFACE_FLAGS, UP = 0x8914, 1


def bring_up_loopback_alone():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this in an empty network namespace"
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))


def start_ray(home):
    # Without this file Ray asks the cloud providers' metadata services where it is, even with statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(
        HOME=str(home),
        RAY_USAGE_STATS_ENABLED="0",
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # on any system: use loopback, and do not look for a route outwards
    )
    import ray

    ray.init(
        address="local",
        num_cpus=2,
        num_gpus=0,
        resources={"TPU": 0},  # finding a TPU would also lead to the metadata service
        include_dashboard=False,
        object_store_memory=300_000_000,
        _node_ip_address="127.0.0.1",
        _temp_dir=str(home),
    )
    return ray


def main(home):
    bring_up_loopback_alone()
    ray = start_ray(home)
    import pyarrow

    import mightnot
    from mightnot.integrations.ray import analyze, assess, compare, encode, flip, rerank, rewrite
    from mightnot.storage.folder import SHIPPED

    model = mightnot.load(shutil.copytree(SHIPPED, home / "model"))
    shutil.rmtree(home / "model")
    table = pyarrow.Table.from_pylist(json.loads((home / "rows.json").read_text()))
    dataset = ray.data.from_arrow([table[at : at + 2] for at in range(0, len(table), 2)])
    shared = {"model": model, "options": {"batch_size": 1}}
    jobs = {
        "analyze": analyze(dataset, "review", **shared),
        "assess": assess(dataset, "review", terms=iter(["lamp", "spin", "fuse"]), **shared),
        "assess spans": assess(dataset, "review", spans="entities", **shared),
        "rewrite": rewrite(dataset, "review", negated=True, **shared),
        "rewrite at": rewrite(dataset, "review", certainty=0.4, at_column="verb", **shared),
        "flip": flip(dataset, "review", contractions=False, **shared),
        "encode": encode(dataset, "review", **shared),
        "compare": compare(dataset, "review", "claim", **shared),
        "rerank": rerank(dataset, "review", "found", **shared),
        "rerank scores": rerank(dataset, "review", "found", "bm25", **shared),
    }
    # Joining the blocks fails unless they have one schema.
    found = {name: pyarrow.concat_tables(ray.get(job.to_arrow_refs())).to_pylist() for name, job in jobs.items()}
    found["errors"] = []
    for mistake in (
        lambda: analyze(dataset, model=model),
        lambda: rewrite(dataset, "review", model=model),
        lambda: assess(dataset, "review", model=model),
        lambda: rewrite(dataset, "review", negated=True, at=["works", "spin"], model=model),
        lambda: rewrite(dataset, "review", negated=True, at_column="verbs", model=model),
        lambda: flip(dataset, "review", min_confidence=90, model=model),
        lambda: rerank(dataset, "review", "found", segment="words", model=model),
    ):
        try:
            mistake()
        except mightnot.MightnotError as error:
            found["errors"].append(str(error))
    (home / "found.json").write_text(json.dumps(found))
    ray.shutdown()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
