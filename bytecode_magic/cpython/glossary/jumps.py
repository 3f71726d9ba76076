"""Jumps, `for` loops and the tests of a `match` statement."""

from ...model import Instruction, Listing
from ..version import ITERATORS_HAVE_INDEX
from .behaviour import GET_ITERATOR, LOOP_LEAVES_ITERATOR
from .entry import Context, Entry, Site, Stories, Story, result, story, when
from .labels import INDEXED, ITERATOR
from .operators import IMPLIED_TRUTH, TRUTH

HAS_INDEX = "in1=raw integer"

# What is known of the value when the jump is taken, and when it is not.
_VERDICTS = {
    "FALSE": ("counts as false", "counts as true"),
    "TRUE": ("counts as true", "counts as false"),
    "NONE": ("is `None`", "is not `None`"),
    "NOT_NONE": ("is not `None`", "is `None`"),
}


def _branch_context(instruction: Instruction, listing: Listing) -> Context:
    """A jump to the very next instruction looks the same whether it is taken or not."""
    following = instruction.offset + 2 * (1 + instruction.caches)
    return ("nowhere",) if instruction.target == following else ()


def _branch(test: str, direction: str = "") -> Entry:
    jumps, stays = _VERDICTS[test]
    about_truth = "NONE" not in test
    method, c = IMPLIED_TRUTH if about_truth else ("", "")
    jump = f"jumps {'back ' if direction == 'BACKWARD' else ''}to $target"

    # "True, which counts as true" and "None, which is None" would only puzzle.
    evident = "in0=bool" if about_truth else "in0=NoneType"

    def tell(site: Site) -> Story:
        outcomes = (
            when(f"jumped, {evident}", f"pops {{in0}}, so it {jump}."),
            when("jumped", f"pops {{in0}}, which {jumps}, so it {jump}."),
            when(evident, "pops {in0}, so it does not jump."),
            f"pops {{in0}}, which {stays}, so it does not jump.",
        )
        same = ("pops {in0}. Whether or not it jumps, the next instruction is the same.",)
        return story(
            "test whether {in0} counts as true" if about_truth else "",
            *(same if site.context else outcomes),
            takes=("condition",) if about_truth else (),
            method=method,
            c=c,
        )

    way = f" {direction.lower()}" if direction else ""
    general = (
        f"Pops a value and jumps{way} if it {jumps}. Otherwise the next instruction runs. "
        "Jumps like this one are what `if` and `while` are made of."
    )
    return Entry(general, tell, _branch_context)


def _short_circuit(test: str, keyword: str) -> Entry:
    jumps, stays = _VERDICTS[test]
    return Entry(
        f"Does `{keyword}`. If the top of the stack {jumps}, it stays as the result and the right "
        "side is skipped. Otherwise it is popped and the right side runs.",
        story(
            "test whether {in0} counts as true",
            when("jumped, in0=bool", "keeps {in0} as the result and jumps to $target."),
            when("jumped", f"keeps {{in0}}, which {jumps}, as the result and jumps to $target."),
            when("in0=bool", "pops {in0}, so it does not jump."),
            f"pops {{in0}}, which {stays}, so it does not jump.",
            method=TRUTH[0],
            c=TRUTH[1],
        ),
    )


def _get_iter(site: Site) -> Story:
    pushed = "{out0} and an empty slot" if ITERATORS_HAVE_INDEX else "{out0}"
    slot = ", and pushes an empty slot" if ITERATORS_HAVE_INDEX else ""
    indexed = "keeps {in0} and pushes the index {out1}. No iterator object is needed."
    return story(
        "get an iterator from {in0}",
        *([when("out1=raw integer", indexed, INDEXED)] if ITERATORS_HAVE_INDEX else []),
        when("in0=generator", f"keeps {{in0}}, since a generator is its own iterator{slot}."),
        f"asks {{in0}} for an iterator and pushes {pushed}.",
        takes=("iterable",),
        gives=ITERATOR,
        method="__iter__",
        c=GET_ITERATOR,
    )


def _for_iter(site: Site) -> Stories:
    item = result(site.takes)
    pops = "" if LOOP_LEAVES_ITERATOR else "pops the iterator and "
    finished = f"finds no more items in {{in0}}, so it {pops}jumps out of the loop."
    plain = story(
        "get the next item from {in0}",
        when("jumped", finished),
        when("", f"gets the next item from {{in0}} and pushes it: {item}.", ITERATOR),
        takes=ITERATOR,
        gives=ITERATOR if LOOP_LEAVES_ITERATOR else (),
        method="__next__",
    )
    if not ITERATORS_HAVE_INDEX:
        return plain
    indexed = story(
        "get the item at index {in1} of {in0}",
        when("jumped", finished),
        f"pushes {item}, the item at index {{in1}} of {{in0}}, and adds 1 to the index.",
        takes=INDEXED,
        gives=INDEXED,
        given=HAS_INDEX,
    )
    return [indexed, plain]


