import json

import safetensors.torch
import torch

from mightnot.storage.folder import open_folder
from mightnot.training.checkpoint import CHECKPOINT
from mightnot.training.earlier_runs import FORMAT_1_TAGS, with_current_tags


def reordered(folder, version, start):
    assets = open_folder(None).assets()
    rows = torch.arange(len(FORMAT_1_TAGS) + 1 + len(assets.refusals))
    tensors = {"vae/decoder.output.bias": rows, "optimizer/vae/7/exp_avg": rows[:, None] * 2, "other": torch.arange(5)}
    record = {"format_version": version, "state": {"recipe": {"training": {"start_from": start}}}}
    safetensors.torch.save_file(tensors, folder / CHECKPOINT, {"mightnot": json.dumps(record)})
    return assets, tensors, with_current_tags(tensors, folder, assets)


def test_a_fine_tuning_run_of_format_1_keeps_each_tag_s_weights(tmp_path):
    assets, before, after = reordered(tmp_path, 1, "default")
    rows = after["vae/decoder.output.bias"]
    assert [FORMAT_1_TAGS[row] for row in rows[: len(assets.tags)]] == assets.tags
    assert sorted(rows.tolist()) == before["vae/decoder.output.bias"].tolist()
    assert after["optimizer/vae/7/exp_avg"][:, 0].tolist() == (rows * 2).tolist()
    assert after["other"] is before["other"]


def test_other_runs_stay_as_they_are(tmp_path):
    for version, start in (2, "default"), (1, None):
        _, before, after = reordered(tmp_path, version, start)
        assert after is before
