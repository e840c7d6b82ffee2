import json

import pytest


def refuse(constant):
    raise ValueError(f"{constant} is not JSON")


@pytest.fixture
def read(tmp_path):
    """Reads a rank's lines as strictly as a browser would: valid UTF-8, and no NaN."""

    def lines(rank=0):
        text = (tmp_path / f"rank-{rank}.jsonl").read_bytes().decode("utf-8")
        return [json.loads(line, parse_constant=refuse) for line in text.split("\n") if line]

    return lines


@pytest.fixture(autouse=True)
def no_launcher(monkeypatch):
    for name in ("RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"):
        monkeypatch.delenv(name, raising=False)
