"""Cuts a completion, given as text or messages and as token ids, into turns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from .line import Turn
from .values import text

Message = Mapping[str, Any]
Decode = Callable[[Sequence[int]], str]


@dataclass
class Completion:
    prompt: str | Sequence[Message]
    reply: str | Sequence[Message]
    ids: Sequence[int]
    #: 1 for each token that the model sampled, and 0 for each that a tool or an environment put in.
    sampled: Sequence[int]
    logprobs: Sequence[float] | None = None


def _content(content: Any) -> str:
    if not isinstance(content, list):
        return text(content)
    return "\n".join(
        text(part.get("text") or f"[{part.get('type')}]") if isinstance(part, Mapping) else text(part)
        for part in content
    )


def observed(messages: str | Sequence[Message]) -> str:
    if isinstance(messages, str):
        return messages
    return "\n\n".join(
        ("" if one.get("role") == "user" else f"[{one.get('role')}] ") + _content(one.get("content"))
        for one in messages
    )


def _spoken(observation: str, message: Message) -> Turn:
    calls = [call.get("function") or call for call in message.get("tool_calls") or []]
    lines = [_content(message.get("content"))]
    lines += [f"{call.get('name')}({text(call.get('arguments'))})" for call in calls]
    turn: Turn = {"observation": observation, "action": "\n".join(filter(None, lines))}
    if reasoning := message.get("reasoning_content") or message.get("thinking"):
        turn["reasoning"] = text(reasoning)
    if calls:
        turn["tools"] = [text(call.get("name")) for call in calls]
    return turn


def _message_turns(completion: Completion) -> list[Turn]:
    opening = observed(completion.prompt)
    if isinstance(completion.reply, str):
        return [{"observation": opening, "action": completion.reply}]
    turns: list[Turn] = []
    seen = [opening]
    for message in completion.reply:
        if message.get("role") == "assistant":
            turns.append(_spoken("\n\n".join(seen), message))
            seen = []
        else:
            seen.append(observed([message]))
    return turns or [{"observation": "\n\n".join(seen), "action": ""}]


def sampled_spans(sampled: Sequence[int]) -> list[slice]:
    spans, start = [], 0
    for is_sampled, run in groupby(sampled):
        end = start + len(list(run))
        if is_sampled:
            spans.append(slice(start, end))
        start = end
    return spans


def _span_turns(completion: Completion, spans: list[slice], decode: Decode) -> list[Turn]:
    turns: list[Turn] = []
    seen, end = observed(completion.prompt), 0
    for span in spans:
        seen += decode(completion.ids[end : span.start])
        turns.append({"observation": seen, "action": decode(completion.ids[span])})
        seen, end = "", span.stop
    return turns


def token_texts(ids: Sequence[int], decode: Decode) -> list[str]:
    """What each token adds to the text. A character that spans tokens goes to the last of them."""
    texts = []
    # A token is decoded after the one before it, since alone it may lose its leading space.
    context, done = 0, 0
    for end in range(1, len(ids) + 1):
        longer = decode(ids[context:end])
        # A character has at most four bytes, so waiting for longer cannot complete it.
        if longer.endswith("\ufffd") and end - done < 4 and end < len(ids):
            texts.append("")
        else:
            texts.append(longer[len(decode(ids[context:done])) :])
            context, done = done, end
    return texts


def turns_of(completion: Completion, decode: Decode) -> list[Turn]:
    """One turn for each stretch of sampled tokens."""
    spans = sampled_spans(completion.sampled)
    turns = _message_turns(completion)
    if spans and len(spans) != len(turns):
        # A custom rollout marks the environment's tokens, but hands over all its turns as one message.
        turns = _span_turns(completion, spans, decode)
    for turn, span in zip(turns, spans, strict=False):
        turn["tokens"] = span.stop - span.start
        if completion.logprobs is not None:
            turn["logprobs"] = completion.logprobs[span]
            turn["token_texts"] = token_texts(completion.ids[span], decode)
    return turns
