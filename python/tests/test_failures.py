import math
import signal
import subprocess
import sys

import pytest

from credit_lab import Recorder


class Broken:
    def __str__(self):
        raise RuntimeError("no text")


@pytest.mark.parametrize("bad", [math.nan, math.inf, "high", [1, 2], object(), 10**400])
@pytest.mark.parametrize("place", ["line", "turn", "part"])
def test_a_broken_reward_makes_the_rollout_unscored_and_never_zero(tmp_path, read, caplog, bad, place):
    recorder = Recorder(tmp_path)
    given = {"line": 1, "turn": bad, "part": {"outcome": 1, "judge": bad}}[place]
    for _ in range(2):
        assert recorder.record(group=1, reward=bad if place == "line" else 1, turns=[{"reward": given}])
    assert [(line["reward"], line["unscored"]) for line in read()] == [
        (None, "Its reward is not a finite number.")
    ] * 2
    assert len(caplog.messages) == 1


@pytest.mark.parametrize(
    ("extra", "kept"),
    [
        ({"logprobs": [-1, -math.inf], "token_texts": ["a", "b"]}, {}),
        ({"logprobs": [-1], "token_texts": ["a", "b"]}, {"logprobs": [-1], "tokens": 1}),
        ({"logprobs": 5}, {}),
        ({"tokens": 1.5}, {}),
        ({"advantage": math.nan}, {}),
        ({"kind": "other"}, {}),
        ({"rewrad": 1}, {}),
    ],
)
def test_a_bad_value_costs_only_itself(tmp_path, read, caplog, extra, kept):
    Recorder(tmp_path).record(group=1, turns=[{"action": "a", "reward": 1, **extra}])
    assert read()[0]["turns"] == [{"action": "a", "reward": 1, **kept}]
    assert "unscored" not in read()[0]
    assert len(caplog.messages) == 1


def test_bad_values_of_the_line_are_left_out(tmp_path, read, caplog):
    fields = {"nested": {"a": 1}, "nan": math.nan, "object": Broken(), "none": None, "good": 1}
    Recorder(tmp_path).record(group=1, turns=[], step="late", advantage=math.nan, stop="eos", fields=fields)
    assert read() == [
        {
            "format": "credit-lab-rollout",
            "version": 1,
            "rank": 0,
            "group": 1,
            "fields": {"good": 1},
            "turns": [],
        }
    ]
    assert len(caplog.messages) == 4


def test_anything_becomes_valid_text(tmp_path, read):
    circle = []
    circle.append(circle)
    actions = ["a\ud800b", "\ud83d\ude00", b"\xffx", {"move": "up"}, Broken(), circle, "a\u2028b"]
    Recorder(tmp_path).record(group=1, turns=[{"action": action} for action in actions])
    written = [turn["action"] for turn in read()[0]["turns"]]
    assert written == ["a\ufffdb", "😀", "\ufffdx", '{"move": "up"}', "<Broken>", "<list>", "a\u2028b"]


@pytest.mark.parametrize("given", [{"group": None}, {"turns": None}, {"turns": ["text"]}])
def test_a_rollout_that_cannot_be_spelled_is_counted_as_lost(tmp_path, read, given):
    recorder = Recorder(tmp_path)
    assert recorder.record(**{"group": 1, "turns": [], **given}) is False
    assert recorder.record(group=2, turns=[]) is True
    assert ([line["group"] for line in read()], recorder.written, recorder.lost) == ([2], 1, 1)


def test_an_unusable_folder_warns_once(tmp_path, caplog):
    (tmp_path / "file").touch()
    for folder in (tmp_path / "file/folder", None):
        caplog.clear()
        recorder = Recorder(folder)
        assert [recorder.record(group=1, turns=[]) for _ in range(3)] == [False] * 3
        assert (recorder.lost, len(caplog.messages)) == (3, 1)


@pytest.mark.skipif(not hasattr(signal, "SIGXFSZ"), reason="It needs a limit on the size of files.")
def test_a_disk_that_fills_costs_only_the_lines_that_did_not_fit(tmp_path):
    # Lines take 75 bytes, so the limit tears the second one. `-W error` must not make the warning fatal.
    program = """
import resource, sys
from credit_lab import Recorder
recorder = Recorder(sys.argv[1])
usual = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
print(*[recorder.record(group=group, turns=[]) for group in (1, 2, 3, 4)])
resource.setrlimit(resource.RLIMIT_FSIZE, usual)
print(recorder.record(group=5, turns=[]))
"""
    run = subprocess.run(
        [sys.executable, "-W", "error", "-c", program, tmp_path], capture_output=True, text=True
    )
    assert (run.returncode, run.stdout) == (0, "True False False False\nTrue\n")
    assert run.stderr.count("Credit Lab: a rollout was not recorded") == 1
    whole = '{"format":"credit-lab-rollout","version":1,"rank":0,"group":%d,"turns":[]}\n'
    assert (tmp_path / "rank-0.jsonl").read_text() == (whole % 1 + whole % 2)[:100] + "\n" + whole % 5


def test_ctrl_c_still_stops_the_run(tmp_path):
    def turns():
        yield {}
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Recorder(tmp_path).record(group=1, turns=turns())
