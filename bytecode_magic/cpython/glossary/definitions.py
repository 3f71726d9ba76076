"""Functions, classes, imports, and the odd jobs that share the two intrinsic opcodes."""

from ...english import listed
from ...model import Instruction, Listing
from .behaviour import FUNCTION_MADE_AT_ONCE, NULL_BELOW_CALLABLE
from .containers import TO_TUPLE
from .entry import Context, Entry, Site, Story, argrepr, story, undescribed, when
from .exceptions import LEFT_TO_RAISE
from .generators import WRAP_YIELD
from .operators import POSITIVE
from .surroundings import after, origin

# The parts of a function by their flag, lowest slot first: a label and a description.
_PARTS = {
    1: ("defaults", "default values"),
    2: ("kw defaults", "keyword-only defaults"),
    4: ("annotations", "annotations"),
    8: ("closure", "closure cells"),
    16: ("annotate", "function for working out annotations"),
}


def _function_context(instruction: Instruction, listing: Listing) -> Context:
    """Whether the function is a class body: the first argument of `__build_class__`."""
    following = after(instruction, listing)
    if has_closure := following.opname == "SET_FUNCTION_ATTRIBUTE":
        following = after(following, listing)
    # The class's name comes next. For a plain `def`, the search back could be a long one.
    if following.opname != "LOAD_CONST":
        return ()
    below = origin(instruction, listing, -1 if NULL_BELOW_CALLABLE else -2 - has_closure)
    return ("class",) if below and below[0].opname == "LOAD_BUILD_CLASS" else ()


def _make_function(site: Site) -> Story:
    parts = [part for flag, part in _PARTS.items() if site.arg & flag]
    extras = f", with its {listed(description for _, description in parts)}," if parts else ""
    made = f"makes a function from $top{extras} and pushes {{out0}}."
    return story(
        "make a function from $top",
        f"{made} It is not the class: it only runs the class's body." if site.context else made,
        takes=(*(label for label, _ in parts), "code"),
        c="PyFunction_New",
    )


def _set_part(site: Site) -> Story:
    if site.arg not in _PARTS:
        return undescribed(site)
    label, description = _PARTS[site.arg]
    return story("", f"gives {{in1}} its {description}: {{in0}}.", takes=(label, "function"))


def _import(site: Site) -> Story:
    # `from . import x` names no module, and `import a.b` pushes the package `a`.
    module = "$name" if site.names[0] else "the enclosing package"
    return story(
        f"import {module}",
        when("out0=lazy_import", f"pushes a stand-in that will import {module} when first used."),
        f"imports {module} and pushes {{out0}}.",
        takes=("level", "names"),
    )


def _import_all(then: str) -> Story:
    return story(
        "import every public name of {in0}",
        f"makes a variable for each public name of {{in0}}{then}.",
        takes=("module",),
    )


def _display(then: str) -> Story:
    return story("display {in0}", f"hands {{in0}} to `sys.displayhook` to be shown{then}.")


def _typing(made: str, *takes: str) -> Story:
    return story(f"make {made}", f"makes {made} and pushes {{out0}}.", takes=takes)


