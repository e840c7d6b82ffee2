"""Spells turns and rewards as version 1 of the rollout log has them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, SupportsFloat, SupportsInt, TypedDict, get_args

from .faults import Faults
from .values import flat_fields, number, plain, text, whole

Stop = Literal["success", "failure", "step-limit", "truncated", "malformed", "service-error"]
STOPS = get_args(Stop)
NO_REWARD = "Its reward is not a finite number."


class Turn(TypedDict, total=False):
    """What the agent saw and did once. Every key is optional."""

    observation: str
    action: str
    reasoning: str
    reward: SupportsFloat | Mapping[str, SupportsFloat]
    tokens: SupportsInt
    logprobs: Iterable[SupportsFloat]
    token_texts: Iterable[str]
    tools: Iterable[str]
    mask: SupportsInt
    position: SupportsInt
    kind: Literal["solve", "update"]
    state: str
    value: SupportsFloat
    advantage: SupportsFloat
    signals: Mapping[str, object]


def _texts(values: Any) -> list[str]:
    return [values] if isinstance(values, str) else [text(one) for one in plain(values)]


def _kind(value: Any) -> str | None:
    return value if value in ("solve", "update") else None


def _reward(value: Any) -> float | dict[str, float | None] | None:
    if not isinstance(value, Mapping):
        return number(value)
    parts = {text(name): number(part) for name, part in value.items()}
    return None if None in parts.values() else parts


class Speller:
    """Keeps all that is usable in a turn, and warns about the rest."""

    def __init__(self, faults: Faults, decimals: int) -> None:
        self._faults = faults
        self._decimals = decimals

    def _logprobs(self, values: Any) -> list[float] | None:
        given = [number(one) for one in plain(values)]
        # Adding zero turns the -0.0 that rounding leaves into 0.0.
        rounded = [round(one, self._decimals) + 0.0 for one in given if one is not None]
        return rounded if len(rounded) == len(given) else None

    def turn(self, given: Mapping[str, Any]) -> tuple[dict[str, Any], bool]:
        """The turn for the log, and whether its reward, if it has one, is a finite number."""
        spellers: dict[str, Callable[[Any], Any]] = {
            **dict.fromkeys(("observation", "action", "reasoning", "state"), text),
            **dict.fromkeys(("tokens", "mask", "position"), whole),
            **dict.fromkeys(("value", "advantage"), number),
            **dict.fromkeys(("token_texts", "tools"), _texts),
            "reward": _reward,
            "logprobs": self._logprobs,
            "kind": _kind,
            "signals": lambda signals: flat_fields(signals, self._faults),
        }
        turn: dict[str, Any] = {}
        for name, value in given.items():
            if name not in spellers:
                self._faults.warn("a turn has a key that the log does not know, which is left out", name)
            elif value is not None:
                with self._faults.guard(f"a turn's `{name}` is left out"):
                    spelled = spellers[name](value)
                    if spelled is None:
                        raise ValueError("the log cannot hold this value")
                    turn[name] = spelled
        if "logprobs" in turn:
            turn.setdefault("tokens", len(turn["logprobs"]))
            if "token_texts" in turn and len(turn["token_texts"]) != len(turn["logprobs"]):
                self._faults.warn("`token_texts` is left out where it is not as long as `logprobs`")
                del turn["token_texts"]
        else:
            # The texts only label the log-probabilities.
            turn.pop("token_texts", None)
        return turn, given.get("reward") is None or "reward" in turn
