"""Records the rollouts of TRL's `GRPOTrainer` and `RLOOTrainer`."""

import mmap
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

from transformers import TrainerCallback
from trl.trainer import grpo_trainer

from .faults import Faults
from .grpo_batch import Row, Scoring, rows_of, tokenizer_of, unpadded, write_row
from .recorder import Recorder
from .values import plain

__all__ = ["RolloutCallback"]

# The log hides the same credentials as TRL's own files. Older releases hide none.
_redact: Callable[[Any], Any] = getattr(grpo_trainer, "redact_secrets", lambda value: value)


def _are_masks(rows: object) -> bool:
    return isinstance(rows, list) and all(
        isinstance(row, list) and all(flag in (0, 1) for flag in row) for row in rows
    )


def _next_attempt(path: Path) -> int:
    """0 for a new file. Otherwise one more than the number after the `@` of its last group."""
    if not path.exists() or path.stat().st_size == 0:
        return 0
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        start = max(0, text.rfind(b'"credit-lab-rollout"'))
        found = re.search(rb'"group": ?"\d+@(\d+)"', text[start : start + 200])
    return int(found[1]) + 1 if found else 1


class RolloutCallback(TrainerCallback):
    """Add it on every rank: `trainer.add_callback(RolloutCallback(trainer, "rollouts"))`.

    No event of a callback carries the rollouts, so it watches four methods of the trainer while
    training lasts. It runs no model and talks to no other rank, so it cannot change or block a run.
    `columns` names the dataset columns to keep as fields. By default, all flat ones are kept.
    """

    def __init__(
        self,
        trainer: Any,
        folder: str | os.PathLike[str],
        *,
        columns: Collection[str] | None = None,
        logprob_decimals: int = 4,
    ) -> None:
        self._trainer = trainer
        self._columns = columns
        self._faults = Faults()
        rank = getattr(getattr(trainer, "accelerator", None), "process_index", None)
        self.recorder = Recorder(folder, rank=rank, logprob_decimals=logprob_decimals)
        self._replaced: dict[str, Any] = {}
        self._scoring: Scoring | None = None
        self._tool_masks: Sequence[Sequence[int]] | None = None
        self._waiting: list[tuple[Row, int, str | int]] = []
        self._groups_in_step = 0
        self._attempt = 0

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        with self._faults.guard("this trainer cannot be recorded"):
            # A run that ended in an error has left its watchers and its last batch behind.
            self._unwatch()
            self._scoring, self._waiting, self._groups_in_step = None, [], 0
            self._watch("_calculate_rewards", self._scored)
            self._watch("_generate_and_score_completions", self._generated)
            self._watch("_get_per_token_logps_and_entropies", self._evaluated)
            if hasattr(self._trainer, "_generate"):
                self._watch("_generate", self._sampled)
            if self.recorder.path is not None:
                self._attempt = _next_attempt(self.recorder.path)
            if self._attempt and not state.global_step:
                self._faults.warn("the folder holds an earlier run, whose steps will be shown with these")

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._write()
        self._groups_in_step = 0

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._write()
        with self._faults.guard("the trainer's methods were not put back"):
            self._unwatch()

    def _watch(self, name: str, watcher: Callable[..., None]) -> None:
        """Shows `watcher` the result and the arguments of each call in training."""
        method = getattr(self._trainer, name)

        @wraps(method)
        def watched(*args: Any, **kwargs: Any) -> Any:
            # The trainer's own errors are not ours to swallow.
            result = method(*args, **kwargs)
            with self._faults.guard(f"`{name}` of this TRL release was not understood"):
                if self._trainer.model.training:
                    watcher(result, *args, **kwargs)
            return result

        self._replaced[name] = vars(self._trainer).get(name)
        setattr(self._trainer, name, watched)

    def _unwatch(self) -> None:
        while self._replaced:
            name, own = self._replaced.popitem()
            if own is None:
                delattr(self._trainer, name)
            else:
                setattr(self._trainer, name, own)

    def _sampled(self, result: Sequence[Any], *args: Any, **kwargs: Any) -> None:
        # In this place `RLOOTrainer` has the completions, and releases without tools have a count.
        self._tool_masks = result[2] if _are_masks(result[2]) else None

    def _scored(
        self, rewards: Any, inputs: Any, prompts: Any, completions: Any, completion_ids_list: Any
    ) -> None:
        pending = getattr(self._trainer, "_pending_extra_logs", {})
        extras = {name: list(values) for name, values in pending.items()}
        self._scoring = Scoring(
            inputs, prompts, completions, completion_ids_list, extras, plain(rewards), self._tool_masks
        )

    def _generated(self, batch: Mapping[str, Any], *args: Any, **kwargs: Any) -> None:
        scoring, self._scoring = self._scoring, None
        if scoring is None:
            raise ValueError("the batch was not seen being scored")
        # One optimizer step can train on several generation batches, whose groups must stay apart.
        before = self._groups_in_step
        self._groups_in_step += len(scoring.rewards) // self._trainer.num_generations
        # TRL's own files number a batch by the step that it is about to complete.
        step = self._trainer.state.global_step + 1
        for row in rows_of(self._trainer, scoring, batch, self._columns):
            number = before + row.group
            # A run that is resumed or started anew plays some steps again, with other baselines.
            self._waiting.append((row, step, f"{number}@{self._attempt}" if self._attempt else number))

    def _evaluated(
        self,
        result: Any,
        model: Any,
        input_ids: Any,
        attention_mask: Any,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """Takes log-probabilities from the loss's forward pass, when generation gave none.

        TRL leaves them out only if the whole batch is trained on before the weights change.
        """
        lacking = [row for row, _, _ in self._waiting if row.completion.logprobs is None and not row.masked]
        # Only the loss asks for entropies. The other calls may run the reference model.
        if not lacking or not kwargs.get("compute_entropy"):
            return
        found = {
            unpadded(ids, mask): logprobs
            for ids, mask, logprobs in zip(
                plain(input_ids), plain(attention_mask), plain(result[0]), strict=True
            )
        }
        for row in lacking:
            if row.key in found:
                row.completion.logprobs = found[row.key][: len(row.completion.ids)]

    def _decode(self, ids: Sequence[int]) -> str:
        return str(tokenizer_of(self._trainer).decode(ids, clean_up_tokenization_spaces=False))

    def _write(self) -> None:
        waiting, self._waiting = self._waiting, []
        for row, step, group in waiting:
            with self._faults.guard("a completion was not recorded"):
                write_row(self.recorder, row, step, group, self._decode, _redact)
