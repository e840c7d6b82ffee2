"""Lets the small model play through llama.cpp's server. `llama-server` must be on the path.

Usage: play_server.py [PRESET [FLAG of `credit-lab rollout`]...]
"""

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

from common import HERE, scratch
from grpo import MODEL
from to_gguf import convert

FEW_ROLLOUTS = ["--set", "updates=1", "--set", "batch.groups=1", "--set", "batch.rollouts=4"]
SHORT_REPLIES = ["--reply-tokens", "64", "--score-cut-replies", "--concurrency", "1"]


@contextmanager
def llama_server(model: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    threads = os.environ.get("OMP_NUM_THREADS", "1")
    flags = f"--host 127.0.0.1 --port {port} --ctx-size 8192 --parallel 1 --threads {threads} --seed 0"
    url = f"http://127.0.0.1:{port}"
    with Path("server.log").open("w") as log:
        server = subprocess.Popen(["llama-server", "--model", model, *flags.split()], stdout=log, stderr=log)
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


def main(preset: str = "t3-puzzles", *flags: str) -> int:
    with scratch():
        convert(MODEL, Path("model.gguf"))
        with llama_server(Path("model.gguf")) as url:
            check_conversion(url)
            player = ["--provider", "llama-cpp", "--model", MODEL, "--base-url", url]
            lab = ["npm", "run", "-s", "lab", "--", "rollout", preset]
            command = [*lab, *player, *FEW_ROLLOUTS, *SHORT_REPLIES, *flags]
            return subprocess.run(command, cwd=HERE.parents[1]).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
