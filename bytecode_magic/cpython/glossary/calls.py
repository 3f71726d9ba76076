"""Calls and returns.

A call's two lowest slots hold the callable and NULL, in an order that depends on the version, or
the callable and its first argument. That argument is usually `self`, but the compiler also uses
the slot for decorators, comprehensions, `assert` messages and the end of a `with` block.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from ...english import counted, listed
from ...model import Instruction, Listing
from ..version import WITH_KEEPS_SELF
from .behaviour import NULL_BELOW_CALLABLE
from .entry import Context, Entry, Labels, Site, Stories, Story, story, taken
from .labels import CALLABLE, NO_INDEX, NO_SELF, SELF, fitting
from .surroundings import after, before, origin

_ARGUMENT, _NO_KEYWORDS = "argument", "no keywords"
_MOST_SHOWN = 3
_NAMES = re.compile(r"\('\w+'(, '\w+')*,?\)")
_NULL_PURPOSE = {
    NO_SELF: "It tells the coming call that no `self` was pushed.",
    _NO_KEYWORDS: "It tells the coming call that there are no keyword arguments.",
    NO_INDEX: "It takes the place of an index, which is not needed here.",
}
# Each of these, when it fills one of a call's two lowest slots, fills it for the sake of `self`.
_PREPARES_SELF = ("LOAD_METHOD", "LOAD_SPECIAL", "PUSH_NULL")
_MAY_PREPARE_SELF = ("LOAD_ATTR", "LOAD_GLOBAL", "LOAD_SUPER_ATTR")


def null_context(instruction: Instruction, listing: Listing) -> Context:
    """The label of the NULL that an instruction pushes."""
    following = after(instruction, listing)
    if following.opname == "CALL_FUNCTION_EX":
        return (_NO_KEYWORDS,)
    if following.opname == "FOR_ITER" or after(following, listing).opname == "SEND":
        return (NO_INDEX,)
    return (NO_SELF,)


def _push_null(site: Site) -> Story:
    (label,) = site.context
    return story("", f"pushes an empty slot, {{out0}}. {_NULL_PURPOSE[label]}", gives=(label,))


def _keywords(text: str) -> Context:
    """The names in a tuple's text. A long tuple is cut short, and gives one empty name."""
    return tuple(re.findall(r"\w+", text)) if _NAMES.fullmatch(text) else ("",)


def _ends_with_block(instruction: Instruction, listing: Listing) -> bool:
    if instruction.arg != (3 if WITH_KEEPS_SELF else 2):
        return False
    pusher, _ = origin(instruction, listing, 0) or (instruction, 0)
    if pusher.opname == "LOAD_SPECIAL":
        return "exit" in pusher.argrepr
    return pusher.opname in ("BEFORE_WITH", "BEFORE_ASYNC_WITH")


def _call_context(instruction: Instruction, listing: Listing) -> Context:
    """The second slot's label if neither is NULL, whether it ends a `with`, then any keywords."""
    first = _ARGUMENT
    if found := origin(instruction, listing, 0 if NULL_BELOW_CALLABLE else 1):
        pusher = found[0]
        # `dis` writes the flag after or before the name, as in "greet + NULL|self".
        flagged = pusher.opname in _MAY_PREPARE_SELF and pusher.argrepr != pusher.names[0]
        if flagged or pusher.opname in _PREPARES_SELF:
            first = SELF
    previous = before(instruction, listing)
    if instruction.opname == "CALL_KW" or previous.opname == "KW_NAMES":
        return (first, "", *_keywords(previous.argrepr))
    return (first, "with" if _ends_with_block(instruction, listing) else "")


class _Layout(NamedTuple):
    """One way that a call's two lowest slots can be filled."""

    given: str
    labels: Labels
    callable: int
    first_argument: int


_NULL, _CALLABLE = (0, 1) if NULL_BELOW_CALLABLE else (1, 0)
_WITHOUT_SELF = _Layout(
    f"in{_NULL}=NULL",
    (NO_SELF, CALLABLE) if NULL_BELOW_CALLABLE else (CALLABLE, NO_SELF),
    _CALLABLE,
    2,
)


def _layouts(site: Site) -> list[_Layout]:
    first = site.context[0]
    with_class = [_Layout("in1=type", (CALLABLE, "class"), 0, 1)] if first == SELF else []
    return [_WITHOUT_SELF, *with_class, _Layout("", (CALLABLE, first), 0, 1)]


def _argument_labels(site: Site) -> Labels:
    keywords = site.context[2:]
    if keywords == ("",):
        return (_ARGUMENT,) * site.arg
    named = tuple(fitting(f"{name}=", "keyword") for name in keywords)
    return (_ARGUMENT,) * (site.arg - len(named)) + named


def _arguments(site: Site, first: int) -> str:
    slots, keywords = range(first, site.arg + 2), site.context[2:]
    if site.context[1]:
        return "three `None`s, to tell it that the `with` block raised nothing"
    if not slots:
        return "no arguments"
    if len(slots) > _MOST_SHOWN or keywords == ("",):
        # The count is of the arguments that the source shows, which `self` is not among.
        if first == 1:
            return f"{{in1}} and {counted(site.arg, 'more argument')}"
        return counted(site.arg, "argument")
    prefixes = [""] * (len(slots) - len(keywords)) + [f"`{name}=`" for name in keywords]
    return listed(prefix + taken(slot) for prefix, slot in zip(prefixes, slots, strict=True))


