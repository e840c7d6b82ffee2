"""Lets the lab call the Tinker SDK and a model's chat template. The lab starts it; it holds no algorithm.

Each line of input is `{id, method, params}`, and is answered by `{id, result}` or `{id, error}`, in any
order. It ends when its input does. src/policies/tinker/api.ts describes the methods.
"""

import asyncio
import json
import os
import signal
import sys
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO
from uuid import uuid4

import httpx
import tinker
from safetensors import safe_open
from transformers import AutoConfig, GenerationConfig

from .completions import token_texts

Message = Mapping[str, str]
ADAPTER_FILES = ("adapter_config.json", "adapter_model.safetensors")


def _datum(sequence: Mapping[str, Any], inputs: Sequence[str]) -> Any:
    values = {
        name: tinker.TensorData(data=sequence[name], dtype="float32", shape=[len(sequence[name])])
        for name in inputs
    }
    targets = sequence["tokens"][1:]
    values["target_tokens"] = tinker.TensorData(data=targets, dtype="int64", shape=[len(targets)])
    return tinker.Datum(
        model_input=tinker.ModelInput.from_ints(sequence["tokens"][:-1]), loss_fn_inputs=values
    )


def _logprobs(output: Any) -> list[list[float]]:
    return [one["logprobs"].tolist() for one in output.loss_fn_outputs]


def _complete_config(folder: Path) -> None:
    """SkyRL names no task, which AutoPeftModel needs, and no layers, so PEFT would silently skip most."""
    config_file, weights_file = (folder / name for name in ADAPTER_FILES)
    config = json.loads(config_file.read_text())
    if not config.get("target_modules"):
        with safe_open(weights_file, "numpy") as weights:
            names = weights.keys()
        config["target_modules"] = sorted({name.split(".lora_")[0].split(".")[-1] for name in names})
    config["task_type"] = config.get("task_type") or "CAUSAL_LM"
    config_file.write_text(json.dumps(config, indent=2))


