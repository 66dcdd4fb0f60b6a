import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor

import pytest

import mightnot
from mightnot.errors import FormatError
from mightnot.runtime import onnx
from mightnot.storage.folder import SHIPPED

TEXTS = ["the lamp is not cheap .", "my kettle is new ."]


def load_and_remove(source, tmp_path):
    folder = shutil.copytree(source, tmp_path / "model")
    model = mightnot.load(folder)
    shutil.rmtree(folder)
    return model


def test_a_fresh_process_needs_no_model_folder(tmp_path):
    model = load_and_remove(SHIPPED, tmp_path)
    expected = model.rewrite(TEXTS, negated=True)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(model.rewrite, TEXTS, negated=True).result() == expected
        assert list(pool.map(model.analyze, TEXTS)) == model.analyze(TEXTS)


def test_a_pytorch_model_pickles_as_its_files(smoke_model, tmp_path):
    model = load_and_remove(smoke_model, tmp_path)
    pickled = pickle.dumps(model)
    assert b"torch._utils" not in pickled
    assert str(tmp_path).encode() not in pickled.replace(str(smoke_model).encode(), b"")
    assert pickle.loads(pickle.dumps(pickle.loads(pickled))).reconstruct(TEXTS) == model.reconstruct(TEXTS)


def test_a_damaged_pickle_is_noticed(model):
    pickled = bytearray(pickle.dumps(model))
    pickled[len(pickled) // 2] ^= 1
    with pytest.raises(FormatError, match="checksum"):
        pickle.loads(pickled)


@pytest.mark.parametrize(("share", "cores"), [("2", 2), ("64", 4), ("0", 4), ("", 4), ("2,1", 4)])
def test_a_worker_keeps_to_its_share_of_the_cores(monkeypatch, share, cores):
    monkeypatch.setattr(onnx.os, "sched_getaffinity", lambda _: range(4), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", share)
    assert onnx._cores() == cores
