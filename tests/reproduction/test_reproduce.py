import json
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import filelock
import pytest
import torch

from mightnot.cli import run
from mightnot.corpus.store import load_corpus, save_corpus
from mightnot.errors import InputError, TrainingError
from mightnot.reproduction import pool, reproduce
from mightnot.reproduction import run as reproduction
from mightnot.reproduction.plan import CPU_STEPS, Job, Plan, Scoring
from mightnot.training.recipe_files import load_recipe

STEPS = 150
SMALL = [
    f"{part}.{setting}"
    for part in ("encoder", "decoder")
    for setting in ("embedding_size=16", "hidden_size=16", "layers=1")
] + ["training.batch_size=16", "training.evaluations=10"]


@pytest.fixture(scope="module")
def data(toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    save_corpus(folder, load_corpus(toy_corpus).splits, {"name": "sfu-amazon"})
    return folder


def arguments(data, out):
    settings = [word for setting in SMALL for word in ("--set", setting)]
    options = ["--steps", str(STEPS), "--quick", "--no-examples", "--device", "cpu", *settings]
    return ["reproduce", "sfu-amazon", "--out", str(out), "--data", str(data), *options]


def again(data, out, **changes):
    options = {"steps": STEPS, "overrides": SMALL, "quick": True, "examples": False, "device": "cpu", "data": data}
    return reproduce("sfu-amazon", out, **{"objectives": ["full"], **options, **changes})


def plan(out, sources, grid=(), family="cpu"):
    return Plan(out, out, family, sources, [], grid, Scoring("test", False, True, True))


@pytest.fixture(scope="module")
def killed(data, tmp_path_factory):
    """What a command leaves when it is killed in the middle of training."""
    out = tmp_path_factory.mktemp("killed")
    command = [sys.executable, "-m", "mightnot", *arguments(data, out), "--only", "full"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as parent:
        while not (out / "full-seed0/model/checkpoint.safetensors").exists():
            assert parent.poll() is None
            time.sleep(0.01)
        parent.kill()
    with filelock.FileLock(out / "full-seed0/.lock", timeout=120):
        return out


@pytest.fixture(scope="module")
def finished(data, killed, tmp_path_factory):
    out, lines = tmp_path_factory.mktemp("finished") / "out", []
    shutil.copytree(killed, out)
    again(data, out, seeds=2, jobs=2, progress=lines.append)
    return out, "\n".join(lines)


@pytest.fixture
def out(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "out")


@pytest.fixture
def started(monkeypatch):
    """The names of the jobs that would have run."""
    names = []

    def record(jobs, *_):
        names.extend(job.name for job in jobs)
        return {"all": "not run"}

    monkeypatch.setattr(reproduction, "run_jobs", record)
    return names


def test_a_worker_saves_and_ends_when_its_parent_is_killed(killed):
    assert "Stopped at step" in (killed / "full-seed0/log.txt").read_text()
    assert not (killed / "full-seed0/results.json").exists()


def test_the_same_command_resumes_and_reports_the_seeds_together(finished):
    out, said = finished
    assert "full-seed0: Resuming at step" in said
    assert "full-seed1: Training" in said
    for seed in (0, 1):
        text = (out / f"full-seed{seed}/results.json").read_text()
        assert (json.loads(text)["recipe"]["seed"], json.loads(text)["training"]["steps"]) == (seed, STEPS)
        assert not any(word in text for word in ("kettle", "sturdy", "probably"))
    assert "cpu/full (2 seeds)" in (out / "report.html").read_text(encoding="utf-8")


def test_finished_work_is_only_reported_even_where_it_was_not_asked_for(data, out, started, capsys):
    shutil.rmtree(out / "full-seed0/model")
    (out / "elbo-seed0").mkdir()
    assert run([*arguments(data, out), "--only", "full"]) == 0
    printed = capsys.readouterr()
    assert not started
    assert "±" in printed.out
    assert "elbo-seed0 is unfinished" in printed.err


def test_only_missing_models_are_started(data, out, started):
    assert run(arguments(data, out)) == 2
    assert started == ["elbo-seed0", "inf-seed0", "inf-adv-seed0", "inf-min-seed0"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"steps": 9}, f"training.steps={STEPS}, not 9"),
        ({"steps": 9, "objectives": ["elbo"]}, "full-seed0 was trained with"),
        ({"overrides": [*SMALL, "encoder.layers=2"]}, "encoder.layers=1, not 2"),
        ({"split": "dev"}, "split=test, not dev.*--rescore"),
        ({"examples": True}, "examples=False, not True"),
    ],
)
def test_other_settings_are_refused_before_any_work(data, out, started, changes, cause):
    with pytest.raises(InputError, match=cause):
        again(data, out, **changes)
    assert not started


