"""Building, filling and unpacking containers and strings."""

from collections.abc import Callable

from ...english import counted
from .entry import Entry, Labels, Site, Story, result, story, taken, undescribed
from .labels import fitting

_CONVERSIONS = {1: "str", 2: "repr", 3: "ascii"}


def _popped(count: int) -> str:
    return {1: "{in0}", 2: "{in0} and {in1}"}.get(count, f"{count} values")


def _build(kind: str, empty: str, method: str = "") -> Callable[[Site], Story]:
    def tell(site: Site) -> Story:
        if not site.arg:
            return story(f"make an empty {kind}", f"pushes {empty}.")
        return story(
            f"make a {kind} of {_popped(site.arg)}",
            f"pops {_popped(site.arg)} and pushes a new {kind}, {{out0}}.",
            takes=("item",) * site.arg,
            method=method,
        )

    return tell


def _build_map(site: Site) -> Story:
    if not site.arg:
        return story("make an empty dictionary", "pushes a new, empty dictionary.")
    pairs = "the key {in0} and the value {in1}"
    if site.arg > 1:
        pairs = f"{site.arg} keys with their values"
    return story(
        f"make a dictionary of {pairs}",
        f"pops {pairs}, and pushes a new dictionary, {{out0}}.",
        takes=("key", "value") * site.arg,
        method="__hash__",
    )


def _build_keyed_map(site: Site) -> Story:
    return story(
        "make a dictionary with the keys $top",
        f"pairs the keys $top with {counted(site.arg, 'value')} and pushes {{out0}}.",
        takes=("value",) * site.arg + ("keys",),
    )


def _build_slice(site: Site) -> Story:
    bounds = "a start, a stop and a step" if site.arg == 3 else "a start and a stop"
    return story(
        "make a slice object",
        f"pops {bounds} and pushes {{out0}}.",
        takes=("start", "stop", "step")[: site.takes],
        c="PySlice_New",
    )


def _build_string(site: Site) -> Story:
    pieces = counted(site.arg, "piece")
    return story(
        f"join {pieces} of text",
        f"joins {pieces} of text and pushes {{out0}}.",
        takes=("piece",) * site.arg,
    )


def _filling(
    kind: str, attempt: str, deed: str, popped: Labels, method: str = ""
) -> Callable[[Site], Story]:
    """The container lies `arg` slots under the operands, and `$first` is the lowest operand."""

    def tell(site: Site) -> Story:
        first = taken(site.arg)
        return story(
            f"{attempt} the {kind}".replace("$first", first),
            f"{deed} the {kind}, which is now {{out0}}.".replace("$first", first),
            takes=(fitting(kind, "keywords"), *[""] * (site.arg - 1), *popped),
            method=method,
        )

    return tell


def _unpack(site: Site) -> Story:
    pushed = {
        0: "checks that {in0} has no items.",
        1: "pops {in0} and pushes its only item, {out0}.",
        2: "pops {in0} and pushes its items: {out0}, then {out1} on top.",
    }.get(site.arg, f"pops {{in0}} and pushes its {site.arg} items, with the first on top.")
    return story(f"unpack {{in0}} into {counted(site.arg, 'value')}", pushed, method="__iter__")


def _unpack_starred(site: Site) -> Story:
    leading, trailing = site.arg & 0xFF, site.arg >> 8
    return story(
        f"unpack {{in0}} into {counted(leading + trailing, 'value')} and a list of the rest",
        f"unpacks {{in0}}, first item on top. The `*` collects {result(trailing)}.",
        method="__iter__",
    )


def _formatted(converter: str, with_spec: bool) -> Story:
    value = f"the `{converter}` of {{in0}}" if converter else "{in0}"
    how = " with the format {in1}" if with_spec else ""
    return story(
        f"turn {value} into text{how}",
        f"formats {value}{how} and pushes the text {{out0}}.",
        takes=("value", "format") if with_spec else (),
        method="__format__",
        c="PyObject_Format",
    )


def _convert(site: Site) -> Story:
    if site.arg not in _CONVERSIONS:
        return undescribed(site)
    name = _CONVERSIONS[site.arg]
    return story(
        f"apply `{name}` to {{in0}}",
        f"pops {{in0}}, applies `{name}` to it and pushes {{out0}}.",
        method="__str__" if name == "str" else "__repr__",
        c={"str": "PyObject_Str", "repr": "PyObject_Repr", "ascii": "PyObject_ASCII"}[name],
    )


def _interpolation(site: Site) -> Story:
    return story(
        "make a t-string field of {in0}",
        "packs {in0} with its source text, {in1}, into one field of a t-string.",
        takes=("value", "source", "format")[: site.takes],
    )


TO_TUPLE = story("turn {in0} into a tuple", "pops the list {in0} and pushes the tuple {out0}.")
_STAYS = "stays on the stack; the argument says how far down it is."

