"""Runs llama.cpp's server on a free port. `llama-server` must be on the path."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import Request, urlopen


@contextmanager
def llama_server(model: Path, *more: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    threads = os.environ.get("OMP_NUM_THREADS", "1")
    flags = f"--host 127.0.0.1 --port {port} --ctx-size 8192 --parallel 1 --threads {threads}"
    url = f"http://127.0.0.1:{port}"
    with Path("server.log").open("w") as log:
        command = ["llama-server", "--model", str(model), *flags.split(), *more]
        server = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), urlopen(f"{url}/health", timeout=5):
                break
            time.sleep(0.5)
        else:
            sys.exit("llama-server did not start:\n" + Path("server.log").read_text())
        yield f"{url}/v1"
    finally:
        server.terminate()
        server.wait()


def check_conversion(url: str) -> None:
    """Wrongly converted weights would still be served, and would answer with noise."""
    asked = {"messages": [{"role": "user", "content": "What is the capital of France?"}]}
    body = json.dumps({**asked, "temperature": 0, "max_tokens": 16}).encode()
    with urlopen(Request(f"{url}/chat/completions", body, {"Content-Type": "application/json"})) as reply:
        answer = json.load(reply)["choices"][0]["message"]["content"]
    if "Paris" not in answer:
        sys.exit(f"The converted model answered {answer!r}.")
