"""Runs TRL's GRPO for a few steps, checks the callback's log against TRL's own files, and keeps both.

Usage: write_trl.py [chat | ranks | tools]...
"""

import json
import math
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import torch
from datasets import Dataset
from trl import GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

import grpo
from common import expect, keep, scratch
from credit_lab.trl import RolloutCallback

GROUP = 4
WEIGHTS = [1.0, 0.25]
SUMS = [(2, 3), (4, 4), (1, 6), (5, 2), (3, 3), (7, 1)]


def said(completion: Any) -> str:
    return str(completion if isinstance(completion, str) else completion[-1].get("content") or "")


def correct(completions: list[Any], answer: list[int], **_: Any) -> list[float]:
    return [
        float(str(right) in re.findall(r"\d+", said(one)))
        for one, right in zip(completions, answer, strict=True)
    ]


def brevity(completion_ids: list[list[int]], log_extra: Callable[..., None], **_: Any) -> list[float]:
    # In TRL's files this extra column looks just like a third reward.
    log_extra("distinct_tokens", [len(set(ids)) for ids in completion_ids])
    return [4 / (4 + len(set(ids))) for ids in completion_ids]


def abstaining(function: Callable[..., list[float]], every: int) -> Callable[..., list[float | None]]:
    """Returns None now and then, as a judge that times out would."""

    def reward(**given: Any) -> list[float | None]:
        return [None if index % every == every - 1 else one for index, one in enumerate(function(**given))]

    reward.__name__ = function.__name__
    return reward


def add(a: int, b: int) -> int:
    """Adds two numbers.

    Args:
        a: A number.
        b: A number.
    """
    return a + b


def chat_prompt(a: int, b: int) -> list[dict[str, Any]]:
    return [{"role": "user", "content": f"What is {a} + {b}? Answer briefly."}]


def tool_prompt(a: int, b: int) -> list[dict[str, Any]]:
    """The model was not trained to call tools, but it can copy two examples."""
    messages: list[dict[str, Any]] = []
    for x, y in ((8, 1), (2, 7)):
        call = json.dumps({"name": "add", "arguments": {"a": x, "b": y}})
        messages += [
            {"role": "user", "content": f"Add {x} and {y}."},
            {"role": "assistant", "content": f"<tool_call>\n{call}\n</tool_call>"},
            {"role": "tool", "content": str(x + y)},
            {"role": "assistant", "content": f"It is {x + y}."},
        ]
    return [*messages, {"role": "user", "content": f"Add {a} and {b}."}]


PROMPTS: dict[str, Callable[[int, int], Any]] = {
    "chat": chat_prompt,
    "ranks": lambda a, b: f"Question: What is {a} + {b}?\nAnswer:",
    "tools": tool_prompt,
}
SETTINGS: dict[str, dict[str, Any]] = {
    "chat": {"max_steps": 3, "per_device_train_batch_size": 4, "gradient_accumulation_steps": 2},
    # Each of the two ranks holds six rollouts, so the second group of four is split between them.
    "ranks": {"max_steps": 2, "per_device_train_batch_size": 6, "mask_truncated_completions": True},
    "tools": {"max_steps": 1, "per_device_train_batch_size": 4, "max_completion_length": 72},
}


def check_first_logprobs(model: Any, tokenizer: Any, lines: list[Any]) -> None:
    """The untrained model, run on each rollout of the first step alone, must give the logged values."""
    for line in lines:
        turn = line["turns"][0]
        if line["step"] == 1 and "logprobs" in turn:
            asked = [{"role": "user", "content": turn["observation"]}]
            prompt = tokenizer.apply_chat_template(asked, add_generation_prompt=True)["input_ids"]
            reply = [tokenizer.encode(text)[0] for text in turn["token_texts"]]
            with torch.no_grad():
                logits = model(torch.tensor([prompt + reply])).logits[0, len(prompt) - 1 : -1]
            wanted = logits.log_softmax(-1)[range(len(reply)), reply]
            assert torch.allclose(wanted, torch.tensor(turn["logprobs"]), atol=1e-3), line


