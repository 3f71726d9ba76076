"""Loading, storing and deleting variables."""

from .behaviour import NULL_BELOW_CALLABLE
from .calls import null_context
from .entry import Entry, Site, Stories, Story, result, story, when
from .labels import CALLABLE, NO_SELF, old_value

_CELL = "A closure cell is a box that lets an inner function share a variable with an outer one."
_BORROWED = (
    "The stack only borrows the reference from the variable, which saves updating the object's "
    "reference count."
)
_UNSET = "no value"
_DELETED = (
    "The object lives on if anything else refers to it. Besides `del`, the end of an "
    "`except ... as e` block does this, to `e`."
)


def _local(site: Site) -> str:
    # The compiler's own variables have names that no program can spell, such as `.0`.
    return f"the {'local' if site.names[0].isidentifier() else 'hidden'} variable $name"


def _load_fast(site: Site) -> Story:
    return story(
        f"read {_local(site)}",
        when("out0=cell", "pushes the closure cell in $name without opening it: {out0}."),
        f"pushes {{out0}} from {_local(site)}.",
    )


def _store_fast(site: Site) -> Stories:
    attempt = f"store {{in0}} in {_local(site)}"
    # Only the end of a comprehension stores NULL. A global of the same name keeps its value.
    emptied = "pops {in0}, which leaves the comprehension's $name with no value."
    return [
        story(attempt, emptied, takes=(_UNSET,), given="in0=NULL"),
        story(attempt, f"pops {{in0}} and stores it in {_local(site)}."),
    ]


def _store_and_load(site: Site) -> Stories:
    attempt = "store {in0} in $name"
    then = "pushes it again" if len(set(site.names)) == 1 else "pushes {out0} from $name2"
    emptied = "pops {in0}, which leaves $name with no value, and pushes {out0} from $name2."
    return [
        story(attempt, emptied, takes=(_UNSET,), given="in0=NULL"),
        story(attempt, f"pops {{in0}}, stores it in $name and {then}."),
    ]


def _store_two(site: Site) -> Stories:
    attempt = "store {in1} in $name and {in0} in $name2"
    emptied = "pops two empty slots, which leaves $name and $name2 with no value."
    return [
        story(attempt, emptied, takes=(_UNSET, _UNSET), given="in0=NULL, in1=NULL"),
        story(attempt, "pops {in1} into $name, then {in0} into $name2."),
    ]


def _save(site: Site) -> Story:
    return story(
        "put $name aside for a comprehension",
        when("out0=NULL", "pushes {out0}: the comprehension's $name has no old value to save."),
        "saves {out0} from $name on the stack, so that the comprehension can use that name.",
        gives=old_value(site.names[0]),
    )


def _load_name(site: Site) -> Story:
    where = ", in the class body first," if site.kind == "class" else ""
    return story("look up the name $name", f"looks up the name $name{where} and pushes {{out0}}.")


def _store_name(site: Site) -> Story:
    place = (
        "as $name for the class being built" if site.kind == "class" else "in the variable $name"
    )
    return story(f"store {{in0}} {place}", f"pops {{in0}} and stores it {place}.")


def _delete(variable: str) -> Story:
    return story(f"delete {variable}", f"deletes {variable}.")


def _load_global(site: Site) -> Story:
    attempt = "look up $name among the globals and built-ins"
    found = "looks up $name among the globals and built-ins and pushes"
    if not site.arg & 1:
        return story(attempt, f"{found} {{out0}}.")
    (null,) = site.context
    # Above NULL, the object may be only the start of the callable, as in `math.sqrt(2)`.
    gives = (null, "") if NULL_BELOW_CALLABLE else (CALLABLE if null == NO_SELF else "", null)
    value = result(1 if NULL_BELOW_CALLABLE else 0)
    return story(attempt, f"{found} {value}, with an empty slot for the coming call.", gives=gives)


_LOAD_TWO = story("read $name and $name2", "pushes {out0} from $name, then {out1} from $name2.")

