"""Drives the callback with a stand-in trainer. `scripts/writers/write_trl.py` drives it with the real one."""

import importlib
import math
import sys
from types import SimpleNamespace

import pytest

END = ord(".")


@pytest.fixture
def attach(monkeypatch, tmp_path):
    grpo_trainer = SimpleNamespace(redact_secrets=redact)
    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace(TrainerCallback=object))
    monkeypatch.setitem(sys.modules, "trl.trainer", SimpleNamespace(grpo_trainer=grpo_trainer))
    module = importlib.import_module("credit_lab.trl")

    def attached(trainer, **options):
        trainer.callback = module.RolloutCallback(trainer, tmp_path, **options)
        trainer.callback.on_train_begin(None, trainer.state, None)
        return trainer

    return attached


def redact(value):
    if isinstance(value, dict):
        return {name: redact(one) for name, one in value.items()}
    return value.replace("key", "<REDACTED>") if isinstance(value, str) else value


def padded(rows):
    return [list(row) + [0] * (5 - len(row)) for row in rows]


class Trainer:
    """Calls its methods in the order of `GRPOTrainer`. A token is a byte, and a full stop ends a reply."""

    def __init__(self, replies, rewards, rank=0, step=0, **batch):
        self.replies, self.rewards = replies, rewards
        self.accelerator = SimpleNamespace(process_index=rank)
        self.state = SimpleNamespace(global_step=step)
        self.model = SimpleNamespace(training=True)
        self.processing_class = SimpleNamespace(
            eos_token_id=END, pad_token_id=0, decode=lambda ids, **_: bytes(ids).decode()
        )
        self.num_generations = 2
        self.reward_func_names, self.reward_weights = ["right", "short"], [2, 0.5]
        self._pending_extra_logs = {}
        self.ids = [list(reply.encode()) for reply in replies]
        self.batch = {
            "prompt_ids": [[0, 81]] * len(replies),
            "prompt_mask": [[0, 1]] * len(replies),
            "completion_mask": padded([1] * len(ids) for ids in self.ids),
            "advantages": [0.5, -0.5, 0.25][: len(replies)],
            **batch,
        }

    def _calculate_rewards(self, inputs, prompts, completions, completion_ids_list):
        self._pending_extra_logs["size"] = [len(one) for one in completions]
        return self.rewards

    def _generate_and_score_completions(self, inputs):
        self._calculate_rewards(inputs, [one["prompt"] for one in inputs], self.replies, self.ids)
        self._pending_extra_logs.clear()
        return self.batch

    def _get_per_token_logps_and_entropies(
        self, model, input_ids, attention_mask, keep, compute_entropy=False
    ):
        sign = -1 if compute_entropy else 1
        return [[sign * token / 100 for token in row[-keep:]] for row in input_ids], None, None

    def generate(self, **columns):
        examples = [{"prompt": "Q", **columns}] * len(self.replies)
        assert self._generate_and_score_completions(examples) is self.batch

    def step(self, **columns):
        self.generate(**columns)
        shuffled = [[0, 81, *ids] for ids in padded(reversed(self.ids))]
        masks = [[int(token > 0) for token in row] for row in shuffled]
        self._get_per_token_logps_and_entropies("reference", shuffled, masks, 5)
        self._get_per_token_logps_and_entropies(self.model, shuffled, masks, 5, compute_entropy=True)
        self.state.global_step += 1
        self.callback.on_step_end(None, self.state, None)


def test_a_step_gives_weighted_rewards_and_the_logprobs_of_the_right_row(attach, read, caplog):
    attach(Trainer(["a.", "bcd"], [[1, 0.5], [0, math.nan]])).step(task="t", answer=4, tests=["x"])
    shared = {"format": "credit-lab-rollout", "version": 1, "rank": 0, "step": 1, "group": 0}
    first = {"action": "a.", "tokens": 2, "logprobs": [-0.97, -0.46], "token_texts": ["a", "."]}
    second = {"action": "bcd", "tokens": 3, "logprobs": [-0.98, -0.99, -1], "token_texts": ["b", "c", "d"]}
    assert read() == [
        {
            **shared,
            "advantage": 0.5,
            "fields": {"task": "t", "answer": 4, "size": 2},
            "turns": [{"observation": "Q", **first, "reward": {"right": 2, "short": 0.25}}],
        },
        {
            **shared,
            "advantage": -0.5,
            "stop": "step-limit",
            "fields": {"task": "t", "answer": 4, "size": 3},
            "turns": [{"observation": "Q", **second, "reward": {"right": 0}}],
        },
    ]
    assert caplog.messages == []


def test_a_group_that_is_split_over_ranks_has_one_id(attach, read):
    rewards = [[number, 0] for number in range(6)]
    for rank in (0, 1):
        attach(Trainer(["a.", "b.", "c."], rewards, rank=rank)).step()
    found = [(line["group"], line["turns"][0]["reward"]["right"]) for line in read(0) + read(1)]
    assert found == [(0, 0), (0, 2), (1, 4), (1, 6), (2, 8), (2, 10)]


def test_two_generation_batches_of_one_step_keep_their_groups_apart(attach, read):
    trainer = attach(Trainer(["a.", "b."], [[1, 0]] * 2))
    trainer.generate()
    trainer.step()
    trainer.step()
    assert [(line["step"], line["group"]) for line in read()[::2]] == [(1, 0), (1, 1), (2, 0)]


