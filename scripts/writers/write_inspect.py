"""Has Inspect AI write one evaluation as a `.eval` file, and convert it to its JSON form."""

import gzip
import zipfile
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.log import convert_eval_logs, read_eval_log
from inspect_ai.scorer import match, value_to_float
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import ToolDef

from common import expect, keep, scratch, scrubbed
from scripted_model import ATTEMPTS, SUMS, question, serve


async def add(a: int, b: int) -> int:
    """Adds two numbers.

    Args:
        a: The first number.
        b: The second number.
    """
    return a + b


def scrub_archive(path: Path) -> None:
    """Keeps each member's name, order and compression. Importing Inspect teaches zipfile Zstandard."""
    with zipfile.ZipFile(path) as archive:
        members = [(member, archive.read(member)) for member in archive.infolist()]
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members:
            archive.writestr(member, scrubbed(content))


def note(path: Path, original: Path) -> None:
    log = read_eval_log(str(original))
    samples: list[Any] = log.samples
    expect(
        "inspect-ai",
        path,
        [value_to_float()(one.scores["match"].value) if one.scores else None for one in samples],
        groups=len({one.id for one in samples}),
        turns=sum(message.role == "assistant" for one in samples for message in one.messages),
        accuracy=log.results.scores[0].metrics["accuracy"].value,
    )


def main() -> None:
    samples = [Sample(question(a, b), target=str(a + b), id=f"sum-{a}-{b}") for a, b in SUMS]
    task = inspect_ai.Task(
        dataset=samples,
        solver=[use_tools(ToolDef(add).as_tool()), generate()],
        scorer=match(numeric=True),
        epochs=ATTEMPTS,
        name="sums",
    )
    with scratch(), serve() as url:
        inspect_ai.eval(
            task,
            model="openai-api/local/scripted",
            model_base_url=url,
            model_args={"api_key": "none"},
            max_samples=1,
            fail_on_error=False,
            log_dir="logs",
            display="none",
        )
        (written,) = Path("logs").glob("*.eval")
        scrub_archive(written)
        convert_eval_logs(str(written), "json", "converted")
        (converted,) = Path("converted").glob("*.json")
        note(keep("inspect-ai", "sums.eval", written), written)
        # The JSON form is eight times as large, so it is kept packed.
        packed = Path("sums.json.gz")
        packed.write_bytes(gzip.compress(converted.read_bytes(), mtime=0))
        note(keep("inspect-ai", packed.name, packed), converted)


if __name__ == "__main__":
    main()