ENTRIES = {
    "BUILD_LIST": Entry(
        "Pops as many values as its argument says and pushes a new list of them. Every run makes "
        "a list of its own.",
        _build("list", "a new, empty list"),
    ),
    "BUILD_TUPLE": Entry(
        "Pops as many values as its argument says and pushes a tuple of them.",
        _build("tuple", "the empty tuple"),
    ),
    "BUILD_SET": Entry(
        "Pops as many values as its argument says and pushes a new set of them. Equal values "
        "count once, and each must be hashable.",
        _build("set", "a new, empty set", "__hash__"),
    ),
    "BUILD_MAP": Entry(
        "Pops as many pairs of key and value as its argument says and pushes a new dictionary of "
        "them. Each key must be hashable.",
        _build_map,
    ),
    "BUILD_CONST_KEY_MAP": Entry(
        "Makes a dictionary whose keys are all constants. It pops one tuple of the keys and, "
        "under it, a value for each.",
        _build_keyed_map,
    ),
    "BUILD_SLICE": Entry(
        "Pops a start, a stop and perhaps a step, and pushes a `slice` object. That object is "
        "what `1:4` between square brackets stands for.",
        _build_slice,
    ),
    "LIST_APPEND": Entry(
        f"Pops a value and appends it to a list that is being built. The list {_STAYS}",
        _filling("list", "append $first to", "pops $first and appends it to", ("item",)),
    ),
    "LIST_EXTEND": Entry(
        "Pops an iterable and appends all its items to a list that is being built, as for `[*xs]` "
        f"or a list of three or more constants. The list {_STAYS}",
        _filling(
            "list",
            "add the items of $first to",
            "adds the items of $first to",
            ("items",),
            "__iter__",
        ),
    ),
    "SET_ADD": Entry(
        f"Pops a value and adds it to a set that is being built. The set {_STAYS}",
        _filling("set", "add $first to", "pops $first and adds it to", ("item",), "__hash__"),
    ),
    "SET_UPDATE": Entry(
        f"Pops an iterable and adds all its items to a set that is being built. The set {_STAYS}",
        _filling(
            "set",
            "add the items of $first to",
            "adds the items of $first to",
            ("items",),
            "__iter__",
        ),
    ),
    "MAP_ADD": Entry(
        "Pops a key and a value and adds them to a dictionary that is being built. The "
        f"dictionary {_STAYS}",
        _filling(
            "dictionary",
            "store $top under the key $first in",
            "stores $top under the key $first in",
            ("key", "value"),
            "__hash__",
        ),
    ),
    "DICT_UPDATE": Entry(
        "Pops a mapping and copies its entries into a dictionary that is being built, as for "
        "`{**a, **b}`. A key that is there already gets the later value.",
        _filling(
            "dictionary", "copy the entries of $first into", "copies $first into", ("entries",)
        ),
    ),
    "DICT_MERGE": Entry(
        "Pops a mapping and copies its entries into the keyword arguments of a call, as for "
        "`f(**options)`. A keyword that is there already raises `TypeError`.",
        _filling(
            "dictionary of keywords",
            "copy the entries of $first into",
            "copies $first into",
            ("entries",),
        ),
    ),
    "LIST_TO_TUPLE": Entry(
        "Pops a list and pushes a tuple of the same items. A tuple such as `(*xs, 1)` is built as "
        "a list first, because a tuple cannot grow.",
        TO_TUPLE,
    ),
    "UNPACK_SEQUENCE": Entry(
        "Pops an iterable and pushes its items, as for `a, b = pair`. The first item ends up on "
        "top, ready to be stored first. Too many or too few items raise `ValueError`.",
        _unpack,
    ),
    "UNPACK_EX": Entry(
        "Pops an iterable and pushes a value for each target of an assignment such as "
        "`a, *rest = xs`. The starred target gets a new list of the items left over.",
        _unpack_starred,
    ),
    "FORMAT_VALUE": Entry(
        "Turns the value of one field of an f-string into text. It applies any `!r`, `!s` or `!a` "
        "first, and pops a format such as `.2f` if the field has one.",
        lambda site: _formatted(_CONVERSIONS.get(site.arg & 3, ""), with_spec=site.takes == 2),
    ),
    "FORMAT_SIMPLE": Entry(
        "Turns the value of one field of an f-string into text, as `format(value)` would. A plain "
        "string is left as it is.",
        _formatted("", with_spec=False),
    ),
    "FORMAT_WITH_SPEC": Entry(
        "Pops the value of one field of an f-string and a format such as `.2f`, and pushes the "
        "text that `format(value, spec)` would give.",
        _formatted("", with_spec=True),
    ),
    "CONVERT_VALUE": Entry(
        "Does the `!s`, `!r` or `!a` of a field in an f-string, by applying `str`, `repr` or "
        "`ascii` to the top of the stack.",
        _convert,
    ),
    "BUILD_STRING": Entry(
        "Pops the pieces of an f-string, which are all text by now, and pushes them joined.",
        _build_string,
    ),
    "BUILD_INTERPOLATION": Entry(
        "Makes the object for one field of a t-string. It holds the value, the source text of "
        "the expression and any conversion or format; nothing is turned into text.",
        _interpolation,
    ),
    "BUILD_TEMPLATE": Entry(
        "Pops a tuple of a t-string's fixed pieces and a tuple of its fields, and pushes a "
        "`Template` that holds both.",
        story(
            "make a template",
            "combines the text {in0} with the fields and pushes {out0}.",
            takes=("text", "fields"),
        ),
    ),
}
