"""Sums with one tool, as a taskset for verifiers 0.4. Run as a script, it is the tool's server."""

from typing import Any

import verifiers.v1 as vf

from scripted_model import SUMS, question

__all__ = ["SumsTaskset"]


class Calculator(vf.Toolset[vf.ToolsetConfig]):
    TOOL_PREFIX = "calculator"

    @vf.tool
    def add(self, a: int, b: int) -> str:
        """Adds two numbers."""
        return str(a + b)


class SumData(vf.TaskData):
    answer: int


class SumTask(vf.Task[SumData]):
    @classmethod
    def toolsets(cls, config: Any) -> list[Any]:
        return [Calculator(vf.ToolsetConfig())]

    @vf.reward(weight=1.0)
    async def correct(self, trace: vf.Trace) -> float:
        return float(str(self.data.answer) in trace.last_reply)

    @vf.reward(weight=0.25)
    async def brief(self, trace: vf.Trace) -> float:
        return float(1 / trace.num_turns)


class SumsTaskset(vf.Taskset[SumTask, vf.TasksetConfig]):
    def load(self) -> list[SumTask]:
        return [SumTask(SumData(prompt=question(a, b), answer=a + b), self.config.task) for a, b in SUMS]


if __name__ == "__main__":
    Calculator.run()
