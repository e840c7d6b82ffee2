import random
import sys
from types import SimpleNamespace

import pytest

from credit_lab.env_server import is_welcome
from credit_lab.games import Gem, Seen, Session, TextArena, load_class


class Dice:
    """Like GEM's games, it draws from the process's generator, in its constructor too."""

    def __init__(self):
        self.sides = random.randint(10, 1000)

    def reset(self, seed):
        return f"{self.sides} sides"

    def step(self, reply):
        return str(random.randrange(self.sides)), 0, False, False, {}


def test_sessions_do_not_draw_each_others_numbers():
    expected = random.Random(7)
    sides = expected.randint(10, 1000)
    first, other = Session(Dice), Session(Dice)
    assert first.reset(7).observation == f"{sides} sides"
    other.reset(8)
    for _ in range(5):
        other.step("")
        assert first.step("").observation == str(expected.randrange(sides))


def session_of(tmp_path, step):
    file = tmp_path / "mine.py"
    start = "class Mine:\n  def reset(self, seed): return 'Go', {}\n"
    file.write_text(f"{start}  def step(self, reply): {step}\n")
    session = Session(load_class(f"{file}:Mine"))
    session.reset(1)
    return session


def test_a_class_gives_its_signals_and_nothing_else(tmp_path):
    session = session_of(tmp_path, "return reply, 1, False, True, {'stalled': True, 'secret': 3}")
    assert session.step("hi") == Seen("hi", 1.0, True, {"stalled": True})


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("return int(reply)", "ValueError at line 3 of mine.py: invalid literal"),
        ("raise SystemExit(2)", "SystemExit at line 3 of mine.py"),
        ("return '', float('nan'), True, False, {}", "finite number, not nan"),
        ("return '', 0, True, {}", "step must return"),
        ("return [1], 0, True, False, {}", "must be text, not list"),
    ],
)
def test_a_fault_names_its_cause(tmp_path, step, message):
    with pytest.raises(RuntimeError, match=message):
        session_of(tmp_path, step).step("x")


def test_gem_shows_its_suffix_and_a_near_miss_is_no_success(monkeypatch):
    game = SimpleNamespace(
        reset=lambda seed: ("Rules.", {"suffix": "Board"}),
        step=lambda reply: ("Close.", 0.9, True, True, {"suffix": "Board"}),
    )
    monkeypatch.setitem(sys.modules, "gem", SimpleNamespace(make=lambda name: game))
    session = Session(lambda: Gem("any"))
    assert session.reset(0).observation == "Rules.\nBoard"
    assert session.step("") == Seen("Close.", 0.9, True, {"success": False})


def test_textarena_shows_only_what_is_new(monkeypatch):
    history = iter(["\n[GAME] Guess.", "\n[GAME] Guess.\n[GAME] Higher."])
    game = SimpleNamespace(
        reset=lambda num_players, seed: None,
        get_observation=lambda: (0, next(history)),
        step=lambda reply: (reply == "[5]", {}),
        close=lambda: ({0: 1}, {0: {"reason": "Right."}}),
    )
    monkeypatch.setitem(sys.modules, "textarena", SimpleNamespace(make=lambda name: game))
    session = Session(lambda: TextArena("any"))
    assert session.reset(0).observation == "[GAME] Guess."
    assert session.step("[1]") == Seen("[GAME] Higher.", 0.0)
    assert session.step("[5]") == Seen("Right.", 1.0, True, {"success": True})


def test_only_programs_and_pages_on_this_machine_may_play():
    origins = [None, "http://localhost:5173", "https://lab.example", "https://localhost.example", "null"]
    assert [is_welcome(one, []) for one in origins] == [True, True, False, False, False]
    assert is_welcome("https://lab.example", ["https://lab.example"])