_INTRINSICS = {
    "PRINT": _display(", and pushes {out0}"),
    "IMPORT_STAR": _import_all(", and pushes {out0}"),
    "STOPITERATION_ERROR": story(
        "check {in0} as it leaves this frame",
        when(
            "in0=StopIteration", "replaces {in0} with {out0}, so it is not taken for a normal end."
        ),
        when(
            "in0=GeneratorExit",
            "lets {in0} through. That is how Python closes a frame that was left paused.",
        ),
        "checks that no stray `StopIteration` leaves this frame, and pushes {out0}.",
        takes=("exception",),
    ),
    "ASYNC_GEN_WRAP": WRAP_YIELD,
    "UNARY_POSITIVE": POSITIVE,
    "LIST_TO_TUPLE": TO_TUPLE,
    "TYPEVAR": _typing("the type parameter {in0}", "name"),
    "PARAMSPEC": _typing("the `**` type parameter {in0}", "name"),
    "TYPEVARTUPLE": _typing("the `*` type parameter {in0}", "name"),
    "SUBSCRIPT_GENERIC": _typing("the `Generic` base class for {in0}", "parameters"),
    "TYPEALIAS": _typing("a type alias from {in0}", "parts"),
    "PREP_RERAISE_STAR": LEFT_TO_RAISE,
    "TYPEVAR_WITH_BOUND": _typing("the type parameter {in0} with a bound", "name", "bound"),
    "TYPEVAR_WITH_CONSTRAINTS": _typing(
        "the type parameter {in0} with constraints", "name", "constraints"
    ),
    "SET_FUNCTION_TYPE_PARAMS": story(
        "", "gives {in0} its type parameters: {in1}.", takes=("function", "parameters")
    ),
    "SET_TYPEPARAM_DEFAULT": story(
        "", "gives {in0} a way to work out its default: {in1}.", takes=("parameter", "default")
    ),
}


def _intrinsic(site: Site) -> Story:
    return _INTRINSICS.get(site.context[0].removeprefix("INTRINSIC_")) or undescribed(site)


_HELPER = (
    "to one of the interpreter's own helpers, and pushes the result. The argument picks the "
    "helper. These are jobs too rare to have an opcode each."
)

ENTRIES = {
    "MAKE_FUNCTION": Entry(
        "Pops a code object, which the compiler made beforehand, and pushes a new function that "
        "will run it when called. None of the body runs yet."
        + (
            " Any defaults, annotations and closure are popped too."
            if FUNCTION_MADE_AT_ONCE
            else ""
        ),
        _make_function,
        _function_context,
    ),
    "SET_FUNCTION_ATTRIBUTE": Entry(
        "Completes a new function with one more part, such as its default values or its closure. "
        "It pops the function and the part, and pushes the function again.",
        _set_part,
    ),
    "LOAD_BUILD_CLASS": Entry(
        "Pushes the built-in `__build_class__`. A `class` statement calls it with the class body "
        "as a function, the name and any base classes; it runs the body and makes the class.",
        story(
            "find `__build_class__`", "pushes {out0}, which will run the body and make the class."
        ),
    ),
    "SETUP_ANNOTATIONS": Entry(
        "Makes an empty dictionary called `__annotations__` in the current namespace, unless "
        "there is one. Annotations such as `x: int` are stored there.",
        story(
            "set up `__annotations__`", "makes sure that there is an `__annotations__` dictionary."
        ),
    ),
    "IMPORT_NAME": Entry(
        "Imports a module through `__import__` and pushes it; a module's code runs only on its "
        "first import. It pops the number of leading dots and the names after `from ... import`, "
        "or `None`. A plain `import a.b` pushes the package `a`.",
        _import,
    ),
    "IMPORT_FROM": Entry(
        "Pushes one attribute of the module on top of the stack, as for `from math import pi`. "
        "The module stays, in case more names follow.",
        story(
            "get $name from {in0}",
            when("out1=lazy_import", "pushes a stand-in that will import $name when first used."),
            "gets $name from {in0} and pushes {out1}.",
            takes=("module",),
        ),
    ),
    "IMPORT_STAR": Entry(
        "Does `from module import *`. It pops the module and copies the names in its `__all__`, "
        "or else all that do not start with an underscore.",
        _import_all(""),
    ),
    "PRINT_EXPR": Entry(
        "Pops the value of an expression typed at an interactive prompt and has it displayed. "
        "`None` is normally not shown.",
        _display(""),
    ),
    "CALL_INTRINSIC_1": Entry(f"Pops one value, passes it {_HELPER}", _intrinsic, argrepr),
    "CALL_INTRINSIC_2": Entry(f"Pops two values, passes them {_HELPER}", _intrinsic, argrepr),
}
