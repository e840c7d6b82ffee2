"""Keeps what a package wrote as a fixture, with the figures that the package itself gives for it."""

import json
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parents[1] / "test/fixtures/writers"
TEXT_FILES = {".json", ".jsonl", ".txt"}


@contextmanager
def scratch() -> Iterator[Path]:
    """A new working directory, so that a writer sees neither this checkout nor an earlier run."""
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            yield Path(folder)
        finally:
            os.chdir(before)


def scrubbed(content: bytes) -> bytes:
    """Replaces this machine's folders and name, which tracebacks and configs hold."""
    stand_ins = {
        str(Path.cwd()): "/scratch",
        str(HERE): "/writers",
        sys.prefix: "/venv",
        sys.base_prefix: "/python",
        str(Path.home()) + "/": "/home/user/",
        "@" + socket.gethostname(): "@host",
    }
    for private in sorted(stand_ins, key=len, reverse=True):
        content = content.replace(private.encode(), stand_ins[private].encode())
    return content


def keep(package: str, name: str, source: Path, patterns: Sequence[str] = ("**/*",)) -> Path:
    """Copies a file, or the matching files of a folder, to the fixtures of the installed release."""
    target = FIXTURES / f"{package}-{version(package)}" / name
    shutil.rmtree(target, ignore_errors=True)
    files = [source] if source.is_file() else [file for one in patterns for file in source.glob(one)]
    for file in filter(Path.is_file, files):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        content = file.read_bytes()
        copy.write_bytes(scrubbed(content) if file.suffix in TEXT_FILES else content)
    return target


def expect(
    package: str, path: Path, rewards: Sequence[float | None], groups: int, turns: int, **more: Any
) -> None:
    """Notes a fixture in expected.json. `rewards` has one entry for each rollout, None if unscored."""
    scored = [reward for reward in rewards if reward is not None]
    entry = {
        "path": path.relative_to(FIXTURES).as_posix(),
        "writer": package,
        "version": version(package),
        "rollouts": len(rewards),
        "unscored": len(rewards) - len(scored),
        "groups": groups,
        "agentTurns": turns,
        "meanReward": round(fmean(scored), 7),
        **more,
    }
    file = FIXTURES / "expected.json"
    others = json.loads(file.read_text()) if file.exists() else []
    entries = [one for one in others if one["path"] != entry["path"] and (FIXTURES / one["path"]).exists()]
    file.write_text(json.dumps(sorted([*entries, entry], key=lambda one: one["path"]), indent=2) + "\n")
    print(json.dumps(entry))
