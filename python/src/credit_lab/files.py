"""Appends whole lines to a file that others may be reading or writing."""

import os
import threading
from pathlib import Path

_lock = threading.Lock()


def _renew_lock() -> None:
    global _lock
    _lock = threading.Lock()


# A fork copies the lock as it is, possibly held by a thread that the child does not have.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)


def append(path: Path, line: bytes) -> None:
    """Writes the line in one call. The file is closed each time, so a crash loses no buffer."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _lock, open(path, "a+b", buffering=0) as file:
        # A crash or a full disk can leave half a line, which must not spoil this one as well.
        if file.seek(0, os.SEEK_END) > 0:
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                line = b"\n" + line
        written = file.write(line)
        if written != len(line):
            raise OSError(f"only {written} of {len(line)} bytes fitted in {path}")
