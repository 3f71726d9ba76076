"""Aligned listings keep every instruction in order, and mark what differs."""

import random
from functools import cache

import pytest

from bytecode_magic import record
from bytecode_magic.analysis import alignment
from bytecode_magic.analysis.sidebyside import side_by_side


def table(*sources):
    return side_by_side(
        "ABCD"[: len(sources)], [record(s, run=False).listings for s in sources], ""
    )


def marked(result):
    return [[cell and cell.opname for cell in row.cells] for row in result.rows if row.differs]


def longest_common(left, right):
    @cache
    def length(a, b):
        if a == len(left) or b == len(right):
            return 0
        if left[a] == right[b]:
            return 1 + length(a + 1, b + 1)
        return max(length(a + 1, b), length(a, b + 1))

    return length(0, 0)


@pytest.mark.parametrize("seed", range(30))
def test_as_many_items_match_as_can(seed):
    chance = random.Random(seed)
    columns = [[(chance.choice("abcd"),) for _ in range(chance.randrange(25))] for _ in range(3)]
    rows = alignment.line_up(columns)
    for number, column in enumerate(columns):
        assert [row[number] for row in rows if row[number] is not None] == list(range(len(column)))
    left, right, _ = columns
    matches = sum(None not in (a, b) and left[a] == right[b] for a, b, _ in rows)
    assert matches == longest_common(left, right)


def test_columns_too_long_for_one_table_are_halved(monkeypatch):
    monkeypatch.setattr(alignment, "_MOST_PAIRS", 100)
    left = [(n,) for n in range(60)]
    assert alignment.line_up([left, [*left[:-1], (-1,)]]) == [[n, n] for n in range(60)]


def test_equal_listings_have_no_marks_and_no_bookkeeping():
    result = table("x = y\nz = x", "x = y\nz = x")
    assert [row.cells[0].opname for row in result.rows] == ["LOAD_NAME", "STORE_NAME"] * 2
    assert not marked(result)
    assert [column.count for column in result.columns] == [4, 4]


def test_an_extra_instruction_gets_a_gap():
    assert marked(table("x = y", "x = -y")) == [[None, "UNARY_NEGATIVE"]]


def test_columns_that_agree_stay_level():
    result = table("x = a", "x = -a + b", "x = -a + b")
    assert all(row.cells[1] == row.cells[2] for row in result.rows)


def test_nops_do_not_pull_work_apart():
    result = table("def f():\n 1\n 2\n 3\n a\n b", "def f():\n a\n 1\n 2\n 3\n b")
    assert all(set(row) == {"NOP", None} for row in marked(result))


def test_a_jump_is_compared_by_where_it_lands():
    tail = "\n d; e; f; g; h"
    shifted = table("def f():\n 1\n if a: b" + tail, "def f():\n if a: b" + tail)
    assert marked(shifted) == [["NOP", None]]
    moved = table("def f():\n if a: b; c" + tail, "def f():\n if a: b\n c" + tail)
    assert ["JUMP" in row[0] for row in marked(moved)] == [True]


def test_a_branch_does_not_seem_to_run_into_its_else():
    cells = [row.cells[0] for row in table("if a: x = y\nelse: x = z", "").rows]
    last = max(at for at, cell in enumerate(cells) if cell.argrepr == "z")
    assert cells[last - 1].opname.startswith("RETURN")
    assert "ends its top-level statement" in cells[last - 1].note


def test_nested_code_is_paired_under_headings():
    def headings(*sources):
        return [row.heading for row in table(*sources).rows if not row.cells]

    assert headings("def f(): pass", "def g(): pass") == ["function f / function g"]
    assert headings("class A: pass\ndef g(): pass", "def g(): pass") == ["class A", "function g"]


def test_thousands_of_repetitive_rows():
    lines = [f"x = a + b{n % 3}" for n in range(1250)]
    result = table("\n".join(lines), "\n".join([*lines[:600], "y = c", *lines[600:]]))
    assert len(result.rows) == 5002
    assert len(marked(result)) == 2
