"""Asks the `credit-lab` command for advantages, so that Python trains on what the lab itself computes."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

__all__ = ["Estimator", "EstimatorError"]

Setting = str | float | bool
#: For each turn of a rollout, one number, or one for each token.
Advantages = list[float | list[float]]


class EstimatorError(RuntimeError):
    """The lab could not be run, or it refused the estimator or the rollouts."""


class Estimator:
    """`name` is one of the lab's estimators, or the path of your own.

    `settings` are the lab's `credit.*` settings without the prefix, such as `{"gamma": 0.9}`.
    `command` runs the lab, as in `["node", "dist/cli/main.js"]`. By default, `credit-lab` on the PATH.
    """

    def __init__(
        self,
        name: str | os.PathLike[str],
        settings: Mapping[str, Setting] | None = None,
        command: Sequence[str] | None = None,
    ) -> None:
        program, *arguments = command or ["credit-lab"]
        found = shutil.which(program)
        if found is None:
            raise EstimatorError(
                f"`{program}` was not found. Install Node.js and run `npm install && npm link` in Credit "
                'Lab\'s folder, or pass command=["node", "PATH/dist/cli/main.js"].'
            )
        named = name if isinstance(name, str) else os.path.abspath(name)
        self._command = [found, *arguments, "advantages", f"--estimator={named}"]
        for setting, value in (settings or {}).items():
            self._command.append(
                f"--set=credit.{setting}={value if isinstance(value, str) else json.dumps(value)}"
            )
        # A wrong name or setting is reported now, and not after the first batch has been generated.
        self([])

    def __call__(self, groups: Sequence[Mapping[str, Any]]) -> list[list[Advantages]]:
        """Takes groups as the lab's library does, and answers by group and rollout."""
        done = subprocess.run(self._command, input=json.dumps(groups), capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            raise EstimatorError(done.stderr.strip().removeprefix("error: "))
        advantages: list[list[Advantages]] = json.loads(done.stdout)
        return advantages
