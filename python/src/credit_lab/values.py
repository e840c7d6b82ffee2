"""Makes plain JSON values of whatever a training loop holds."""

import json
import math
from collections.abc import Mapping
from typing import Any

from .faults import Faults

Scalar = str | int | float | bool

# JavaScript rounds whole numbers beyond this, which would merge ids that differ.
_LARGEST_EXACT = 2**53 - 1


def plain(value: Any) -> Any:
    """Unwraps a scalar or an array of numpy, torch or JAX, without importing any of them."""
    return value.tolist() if hasattr(value, "tolist") else value


def _single(value: Any) -> Any:
    value = plain(value)
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def number(value: Any) -> float | None:
    """A finite number, or None. JSON cannot spell NaN or infinity."""
    try:
        result = float(_single(value))
    except Exception:
        return None
    return result if math.isfinite(result) else None


def whole(value: Any) -> int | None:
    result = number(value)
    return int(result) if result is not None and result.is_integer() else None


def scalar(value: Any) -> Scalar | None:
    """Text, a finite number or a boolean. Anything else gives None."""
    value = plain(value)
    if isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return value if abs(value) <= _LARGEST_EXACT else str(value)
    return None if isinstance(value, list | bytes) else number(value)


def text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    try:
        if isinstance(value, dict | list | tuple):
            return json.dumps(value, ensure_ascii=False, default=str)
        return str(plain(value))
    except Exception:
        return f"<{type(value).__name__}>"


def flat_fields(fields: Mapping[str, object], faults: Faults) -> dict[str, Scalar]:
    kept: dict[str, Scalar] = {}
    for name, given in fields.items():
        value = scalar(given)
        if value is not None:
            kept[text(name)] = value
        elif given is not None:
            faults.warn("a field that is not text, a finite number or a boolean is left out", text(name))
    return kept


def encode(line: Mapping[str, object]) -> bytes:
    """One line of strict JSON in valid UTF-8."""
    spelled = json.dumps(line, ensure_ascii=False, allow_nan=False, separators=(",", ":")) + "\n"
    try:
        return spelled.encode("utf-8")
    except UnicodeEncodeError:
        # A trip through UTF-16 joins the halves of a pair, and replaces a half that stands alone.
        return spelled.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode("utf-8")
