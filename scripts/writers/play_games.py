"""A small model under llama.cpp plays a GEM game and a TextArena game through OpenEnv, and is forked.

The page then does the same with the second game. It needs `npm run build`, and `llama-server` on the path.
Usage: play_games.py [MODEL.gguf]
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from common import HERE, scratch
from llama import check_conversion, llama_server

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROOT = HERE.parents[1]
# So small a model seldom writes a legal move, so llama.cpp holds it to each game's form.
GAMES = [
    ("--gem", "game:GuessTheNumber-v0-easy", r'root ::= "\\boxed{" ([1-9] | "10") "}"'),
    ("--textarena", "GuessTheNumber-v0", 'root ::= "[" ([1-9] | "1" [0-9] | "20") "]"'),
]
ROLLOUTS, FORK_REQUESTS = 3, 12
SIZE = ["--set", "updates=1", "--set", f"batch.rollouts={ROLLOUTS}", "--turn-limit", "3"]
SHORT_REPLIES = ["--reply-tokens", "12", "--concurrency", "2"]


@contextmanager
def game_server(kind: str, game: str) -> Iterator[str]:
    """With one session for two rollouts at a time, so that they have to wait for it."""
    command = [sys.executable, "-m", "credit_lab.env_server", kind, game, "--port", "0", "--sessions", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield next(line for line in server.stdout if line.startswith("Serving")).split()[-1]
        finally:
            server.terminate()


def lab(*arguments: str) -> Any:
    command = ["node", str(ROOT / "dist/cli/main.js"), *arguments, "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def play_and_fork(url: str, address: str, out: str) -> None:
    player = ["--provider", "llama-cpp", "--model", MODEL, "--base-url", url]
    flags = ["--env", address, *player, *SHORT_REPLIES]
    checked = lab("check", "--env", address)
    played = lab("rollout", *flags, *SIZE, "--out", out)
    forked = lab("truth", out, *flags, "--max-requests", str(FORK_REQUESTS))
    samples = sum(point["samples"] for one in forked["values"] for point in one["values"][:-1])
    if played["scored"] != ROLLOUTS or forked["requests"] != FORK_REQUESTS or forked["failedForks"]:
        sys.exit(f"Not all was played and forked: {played['faults']} {forked['halt']}")
    for rollout in json.loads(Path(out).read_text())["samples"][0]["group"]["rollouts"]:
        print("  ", [(turn["action"], turn["reward"]["outcome"]) for turn in rollout["episodes"][0]["turns"]])
    print("   check:", [finding["status"] for finding in checked["findings"]])
    print(f"   {played['spending']['requests']} requests to play, and {forked['requests']} to fork.")
    print(f"   {samples} samples of values, and {len(forked['decisive'])} decisive turns.", flush=True)


def main(given: str = "") -> int:
    model = Path(given).resolve() if given else Path("model.gguf")
    with scratch():
        if not given:
            from to_gguf import convert

            convert(MODEL, model)
            with llama_server(model) as url:
                check_conversion(url)
        for number, (kind, game, grammar) in enumerate(GAMES, 1):
            print(kind, game, flush=True)
            with llama_server(model, "--grammar", grammar) as url, game_server(kind, game) as address:
                play_and_fork(url, address, f"run{number}.json")
                if number == len(GAMES):
                    page = "npx playwright test --config playwright.opt-in.config.ts live-environment"
                    places = {**os.environ, "LLM_URL": url, "ENV_URL": address}
                    return subprocess.run(page.split(), cwd=ROOT, env=places).returncode
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