def test_another_corpus_is_refused(data, out, tmp_path):
    splits = {split: rows[1:] for split, rows in load_corpus(data).splits.items()}
    save_corpus(tmp_path / "other", splits, {"name": "sfu-amazon"})
    with pytest.raises(InputError, match="trained with another corpus"):
        again(tmp_path / "other", out)


def test_rescoring_takes_in_every_model(data, out, started):
    with pytest.raises(TrainingError):
        again(data, out, split="dev", rescore=True)
    assert started == ["full-seed0", "full-seed1"]


def test_a_model_of_ones_own_needs_the_same_budget(data, out):
    (out / "full-seed1").rename(out / "mine-seed1")
    again(data, out)
    file = out / "mine-seed1/results.json"
    results = json.loads(file.read_text())
    results["recipe"]["training"]["steps"] = 7
    file.write_text(json.dumps(results))
    with pytest.raises(InputError, match="mine-seed1 was trained with steps=7"):
        again(data, out)


def test_a_grid_over_ones_own_recipe_joins_the_folder_and_the_report_names_the_key(data, out, tmp_path, capsys):
    file = tmp_path / "mine, too.toml"
    file.write_text('extends = "cpu-paper/inf"\n')
    command = [word for word in arguments(data, tmp_path / "own") if word not in ("--steps", str(STEPS))]
    assert run([*command, "--recipe", str(file), "--grid", "training.steps=2,3"]) == 0
    assert "at 2 steps or 3 steps each" in capsys.readouterr().err
    for folder in (tmp_path / "own").glob("*-seed0"):
        shutil.move(folder, out)
    page = again(data, out).read_text(encoding="utf-8")
    for label in "cpu/full (2 seeds)", "mine, too, steps=2", "mine, too, steps=3":
        assert f">{label}<" in page


def test_each_recipe_is_crossed_with_the_grid_and_gets_a_folder_of_its_own(tmp_path):
    (tmp_path / "full.toml").write_text('extends = "cpu/elbo"\n')
    grid = ["training.decay=0.1,0.10", "objectives.adv.weight=1, 2"]
    jobs = plan(tmp_path, ["full", "cpu/full", "cpu-paper/full", tmp_path / "full.toml"], grid).asked(1)
    assert [(job.name, job.recipe.objectives.adv.weight) for job in jobs] == [
        (f"{name},objectives.adv.weight={weight},training.decay=0.1-seed0", weight)
        for name in ("full", "cpu-paper-full", "own-full")
        for weight in (1, 2)
    ]


def test_a_grids_values_may_hold_commas_and_slashes(tmp_path):
    grid = ['objectives.elbo.beta.content={value=1, schedule="cyclic"},2', "name='a/b,c',a_b"]
    jobs = plan(tmp_path, ["elbo"], grid).asked(1)
    found = [(job.recipe.name, job.recipe.objectives.elbo.beta["content"].schedule) for job in jobs]
    assert found == [(name, schedule) for name in ("a/b,c", "a_b") for schedule in ("cyclic", "constant")]
    assert len({job.folder for job in jobs if job.folder.parent == tmp_path}) == 4


def test_two_files_of_one_name_are_refused(tmp_path):
    for name in "inf", "elbo":
        (tmp_path / name).mkdir()
        (tmp_path / name / "mine.toml").write_text(f'extends = "cpu/{name}"\n')
    with pytest.raises(InputError, match="share the folder mine-seed0"):
        plan(tmp_path, list(tmp_path.glob("*/mine.toml")))


def test_a_changed_recipe_file_is_refused(data, out, tmp_path, started):
    (out / "full-seed1").rename(out / "mine-seed1")
    (tmp_path / "mine.toml").write_text('extends = "cpu/full"\nname = "cpu/full"\ntraining.decay = 0.1\n')
    with pytest.raises(InputError, match=r"mine-seed1 was trained with training\.decay=0\.6, not 0\.1"):
        again(data, out, objectives=[tmp_path / "mine.toml"])


