"""Has `harbor run` write a job's folder, with its own Terminus 2 agent and its own verifier. Needs tmux."""

import json
import os
import subprocess
import sys
from pathlib import Path

from harbor.models.trajectories import Trajectory
from harbor.models.trial.result import TrialResult

from common import HERE, expect, keep, scratch
from scripted_model import ATTEMPTS, SUMS, question, serve

KEPT = ["result.json", "config.json", "*/result.json", "*/agent/trajectory*.json", "*/verifier/reward.*"]

# A verifier may leave its reward in either file, so each task uses one of them.
VERDICTS = [
    'echo $right > "$HOME/logs/verifier/reward.txt"',
    'echo "{\\"reward\\": $right, \\"wrote_file\\": 1}" > "$HOME/logs/verifier/reward.json"',
]


def write_tasks() -> None:
    for (a, b), verdict in zip(SUMS, VERDICTS, strict=True):
        task = Path(f"tasks/sum-{a}-{b}")
        (task / "tests").mkdir(parents=True)
        (task / "environment").mkdir()
        (task / "task.toml").write_text('version = "1.0"\n')
        (task / "instruction.md").write_text(f"{question(a, b)} Write the answer to answer.txt.\n")
        check = f'right=$(grep -cx {a + b} "$HOME/app/answer.txt")'
        (task / "tests/test.sh").write_text(f"#!/usr/bin/env bash\n{check}\n{verdict}\n")


def run_job(url: str) -> None:
    agent = {"api_base": url, "record_terminal_session": False, "enable_summarize": False}
    job = {
        "job_name": "sums",
        "n_attempts": ATTEMPTS,
        "n_concurrent_trials": 1,
        "environment": {"import_path": "folder_environment:FolderEnvironment"},
        "agents": [{"name": "terminus-2", "model_name": "openai/scripted", "kwargs": agent}],
        "datasets": [{"path": "tasks"}],
    }
    Path("job.json").write_text(json.dumps(job))
    settings = {
        "PYTHONPATH": str(HERE),
        "OPENAI_API_KEY": "none",
        "HARBOR_TELEMETRY": "0",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }
    harbor = Path(sys.executable).parent / "harbor"
    subprocess.run([harbor, "run", "--config", "job.json"], env={**os.environ, **settings}, check=True)


def main() -> None:
    with scratch(), serve() as url:
        write_tasks()
        run_job(url)
        kept = keep("harbor", "sums", Path("jobs/sums"), KEPT)
    trials = [TrialResult.model_validate_json(file.read_text()) for file in kept.glob("*/result.json")]
    played = [Trajectory.model_validate_json(file.read_text()) for file in kept.glob("*/agent/*.json")]
    expect(
        "harbor",
        kept,
        [trial.verifier_result.rewards["reward"] if trial.verifier_result else None for trial in trials],
        groups=len({trial.task_name for trial in trials}),
        turns=sum(step.source == "agent" for trajectory in played for step in trajectory.steps),
    )


if __name__ == "__main__":
    main()
