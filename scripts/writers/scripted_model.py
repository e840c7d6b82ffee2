"""A chat server on loopback that answers sums by a script, so that rewards differ within each group."""

import json
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

SUMS = [(2, 3), (14, 9)]
ATTEMPTS = 3

# Each new dialogue about a sum takes the next of its plans.
PLANS = {(2, 3): ["tool", "guess", "tool"], (14, 9): ["guess", "tool", "fail"]}


def question(a: int, b: int) -> str:
    return f"What is {a} + {b}?"


def _shell_reply(command: str, done: bool) -> dict[str, Any]:
    """The form of reply that Harbor's Terminus 2 agent asks for."""
    commands = [{"keystrokes": command + "\n", "duration": 0.5}] if command else []
    reply = {"analysis": "A sum is asked.", "plan": "Write it down.", "commands": commands}
    return {"content": json.dumps({**reply, "task_complete": done})}


def _reply(request: dict[str, Any], plan: str, a: int, b: int) -> dict[str, Any]:
    opening = not any(message["role"] == "assistant" for message in request["messages"])
    if "task_complete" in json.dumps(request["messages"]):
        command = f"echo $(({a} + {b})) | tee answer.txt" if plan == "tool" else "echo 7 > answer.txt"
        return _shell_reply(command if opening else "", done=not opening or plan == "guess")
    if plan == "guess":
        return {"content": "It is probably 7."}
    if not opening:
        return {"content": f"The answer is {a + b}."}
    call = {"name": request["tools"][0]["function"]["name"], "arguments": json.dumps({"a": a, "b": b})}
    return {"content": "I will add them.", "tool_calls": [{"id": "c1", "type": "function", "function": call}]}


@contextmanager
def serve() -> Iterator[str]:
    """Yields the base URL. Dialogues must come one at a time."""
    begun: Counter[tuple[int, int]] = Counter()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            a, b = map(int, re.findall(r"What is (\d+) \+ (\d+)", json.dumps(request["messages"]))[0])
            if not any(message["role"] == "assistant" for message in request["messages"]):
                begun[a, b] += 1
            # A client that retries the failing request must fail again.
            plan = PLANS[a, b][min(begun[a, b], ATTEMPTS) - 1]
            if plan == "fail":
                self.answer(
                    400, {"error": {"message": "A scripted failure.", "type": "invalid_request_error"}}
                )
                return
            message = {"role": "assistant", **_reply(request, plan, a, b)}
            finish = "tool_calls" if "tool_calls" in message else "stop"
            asked, said = len(json.dumps(request["messages"])) // 4, len(message["content"].split())
            reply = {
                "id": "scripted",
                "object": "chat.completion",
                "created": 0,
                "model": request["model"],
                "choices": [{"index": 0, "message": message, "finish_reason": finish}],
                "usage": {"prompt_tokens": asked, "completion_tokens": said, "total_tokens": asked + said},
            }
            if request.get("stream"):
                self.stream(reply)
            else:
                self.answer(200, reply)

        def stream(self, reply: dict[str, Any]) -> None:
            choice = reply["choices"][0]
            choice["delta"] = choice.pop("message")
            for index, call in enumerate(choice["delta"].get("tool_calls", [])):
                call["index"] = index
            chunk = json.dumps({**reply, "object": "chat.completion.chunk"})
            self.send(200, "text/event-stream", f"data: {chunk}\n\ndata: [DONE]\n\n")

        def answer(self, status: int, body: dict[str, Any]) -> None:
            self.send(status, "application/json", json.dumps(body))

        def send(self, status: int, kind: str, body: str) -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, format: str, *args: Any) -> None:
            """A line for each request would bury the writer's own output."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
