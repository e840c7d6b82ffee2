"""Reads one rank's share of a generation batch from `GRPOTrainer`, and writes it as rollouts."""

import hashlib
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from .completions import Completion, Decode, observed, sampled_spans, turns_of
from .recorder import Recorder
from .values import Scalar, plain, scalar


@dataclass
class Scoring:
    """What went into the reward functions on this rank, and what came out on all ranks."""

    examples: Sequence[Mapping[str, Any]]
    prompts: Sequence[Any]
    completions: Sequence[Any]
    completion_ids: Sequence[Sequence[int]]
    extras: Mapping[str, Sequence[Any]]
    rewards: Sequence[Sequence[float]]
    #: The tool masks as generated, before TRL zeroes those of masked completions.
    tool_masks: Sequence[Sequence[int]] | None


@dataclass
class Row:
    completion: Completion
    #: The ids of the prompt and the completion, by which the row is found again after TRL's shuffle.
    key: tuple[int, ...]
    #: Its group's number in the generation batch of all ranks.
    group: int
    parts: dict[str, float]
    advantage: float
    #: One for each token of the completion, from a trainer that gives credit by turn.
    token_advantages: Sequence[float] | None
    truncated: bool
    masked: bool
    fields: dict[str, Scalar]


def unpadded(ids: Sequence[int], mask: Sequence[int]) -> tuple[int, ...]:
    return tuple(token for token, kept in zip(ids, mask, strict=True) if kept)


def distinct_names(names: Sequence[str]) -> list[str]:
    """Two lambdas have the same name, and one's reward must not replace the other's."""
    return [
        f"{name}_{names[:index].count(name) + 1}" if name in names[:index] else name
        for index, name in enumerate(names)
    ]


def _end_ids(trainer: Any) -> set[int | None]:
    tokenizer = tokenizer_of(trainer)
    return {*getattr(trainer, "eos_token_ids", [tokenizer.eos_token_id]), tokenizer.pad_token_id}


def tokenizer_of(trainer: Any) -> Any:
    """A model that also reads images has a processor, which holds the tokenizer."""
    return getattr(trainer.processing_class, "tokenizer", trainer.processing_class)


def _fields(scoring: Scoring, index: int, columns: Collection[str] | None) -> dict[str, Scalar]:
    given = {
        name: value
        for name, value in scoring.examples[index].items()
        if (name != "prompt" if columns is None else name in columns)
    }
    for name, values in scoring.extras.items():
        if len(values) == len(scoring.prompts):
            given[name] = values[index]
    fields = {name: kept for name, value in given.items() if (kept := scalar(value)) is not None}
    if "task" not in fields:
        # An image prints with its address in memory, so only the words of a prompt can name its task.
        prompt = observed(scoring.prompts[index])
        fields["task"] = hashlib.sha256(prompt.encode("utf-8", "replace")).hexdigest()[:12]
    return fields


def rows_of(
    trainer: Any, scoring: Scoring, batch: Mapping[str, Any], columns: Collection[str] | None
) -> list[Row]:
    """`batch` holds the padded tensors that the trainer is about to train on."""
    names = ("prompt_ids", "prompt_mask", "completion_mask", "advantages")
    prompt_ids, prompt_masks, masks, advantages = (plain(batch[name]) for name in names)
    tool_masks = scoring.tool_masks or plain(batch.get("tool_mask"))
    logprobs = plain(batch.get("sampling_per_token_logps", batch.get("old_per_token_logps")))
    by_token = plain(batch.get("token_advantages"))
    functions = list(
        zip(distinct_names(trainer.reward_func_names), plain(trainer.reward_weights), strict=True)
    )
    end_ids = _end_ids(trainer)
    # Every rank holds an equal share, in the order of the ranks, and groups run across the shares.
    first = trainer.accelerator.process_index * len(scoring.prompts)

    rows = []
    for index, given_ids in enumerate(scoring.completion_ids):
        ids = list(plain(given_ids))
        masked = not any(masks[index])
        sampled = tool_masks[index][: len(ids)] if tool_masks else [1] * len(ids)
        # TRL hides a masked completion from the model, so only the sampler knows its log-probabilities.
        usable = logprobs and (not masked or "sampling_per_token_logps" in batch)
        completion = Completion(
            scoring.prompts[index],
            scoring.completions[index],
            ids,
            sampled,
            logprobs[index][: len(ids)] if usable else None,
        )
        fields = _fields(scoring, index, columns)
        parts = {}
        for (name, weight), reward in zip(functions, scoring.rewards[first + index], strict=True):
            # NaN means that the function does not apply to this row, and TRL's sum skips it.
            if not math.isnan(reward):
                parts[name] = _single_precision(weight * reward)
                if weight == 0:
                    fields.setdefault(name, _single_precision(reward))
        rows.append(
            Row(
                completion=completion,
                key=(*unpadded(prompt_ids[index], prompt_masks[index]), *ids),
                group=(first + index) // trainer.num_generations,
                parts=parts,
                advantage=_single_precision(advantages[index]),
                token_advantages=by_token[index] if by_token else None,
                truncated=bool(ids) and ids[-1] not in end_ids,
                masked=masked,
                fields=fields,
            )
        )
    return rows


def _single_precision(value: float) -> float:
    """TRL computes in float32, where a weight of 0.2 reads 0.20000000298. The tail is only noise."""
    return float(f"{value:.7g}")


def write_row(
    recorder: Recorder, row: Row, step: int, group: str | int, decode: Decode, redact: Callable[[Any], Any]
) -> None:
    turns = turns_of(row.completion, decode)
    for turn in turns:
        # A secret that is spread over tokens cannot be found in any one of them.
        pieces = "".join(turn.get("token_texts", []))
        if redact(pieces) != pieces:
            del turn["token_texts"]
        words = {name: value for name, value in turn.items() if name not in ("logprobs", "token_texts")}
        turn.update(redact(words))
        if row.masked:
            turn["mask"] = 0
    if row.token_advantages is not None:
        for turn, span in zip(turns, sampled_spans(row.completion.sampled), strict=False):
            turn["advantage"] = _single_precision(fmean(row.token_advantages[span]))
    if row.parts:
        turns[-1]["reward"] = row.parts
    recorder.record(
        step=step,
        group=group,
        turns=turns,
        advantage=row.advantage,
        stop="step-limit" if row.truncated else None,
        unscored=None if row.parts else "Every reward function returned None.",
        fields=redact(row.fields),
    )