def test_paper_results_with_whole_word_dropout_stay_and_are_not_averaged_with_new_ones(data, out, started):
    for seed, key in enumerate(("word_dropout", "embedding_dropout")):
        shutil.rmtree(out / f"full-seed{seed}/model")
        file = out / f"full-seed{seed}/results.json"
        recipe = load_recipe("paper/full", [*SMALL, f"training.steps={STEPS}", f"seed={seed}"]).model_dump(mode="json")
        for part in "encoder", "decoder":
            recipe[part][key] = recipe[part].pop("embedding_dropout")
        file.write_text(json.dumps(json.loads(file.read_text()) | {"recipe": recipe}))
    with pytest.warns(UserWarning, match="full-seed0 keeps the whole-word dropout"):
        page = again(data, out, recipes="paper", seeds=2).read_text(encoding="utf-8")
    assert not started
    assert "2 models compared" in page and ">encoder.word_dropout<" in page


def test_a_failed_worker_is_named_with_its_cause(data, killed, tmp_path):
    out = shutil.copytree(killed, tmp_path / "out")
    (out / "full-seed0/model/checkpoint.safetensors").write_text("cut short")
    with pytest.raises(TrainingError, match=r"full-seed0 failed.*log\.txt: .*is damaged"):
        again(data, out)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"objectives": ["adv"]}, "no recipe cpu/adv"),
        ({"recipes": "gpu"}, "use cpu or cpu-paper or paper"),
        ({"overrides": ["seed=3"]}, "use --seeds"),
        ({"overrides": ["training.minutes=3"], "steps": None}, "unequal steps"),
        ({"overrides": ["training.batchsize=3"]}, "did you mean batch_size"),
        ({"seeds": 0}, "1 or more"),
        ({"objectives": []}, "no recipe to train"),
        ({"objectives": ["missing.toml"]}, "no such file"),
        ({"objectives": ["full", "paper/full"], "steps": None}, "unequal budgets, 1,500 steps and 20 epochs"),
        ({"grid": ["seed=1,2"]}, "use --seeds"),
        ({"grid": ["training.steps=1,2"]}, "both set and in the grid"),
        ({"grid": ["training.epochs=1,2"]}, "both set and in the grid"),
        ({"grid": ["training.decay"]}, "write KEY=A,B"),
        ({"grid": ["training.decay=0.1,"]}, "write KEY=A,B"),
        ({"grid": ["training.decay=0.1,7"]}, "less than or equal to 1"),
    ],
)
def test_bad_arguments_leave_nothing_behind(data, tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        again(data, tmp_path / "out", **changes)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("family", "budget"), [("cpu", (CPU_STEPS, None)), ("cpu-paper", (CPU_STEPS, None)), ("paper", (None, 20))]
)
def test_a_family_gives_its_models_one_budget(tmp_path, family, budget):
    trainings = [job.recipe.training for job in plan(tmp_path, reproduction.RECIPES, family=family).asked(2)]
    assert [(training.steps, training.epochs) for training in trainings] == [budget] * 10


def test_each_visible_gpu_or_else_each_core_takes_one_model(monkeypatch):
    monkeypatch.setattr(pool.joblib, "cpu_count", lambda: 8)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert len(pool.slots("cpu", None, 15)) == 8
    assert [slot.environment["OMP_NUM_THREADS"] for slot in pool.slots("cpu", None, 2)] == ["4", "4"]

    monkeypatch.setattr(pool, "pick_device", lambda name, _: torch.device(name or "cuda"))
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,3")
    for device, jobs, gpus in ((None, None, "53"), (None, 3, "535"), ("cuda:1", None, "3")):
        assert [slot.environment["CUDA_VISIBLE_DEVICES"] for slot in pool.slots(device, jobs, 5)] == list(gpus)


def test_on_a_mac_the_lstms_are_given_the_cpu(data, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(reproduction, "run_jobs", lambda jobs, room, _: {jobs[0].name: f"on {room[0].device}"})
    with pytest.raises(TrainingError, match="on cpu"):
        again(data, tmp_path, device=None)


@pytest.mark.parametrize(
    ("platform", "option"), [("win32", {"creationflags": 512}), ("linux", {"start_new_session": True})]
)
def test_ctrl_c_does_not_reach_a_worker_directly(tmp_path, monkeypatch, platform, option):
    mock = SimpleNamespace(Popen=lambda _, **options: options, PIPE=-1, CREATE_NEW_PROCESS_GROUP=512)
    monkeypatch.setattr(pool, "subprocess", mock)
    monkeypatch.setattr(pool, "sys", SimpleNamespace(platform=platform, executable="python"))
    job = Job(tmp_path, None, tmp_path, Scoring("test", False, True, True))
    with pool.Worker(job, pool.Slot("cpu", {})) as worker:
        assert option.items() <= worker.process.items()
