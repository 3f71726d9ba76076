"""The text of one expression, edited fold by fold and read through a window of bounded size."""

import ast
import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from ...english import shortened
from ...source import Source, Span

_CONTEXT = 60
"""The most characters shown on either side of the part that changes."""
_MARKED = 100
_QUOTED = 50

# Strings are matched only so that a `#` or a line break inside one is passed over.
_STRING_OR_BREAK = re.compile(
    r"""('''|\"\"\"|'|")(?:\\.|(?!\1)[^\\])*\1|(?:[ \t]*+(?:\#[^\n]*|\\)?\n)+[ \t]*""", re.DOTALL
)


class Change(NamedTuple):
    before: str
    after: str
    before_mark: tuple[int, int]
    after_mark: tuple[int, int]


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


_START, _END = attrgetter("start"), attrgetter("end")


def span_of(source: Source, node: ast.expr | ast.stmt | ast.pattern) -> Span:
    return source.span_of(node) or Span(node.lineno, 0, node.lineno, 0)


def removal(text: str) -> Change:
    """A whole statement going."""
    text = shortened(text, 2 * _CONTEXT + _MARKED)
    return Change(text, "", (0, len(text)), (0, 0))


class Excerpt:
    """An outermost expression, on one line and without its comments."""

    def __init__(self, code: Source, root: ast.expr) -> None:
        self._code = code
        span = span_of(code, root)
        self._text = text = code.text(span)
        self._first_line = span.line
        lengths = (len(line) + 1 for line in code.lines[span.line - 1 : span.end_line - 1])
        self._line_starts = list(accumulate(lengths, initial=-span.column))
        self._edits: list[_Edit] = []
        """In order, and never overlapping."""
        if span.line != span.end_line:
            for match in _STRING_OR_BREAK.finditer(text):
                if not match[1]:
                    start, end = match.span()
                    hugs = text[start - 1] in "([{" or text[end : end + 1] in ")]}"
                    self._edits.append(_Edit(start, end, "" if hugs else " "))

    def show(self, node: ast.expr) -> str:
        """A node's text as it now stands, short enough for a sentence."""
        return self._read(*self._locate(node), _QUOTED)

    def point(self, node: ast.expr) -> Change:
        """Mark a node and change nothing."""
        return self._change(*self._locate(node), None)

    def replace(self, node: ast.expr, text: str, bracketed: bool | None = None) -> Change:
        """Put `text` in a node's place.

        `bracketed` says whether the text needs brackets. If it is None, any that stand around
        the node are left alone, since they may belong to a call.
        """
        start, end = self._locate(node)
        if bracketed is not None:
            start, end = self._with_brackets(start, end)
            text = f"({text})" if bracketed else text
        # `not(1 + 2)` must not turn into `not3`.
        if start and self._text[start - 1].isalpha():
            text = f" {text}"
        if self._text[end : end + 1].isalpha():
            text = f"{text} "
        change = self._change(start, end, text)
        first = bisect_right(self._edits, start, key=_END)
        self._edits[first : bisect_left(self._edits, end, key=_START)] = [_Edit(start, end, text)]
        return change

    def _locate(self, node: ast.expr) -> tuple[int, int]:
        line, column, end_line, end_column = span_of(self._code, node)
        starts, first = self._line_starts, self._first_line
        return starts[line - first] + column, starts[end_line - first] + end_column

    def _with_brackets(self, start: int, end: int) -> tuple[int, int]:
        text = self._text
        while True:
            left, right = start - 1, end
            while left >= 0 and text[left] == " ":
                left -= 1
            while right < len(text) and text[right] == " ":
                right += 1
            if left < 0 or text[left] != "(" or text[right : right + 1] != ")":
                return start, end
            start, end = left, right + 1

    def _change(self, start: int, end: int, new: str | None) -> Change:
        left, right = self._tail(0, start, _CONTEXT), self._head(end, len(self._text), _CONTEXT)
        if len(left) > _CONTEXT:
            left = "… " + _from_a_gap(left[-_CONTEXT:])
        if len(right) > _CONTEXT:
            right = _from_a_gap(right[:_CONTEXT][::-1])[::-1] + " …"
        old = self._read(start, end, _MARKED)
        new = old if new is None else shortened(new, _MARKED)
        at = len(left)
        return Change(
            left + old + right, left + new + right, (at, at + len(old)), (at, at + len(new))
        )

    def _read(self, start: int, end: int, room: int) -> str:
        head = self._head(start, end, room)
        if len(head) <= room:
            return head
        half = (room - 3) // 2
        head, tail = head[:half], self._tail(start, end, half)[-half:]
        return f"{_from_a_gap(head[::-1])[::-1]} … {_from_a_gap(tail)}"

    def _head(self, start: int, end: int, room: int) -> str:
        """The edited text of a range, or just enough of its beginning to overfill `room`."""
        text, edits = "", self._edits
        index = bisect_right(edits, start, key=_END)
        while index < len(edits) and edits[index].start < end and len(text) <= room:
            edit = edits[index]
            text += self._text[start : min(edit.start, start + room + 1)] + edit.text
            start, index = edit.end, index + 1
        return text + self._text[start : min(end, start + room + 1)]

    def _tail(self, start: int, end: int, room: int) -> str:
        """Like `_head`, from the other end."""
        text, edits = "", self._edits
        index = bisect_left(edits, end, key=_START) - 1
        while index >= 0 and edits[index].end > start and len(text) <= room:
            edit = edits[index]
            text = edit.text + self._text[max(edit.end, end - room - 1) : end] + text
            end, index = edit.start, index - 1
        return self._text[max(start, end - room - 1) : end] + text


def _from_a_gap(text: str) -> str:
    """Drop the start of a cut text up to a nearby space, so that `3600` is not read as `00`."""
    return text[text.find(" ", 0, 12) + 1 :]
