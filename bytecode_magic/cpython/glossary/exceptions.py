"""Raising and handling exceptions, and `with` blocks."""

from ..version import HAS_MONITORING, WITH_KEEPS_SELF
from .entry import Entry, Labels, Site, Stories, Story, result, story, when
from .labels import EXCEPTION, NO_SELF, RAISED_AT, SAVED, SELF


def _always_raises(attempt: str, raised: str, takes: Labels = (), plain: str = "") -> Story:
    """`plain` is the sentence without `{error}`, for a step whose exception was not seen."""
    return story(attempt, plain or raised, takes=takes, raised=raised)


def _raise(site: Site) -> Story:
    if site.arg == 0:
        plain = "raises the exception being handled again, or `RuntimeError` if there is none."
        # `sys.settrace` is not told which exception a bare `raise` raises.
        seen = "runs a bare `raise`, which raises {error}." if HAS_MONITORING else plain
        return _always_raises("raise the exception being handled again", seen, plain=plain)
    # What is raised need not be the operand: a class is called first, and `raise 5` is a TypeError.
    if site.arg == 1:
        return _always_raises("raise {in0}", "raises {error}.", (EXCEPTION,), "raises {in0}.")
    return _always_raises(
        "raise {in0} from {in1}",
        "runs `raise` with {in1} as the cause, which raises {error}.",
        (EXCEPTION, "cause"),
        "raises {in0} with {in1} as the cause.",
    )


def _reraise(site: Site) -> Story:
    below = (RAISED_AT, SAVED)[: site.arg]
    return _always_raises("raise $top again", "pops $top and raises it again.", (*below, EXCEPTION))


def _exit_with_exception(site: Site) -> Stories:
    def call(*own: str, given: str = "") -> Story:
        return story(
            "tell {in0} about $top",
            f"calls {{in0}} to tell it about $top, and pushes the result, {result(site.takes)}.",
            takes=("exit method", *own, RAISED_AT, SAVED, EXCEPTION),
            gives=("", *own, RAISED_AT, SAVED, EXCEPTION),
            given=given,
            c="PyObject_Vectorcall",
        )

    return [call(NO_SELF, given="in1=NULL"), call(SELF)] if WITH_KEEPS_SELF else call()


def _enter(enter: str, leave: str) -> Story:
    return story(
        "start a `with` block on {in0}",
        f"pushes the `{leave}` of {{in0}} for later, then calls `{enter}` and pushes {{out1}}.",
        takes=("manager",),
        gives=(leave,),
        method=enter,
    )


LEFT_TO_RAISE = story(
    "work out what is left to raise after `except*`",
    when("out0=NoneType", "finds nothing left to raise after `except*`, so it pushes {out0}."),
    "works out what is left to raise after `except*` and pushes {out0}.",
    takes=("original", "left over"),
)

ENTRIES = {
    "RAISE_VARARGS": Entry(
        "Does `raise`. Its argument says how many slots it pops: none to raise the current "
        "exception again, one for an exception, and two for `raise ... from ...`. Given a class, "
        "it makes an instance to raise.",
        _raise,
    ),
    "RERAISE": Entry(
        "Pops an exception and raises it again. This is how an exception travels on when no "
        "`except` matches it, or after clean-up such as a `finally` block.",
        _reraise,
    ),
    "PUSH_EXC_INFO": Entry(
        "Starts a handler, with the exception on top of the stack. That becomes the exception "
        "being handled. The one that had this role before, usually `None`, is saved under it.",
        story(
            "",
            when(
                "out0=NoneType",
                "starts handling {in0}. The {out0} under it records that no other exception was "
                "being handled.",
            ),
            "starts handling {in0} and saves the previous exception, {out0}, under it.",
            takes=(EXCEPTION,),
            gives=(SAVED, EXCEPTION),
        ),
    ),
    "POP_EXCEPT": Entry(
        "Ends a handler. It pops what PUSH_EXC_INFO saved, and that is once more the exception "
        "being handled; it is usually `None`.",
        story(
            "",
            when("in0=NoneType", "ends the handler and pops the saved {in0}."),
            "ends the handler and goes back to handling the saved {in0}.",
            takes=(SAVED,),
        ),
    ),
    "CHECK_EXC_MATCH": Entry(
        "Does the test of an `except` clause. It pops a class, or a tuple of classes, and pushes "
        "whether the exception under it is an instance of one. The exception stays.",
        story(
            "match {in0} against {in1}",
            "tests whether {in0} matches {in1} and pushes {out1}.",
            takes=(EXCEPTION, "class"),
            c="PyErr_GivenExceptionMatches",
        ),
    ),
    "CHECK_EG_MATCH": Entry(
        "Does the test of an `except*` clause, by splitting an exception group. It pushes the "
        "part that does not match, then the part that does, with `None` for an empty part.",
        story(
            "match {in0} against {in1}",
            when(
                "out1=NoneType", "finds nothing in {in0} that matches {in1}, so it pushes {out1}."
            ),
            when("out0=NoneType", "finds that everything matches {in1} and pushes {out1}."),
            "splits off {out1}, which matches {in1}, and leaves {out0}.",
            takes=(EXCEPTION, "class"),
            gives=("unmatched", "matched"),
        ),
    ),
    "PREP_RERAISE_STAR": Entry(
        "Ends a `try` with `except*` clauses. It combines whatever was not handled with whatever "
        "the clauses raised, and pushes that, or `None` if nothing is left.",
        LEFT_TO_RAISE,
    ),
    "BEFORE_WITH": Entry(
        "Starts a `with` block. It pops the context manager, pushes its `__exit__` method for the "
        "end of the block, then calls `__enter__` and pushes the result.",
        _enter("__enter__", "__exit__"),
    ),
    "BEFORE_ASYNC_WITH": Entry(
        "Starts an `async with` block. It pops the context manager, pushes its `__aexit__` method "
        "for the end of the block, then calls `__aenter__` and pushes the result to be awaited.",
        _enter("__aenter__", "__aexit__"),
    ),
    "WITH_EXCEPT_START": Entry(
        "Runs when an exception leaves a `with` block. It calls the manager's `__exit__` (or "
        "`__aexit__`) with the exception's class, the exception and its traceback. If the answer "
        "counts as true, the exception goes no further.",
        _exit_with_exception,
    ),
}
