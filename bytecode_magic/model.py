"""The frozen records that the rest of the package passes around."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .source import Source, Span


class Value(NamedTuple):
    """An object as it looked at one step.

    Within one step, two identities are equal exactly when `is` would be true. Across steps they
    prove nothing: a new object can take the place of a dead one.
    """

    text: str
    type: str
    identity: int | None


class Instruction(NamedTuple):
    """One instruction of a code object.

    It works on the top `takes` slots of the stack. The lowest `keeps` of those stay where they
    are, and the others are popped.
    """

    opname: str
    arg: int | None
    argrepr: str
    """What the argument means, as `dis` prints it. A jump names its target by offset."""
    names: tuple[str, ...]
    """The variables, attribute or module that the argument stands for."""
    offset: int
    span: Span | None
    depth: int | None
    """The stack depth before it runs; None if nothing leads here."""
    takes: int
    keeps: int
    target: int | None
    """The offset that it may jump to."""
    handler: int | None
    """The offset where the frame goes on if it raises."""
    caches: int
    reported: bool
    """False if the interpreter runs it without telling a recorder."""
    bookkeeping: bool
    """True for the wrapper around a top-level statement."""
    handed: tuple[str, ...] = ()
    """For a handler's first instruction: labels for the slots that an exception arrives with."""
    jumped_to: bool = False
    """Whether it is another instruction's `target`."""


ListingKind = Literal["statement", "expression", "module", "class", "function"]


class Listing(NamedTuple):
    """The instructions of one code object.

    A cell is a run of "statement" listings that may end in an "expression", whose value is the
    cell's result. Compiled as a script it is one "module".
    """

    name: str
    """The code object's `co_qualname`."""
    kind: ListingKind
    source: int
    """An index into `Trace.sources`."""
    line: int
    parameters: tuple[str, ...]
    instructions: tuple[Instruction, ...]
    free: tuple[str, ...] = ()
    """The variables that belong to a function around it."""

    @property
    def top_level(self) -> bool:
        return self.kind not in ("class", "function")


class Case(NamedTuple):
    """What to say about a step of which every fact in `when` holds.

    `recording.sentences` defines the facts and the placeholders. `takes` labels the slots that the
    instruction works on, bottom first, and `gives` labels the stack afterwards from the same slot
    up. Missing and empty labels are not drawn.
    """

    when: tuple[str, ...]
    sentence: str
    takes: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()


class Explanation(NamedTuple):
    """The glossary's entry for one instruction. The first case that fits a step is used."""

    cases: tuple[Case, ...]
    general: str
    special_method: str
    c_function: str
    docs_url: str
    source_url: str


@dataclass(frozen=True)
class Step:
    """The state just before an instruction runs, and what came of it."""

    index: int
    instruction: Instruction = field(repr=False)
    listing: Listing = field(repr=False)
    opname: str
    offset: int
    function: str
    line: int | None
    source: str
    stack: tuple[Value, ...]
    """Bottom first."""
    after: tuple[Value, ...] | None = field(repr=False)
    """This frame's stack once the instruction is done; None if that was never seen."""
    raised: Value | None = field(repr=False)
    jumped: bool = field(repr=False)
    entered: bool = field(repr=False)
    """Whether recorded code, such as a called function, ran during the instruction."""
    variables: Mapping[str, Value] = field(repr=False)
    """The frame's own variables, over the globals that the recorded code uses."""
    call_stack: tuple[str, ...] = field(repr=False)
    """Outermost first."""
    frame: int = field(repr=False)
    """A number for the running frame. A generator keeps its number when it resumes."""
    resumed: bool = field(repr=False)
    output: str = field(repr=False)
    """All that has been printed so far."""
    sentence: str = field(repr=False)


class Log(NamedTuple):
    """A recording in the form that `recording.log` describes."""

    numbers: "array[int]"
    texts: Sequence[str]


EMPTY_LOG = Log(array("q"), ())


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """Compiled code, and what happened when it ran."""

    sources: tuple[Source, ...]
    """The cell first, then any other source that was stepped into."""
    listings: tuple[Listing, ...]
    steps: Sequence[Step]
    log: Log
    script: bool = False
    ran: bool = False
    truncated: bool = False
    """True if recording stopped before the code did."""
    notices: tuple[str, ...] = ()
    """Sentences on anything that the recording lacks."""
    failure: str = ""
    """The text of the exception that ended the run."""
    outcome: Callable[[], tuple[object, BaseException | None]] = lambda: (None, None)
    """Fetches the result and the error, so that a trace need not keep either one alive."""

    @property
    def result(self) -> object:
        """The value of the final expression."""
        return self.outcome()[0]

    @property
    def error(self) -> BaseException | None:
        """The exception that ended the run."""
        return self.outcome()[1]

    def __repr__(self) -> str:
        ending = f", raised {self.failure}" if self.failure else ""
        return f"<Trace of {len(self.steps):,} steps{ending}>"
