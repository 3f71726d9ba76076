"""What `--time` measures, and what it makes of the result."""

from .folds import time_folds
from .parts import TimedPart, time_parts
from .results import Timing, TimingGroup, duration

__all__ = ["TimedPart", "Timing", "TimingGroup", "duration", "time_folds", "time_parts"]
