from contextlib import contextmanager
from statistics import median

from tests.kernel import Kernel


@contextmanager
def kernel_in(folder, magics=True):
    kernel = Kernel(folder, magics)
    try:
        yield kernel
    finally:
        kernel.close()


def time_once(kernel, statement):
    """Seconds as measured inside the kernel, and the bytes of output that were sent."""
    clock = "__import__('time').perf_counter()"
    reply = kernel.run(f"_started = {clock}\n{statement}\n_took = {clock} - _started")
    assert reply.status == "ok", reply.text("error")[-1000:]
    return kernel.ask("_took"), reply.size


def time_in_turns(kernel, statements, repeats=7):
    """The median time and size of each statement, after one round to warm up."""
    rounds = [[time_once(kernel, each) for each in statements] for _ in range(repeats + 1)][1:]
    return [tuple(map(median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


def magic_call(name, options, cell):
    return f"get_ipython().run_cell_magic({name!r}, {options!r}, {cell!r})"


def table(columns, rows):
    """Print Markdown, a row at a time."""
    print("| " + " | ".join(columns) + " |\n" + "| --- " * len(columns) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def ms(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"
