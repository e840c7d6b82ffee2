"""Writes Credit Lab's rollout log. The callback for TRL is in `credit_lab.trl`."""

from .line import Stop, Turn
from .recorder import Recorder

__all__ = ["Recorder", "Stop", "Turn"]
