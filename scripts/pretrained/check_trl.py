"""Checks `CreditTrainer` against real TRL, on the CPU and with no download. Run `npm run build` first.

    PYTHONPATH=python/src python scripts/pretrained/check_trl.py
    PYTHONPATH=python/src torchrun --master-addr 127.0.0.1 --nproc-per-node 2 scripts/pretrained/check_trl.py

A two-layer model is first taught to call a tool up to twice, so that TRL's own tool loop makes the turns.
"""

import copy
import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import gather_object
from datasets import Dataset
from tokenizers import ByteLevelBPETokenizer
from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen3_chat_template

from credit_lab.trl import RolloutCallback
from credit_lab.trl_trainer import CreditTrainer

ROOT = Path(__file__).parents[2]
COMMAND = ["node", str(ROOT / "dist/cli/main.js")]
PROMPT = [{"role": "user", "content": "Which door?"}]
GROUP = 4
CALL_COST = -0.1


def peek() -> str:
    """Looks.

    Returns:
        A door.
    """
    return "left"


def reward(completions: Sequence[Any], **_: Any) -> list[float]:
    return [float("left" in (messages[-1].get("content") or "")) for messages in completions]


def call_costs(turns: Sequence[Mapping[str, Any]], _: Any) -> list[float]:
    return [CALL_COST if turn.get("tools") else 0.0 for turn in turns]


def taught_model() -> tuple[Any, Any]:
    call = {
        "role": "assistant",
        "tool_calls": [{"type": "function", "function": {"name": "peek", "arguments": {}}}],
    }
    step = [call, {"role": "tool", "name": "peek", "content": "left"}]
    dialogues = [
        [*PROMPT, *step * calls, {"role": "assistant", "content": door}]
        for calls in range(3)
        for door in ("left", "right")
    ]

    def tokenizer_of(bpe: Any) -> Any:
        return PreTrainedTokenizerFast(
            tokenizer_object=bpe._tokenizer,
            eos_token="<|im_end|>",
            pad_token="<pad>",
            chat_template=qwen3_chat_template,
        )

    texts = tokenizer_of(ByteLevelBPETokenizer()).apply_chat_template(dialogues, tools=[peek], tokenize=False)
    bpe = ByteLevelBPETokenizer()
    bpe.train_from_iterator(
        texts, show_progress=False, special_tokens=["<pad>", "<|im_start|>", "<|im_end|>"]
    )
    tokenizer = tokenizer_of(bpe)
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "intermediate_size": 96, "head_dim": 24, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
    model = Qwen3ForCausalLM(Qwen3Config(vocab_size=len(tokenizer), **sizes, **heads))
    batch = tokenizer(texts, padding=True, return_tensors="pt")
    labels = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, -100)
    optimiser = torch.optim.Adam(model.parameters(), 6e-3)
    for _ in range(150):
        optimiser.zero_grad()
        model(batch["input_ids"], labels=labels).loss.backward()
        optimiser.step()
    return model, tokenizer


