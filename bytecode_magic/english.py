"""Counts, lists and pieces of code, written as a sentence has them."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[str]) -> str:
    """Join words as a sentence does: "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def quoted(code: str) -> str:
    """Mark code with backticks. One of those, or a line break, can only be inside a string."""
    return "`" + code.replace("`", r"\x60").replace("\n", r"\n") + "`"


def shortened(text: str, room: int) -> str:
    """The text, without its middle if it is longer than `room`."""
    half = (room - 3) // 2
    return text if len(text) <= room else f"{text[:half]} … {text[-half:]}"
