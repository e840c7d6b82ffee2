"""Serves a GEM game, a TextArena game or a class of yours through OpenEnv, for `credit-lab rollout --env`."""

import argparse
import socket
import sys
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from .games import Game, Gem, Seen, Session, TextArena, load_class

HOST = "127.0.0.1"
App = Callable[[Any, Any, Any], Awaitable[None]]


def is_welcome(origin: str | None, allowed: Sequence[str]) -> bool:
    """A program sends no origin. A web page does, and any page may try a server on this machine."""
    return origin is None or urlsplit(origin).hostname in (HOST, "localhost", "::1") or origin in allowed


def _guarded(app: App, allowed: Sequence[str]) -> App:
    async def guard(scope: Any, receive: Any, send: Any) -> None:
        origin = dict(scope.get("headers", ())).get(b"origin")
        if is_welcome(origin and origin.decode("latin-1"), allowed):
            return await app(scope, receive, send)
        print(f"Refused a page at {origin!r}. To allow it, use --allow-origin.", file=sys.stderr)
        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403})
            await send({"type": "http.response.body"})

    return guard


def _app_for(create: Callable[[], Game], sessions: int) -> App:
    from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app

    class Reply(Action):
        message: str

    class Text(Observation):
        observation: str

    def sent(seen: Seen) -> Text:
        return Text(observation=seen.observation, reward=seen.reward, done=seen.done, metadata=seen.signals)

    class Served(Environment):
        SUPPORTS_CONCURRENT_SESSIONS = True

        def __init__(self) -> None:
            super().__init__()
            self._session = Session(create)

        def reset(self, seed: int | None = None, **_: Any) -> Text:
            return sent(self._session.reset(seed or 0))

        def step(self, action: Reply, **_: Any) -> Text:
            return sent(self._session.step(action.message))

        @property
        def state(self) -> Any:
            return State()

        def close(self) -> None:
            self._session.close()

    app: App = create_fastapi_app(Served, Reply, Text, max_concurrent_envs=sessions)
    return app


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="credit-lab-env", description=__doc__)
    game = parser.add_mutually_exclusive_group(required=True)
    game.add_argument("--gem", metavar="ID", help="such as game:GuessTheNumber-v0-easy")
    game.add_argument("--textarena", metavar="ID", help="a game for one player, such as GuessTheNumber-v0")
    game.add_argument("--class", dest="own", metavar="FILE.py:CLASS", help="with reset(seed) and step(reply)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free one (default: 8000)")
    parser.add_argument("--sessions", type=int, default=16, help="games open at once (default: 16)")
    parser.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        metavar="URL",
        help="a site whose pages may play, beside those on this machine",
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    flags = _parser().parse_args(arguments)
    try:
        import uvicorn

        create: Callable[[], Game]
        if flags.own:
            create = load_class(flags.own)
        else:
            create = partial(Gem, flags.gem) if flags.gem else partial(TextArena, flags.textarena)
        # A game that cannot start says so here, and not in every rollout.
        trial = Session(create)
        trial.reset(0)
        trial.close()
        app = _guarded(_app_for(create, flags.sessions), [one.rstrip("/") for one in flags.allow_origin])
        listener = socket.create_server((HOST, flags.port))
    except Exception as error:
        is_missing = isinstance(error.__cause__ or error, ModuleNotFoundError)
        packages = "openenv" + (" gem-llm" if flags.gem else " textarena" if flags.textarena else "")
        sys.exit(f"error: {error}" + (f"\nThis command needs: pip install {packages}" if is_missing else ""))
    print(f"Serving. Play it with --env ws://{HOST}:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


if __name__ == "__main__":
    main()
