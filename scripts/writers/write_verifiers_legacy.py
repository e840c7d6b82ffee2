"""Has verifiers 0.1 write `results.jsonl`, which later releases replaced."""

from pathlib import Path
from typing import Any

import verifiers as vf
from datasets import Dataset

from common import expect, keep, scratch
from scripted_model import ATTEMPTS, SUMS, question, serve


def add(a: int, b: int) -> str:
    """Adds two numbers."""
    return str(a + b)


def correct(completion: list[Any], answer: str) -> float:
    return float(bool(completion) and answer in completion[-1]["content"])


def brief(completion: list[Any]) -> float:
    return float(len(completion) == 1)


def main() -> None:
    rows = [{"question": question(a, b), "answer": str(a + b)} for a, b in SUMS]
    with scratch(), serve() as url:
        rubric = vf.Rubric(funcs=[correct, brief], weights=[1.0, 0.25])
        environment = vf.ToolEnv(eval_dataset=Dataset.from_list(rows), tools=[add], rubric=rubric)
        results = environment.evaluate_sync(
            client=vf.ClientConfig(api_base_url=url, api_key_var="NO_KEY", max_retries=0),
            model="scripted",
            rollouts_per_example=ATTEMPTS,
            max_concurrent=1,
            independent_scoring=True,
            save_results=True,
            results_path=Path("sums"),
        )
        outputs = results["outputs"]
        expect(
            "verifiers",
            keep("verifiers", "sums", Path("sums")),
            [None if output.get("error") else output["reward"] for output in outputs],
            groups=len({output["example_id"] for output in outputs}),
            turns=sum(one["role"] == "assistant" for output in outputs for one in output["completion"] or []),
            meanRewardWithErrors=results["metadata"]["avg_reward"],
        )


if __name__ == "__main__":
    main()