ENTRIES = {
    "LOAD_NAME": Entry(
        "Looks up a name in code outside any function and pushes its object. It tries the "
        "current namespace, then the globals, then the built-ins, and raises `NameError` if none "
        "has the name.",
        _load_name,
    ),
    "STORE_NAME": Entry(
        "Pops an object and makes a name refer to it, in code outside any function. The object "
        "is not copied. In a class body the name becomes an attribute of the class.",
        _store_name,
    ),
    "DELETE_NAME": Entry(
        f"Removes a name, in code outside any function. {_DELETED}",
        lambda site: _delete("the name $name" if site.kind == "class" else "the variable $name"),
    ),
    "LOAD_GLOBAL": Entry(
        "Looks up a name among the globals, then among the built-ins, and pushes its object. "
        "When a call follows, it can also push the empty slot (NULL) that the call needs.",
        _load_global,
        null_context,
    ),
    "STORE_GLOBAL": Entry(
        "Pops an object and makes a global name refer to it. A function uses this for the names "
        "that it declares `global`.",
        story(
            "store {in0} in the global variable $name",
            "pops {in0} and stores it in the global variable $name.",
            c="PyDict_SetItem",
        ),
    ),
    "DELETE_GLOBAL": Entry(
        "Removes a global name. The object lives on if anything else refers to it.",
        _delete("the global variable $name"),
    ),
    "LOAD_FAST": Entry(
        "Pushes the object in a local variable. Local variables live in numbered slots of the "
        "frame, so no name has to be looked up.",
        _load_fast,
    ),
    "LOAD_FAST_BORROW": Entry(f"Pushes the object in a local variable. {_BORROWED}", _load_fast),
    "LOAD_FAST_CHECK": Entry(
        "Pushes the object in a local variable that the compiler cannot be sure has a value. It "
        "raises `UnboundLocalError` if there is none.",
        _load_fast,
    ),
    "LOAD_FAST_LOAD_FAST": Entry(
        "Pushes the objects in two local variables. One instruction is quicker than two.",
        _LOAD_TWO,
    ),
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": Entry(
        f"Pushes the objects in two local variables, one after the other. {_BORROWED}", _LOAD_TWO
    ),
    "LOAD_FAST_AND_CLEAR": Entry(
        "Moves a local variable's object to the stack, or pushes NULL if it has none, and leaves "
        "the variable empty. It is put back after the comprehension, so the comprehension's own "
        "variable does not leak out.",
        _save,
    ),
    "STORE_FAST": Entry(
        "Pops an object and makes a local variable refer to it. The object is not copied.",
        _store_fast,
    ),
    "STORE_FAST_LOAD_FAST": Entry(
        "Pops an object into a local variable, then pushes the object in a local variable, which "
        "may be the same one. One instruction is quicker than two.",
        _store_and_load,
    ),
    "STORE_FAST_STORE_FAST": Entry(
        "Pops two objects into two local variables, the top one first. One instruction is "
        "quicker than two.",
        _store_two,
    ),
    "DELETE_FAST": Entry(
        f"Empties a local variable. {_DELETED}",
        _delete("the local variable $name"),
    ),
    "MAKE_CELL": Entry(
        f"Gives a variable a new closure cell, holding its value if it has one. {_CELL}",
        story(
            "make a closure cell for $name",
            "makes a closure cell for $name, so that inner functions can share it.",
            c="PyCell_New",
        ),
    ),
    "COPY_FREE_VARS": Entry(
        f"Puts the closure cells that a function was made with into its new frame. {_CELL}",
        story("", "brings in the closure cells of the variables shared with outer code."),
    ),
    "LOAD_CLOSURE": Entry(
        f"Pushes a variable's closure cell, and not the object in it. {_CELL}",
        story("", "pushes the closure cell of $name without opening it: {out0}."),
    ),
    "LOAD_DEREF": Entry(
        f"Pushes the object in a variable's closure cell. {_CELL}",
        story("read the shared variable $name", "pushes {out0} from the shared variable $name."),
    ),
    "STORE_DEREF": Entry(
        f"Pops an object into a variable's closure cell. {_CELL}",
        story(
            "store {in0} in the shared variable $name",
            "pops {in0} and stores it in the shared variable $name.",
        ),
    ),
    "DELETE_DEREF": Entry(
        f"Empties a variable's closure cell. {_CELL}", _delete("the shared variable $name")
    ),
    "LOAD_CLASSDEREF": Entry(
        "Reads a variable of an enclosing function from inside a class body. It tries the "
        "class's own namespace first, then the variable's closure cell.",
        story(
            "look up the name $name",
            "looks up $name, in the class body and then in the function around it, and pushes "
            "{out0}.",
        ),
    ),
    "LOAD_LOCALS": Entry(
        "Pushes the namespace of the running class body: the dictionary that holds its variables.",
        story("push the class body's namespace", "pushes the class body's namespace, {out0}."),
    ),
    "LOAD_FROM_DICT_OR_DEREF": Entry(
        "Pops a class's namespace and looks for a name in it. If the name is not there, it reads "
        "the closure cell of that name instead.",
        story(
            "look up the name $name",
            "looks up $name, in the class's namespace and then in the code around it, and pushes "
            "{out0}.",
            takes=("namespace",),
        ),
    ),
    "LOAD_FROM_DICT_OR_GLOBALS": Entry(
        "Pops a class's namespace and looks for a name in it, then among the globals and the "
        "built-ins. Annotations and type parameters inside a class read their names this way.",
        story(
            "look up the name $name",
            "looks up $name, in the class's namespace and then among the globals and built-ins, "
            "and pushes {out0}.",
            takes=("namespace",),
        ),
    ),
}