class Bridge:
    """One adapter on one server."""

    def __init__(self, base_url: str, model: str) -> None:
        self._base_url = base_url
        self._model = model
        self._service = tinker.ServiceClient(base_url=base_url)
        self._training: Any = None

    async def models(self) -> list[dict[str, Any]]:
        offered = (await self._service.get_server_capabilities_async()).supported_models
        return [{"name": one.model_name, "contextTokens": one.max_context_length} for one in offered]

    async def open(self, rank: int, seed: int, state: str | None = None) -> dict[str, Any]:
        await self.unload()
        # Many models tie their output layer to their embeddings, and PEFT cannot load an adapter on it.
        self._training = await self._service.create_lora_training_client_async(
            self._model, rank=rank, seed=seed, train_unembed=False
        )
        if state is not None:
            await (await self._training.load_state_with_optimizer_async(state))
        self._base = await self._service.create_sampling_client_async(base_model=self._model)
        self._tokenizer = await asyncio.to_thread(self._training.get_tokenizer)
        if not self._tokenizer.chat_template:
            raise ValueError(f"{self._model} has no chat template. Choose an instruction-tuned model")
        return await asyncio.to_thread(self._limits)

    def _limits(self) -> dict[str, Any]:
        stops, context = {self._tokenizer.eos_token_id}, None
        # A hosted model may have a tokenizer on the hub, but no config.
        with suppress(OSError, ValueError):
            config = AutoConfig.from_pretrained(self._model).get_text_config()
            context = getattr(config, "max_position_embeddings", None)
            ends = GenerationConfig.from_pretrained(self._model).eos_token_id
            stops.update(ends if isinstance(ends, list) else [ends])
        opens = self._template([{"role": "user", "content": "."}]).rstrip().endswith("<think>")
        return {"contextTokens": context, "stopTokens": sorted(stops - {None}), "opensReasoning": opens}

    async def unload(self) -> None:
        """SkyRL has few places for adapters, and the SDK has no call that frees one."""
        training, self._training = self._training, None
        if training is not None:
            with suppress(httpx.HTTPError):
                async with httpx.AsyncClient(base_url=self._base_url, timeout=3) as client:
                    await client.post("api/v1/unload_model", json={"model_id": training.model_id})

    def _template(self, messages: Sequence[Message]) -> str:
        return str(self._tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False))

    async def render(self, messages: Sequence[Message]) -> list[int]:
        return list(self._tokenizer.encode(self._template(messages), add_special_tokens=False))

    async def render_after_reply(self, message: Message) -> list[int]:
        reply = uuid4().hex
        earlier = [{"role": "user", "content": "."}, {"role": "assistant", "content": reply}]
        _, after = self._template([*earlier, message]).split(reply)
        return list(self._tokenizer.encode(after, add_special_tokens=False))

    async def publish(self) -> None:
        self._trained = await self._training.save_weights_and_get_sampling_client_async()

    async def sample(self, prompt: list[int], base: bool, params: Mapping[str, Any]) -> dict[str, Any]:
        response = await (self._base if base else self._trained).sample_async(
            tinker.ModelInput.from_ints(prompt), 1, tinker.SamplingParams(**params)
        )
        (reply,) = response.sequences
        tokens = list(reply.tokens)
        return {
            "tokens": tokens,
            "logprobs": list(reply.logprobs),
            "cut": reply.stop_reason == "length",
            "text": self._tokenizer.decode(tokens, skip_special_tokens=True),
            "texts": token_texts(tokens, self._tokenizer.decode),
        }

    async def base_logprobs(self, sequences: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        inputs = [tinker.ModelInput.from_ints(one["tokens"]) for one in sequences]
        answers = await asyncio.gather(*map(self._base.compute_logprobs_async, inputs))
        return {"logprobs": [logprobs[1:] for logprobs in answers]}

    async def forward(self, sequences: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        data = [
            _datum({**one, "weights": [1.0] * (len(one["tokens"]) - 1)}, ["weights"]) for one in sequences
        ]
        output = await (await self._training.forward_async(data, "cross_entropy"))
        return {"logprobs": _logprobs(output), "reports": [*output.loss_fn_outputs[0], *output.metrics]}

    async def forward_backward(
        self, sequences: Sequence[Mapping[str, Any]], loss: str, config: dict[str, float] | None = None
    ) -> dict[str, Any]:
        data = [_datum(one, ["logprobs", "advantages"]) for one in sequences]
        output = await (await self._training.forward_backward_async(data, loss, config))
        return {"logprobs": _logprobs(output)}

    async def optim_step(self, adam: Mapping[str, float]) -> dict[str, float]:
        return dict((await (await self._training.optim_step_async(tinker.AdamParams(**adam)))).metrics or {})

    async def save(self, name: str) -> str:
        return str((await (await self._training.save_state_async(name))).path)

    async def export(self, folder: str) -> None:
        name = f"export-{uuid4().hex[:8]}"
        await (await self._training.save_weights_for_sampler_async(name))
        # SkyRL takes the bare name, and the hosted service wants its kind before it.
        path = f"sampler_weights/{name}" if self._base_url.startswith("https:") else name
        rest = self._service.create_rest_client()
        archive = await rest.get_checkpoint_archive_url_async(self._training.model_id, path)
        with tempfile.TemporaryFile() as packed:
            async with (
                httpx.AsyncClient(timeout=300) as client,
                client.stream("GET", archive.url) as response,
            ):
                async for chunk in response.raise_for_status().aiter_bytes():
                    packed.write(chunk)
            packed.seek(0)
            with tarfile.open(fileobj=packed) as tar:
                members = [one for one in tar if os.path.normpath(one.name) in ADAPTER_FILES]
                tar.extractall(folder, members, filter="data")
        _complete_config(Path(folder))


async def _answer(bridge: Bridge, request: Mapping[str, Any], output: TextIO) -> None:
    try:
        result = await getattr(bridge, request["method"])(**request["params"])
        line = json.dumps({"id": request["id"], "result": result}, allow_nan=False)
    except Exception as error:
        line = json.dumps({"id": request["id"], "error": str(error) or type(error).__name__})
    print(line, file=output, flush=True)


async def _serve(bridge: Bridge, output: TextIO) -> None:
    running = set()
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        task = asyncio.create_task(_answer(bridge, json.loads(line), output))
        running.add(task)
        task.add_done_callback(running.discard)
    await bridge.unload()
    # The SDK would go on retrying what is still running, for minutes.
    os._exit(0)


if __name__ == "__main__":
    # Ctrl+C reaches the lab too, which then closes the input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What libraries print must not mix with the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    asyncio.run(_serve(Bridge(*sys.argv[1:]), answers))