def _call(site: Site) -> Stories:
    names = ("keywords",) if site.opname == "CALL_KW" else ()
    stories = []
    for layout in _layouts(site):
        call = f"{taken(layout.callable)} with {_arguments(site, layout.first_argument)}"
        stories.append(
            story(
                f"call {call}",
                f"calls {call}, and pushes the result, {{out0}}.",
                takes=layout.labels + _argument_labels(site) + names,
                given=layout.given,
                method="__call__",
                c="PyObject_Vectorcall",
            )
        )
    return stories


def _precall(site: Site) -> Stories:
    arguments = _argument_labels(site)
    stories = [
        story(
            "",
            "splits the bound method into its function, {out0}, and its `self`, {out1}.",
            takes=_WITHOUT_SELF.labels + arguments,
            gives=(CALLABLE, SELF),
            given="in0=NULL, in1=method",
        )
    ]
    for layout in _layouts(site):
        sentence = f"gets ready to call {taken(layout.callable)}. The stack stays as it is."
        takes = layout.labels + arguments
        stories.append(story("", sentence, takes=takes, gives=layout.labels, given=layout.given))
    return stories


def _keyword_names(site: Site) -> Story:
    if site.context == ("",):
        return story("", "notes the names of the coming call's keyword arguments.")
    names = listed(f"`{name}`" for name in site.context)
    return story("", f"notes that the coming call passes {names} by keyword.")


def _call_unpacked(site: Site) -> Stories:
    def unpacked(arguments: str, keywords: Labels, given: str = "") -> Story:
        call = f"{taken(_CALLABLE)} with {arguments}"
        return story(
            f"call {call}",
            f"calls {call}, and pushes the result, {{out0}}.",
            takes=(*_WITHOUT_SELF.labels, "arguments", *keywords),
            given=given,
            method="__call__",
            c="PyObject_Call",
        )

    positional = "the arguments in {in2}"
    if site.takes == 3:
        return unpacked(positional, ())
    return [
        unpacked(positional, (_NO_KEYWORDS,), "in3=NULL"),
        unpacked(f"{positional} and the keywords in {{in3}}", ("keywords",)),
    ]


def _return_context(instruction: Instruction, listing: Listing) -> Context:
    """Whether the frame is one that can pause."""
    prologue = takewhile(
        lambda each: (each.opname, each.arg) != ("RESUME", 0), listing.instructions
    )
    pauses = any(each.opname == "RETURN_GENERATOR" for each in prologue)
    return ("pauses" if pauses else "",)


def _return(site: Site) -> Story:
    (pauses,) = site.context
    # The constant of RETURN_CONST is never on the stack.
    value = "{in0}" if site.takes else "{arg}"
    returns = "pops {in0} and returns it" if site.takes else f"returns {value}"
    if site.kind != "function":
        ending = {
            "expression": " as the cell's result.",
            "statement": ", which ends the statement.",
            "module": ", which ends the script.",
            "class": ", which ends the class body.",
        }[site.kind]
    else:
        ending = ". This frame is finished and cannot resume." if pauses else " to the caller."
    return story(f"return {value}", returns + ending)


_CALLING = (
    "It pops them all and pushes the result. A Python function is entered directly, in a new frame "
    "with a stack of its own; other callables go through `PyObject_Vectorcall`."
)
_LOWEST = (
    "an empty slot (NULL) and a callable, or a callable and its first argument"
    if NULL_BELOW_CALLABLE
    else "a callable, then `self` or an empty slot (NULL)"
)

ENTRIES = {
    "PUSH_NULL": Entry(
        "Pushes an empty slot, shown as NULL. It is not an object, and not `None`. It fills a "
        "place that a later instruction expects, most often the place of `self` in a call.",
        _push_null,
        null_context,
    ),
    "CALL": Entry(
        f"Makes a call from the slots on the stack: {_LOWEST}, then the arguments. {_CALLING}",
        _call,
        _call_context,
    ),
    "CALL_KW": Entry(
        "Makes a call like CALL, with one more slot on top: a tuple that names the last "
        f"arguments, which are passed by keyword. {_CALLING}",
        _call,
        _call_context,
    ),
    "PRECALL": Entry(
        "Comes just before CALL. If the callable is a bound method with an empty slot under it, "
        "those two slots become the method's function and its `self`.",
        _precall,
        _call_context,
    ),
    "KW_NAMES": Entry(
        "Tells the next call that its last arguments are passed by keyword, and their names. The "
        "values are on the stack already; the names never go there.",
        _keyword_names,
        lambda instruction, listing: _keywords(instruction.argrepr),
    ),
    "CALL_FUNCTION_EX": Entry(
        "Makes a call whose arguments come packed, as in `f(*args, **kwargs)`: the positional "
        "ones in one object and any keywords in a dictionary. It pops them with the callable and "
        "pushes the result.",
        _call_unpacked,
    ),
    "RETURN_VALUE": Entry(
        "Pops a value, ends the running frame and hands the value to whatever ran it. All code "
        "that finishes returns something, which is `None` if it has nothing else to give.",
        _return,
        _return_context,
    ),
    "RETURN_CONST": Entry(
        "Ends the running frame and hands a constant to whatever ran it, without pushing it "
        "first. All code that finishes returns something, which is `None` if it has nothing else "
        "to give.",
        _return,
        _return_context,
    ),
}