def test_a_resumed_run_does_not_join_the_groups_that_it_replays(attach, read, caplog):
    first = attach(Trainer(["a.", "b."], [[1, 0]] * 2))
    first.step()
    first.step()
    attach(Trainer(["a.", "b."], [[1, 0]] * 2, step=1)).step()
    assert [(line["step"], line["group"]) for line in read()[::2]] == [(1, 0), (2, 0), (2, "0@1")]
    assert caplog.messages == []


def test_each_new_start_in_one_folder_keeps_its_groups_apart(attach, read, caplog):
    for _ in range(3):
        attach(Trainer(["a.", "b."], [[1, 0]] * 2)).step()
    assert [(line["step"], line["group"]) for line in read()[::2]] == [(1, 0), (1, "0@1"), (1, "0@2")]
    assert "holds an earlier run" in caplog.text


@pytest.mark.parametrize("spell", [str, lambda text: [{"role": "assistant", "content": text}]])
def test_the_completions_of_rloo_are_not_taken_for_tool_masks(attach, read, caplog, spell):
    class Rloo(Trainer):
        def _generate(self, prompts):
            return [[81]] * 2, self.ids, self.replies

        def _generate_and_score_completions(self, inputs):
            self._generate(None)
            return super()._generate_and_score_completions(inputs)

    trainer = Rloo(["abc.", "d."], [[1, 0]] * 2)
    trainer.replies = [spell(reply) for reply in trainer.replies]
    attach(trainer).step()
    assert [(turn["action"], turn["tokens"]) for turn in read()[0]["turns"]] == [("abc.", 4)]
    assert caplog.messages == []


def test_the_logprobs_of_sampling_come_first(attach, read):
    given = {
        "sampling_per_token_logps": padded([[-1, -2]] * 2),
        "old_per_token_logps": padded([[-3, -4]] * 2),
    }
    attach(Trainer(["a.", "b."], [[1, 0]] * 2, **given)).step()
    assert read()[0]["turns"][0]["logprobs"] == [-1, -2]


def test_a_masked_completion_keeps_its_reward_and_one_without_any_is_unscored(attach, read):
    given = {"completion_mask": padded([[], [1, 1]]), "old_per_token_logps": padded([[0, 0], [-3, -4]])}
    attach(Trainer(["ab", "c."], [[1, 0], [math.nan] * 2], **given)).step()
    masked, unscored = read()
    assert masked["turns"] == [
        {"observation": "Q", "action": "ab", "tokens": 2, "mask": 0, "reward": {"right": 2, "short": 0}}
    ]
    assert (unscored["reward"], unscored["unscored"]) == (None, "Every reward function returned None.")


def test_a_masked_completion_with_tools_counts_only_the_sampled_tokens(attach, read):
    class Masking(Trainer):
        def _generate(self, prompts):
            return [[81]] * 2, self.ids, [[1, 0, 1, 1]] * 2, self.replies

        def _generate_and_score_completions(self, inputs):
            self._generate(None)
            return super()._generate_and_score_completions(inputs)

    zeroed = padded([[], [1, 0, 1, 1]])
    attach(Masking(["a#bc", "a#b."], [[1, 0]] * 2, completion_mask=zeroed, tool_mask=zeroed)).step()
    assert [(turn["action"], turn["tokens"], turn["mask"]) for turn in read()[0]["turns"]] == [
        ("a", 1, 0),
        ("bc", 2, 0),
    ]


def test_fields_follow_columns_and_hold_rewards_of_no_weight(attach, read):
    trainer = attach(Trainer(["a.", "b."], [[1, 0.75]] * 2), columns=["level"])
    trainer.reward_func_names, trainer.reward_weights = ["<lambda>"] * 2, [1, 0]
    trainer.step(level=2, answer=4)
    # The task is the start of the SHA-256 of "Q".
    assert read()[0]["fields"] == {"level": 2, "size": 2, "task": "4ae81572f06e", "<lambda>_2": 0.75}
    assert read()[0]["turns"][0]["reward"] == {"<lambda>": 1, "<lambda>_2": 0}


def test_a_secret_is_in_neither_the_text_nor_the_tokens(attach, read):
    attach(Trainer(["key.", "b."], [[1, 0]] * 2)).step(note="key")
    turn = read()[0]["turns"][0]
    assert (turn["action"], read()[0]["fields"]["note"]) == ("<REDACTED>.", "<REDACTED>")
    assert "token_texts" not in turn


def test_evaluation_is_not_recorded(attach, tmp_path):
    trainer = attach(Trainer(["a.", "b."], [[1, 0]] * 2))
    trainer.model.training = False
    trainer.step()
    assert list(tmp_path.iterdir()) == []


def test_a_trainer_that_changed_warns_once_and_trains_on(attach, caplog):
    trainer = attach(Trainer(["a.", "b."], [[1, 0]] * 2))
    del trainer.batch["advantages"]
    trainer.step()
    trainer.step()
    assert (trainer.state.global_step, len(caplog.messages)) == (2, 1)


def test_the_trainer_keeps_its_own_errors_and_gets_its_methods_back(attach):
    trainer = attach(Trainer(["a.", "b."], [[1, 0]] * 2))
    with pytest.raises(KeyError, match="prompt"):
        trainer._generate_and_score_completions([{}])
    trainer.callback.on_train_begin(None, trainer.state, None)
    trainer.callback.on_train_end(None, trainer.state, None)
    assert [name for name, value in vars(trainer).items() if callable(value)] == []
