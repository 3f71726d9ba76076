"""Attributes and methods."""

from ...model import Case
from .behaviour import (
    DELETE_ATTRIBUTE,
    GET_ATTRIBUTE,
    GET_METHOD,
    HAS_LOAD_METHOD,
    NULL_BELOW_CALLABLE,
)
from .entry import Entry, Site, Story, argrepr, result, story, when
from .labels import CALLABLE, NO_SELF, SELF

_PAIR = (
    "If it finds a plain method on the object's class, it pushes the function and the object side "
    "by side, which saves making a bound method. Otherwise it pushes the attribute and an empty "
    "slot (NULL)."
)
_UNBOUND = "finds {out0} on the class and pushes it with {out1}. No bound method is made."


def _alone(lookup: str) -> tuple[Case, str]:
    # The bound method may be new or may have been stored earlier, so the sentence claims neither.
    bound = f"{lookup} and pushes {{out0}}: one object that holds a function and its `self`."
    return when("out0=method", bound), f"{lookup} and pushes {{out0}}."


def _for_call(lookup: str) -> tuple[Case, Case, str]:
    null, attribute = (0, 1) if NULL_BELOW_CALLABLE else (1, 0)
    gives = (NO_SELF, CALLABLE) if NULL_BELOW_CALLABLE else (CALLABLE, NO_SELF)
    whole = f"{lookup} and pushes {result(attribute)}, with an empty slot for the coming call."
    return (
        when(f"out{null}=NULL", whole, gives),
        when("out1=type", _UNBOUND, (CALLABLE, "class")),
        _UNBOUND,
    )


def _load(for_call: bool) -> Story:
    lookup = "looks up $name on {in0}"
    return story(
        "look up $name on {in0}",
        *(_for_call(lookup) if for_call else _alone(lookup)),
        takes=("object",),
        gives=(CALLABLE, SELF) if for_call else (),
        method="__getattribute__",
        c=GET_METHOD if for_call else GET_ATTRIBUTE,
    )


def _load_super(site: Site) -> Story:
    lookup = "looks up $name through `super`, in the classes after {in1},"
    return story(
        "look up $name through `super`, in the classes after {in1}",
        *(_for_call(lookup) if site.arg & 1 else _alone(lookup)),
        takes=("super", "class", SELF),
        gives=(CALLABLE, SELF) if site.arg & 1 else (),
    )


def _load_special(site: Site) -> Story:
    (name,) = site.context
    purpose = "end" if "exit" in name else "start"
    found = f"finds `{name}`, for the {purpose} of the `with` block, and pushes {{out0}}"
    return story(
        f"find `{name}` on the class of {{in0}}",
        when("out1=NULL", f"{found} and an empty slot.", (name, NO_SELF)),
        f"{found} with {{out1}}.",
        takes=("manager",),
        gives=(name, SELF),
        method=name,
    )


ENTRIES = {
    "LOAD_ATTR": Entry(
        "Pops an object and pushes one of its attributes, as in `p.name`. Reading a method this "
        "way makes a bound method, which joins the function to the object."
        if HAS_LOAD_METHOD
        else "Pops an object and pushes one of its attributes, as in `p.name`; reading a method "
        "makes a bound method, which joins the function to the object. For a method that is "
        "called at once, as in `p.greet()`, it can skip that and push the function and the object "
        "side by side.",
        lambda site: _load(for_call=not HAS_LOAD_METHOD and bool(site.arg & 1)),
    ),
    "LOAD_METHOD": Entry(
        f"Pops an object and looks up an attribute that is about to be called. {_PAIR}",
        _load(for_call=True),
    ),
    "LOAD_SUPER_ATTR": Entry(
        "Does the work of `super().name`: it pops `super`, a class and `self`, and looks for the "
        "attribute in the classes that come after that one in the method resolution order. When "
        "a call follows, it fills both of the call's first two slots.",
        _load_super,
    ),
    "LOAD_SPECIAL": Entry(
        "Pops a context manager and looks up one of the special methods of a `with` statement, "
        "on its class only. It pushes the function and the manager, or the callable and an empty "
        "slot (NULL), ready for a call.",
        _load_special,
        argrepr,
    ),
    "STORE_ATTR": Entry(
        "Pops an object and, under it, a value, and sets an attribute, as in `p.name = value`.",
        story(
            "set the attribute $name of {in1} to {in0}",
            "sets the attribute $name of {in1} to {in0}.",
            takes=("value", "object"),
            method="__setattr__",
            c="PyObject_SetAttr",
        ),
    ),
    "DELETE_ATTR": Entry(
        "Pops an object and deletes one of its attributes, as in `del p.name`.",
        story(
            "delete the attribute $name of {in0}",
            "deletes the attribute $name of {in0}.",
            takes=("object",),
            method="__delattr__",
            c=DELETE_ATTRIBUTE,
        ),
    ),
}
