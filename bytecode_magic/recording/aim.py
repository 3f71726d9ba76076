"""Tell, before an instruction runs, that C code will change one object and no other.

Then only the texts that mention that object have to be written again.
"""

import gc
from collections import deque
from types import BuiltinMethodType, CellType, MemberDescriptorType, MethodDescriptorType

from ..cpython.effects import Aim
from ..cpython.version import INSTANCE_HIDES_DICT
from .attributes import MISSING, inherited
from .catalog import Site
from .scalars import SCALAR_TYPES
from .state import Activation
from .temper import Temper, is_python_class

# Where an instance hides its `__dict__`, there is no telling which dict and instance are one.
_CONTAINERS = frozenset(map(id, (list, set, deque, *([] if INSTANCE_HIDES_DICT else [dict]))))
_SELF_CONTAINED = SCALAR_TYPES | _CONTAINERS | set(map(id, (tuple, frozenset)))


def targets(activation: Activation, site: Site) -> tuple[int, ...]:
    """The addresses of all that the instruction can change, or () if they are not known."""
    operands = activation.operands(site)
    found: tuple[int, ...] = ()
    if site.aim is Aim.CALL:
        if operands and operands[0][1] is Temper.WILFUL:
            found = _receiver(activation, operands.pop(0)[0], operands)
    elif site.aim is Aim.VARIABLE:
        cell = activation.read(site.aimed_at)
        return (id(cell),) if type(cell) is CellType else ()
    else:
        target = activation.read(site.aimed_at)
        if site.aim is Aim.ATTRIBUTE:
            return _owner(target, site.instruction.names[0])
        if id(type(target)) in _SELF_CONTAINED:
            found = (id(target),)
    for _, temper, _ in operands:
        if temper is Temper.WILFUL:
            return ()
    return found


def _receiver(
    activation: Activation, slot: int, arguments: list[tuple[int, int, int]]
) -> tuple[int, ...]:
    """The container whose method is being called, as in `xs.append(1)` or `add(1)`."""
    method = activation.read(slot)
    if type(method) is BuiltinMethodType and id(type(method.__self__)) in _CONTAINERS:
        return (id(method.__self__),)
    if type(method) is MethodDescriptorType and id(method.__objclass__) in _CONTAINERS:
        return tuple(address for _, _, address in arguments[:1])
    return ()


def _owner(instance: object, name: str) -> tuple[int, ...]:
    """An instance that simply stores the attribute, and any dict that may be its `__dict__`."""
    cls = type(instance)
    member = inherited(cls, name)
    if (
        INSTANCE_HIDES_DICT
        or not is_python_class(cls)
        or inherited(cls, "__setattr__") is not object.__setattr__
        or inherited(cls, "__delattr__") is not object.__delattr__
        or (member is not MISSING and _intercepts(type(member)))
    ):
        return ()
    return id(instance), *[id(each) for each in gc.get_referents(instance) if type(each) is dict]


def _intercepts(kind: type) -> bool:
    return kind is not MemberDescriptorType and any(
        inherited(kind, name) is not MISSING for name in ("__set__", "__delete__")
    )
