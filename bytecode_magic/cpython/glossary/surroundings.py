"""Read the code around an instruction, where the opcode alone does not tell a slot's role."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from ...model import Instruction, Listing
from ..effects import NEVER_FALLS_THROUGH

_PREFIXES = ("EXTENDED_ARG", "NOP", "PRECALL")


def before(instruction: Instruction, listing: Listing) -> Instruction:
    """The nearest earlier instruction that does something; itself if there is none."""
    return _nearest(instruction, listing, -1)


def after(instruction: Instruction, listing: Listing) -> Instruction:
    """The nearest later instruction that does something; itself if there is none."""
    return _nearest(instruction, listing, 1)


def origin(instruction: Instruction, listing: Listing, slot: int) -> tuple[Instruction, int] | None:
    """Which instruction pushed a slot, and as which of its own.

    Slot 0 is the lowest that this instruction takes, and negative ones lie under that.
    """
    if instruction.depth is None or (height := instruction.depth - instruction.takes + slot) < 0:
        return None
    for earlier in _path_back(instruction, listing):
        if earlier.depth is None or earlier.opname == "PRECALL":
            continue
        base = earlier.depth - earlier.takes
        if earlier.opname == "SWAP":
            height = {base: earlier.depth - 1, earlier.depth - 1: base}.get(height, height)
        elif base + earlier.keeps <= height:
            return earlier, height - base
    return None


def _position(instruction: Instruction, listing: Listing) -> int:
    return bisect_left(listing.instructions, instruction.offset, key=attrgetter("offset"))


def _nearest(instruction: Instruction, listing: Listing, direction: int) -> Instruction:
    instructions = listing.instructions
    position = _position(instruction, listing) + direction
    while 0 <= position < len(instructions):
        if instructions[position].opname not in _PREFIXES:
            return instructions[position]
        position += direction
    return instruction


def _path_back(instruction: Instruction, listing: Listing) -> Iterator[Instruction]:
    """One way of reaching an instruction, backwards. Slots have the same roles on every way."""
    current = instruction
    for position in reversed(range(_position(instruction, listing))):
        earlier = listing.instructions[position]
        adjacent = earlier.offset + 2 * (1 + earlier.caches) == current.offset
        falls = adjacent and earlier.opname not in NEVER_FALLS_THROUGH
        if falls or current.offset in (earlier.target, earlier.handler):
            yield (current := earlier)
