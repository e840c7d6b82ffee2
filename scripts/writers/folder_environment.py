"""A Harbor environment that is a folder, for machines without a container engine.

It isolates nothing, so it is fit for the scripted model only.
"""

import asyncio
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities

CONTAINER_FOLDERS = re.compile(r"(?<![\w/.])/(?=(?:logs|tests|app)\b)")


class FolderEnvironment(BaseEnvironment):
    @staticmethod
    def type() -> str:
        return "folder"

    @property
    def capabilities(self) -> Any:
        return EnvironmentCapabilities()

    def _validate_definition(self) -> None:
        """There is no image, so a task needs no Dockerfile."""

    def _inside(self, text: str) -> str:
        return CONTAINER_FOLDERS.sub(f"{self._root}/", text)

    async def start(self, force_build: bool) -> None:
        self._root = Path(tempfile.mkdtemp(dir=Path.cwd()))
        for folder in ("app", "tests", "logs/agent", "logs/verifier", "logs/artifacts"):
            (self._root / folder).mkdir(parents=True)
        # The usual prompt shows the user, the host and the folder.
        (self._root / ".bash_profile").write_text("PS1='$ '\nunset HISTFILE\n")

    async def stop(self, delete: bool) -> None:
        # TMUX_TMPDIR gives each trial a tmux server of its own, and this ends only that one.
        await self.exec("tmux kill-server")

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        shutil.copy(source_path, self._inside(target_path))

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        shutil.copytree(source_dir, self._inside(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        shutil.copy(self._inside(source_path), target_path)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        shutil.copytree(self._inside(source_dir), target_dir, dirs_exist_ok=True)

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> Any:
        own = {"HOME": str(self._root), "TMUX_TMPDIR": str(self._root), "PATH": os.environ["PATH"]}
        process = await asyncio.create_subprocess_exec(
            *("bash", "-c", self._inside(command)),
            cwd=self._inside(cwd or "/app"),
            env={"TERM": "xterm", **(env or {}), **own},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        output, errors = await asyncio.wait_for(process.communicate(), timeout_sec)
        return ExecResult(stdout=output.decode(), stderr=errors.decode(), return_code=process.returncode)
