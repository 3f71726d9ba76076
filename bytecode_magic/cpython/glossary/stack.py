"""Constants, plain moves on the stack, and instructions that do next to nothing."""

from itertools import combinations

from ...model import Instruction, Listing
from ..version import ITERATORS_HAVE_INDEX
from . import labels
from .entry import Context, Entry, Labels, Site, Stories, Story, argrepr, story, when
from .surroundings import after, before, origin

_CONSTANT = "pushes the constant {out0}."
_SHORTCUT = "pushes {out0}, to check that the name in the code still means this built-in."
_COMMON = {
    "AssertionError": "pushes {out0}, because the assertion failed.",
    "NotImplementedError": "pushes {out0}, to turn down a format of annotations.",
    "<built-in function all>": _SHORTCUT,
    "<built-in function any>": _SHORTCUT,
    "list": _SHORTCUT,
    "set": _SHORTCUT,
    "tuple": _SHORTCUT,
}


def _common_constant(site: Site) -> Story:
    return story("push a constant", _COMMON.get(site.context[0], _CONSTANT))


def _pop_context(instruction: Instruction, listing: Listing) -> Context:
    """Whether the value can only be the one that a `yield` gave back."""
    previous = before(instruction, listing)
    resumed = previous.opname == "RESUME" and (previous.arg or 0) & 3 == 1
    return ("sent",) if resumed and not instruction.jumped_to else ()


def _pop(site: Site) -> Story:
    if site.context:
        return story("", "pops {in0}, which was sent in to resume this frame, and discards it.")
    index = when("in0=raw integer", "pops the loop's index, {in0}, and discards it.")
    return story("", *([index] if ITERATORS_HAVE_INDEX else []), "pops {in0} and discards it.")


def _copy_context(instruction: Instruction, listing: Listing) -> Context:
    """A handler that is left by an exception starts with COPY 3 and POP_EXCEPT."""
    leaving = instruction.arg == 3 and after(instruction, listing).opname == "POP_EXCEPT"
    return (labels.SAVED, labels.RAISED_AT, labels.EXCEPTION) if leaving else ()


def _copy(site: Site) -> Story:
    if site.context:
        return story(
            "",
            "pushes the saved {in0} again, because an exception is leaving the handler.",
            takes=site.context,
            gives=(*site.context, labels.SAVED),
        )
    return story("", "pushes {in0} again. Both slots now hold the same object.")


def _lasting_labels(instruction: Instruction) -> Labels:
    """The labels of what an instruction pushes, if SWAP may come to move it."""
    match instruction.opname:
        case "GET_ITER" | "FOR_ITER":
            return labels.INDEXED if ITERATORS_HAVE_INDEX else labels.ITERATOR
        case "GET_AITER":
            return labels.ITERATOR[:1]
        case "LOAD_FAST_AND_CLEAR":
            return labels.old_value(instruction.names[0])
        case "LOAD_SPECIAL":
            return (instruction.argrepr, labels.SELF)
        case "BEFORE_WITH":
            return ("__exit__",)
        case "BEFORE_ASYNC_WITH":
            return ("__aexit__",)
        case "PUSH_EXC_INFO":
            return (labels.SAVED, labels.EXCEPTION)
    return ()


def _swap_context(instruction: Instruction, listing: Listing) -> Context:
    """The label of each slot. A label belongs to its slot, so SWAP has to hand them all on."""
    found = []
    for slot in range(instruction.takes):
        pusher, index = origin(instruction, listing, slot) or (instruction, 0)
        found.append("".join(_lasting_labels(pusher)[index : index + 1]))
    return tuple(found)


def _swap(site: Site) -> Stories:
    if site.arg <= 2:
        sentence = "swaps the top two slots, so that {in0} is now above $top."
    else:
        sentence = "swaps $top, on top, with {in0}, further down."
    optional = [slot for slot, label in enumerate(site.context) if label in labels.WHEN_NULL]
    stories = []
    for count in reversed(range(len(optional) + 1)):
        for empty in combinations(optional, count):
            takes = tuple(
                labels.WHEN_NULL[label] if slot in empty else label
                for slot, label in enumerate(site.context)
            )
            gives = (*takes[-1:], *takes[1:-1], *takes[:1])
            condition = ", ".join(f"in{slot}=NULL" for slot in empty)
            stories.append(story("", sentence, takes=takes, gives=gives, given=condition))
    return stories


def _resume(site: Site) -> Story:
    # The higher bits tell a second kind of start, and how deep in `try` blocks a pause is.
    pause = {1: "`yield`", 2: "`yield from`", 3: "`await`"}.get(site.arg & 3)
    return story(
        "", f"marks where the code goes on after {pause}." if pause else "marks the start."
    )


ENTRIES = {
    "LOAD_CONST": Entry(
        "Pushes a constant. The compiler made the object beforehand and stored it with the code, "
        "so every run of this instruction pushes that same object.",
        story("push a constant", _CONSTANT),
    ),
    "LOAD_SMALL_INT": Entry(
        "Pushes a whole number from 0 to 255. The number is the instruction's own argument, and "
        "CPython keeps one ready-made object for each of them.",
        story("push a small integer", "pushes the small integer {out0}."),
    ),
    "LOAD_COMMON_CONSTANT": Entry(
        "Pushes one of a few objects that the interpreter always has at hand. No name is looked "
        "up, so no variable can change what is pushed.",
        _common_constant,
        argrepr,
    ),
    "LOAD_ASSERTION_ERROR": Entry(
        "Pushes the built-in class `AssertionError` for an `assert` that has failed. No name is "
        "looked up, so no variable can change what is pushed.",
        story("push `AssertionError`", _COMMON["AssertionError"]),
    ),
    "POP_TOP": Entry(
        "Removes the top slot of the stack. This is what becomes of a value that nothing uses, "
        "such as the result of a call that stands alone on its line.",
        _pop,
        _pop_context,
    ),
    "COPY": Entry(
        "Pushes what is already in a slot of the stack; the argument counts from the top, which "
        "is 1. Only the reference is copied, never the object.",
        _copy,
        _copy_context,
    ),
    "SWAP": Entry(
        "Exchanges the top slot with a lower one; the argument counts from the top, which is 1.",
        _swap,
        _swap_context,
    ),
    "NOP": Entry(
        "Does nothing. The compiler leaves one where a line such as `pass` or `try:` has no work "
        "of its own, so that a debugger can still stop on that line.",
        story("", "does nothing."),
    ),
    "NOT_TAKEN": Entry(
        "Does nothing. It marks the path on which a branch did not jump, so that tools such as "
        "coverage meters can tell the two paths apart.",
        story("", "does nothing. It marks the path that did not jump."),
    ),
    "EXTENDED_ARG": Entry(
        "An instruction has one byte for its argument, which is enough for 0 to 255. This prefix "
        "supplies a further byte to the instruction after it.",
        story("", "supplies a further byte for the next instruction's argument."),
    ),
    "RESUME": Entry(
        "Marks where code starts, or goes on after a pause. It leaves the stack alone and gives "
        "the interpreter a moment for its own chores, such as telling a debugger.",
        _resume,
    ),
    "CACHE": Entry(
        "Spare room after an instruction, where the interpreter notes what it has seen in order "
        "to run that instruction faster. It is skipped, never run.",
        story("", "is room for the interpreter's notes, and is never run."),
    ),
}
