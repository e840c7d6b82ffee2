"""TRL's `GRPOTrainer`, with its advantages computed turn by turn by one of the lab's estimators.

trainer = CreditTrainer(model, reward_funcs, args, train_dataset, tools=tools, estimator="spa")
trainer.train()
"""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from accelerate.utils import gather_object
from trl import GRPOTrainer

from .completions import Completion, sampled_spans, turns_of
from .estimator import Estimator, Setting
from .grpo_batch import distinct_names, tokenizer_of
from .line import Turn

__all__ = ["CreditTrainer"]

#: Given a completion's turns and its row of the dataset, a reward for each turn.
TurnRewards = Callable[[Sequence[Turn], Mapping[str, Any]], Sequence[float]]

#: TRL's settings for its own advantages: their defaults, and the estimator that takes the place of a change.
REPLACED = {
    "scale_rewards": ("group", "dr-grpo"),
    "multi_objective_aggregation": ("sum_then_normalize", "gdpo"),
}


class CreditTrainer(GRPOTrainer):
    """A turn is a stretch of sampled tokens, between tool results or an environment's messages.

    TRL's rewards go to the last turn, and `turn_rewards` may add one to each. `estimator`, `settings` and
    `command` are those of `Estimator`. Everything else is `GRPOTrainer`'s.
    """

    def __init__(
        self,
        *args: Any,
        estimator: str | os.PathLike[str] = "grpo",
        settings: Mapping[str, Setting] | None = None,
        turn_rewards: TurnRewards | None = None,
        command: Sequence[str] | None = None,
        **kwargs: Any,
    ) -> None:
        usual = {"normalisation": "trl"} if estimator == "grpo" else {}
        self.estimator = Estimator(estimator, {**usual, **(settings or {})}, command)
        self._turn_rewards = turn_rewards
        super().__init__(*args, **kwargs)
        for name, (default, instead) in REPLACED.items():
            if getattr(self, name) != default:
                raise ValueError(
                    f"`{name}` would have no effect, as the estimator computes the advantages. "
                    f'Leave it at "{default}", and choose an estimator such as "{instead}".'
                )

    def _generate(self, *args: Any, **kwargs: Any) -> Any:
        generated = super()._generate(*args, **kwargs)
        # Taken here, since TRL later zeroes the masks of completions that were cut off.
        self._sampled_masks = generated[2]
        return generated

    def _calculate_rewards(self, inputs: Any, prompts: Any, completions: Any, completion_ids: Any) -> Any:
        rewards = super()._calculate_rewards(inputs, prompts, completions, completion_ids)
        masks = self._sampled_masks or [[1] * len(ids) for ids in completion_ids]
        self._completions = [
            Completion(*row) for row in zip(prompts, completions, completion_ids, masks, strict=True)
        ]
        weighted = (rewards.double().cpu() * self.reward_weights.double().cpu()).tolist()
        own = weighted[self.accelerator.process_index * len(prompts) :]
        self._rollouts = [self._rollout(*row) for row in zip(self._completions, inputs, own, strict=False)]
        return rewards

    def _rollout(
        self, completion: Completion, example: Mapping[str, Any], rewards: Sequence[float]
    ) -> dict[str, Any]:
        turns = turns_of(completion, tokenizer_of(self).decode)
        parts: list[dict[str, float]] = [{} for _ in turns]
        if self._turn_rewards is not None:
            given = [float(reward) for reward in self._turn_rewards(turns, example)]
            if len(given) != len(turns) or not all(map(math.isfinite, given)):
                raise ValueError(
                    f"`turn_rewards` must give {len(turns)} finite numbers, one a turn, not {given}."
                )
            parts = [{"turn_rewards": reward} for reward in given]
        # NaN means that the function does not apply to this row.
        named = zip(distinct_names(self.reward_func_names), rewards, strict=True)
        final = {name: reward for name, reward in named if not math.isnan(reward)}
        parts[-1].update(final)
        fields = ("observation", "action", "tokens")
        rollout: dict[str, Any] = {
            "turns": [
                {**{name: value for name, value in turn.items() if name in fields}, "parts": own}
                for turn, own in zip(turns, parts, strict=True)
            ]
        }
        return rollout if final else {**rollout, "unscored": "Every reward function returned None."}

    def _generate_and_score_completions(self, inputs: Any) -> Any:
        batch = super()._generate_and_score_completions(inputs)
        # A group can span processes, and some estimators look at the whole batch.
        rollouts = gather_object(self._rollouts)
        size = self.num_generations if self.model.training else self.num_generations_eval
        groups = [{"rollouts": rollouts[start : start + size]} for start in range(0, len(rollouts), size)]
        credits = [turns for group in self.estimator(groups) for turns in group]

        by_token = torch.zeros(batch["completion_ids"].shape)
        means = torch.zeros(len(self._completions))
        first = self.accelerator.process_index * len(self._completions)
        for row, completion in enumerate(self._completions):
            spans = sampled_spans(completion.sampled)
            for span, advantage in zip(spans, credits[first + row], strict=False):
                by_token[row, span] = torch.tensor(advantage)
            means[row] = by_token[row].sum() / max(1, sum(completion.sampled))
        batch["token_advantages"] = by_token.to(self.accelerator.device)
        batch["advantages"] = means.to(self.accelerator.device)

        # TRL has already put its own advantages into its table of completions.
        logged = self._logs["advantages"]
        for _ in range(min(len(rollouts), len(logged))):
            logged.pop()
        logged.extend(gather_object(means.tolist()))
        return batch

    def _compute_loss(self, model: Any, inputs: Any) -> Any:
        # TRL trims the padding of its own tensors only.
        advantages = inputs["token_advantages"][:, : inputs["completion_ids"].size(1)]
        return super()._compute_loss(model, {**inputs, "advantages": advantages})
