"""Has `vf-eval` of verifiers 0.4 write `traces.jsonl`."""

import os
import subprocess
import sys
from pathlib import Path

import verifiers.v1 as vf

from common import HERE, expect, keep, scratch
from scripted_model import ATTEMPTS, serve


def main() -> None:
    programs = Path(sys.executable).parent
    with scratch(), serve() as url:
        command = f"""sums_taskset --model scripted -r {ATTEMPTS} -c 1 --no-push --no-rich --run.name sums
            --client.base-url {url} --client.api-key-var NO_KEY
            --env.agent.harness.id null --env.agent.runtime.type subprocess"""
        # The harness looks for uv on the path, and would install it for the user if it found none.
        paths = {"PYTHONPATH": str(HERE), "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run([programs / "vf-eval", *command.split()], env={**os.environ, **paths}, check=True)
        kept = keep("verifiers", "traces.jsonl", Path("outputs/sums/traces.jsonl"))
    episodes = [vf.WireEpisode.model_validate_json(line) for line in kept.read_bytes().splitlines()]
    traces = [trace for episode in episodes for trace in episode.traces]
    expect(
        "verifiers",
        kept,
        [None if trace.has_error else trace.reward for trace in traces],
        groups=len({episode.task.key for episode in episodes}),
        turns=sum(trace.num_turns for trace in traces),
    )


if __name__ == "__main__":
    main()