def train(name: str) -> None:
    model, tokenizer = grpo.load(trained_layers=2)
    rewards: list[Any] = [correct, brevity]
    if name == "ranks":
        rewards = [abstaining(correct, 3), abstaining(brevity, 6)]
        # A plain-text answer ends with its line.
        tokenizer.eos_token = tokenizer.tokenize("\n")[0]
    if name == "tools":
        tokenizer.chat_template = qwen2_5_chat_template
    shared = {"num_generations": GROUP, "reward_weights": WEIGHTS, "max_completion_length": 16}
    rows = [{"prompt": PROMPTS[name](a, b), "task": f"sum-{a}-{b}", "answer": a + b} for a, b in SUMS]
    trainer = GRPOTrainer(
        model,
        reward_funcs=rewards,
        args=grpo.config(".", log_completions=True, learning_rate=1e-5, **{**shared, **SETTINGS[name]}),
        train_dataset=Dataset.from_list(rows),
        processing_class=tokenizer,
        tools=[add] if name == "tools" else None,
    )
    trainer.add_callback(RolloutCallback(trainer, "rollouts"))
    trainer.train()
    trainer.save_state()


def check_groups(lines: list[Any]) -> None:
    """The groups, as joined across the ranks' files, must reproduce the trainer's advantages."""
    groups = defaultdict(list)
    for line in lines:
        groups[line["step"], line["group"]].append(line)
    for members in groups.values():
        assert len(members) == GROUP and len({line["fields"]["task"] for line in members}) == 1, members
        scored = [line for line in members if "unscored" not in line]
        totals = [sum(line["turns"][-1]["reward"].values()) for line in scored]
        for line, total in zip(scored, totals, strict=True):
            wanted = (total - fmean(totals)) / (stdev(totals) + 1e-4)
            assert math.isclose(line["advantage"], wanted, abs_tol=1e-3), line


def total_of(row: dict[str, Any]) -> float | None:
    given = zip(WEIGHTS, (row["correct"], row["brevity"]), strict=True)
    parts = [weight * part for weight, part in given if part is not None and not math.isnan(part)]
    return sum(parts) if parts else None


def turns_in(row: dict[str, Any]) -> int:
    reply = row["completion"]
    return 1 if isinstance(reply, str) else sum(message["role"] == "assistant" for message in reply)


def check_and_keep(name: str) -> None:
    files = sorted(Path("completions").iterdir())
    rows = [row for file in files for row in Dataset.from_parquet(str(file), cache_dir="cache")]
    logs = sorted(Path("rollouts").iterdir())
    lines = [json.loads(line) for file in logs for line in file.read_bytes().splitlines()]
    # TRL's rows run through the ranks in order within each step.
    lines.sort(key=lambda line: line["step"])
    for row, line in zip(rows, lines, strict=True):
        assert row["step"] == line["step"] and turns_in(row) == len(line["turns"]), (row, line)
        assert said(row["completion"]) in line["turns"][-1]["action"], (row, line)
        assert math.isclose(row["advantage"], line["advantage"], abs_tol=1e-6), (row, line)
        assert all(turn.get("mask") == 0 or len(turn["logprobs"]) == turn["tokens"] for turn in line["turns"])
    check_groups(lines)
    if name == "chat":
        check_first_logprobs(*grpo.load(trained_layers=1), lines)

    history = [
        one for one in json.loads(Path("trainer_state.json").read_text())["log_history"] if "reward" in one
    ]
    for logged in history:
        step = [line for line in lines if line["step"] == logged["step"]]
        length = fmean(sum(turn["tokens"] for turn in line["turns"]) for line in step)
        assert math.isclose(length, logged["completions/mean_length"], abs_tol=1e-4), logged
        assert math.isclose(
            fmean("stop" in line for line in step), logged["completions/clipped_ratio"], abs_tol=1e-4
        )
    for folder in ("completions", "rollouts"):
        expect(
            "trl",
            keep("trl", f"{name}/{folder}", Path(folder)),
            [total_of(row) for row in rows],
            groups=len(rows) // GROUP,
            turns=sum(map(turns_in, rows)),
            rewardWeights=dict(zip(("correct", "brevity"), WEIGHTS, strict=True)),
            meanRewardByStep={str(logged["step"]): logged["reward"] for logged in history},
        )


def main(names: list[str]) -> None:
    script = str(Path(__file__).resolve())
    for name in names:
        with scratch():
            if name == "ranks":
                launcher = ["torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
                subprocess.run([sys.executable, "-m", *launcher, script, name], check=True)
            else:
                train(name)
            check_and_keep(name)


if __name__ == "__main__":
    if "RANK" in os.environ:
        train(sys.argv[1])
    else:
        main(sys.argv[1:] or list(SETTINGS))
