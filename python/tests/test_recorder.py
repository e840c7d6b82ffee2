import pickle
import subprocess
import sys
import uuid
from importlib import metadata, resources

import pytest

from credit_lab import Recorder


class Tensor:
    """Unwraps as the scalars and arrays of numpy and torch do."""

    def __init__(self, value):
        self.value = value

    def tolist(self):
        return self.value


def test_the_smallest_rollout_is_one_exact_line(tmp_path):
    assert Recorder(tmp_path / "new/folder").record(group="g", turns=[{"action": "é\n"}], reward=1)
    assert (tmp_path / "new/folder/rank-0.jsonl").read_bytes().decode() == (
        '{"format":"credit-lab-rollout","version":1,"rank":0,"group":"g","reward":1.0,'
        '"turns":[{"action":"é\\n"}]}\n'
    )


def test_every_field_of_the_log_is_kept(tmp_path, read, caplog):
    turn = {
        "observation": "o",
        "action": "ab",
        "reasoning": "r",
        "reward": {"outcome": 1, "format": -0.1},
        "tokens": 2,
        "logprobs": [-0.5, -2],
        "token_texts": ["a", "b"],
        "tools": ["bash"],
        "mask": 0,
        "position": 1,
        "kind": "update",
        "state": "s",
        "value": 0.25,
        "advantage": -1.5,
        "signals": {"stalled": True},
    }
    line = {"step": 0, "group": 0, "reward": 0, "advantage": 0, "stop": "failure", "label": "first"}
    fields = {"task": "t", "level": 3, "correct": False}
    Recorder(tmp_path, rank=2).record(**line, fields=fields, turns=[turn])
    header = {"format": "credit-lab-rollout", "version": 1, "rank": 2}
    assert read(2) == [{**header, **line, "fields": fields, "turns": [turn]}]
    assert read(2)[0]["fields"]["correct"] is False
    assert caplog.messages == []


def test_tensors_are_unwrapped_and_logprobs_are_rounded_and_counted(tmp_path, read):
    Recorder(tmp_path, logprob_decimals=2).record(
        step=Tensor(7),
        group=Tensor(3),
        reward=Tensor([0.5]),
        fields={"ok": Tensor(True)},
        turns=iter([{"logprobs": Tensor([-1.236, -0.001]), "mask": Tensor(True), "tools": "bash"}]),
    )
    (line,) = read()
    assert (line["step"], line["group"], line["reward"], line["fields"]) == (7, 3, 0.5, {"ok": True})
    assert str(line["turns"]) == "[{'logprobs': [-1.24, 0.0], 'mask': 1, 'tools': ['bash'], 'tokens': 2}]"


@pytest.mark.parametrize(
    ("given", "written"),
    [
        (2**53 + 1, "9007199254740993"),
        ("007", "007"),
        (uuid.UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        (("task", 4), '["task", 4]'),
    ],
)
def test_group_ids_stay_exact(tmp_path, read, given, written):
    Recorder(tmp_path).record(group=given, turns=[])
    assert read()[0]["group"] == written


@pytest.mark.parametrize("variable", ["RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"])
def test_the_rank_comes_from_the_launcher(tmp_path, read, monkeypatch, variable):
    monkeypatch.setenv("SLURM_PROCID", "1")
    monkeypatch.setenv(variable, "5")
    Recorder(tmp_path).record(group=1, turns=[])
    assert read(5)[0]["rank"] == 5


def test_the_folder_stays_put_when_the_working_directory_moves(tmp_path, read, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recorder = Recorder(".")
    (tmp_path / "sandbox").mkdir()
    monkeypatch.chdir(tmp_path / "sandbox")
    recorder.record(group=1, turns=[])
    assert len(read()) == 1


def test_a_recorder_can_be_sent_to_a_worker(tmp_path, read):
    pickle.loads(pickle.dumps(Recorder(tmp_path, rank=3))).record(group=1, turns=[])
    assert len(read(3)) == 1


def test_the_installed_package_is_typed_and_needs_only_the_standard_library():
    assert resources.files("credit_lab").joinpath("py.typed").is_file()
    assert not metadata.requires("credit-lab-recorder")
    program = (
        "import sys; before = set(sys.modules); import credit_lab.grpo_batch;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["credit_lab"]
