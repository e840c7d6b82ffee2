"""Turns a failure to record into one warning, so that it never ends a training run."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# The `warnings` module is not used, because `-W error` would turn its warnings into exceptions.
_logger = logging.getLogger("credit_lab")


class Faults:
    """Warns once about each kind of trouble."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def warn(self, trouble: str, detail: object = "") -> None:
        if trouble in self._seen:
            return
        self._seen.add(trouble)
        # Standard error may lie on the same full disk as the log.
        with suppress(Exception):
            cause = f" ({detail})" if detail else ""
            _logger.warning("Credit Lab: %s%s. Training goes on, and this is said once.", trouble, cause)

    @contextmanager
    def guard(self, trouble: str) -> Iterator[None]:
        """Swallows any error in the block. Ctrl+C and `sys.exit` still pass."""
        try:
            yield
        except Exception as error:
            self.warn(f"{trouble}: {type(error).__name__}", error)
