"""Each feature through the interface that users call, on three lines and on 1,000."""

import subprocess
import sys
import time
from statistics import median
from textwrap import indent

from tests.benchmarks import common
from tests.benchmarks.cells import THREE_LINES, long_cell
from tests.benchmarks.common import kernel_in, magic_call, ms, time_in_turns, time_once
from tests.kernel import environment

CELLS = THREE_LINES, long_cell(1000)
LAST = "\nz = 1\nz + z"
CALLS = {
    **{
        f"`%%{name} {options}`".replace(" `", "`"): (
            lambda cell, name=name, options=options: magic_call(name, options, cell)
        )
        for name, options in [
            *(("dis", ""), ("ast", ""), ("fold", ""), ("dis", "--script"), ("dis", "--no-run")),
            *(("dis", "--text"), ("dis", "--quiz"), ("dis", "--specialized")),
            ("dis", "--into heapq"),
            ("dis", f"--python {sys.executable}"),
        ]
    },
    "`%%dis --compare`": lambda cell: magic_call("dis", "--compare", f"{cell}\n# ---\n{cell}"),
    "`%%dis --compare --time`": lambda cell: magic_call(
        "dis", "--compare --time", f"{cell}\n# ---\n{cell}"
    ),
    "`%dis f`": lambda cell: f"get_ipython().run_line_magic('dis', 'f{CELLS.index(cell)}')",
    "`%dis f()`": lambda cell: f"get_ipython().run_line_magic('dis', 'f{CELLS.index(cell)}()')",
    "`%%fold --time`": lambda cell: magic_call("fold", "--time", cell),
    "checking a `PredictStack` answer": lambda cell: (
        f"pile = [1]; Lesson(PredictStack('pile', {cell + LAST!r}, before='z + z')).check('pile')"
    ),
    "`record`": lambda cell: f"record({cell!r})",
    "`record`, reading every step": lambda cell: f"list(record({cell!r}).steps)",
    "`folds`": lambda cell: f"folds({cell!r})",
    "`to_html(record(...))`": lambda cell: f"to_html(record({cell!r}))",
    "`Stepper(record(...))`": lambda cell: f"Stepper(record({cell!r})).close()",
    "the same, displayed": lambda cell: f"display(Stepper(record({cell!r})))",
}


def run(folder):
    common.table(["Call", "3 lines", "1,000 lines"], rows(folder))


def rows(folder):
    loads, firsts = [], []
    for _ in range(3):
        with kernel_in(folder, magics=False) as kernel:
            loads.append(time_once(kernel, "%load_ext bytecode_magic")[0])
            firsts.append(time_once(kernel, magic_call("dis", "", CELLS[0]))[0])
    yield "`%load_ext`", ms(median(loads)), ""
    yield "the first `%%dis` in a kernel", ms(median(firsts)), ""
    with kernel_in(folder) as kernel:
        kernel.run("from bytecode_magic import Stepper, folds, record, to_html")
        for number, cell in enumerate(CELLS):
            kernel.run(f"def f{number}():\n{indent(cell, '    ')}")
        kernel.run("from bytecode_magic.classroom import Lesson, PredictStack")
        for name, call in CALLS.items():
            timings = [
                time_in_turns(kernel, [call(cell)], repeats)[0][0]
                for cell, repeats in zip(CELLS, (7, 3), strict=True)
            ]
            yield name.replace(sys.executable, "PATH"), *map(ms, timings)
    yield "`bytecode-magic export`", *(ms(export(folder, cell)) for cell in CELLS)


def export(folder, cell):
    (folder / "cell.py").write_text(cell)
    command = [sys.executable, "-m", "bytecode_magic", "export", "cell.py"]
    timings = []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run(
            command, cwd=folder, env=environment(folder), check=True, capture_output=True
        )
        timings.append(time.perf_counter() - started)
    return median(timings)
