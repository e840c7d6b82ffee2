import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from credit_lab import Recorder

# Lines are far longer than a page or a pipe's buffer, where a split write would show.
WRITER = """
import sys
from credit_lab import Recorder
recorder = Recorder(sys.argv[1])
print("ready", flush=True)
sys.stdin.read()
for step in range(50):
    recorder.record(step=step, group=0, turns=[{"action": sys.argv[2] * 100_000}])
"""


def run_together(folder, ranks_by_letter):
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", WRITER, folder, letter],
            env={**os.environ, "RANK": str(rank)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for letter, rank in ranks_by_letter.items()
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait(60) for process in processes] == [0] * len(processes)


def steps_of(lines, letter):
    return [line["step"] for line in lines if line["turns"] == [{"action": letter * 100_000}]]


def test_each_rank_writes_a_file_of_its_own(tmp_path, read):
    run_together(tmp_path, {"a": 0, "b": 1, "c": 2})
    for rank, letter in enumerate("abc"):
        assert steps_of(read(rank), letter) == list(range(50))
        assert [line["rank"] for line in read(rank)] == [rank] * 50


@pytest.mark.skipif(os.name == "nt", reason="Windows does not append atomically.")
def test_processes_of_one_rank_do_not_tear_lines(tmp_path, read):
    run_together(tmp_path, {"a": 0, "b": 0, "c": 0})
    lines = read()
    assert [steps_of(lines, letter) for letter in "abc"] == [list(range(50))] * 3


def test_threads_share_a_recorder(tmp_path, read):
    recorder = Recorder(tmp_path)
    with ThreadPoolExecutor(8) as pool:
        for step in range(200):
            pool.submit(recorder.record, step=step, group=0, turns=[{"action": "a" * 100_000}])
    assert sorted(steps_of(read(), "a")) == list(range(200))
