"""Writes one line of the rollout log for each rollout."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, SupportsFloat, SupportsInt

from .faults import Faults
from .files import append
from .line import NO_REWARD, STOPS, Speller, Stop, Turn
from .values import encode, flat_fields, number, scalar, text, whole


def _launcher_rank() -> int:
    """The rank that torchrun, Accelerate, DeepSpeed, MPI or Slurm gave this process."""
    for name in ("RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"):
        if os.environ.get(name, "").isdecimal():
            return int(os.environ[name])
    return 0


class Recorder:
    """Appends rollouts to `rank-N.jsonl` in a folder. It needs no closing, and raises no error."""

    def __init__(
        self, folder: str | os.PathLike[str], *, rank: int | None = None, logprob_decimals: int = 4
    ) -> None:
        self.rank = _launcher_rank() if rank is None else rank
        #: How many rollouts were written, and how many could not be.
        self.written = 0
        self.lost = 0
        self._faults = Faults()
        self._speller = Speller(self._faults, logprob_decimals)
        #: The file of this rank, or None if `folder` is not a path.
        self.path: Path | None = None
        with self._faults.guard("the folder is not usable"):
            # The path is made absolute now, because an environment may change the working directory.
            self.path = Path(folder).expanduser().absolute() / f"rank-{self.rank}.jsonl"

    def record(
        self,
        *,
        group: str | SupportsInt,
        turns: Iterable[Turn],
        step: SupportsInt | None = None,
        reward: SupportsFloat | None = None,
        advantage: SupportsFloat | None = None,
        stop: Stop | None = None,
        unscored: str | None = None,
        label: str | None = None,
        fields: Mapping[str, object] | None = None,
    ) -> bool:
        """Writes one rollout, and says whether it reached the file.

        Rollouts with the same `step` and `group` share a baseline, whichever rank wrote them.
        `reward` is added to the last turn's. A rollout with no reward anywhere is unscored.
        """
        with self._faults.guard("a rollout was not recorded"):
            line: dict[str, Any] = {"format": "credit-lab-rollout", "version": 1, "rank": whole(self.rank)}
            self._add_number(line, "step", step, whole(step))
            line["group"] = _group_id(group)
            self._add_number(line, "reward", reward, number(reward))
            self._add_number(line, "advantage", advantage, number(advantage))
            if stop in STOPS:
                line["stop"] = stop
            elif stop is not None:
                self._faults.warn(f"`stop` is left out unless it is one of {', '.join(STOPS)}", stop)
            if label is not None:
                line["label"] = text(label)
            with self._faults.guard("`fields` is left out"):
                if fields is not None and (kept := flat_fields(fields, self._faults)):
                    line["fields"] = kept

            spelled = [self._speller.turn(turn) for turn in turns]
            # Leaving out a broken reward would make it count as zero in its group's baseline.
            if not all(scored for _, scored in spelled) or (reward is not None and "reward" not in line):
                unscored = unscored or NO_REWARD
            if unscored:
                line.update(reward=None, unscored=text(unscored))
            line["turns"] = [turn for turn, _ in spelled]

            if self.path is not None:
                append(self.path, encode(line))
                self.written += 1
                return True
        self.lost += 1
        return False

    def _add_number(self, line: dict[str, Any], name: str, given: object, spelled: float | None) -> None:
        if spelled is not None:
            line[name] = spelled
        elif given is not None:
            self._faults.warn(f"`{name}` is left out where it is not a usable number", text(given))


def _group_id(group: object) -> str | int | float:
    if group is None:
        raise ValueError("its group is None")
    value = scalar(group)
    return text(group) if value is None or isinstance(value, bool) else value
