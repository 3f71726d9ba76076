"""The whole `%%dis` call against its peers, taking turns in one real kernel."""

from importlib.util import find_spec

from tests.benchmarks.cells import PROGRAMS
from tests.benchmarks.common import kernel_in, magic_call, ms, table, time_in_turns

# x-python shows its stack through logging, as its command's -vv does. It runs on 3.11 only.
X_PYTHON = """
def _x_python(source):
    import io, logging, xpython.vm
    handler, logger = logging.StreamHandler(io.StringIO()), logging.getLogger("xpython")
    logger.handlers, logger.level, logger.propagate = [handler], logging.DEBUG, False
    names = {"__name__": "__main__", "__builtins__": __builtins__}
    xpython.vm.PyVM().run_code(compile(source, "<cell>", "exec"), f_globals=names)
    global _x_lines
    _x_lines = handler.stream.getvalue().count("\\n")
"""


def run(folder):
    with kernel_in(folder) as kernel:
        kernel.run("%load_ext jupyter_python_tutor\n%load_ext snoop\n" + X_PYTHON)
        columns = ["Program", "Steps", "`%%dis`", "`%%pytutor`", "Faster", "Output", "Smaller"]
        columns.append("`%%snoop`")
        table(columns + ["x-python", "Faster"] * bool(find_spec("xpython")), rows(kernel))


def rows(kernel):
    for name, cell in PROGRAMS.items():
        calls = [magic_call(magic, "", cell) for magic in ("dis", "pytutor", "snoop")]
        calls += [f"_x_python({cell!r})"] * bool(find_spec("xpython"))
        (ours, size), (theirs, their_size), (snoop, _), *emulated = time_in_turns(kernel, calls)
        steps = kernel.ask("len(trace.steps)")
        row = [name, f"{steps:,}", ms(ours), ms(theirs), f"{theirs / ours:.1f}x"]
        row += [f"{size / 1000:.0f} kB", f"{their_size / size:.1f}x", ms(snoop)]
        for took, _ in emulated:
            stepped = kernel.ask("_x_lines") > steps
            row += [ms(took), f"{took / ours:.0f}x"] if stepped else ["does not step it", ""]
        yield row