def train(
    kind: Any, model: Any, tokenizer: Any, folder: str, **options: Any
) -> tuple[Any, list[Any], list[float]]:
    """Two steps on one batch, so that the second has ratios other than 1. Gives the batch and the losses."""
    args = GRPOConfig(
        folder,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        max_steps=2,
        num_iterations=2,
        num_generations=GROUP,
        # Under two processes, the middle group has rows in both.
        per_device_train_batch_size=3 if torch.distributed.is_torchelastic_launched() else 6,
        gradient_accumulation_steps=2,
        max_completion_length=96,
        learning_rate=1e-3,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    data = Dataset.from_list([{"prompt": PROMPT}] * 12)
    trainer = kind(
        copy.deepcopy(model), reward, args, data, processing_class=tokenizer, tools=[peek], **options
    )
    trainer.add_callback(RolloutCallback(trainer, folder))
    batches, losses = [], []
    generate, compute = trainer._generate_and_score_completions, trainer.compute_loss

    def generate_and_keep(inputs: Any) -> Any:
        batches.append(generate(inputs))
        return batches[-1]

    def compute_and_keep(*args: Any, **kwargs: Any) -> Any:
        loss = compute(*args, **kwargs)
        losses.append(loss.item())
        return loss

    trainer._generate_and_score_completions, trainer.compute_loss = generate_and_keep, compute_and_keep
    trainer.train()
    return trainer, batches, losses


def turns_in(batch: Mapping[str, Any], tokenizer: Any) -> list[list[dict[str, Any]]]:
    """Each row's turns, read from TRL's tensors alone, over all processes."""
    rows = []
    masks = (batch["completion_mask"] * batch["tool_mask"]).tolist()
    for ids, mask, advantages in zip(
        batch["completion_ids"].tolist(), masks, batch["token_advantages"].tolist(), strict=True
    ):
        turns = []
        for sampled, run in groupby(zip(mask, ids, advantages, strict=True), key=lambda token: token[0]):
            _, tokens, received = zip(*run, strict=True)
            if sampled:
                text = tokenizer.decode(tokens)
                turns.append(
                    {"text": text, "reward": CALL_COST * ("</tool_call>" in text), "received": received}
                )
            else:
                assert not any(received), "a token that was not sampled has an advantage"
        turns[-1]["reward"] += "left" in turns[-1]["text"]
        rows.append(turns)
    return list(gather_object(rows))


def library_advantages(rows: Sequence[Any], estimator: str) -> list[list[float]]:
    rollouts = [{"turns": [{"reward": turn["reward"]} for turn in turns]} for turns in rows]
    groups = [{"rollouts": rollouts[start : start + GROUP]} for start in range(0, len(rows), GROUP)]
    script = f"""import {{ advantages }} from 'credit-lab';
        const credit = await advantages({json.dumps(groups)}, {{ estimator: '{estimator}' }});
        console.log(JSON.stringify(credit.flat()));"""
    printed = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=ROOT)
    return list(json.loads(printed))


def largest_error(rows: Sequence[Any], expected: Sequence[Sequence[float]]) -> float:
    return max(
        abs(float(received) - advantage)
        for turns, advantages in zip(rows, expected, strict=True)
        for turn, advantage in zip(turns, advantages, strict=True)
        for received in turn["received"]
    )


def main(folder: str) -> None:
    model, tokenizer = taught_model()

    own, _, own_losses = train(GRPOTrainer, model, tokenizer, f"{folder}/trl")
    ours, _, losses = train(
        CreditTrainer, model, tokenizer, f"{folder}/grpo", estimator="grpo", command=COMMAND
    )
    error = max(abs(a - b) for a, b in zip(own_losses, losses, strict=True))
    weights = zip(own.model.parameters(), ours.model.parameters(), strict=True)
    apart = max((a - b).abs().max() for a, b in weights)
    print(f"grpo: losses {losses}, within {error:.1e} of TRL's; weights within {apart:.1e}")
    assert max(map(abs, own_losses)) > 1e-3 and error < 1e-5

    options = {"turn_rewards": call_costs, "command": COMMAND}
    _, (batch,), _ = train(CreditTrainer, model, tokenizer, f"{folder}/spa", estimator="spa", **options)
    rows = turns_in(batch, tokenizer)
    error = largest_error(rows, library_advantages(rows, "spa"))
    varied = sum(len({turn["received"][0] for turn in turns}) > 1 for turns in rows)
    print(f"spa: {varied} of {len(rows)} rollouts differ by turn; within {error:.1e} of the library's")
    assert varied > 0 and error < 1e-5

    lines = [json.loads(line) for path in Path(folder, "spa").glob("*.jsonl") for line in path.open()]
    logged = gather_object([[turn["advantage"] for turn in line["turns"]] for line in lines])
    assert largest_error(rows, logged) < 1e-5, "the recorder logs other advantages than those that trained"

    mine = ROOT / "examples/mine.mjs"
    _, (batch,), _ = train(CreditTrainer, model, tokenizer, f"{folder}/mine", estimator=mine, **options)
    rows = turns_in(batch, tokenizer)
    totals = torch.tensor([sum(turn["reward"] for turn in turns) for turns in rows]).view(-1, GROUP)
    centred = (totals - totals.mean(1, keepdim=True)).flatten().tolist()
    error = largest_error(rows, [[one] * len(turns) for one, turns in zip(centred, rows, strict=True)])
    print(f"a user's estimator: within {error:.1e} of its formula")
    assert any(centred) and error < 1e-5


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
