"""Has ART gather groups and log them. Its training backend needs a GPU, and is not run."""

import asyncio
import json
from pathlib import Path
from typing import Any

import art
import openai

from common import expect, keep, scratch
from scripted_model import ATTEMPTS, SUMS, question, serve

NUMBERS = {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}}
TOOLS = [{"type": "function", "function": {"name": "add", "parameters": NUMBERS}}]


async def rollout(client: Any, a: int, b: int, trajectory: Any, by_hand: bool) -> int:
    """Plays one dialogue, and returns how many turns the model took."""
    messages: list[Any] = [{"role": "user", "content": question(a, b)}]
    items = list(messages)
    turns = 0
    while True:
        reply = await client.chat.completions.create(model="scripted", messages=messages, tools=TOOLS)
        message = reply.choices[0].message
        turns += 1
        items.append(reply.choices[0])
        if not message.tool_calls:
            break
        (call,) = message.tool_calls
        total = sum(json.loads(call.function.arguments).values())
        items.append({"role": "tool", "tool_call_id": call.id, "content": str(total)})
        messages += [message.model_dump(exclude_none=True), items[-1]]
    if by_hand:
        trajectory.messages_and_choices, trajectory.tools = items, TOOLS
    correct = str(a + b) in message.content
    trajectory.reward = correct - 0.125 * turns
    trajectory.metrics["correct"] = correct
    trajectory.metadata["task"] = f"sum-{a}-{b}"
    return turns


async def log_step(model: Any, step: int, by_hand: bool) -> tuple[list[float], int]:
    """ART either is handed the messages, or captures the HTTP exchanges. The two are stored differently."""
    groups, turns = [], 0
    with serve() as url:
        client = openai.AsyncOpenAI(base_url=url, api_key="none")
        for a, b in SUMS:
            played: list[Any] = []
            for _ in range(ATTEMPTS):
                trajectory = art.Trajectory()
                try:
                    if by_hand:
                        turns += await rollout(client, a, b, trajectory, by_hand)
                    else:
                        with trajectory:
                            turns += await rollout(client, a, b, trajectory, by_hand)
                    played.append(trajectory.finish())
                except openai.BadRequestError as error:
                    # A traceback would put this machine's paths inside the compressed file.
                    played.append(RuntimeError(error.message))
            groups.append(art.TrajectoryGroup(played))
    await model.log(groups, split="train", step=step)
    return [one.reward for group in groups for one in group.trajectories], turns


async def main() -> None:
    for name, by_hand, steps in (("messages", True, 2), ("exchanges", False, 1)):
        with scratch() as folder:
            model = art.Model(name="scripted", project="sums", base_path=str(folder), report_metrics=[])
            logged = [await log_step(model, step, by_hand) for step in range(steps)]
            (written,) = Path().glob("**/trajectories")
            expect(
                "openpipe-art",
                keep("openpipe-art", f"{name}/trajectories", written),
                [reward for rewards, _ in logged for reward in rewards],
                groups=steps * len(SUMS),
                turns=sum(turns for _, turns in logged),
                exceptions=sum(len(SUMS) * ATTEMPTS - len(rewards) for rewards, _ in logged),
            )


if __name__ == "__main__":
    asyncio.run(main())
