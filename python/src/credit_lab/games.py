"""Text games behind one small interface, each with random numbers of its own. It needs no other package."""

import importlib
import math
import random
import runpy
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

SIGNALS = ("rules", "success", "stalled", "state", "found", "queries", "parts", "goldCount")
STEP_FORM = "step must return (observation, reward, terminated, truncated, info)"

Info = dict[str, Any]


class Game(Protocol):
    """Gymnasium's interface, with text. `reset` gives the text, or (text, info). `close` is optional."""

    def reset(self, seed: int) -> Any: ...

    def step(self, reply: str, /) -> tuple[str, float, bool, bool, Info]: ...


class Gem:
    def __init__(self, name: str) -> None:
        self._game = importlib.import_module("gem").make(name)

    def reset(self, seed: int) -> str:
        text, info = self._game.reset(seed=seed)
        # The suffix holds the board, in the games that have one.
        return f"{text}\n{info.get('suffix', '')}".strip()

    def step(self, reply: str) -> tuple[str, float, bool, bool, Info]:
        text, reward, terminated, truncated, info = self._game.step(reply)
        if not (terminated or truncated):
            text = f"{text}\n{info.get('suffix', '')}".strip()
        # A near miss earns a part of the reward.
        return text, reward, terminated, truncated, {"success": bool(reward >= 1)}


class TextArena:
    def __init__(self, name: str) -> None:
        self._game = importlib.import_module("textarena").make(name)
        self._seen = ""

    def _news(self) -> str:
        """Its wrappers repeat the whole history, which the model's dialogue holds already."""
        _, history = self._game.get_observation()
        if not isinstance(history, str):
            return "\n".join(message for _, message, *_ in history)
        news, self._seen = history.removeprefix(self._seen), history
        return news.strip()

    def reset(self, seed: int) -> str:
        self._game.reset(num_players=1, seed=seed)
        return self._news()

    def step(self, reply: str) -> tuple[str, float, bool, bool, Info]:
        done, _ = self._game.step(reply)
        if not done:
            return self._news(), 0, False, False, {}
        rewards, details = self._game.close()
        return details[0].get("reason") or "", rewards[0], True, False, {"success": bool(rewards[0] >= 1)}


def load_class(name: str) -> Callable[[], Game]:
    """`name` is FILE.py:Class or module:Class."""
    place, _, attribute = name.rpartition(":")
    if not place:
        raise ValueError(f"Name the class as FILE.py:Class or module:Class, not {name}.")
    is_file = place.endswith(".py")
    sys.path.insert(0, str(Path(place).resolve().parent if is_file else Path.cwd()))
    names = runpy.run_path(place) if is_file else vars(importlib.import_module(place))
    if attribute not in names:
        raise ValueError(f"{place} has no class {attribute}.")
    found: Callable[[], Game] = names[attribute]
    return found


@dataclass
class Seen:
    observation: str
    reward: float | None = None
    done: bool = False
    signals: Info = field(default_factory=dict)


def _seen(text: Any, info: Any, reward: float | None = None, done: bool = False) -> Seen:
    if not isinstance(text, str):
        raise TypeError(f"the observation must be text, not {type(text).__name__}")
    # Through `tolist`, NumPy's numbers and arrays become Python's, which JSON can hold.
    given = {name: info[name] for name in SIGNALS if name in info}
    plain = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in given.items()}
    return Seen(text, reward, done, plain)


_process_state = threading.Lock()


class Session:
    """One game. GEM and TextArena draw from the process's generators, so each session swaps in its own."""

    def __init__(self, create: Callable[[], Game]) -> None:
        self._create = create
        self._game: Game | None = None
        self._python: Any = None
        self._numpy: Any = None

    @contextmanager
    def _playing(self, seed: int | None = None) -> Iterator[None]:
        with _process_state:
            numpy = sys.modules.get("numpy")
            if seed is not None:
                random.seed(seed)
                if numpy:
                    numpy.random.seed(seed % 2**32)
            else:
                random.setstate(self._python)
                if numpy and self._numpy:
                    numpy.random.set_state(self._numpy)
            try:
                yield
            except (Exception, SystemExit) as error:
                # OpenEnv passes on the message alone.
                raise RuntimeError(_with_line(error)) from error
            finally:
                self._python = random.getstate()
                self._numpy = numpy.random.get_state() if numpy else None

    def reset(self, seed: int) -> Seen:
        self.close()
        with self._playing(seed):
            self._game = self._create()
            opening = self._game.reset(seed=seed)
            return _seen(*opening) if isinstance(opening, tuple) else _seen(opening, {})

    def step(self, reply: str) -> Seen:
        if self._game is None:
            raise RuntimeError("Send reset before step.")
        with self._playing():
            result = self._game.step(reply)
            if not isinstance(result, tuple) or len(result) != 5:
                raise TypeError(STEP_FORM)
            text, reward, terminated, truncated, info = result
            # OpenEnv would send NaN as null, which means no reward.
            if not math.isfinite(reward):
                raise ValueError(f"the reward must be a finite number, not {reward}")
            return _seen(text, info, float(reward), bool(terminated or truncated))

    def close(self) -> None:
        game, self._game = self._game, None
        if hasattr(game, "close"):
            with self._playing():
                game.close()  # type: ignore[union-attr]


def _with_line(error: BaseException) -> str:
    """The deepest line outside Python's own library and this file."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_of_game(frame.filename)]
    place = f" at line {frames[-1].lineno} of {Path(frames[-1].filename).name}" if frames else ""
    return f"{type(error).__name__}{place}: {error}"


def _is_of_game(file: str) -> bool:
    is_standard = file.startswith(("<", str(Path(random.__file__).parent))) and "site-packages" not in file
    return file != __file__ and not is_standard