def _pop_iter(site: Site) -> Stories:
    plain = story("", "pops {in0}, which the loop no longer needs.", takes=ITERATOR)
    if not ITERATORS_HAVE_INDEX:
        return plain
    sentence = "pops {in0} and its index, which the loop no longer needs."
    return [story("", sentence, takes=INDEXED, given=HAS_INDEX), plain]


def _match_kind(kind: str) -> Story:
    return story(
        "",
        f"tests whether {{in0}} can match a {kind} pattern and pushes {{out1}}.",
        takes=("subject",),
    )


ENTRIES = {
    **{f"POP_JUMP_IF_{test}": _branch(test) for test in _VERDICTS},
    **{
        f"POP_JUMP_{direction}_IF_{test}": _branch(test, direction)
        for direction in ("FORWARD", "BACKWARD")
        for test in _VERDICTS
    },
    "JUMP_IF_FALSE_OR_POP": _short_circuit("FALSE", "and"),
    "JUMP_IF_TRUE_OR_POP": _short_circuit("TRUE", "or"),
    "JUMP_FORWARD": Entry(
        "Always jumps forward, for instance from the end of an `if` block to past its `else`.",
        story("", "jumps ahead to $target."),
    ),
    "JUMP_BACKWARD": Entry(
        "Always jumps backward, most often to start a loop's next turn. The interpreter also "
        "checks for an interrupt here, which is why an endless loop can be stopped.",
        story("", "jumps back to $target."),
    ),
    "JUMP_BACKWARD_NO_INTERRUPT": Entry(
        "Always jumps backward, without checking for an interrupt. It closes the small loop "
        "inside `await` and `yield from`, and can lead back from the code that handles an "
        "exception.",
        story("", "jumps back to $target."),
    ),
    "GET_ITER": Entry(
        "Gets an object ready to be looped over, in two slots. A list, tuple, string or bytes "
        "object stays, with an index on top. Most others are replaced by their iterator, as "
        "`iter(x)` gives it, and an empty slot (NULL)."
        if ITERATORS_HAVE_INDEX
        else "Replaces the top of the stack with its iterator, as `iter(x)` would. The iterator "
        "is the object that remembers how far a loop has got.",
        _get_iter,
    ),
    "FOR_ITER": Entry(
        "Starts each turn of a `for` loop by pushing the next item. What it takes the items from "
        "stays on the stack for the whole loop. When there are none left, it jumps out.",
        _for_iter,
    ),
    "END_FOR": Entry(
        "Marks the end of a `for` loop. A finished FOR_ITER normally jumps past it; it runs only "
        "when an optimised loop over a generator ends, to clear away what the generator returned.",
        story("", "clears away what the finished loop left on the stack."),
    ),
    "POP_ITER": Entry(
        "Removes what a `for` loop kept on the stack to take its items from.", _pop_iter
    ),
    "MATCH_SEQUENCE": Entry(
        "Pushes whether the subject of a `match` is a sequence, such as a list or a tuple. "
        "Strings and bytes do not count. The subject stays on the stack.",
        _match_kind("sequence"),
    ),
    "MATCH_MAPPING": Entry(
        "Pushes whether the subject of a `match` is a mapping, such as a dictionary. The subject "
        "stays on the stack.",
        _match_kind("mapping"),
    ),
    "GET_LEN": Entry(
        "Pushes the length of the subject of a `match`, to be checked against the pattern. The "
        "subject stays on the stack.",
        story(
            "get the length of {in0}",
            "pushes the length of {in0}, which is {out1}.",
            takes=("subject",),
            method="__len__",
            c="PyObject_Length",
        ),
    ),
    "MATCH_KEYS": Entry(
        "Looks up the keys of a mapping pattern in the subject. It pushes a tuple of their "
        "values, or `None` if any key is missing.",
        story(
            "look up the keys {in1} in {in0}",
            when(
                "out2=NoneType",
                "does not find all of the keys {in1} in {in0}, so it pushes {out2}.",
            ),
            "finds the keys {in1} in {in0} and pushes their values, {out2}.",
            takes=("subject", "keys"),
        ),
    ),
    "MATCH_CLASS": Entry(
        "Tests a class pattern such as `Point(x, y=0)`. If the subject is an instance of the "
        "class and has the attributes that the pattern asks for, it pushes a tuple of their "
        "values. Otherwise it pushes `None`.",
        story(
            "match {in0} against {in1}",
            when(
                "out0=NoneType",
                "finds that {in0} does not fit the pattern for {in1} and pushes {out0}.",
            ),
            "finds that {in0} is an instance of {in1} and pushes the parts to match, {out0}.",
            takes=("subject", "class", "attributes"),
            c="PyObject_IsInstance",
        ),
    ),
}
