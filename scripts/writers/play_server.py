"""Lets the small model play through llama.cpp's server. `llama-server` must be on the path.

Usage: play_server.py [PRESET [FLAG of `credit-lab rollout`]...]
"""

import subprocess
import sys
from pathlib import Path

from common import HERE, scratch
from grpo import MODEL
from llama import check_conversion, llama_server
from to_gguf import convert

FEW_ROLLOUTS = ["--set", "updates=1", "--set", "batch.groups=1", "--set", "batch.rollouts=4"]
SHORT_REPLIES = ["--reply-tokens", "64", "--score-cut-replies", "--concurrency", "1"]


def main(preset: str = "t3-puzzles", *flags: str) -> int:
    with scratch():
        convert(MODEL, Path("model.gguf"))
        with llama_server(Path("model.gguf"), "--seed", "0") as url:
            check_conversion(url)
            player = ["--provider", "llama-cpp", "--model", MODEL, "--base-url", url]
            lab = ["npm", "run", "-s", "lab", "--", "rollout", preset]
            command = [*lab, *player, *FEW_ROLLOUTS, *SHORT_REPLIES, *flags]
            return subprocess.run(command, cwd=HERE.parents[1]).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
