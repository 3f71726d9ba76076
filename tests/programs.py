"""Programs for the tests: samples of each part of the language, and a seeded generator."""

import random
from textwrap import dedent, indent

_SAMPLES = {
    "arithmetic": "x = 6\ny = x * 7.5\n-y if x > 2 and not y is None else ~x",
    "calls": """
        def f(a, b=2, *rest, c, **more):
            return a, b, rest, c, more
        args, options = [1, 2, 3], {"c": 4, "d": 5}
        f(1, c=3), f(*args, **options), max(args, key=lambda v: -v)
    """,
    "classes": """
        class Person:
            count = 0
            def __init__(self, name):
                self.name = name
                Person.count += 1
            def greet(self, word):
                return f"{word!r:>6}, {self.name}"
            @property
            def size(self):
                return len(self.name)
        class Child(Person):
            def greet(self, word):
                return super().greet(word).upper()
        p = Child("Ada")
        m = p.greet
        p.name = "Grace"
        p.greet("hi"), m("ho"), p.size
    """,
    "closures": """
        def counter(n):
            def bump():
                nonlocal n
                n += 1000
                return n
            bump()
            return n, bump
        first, bump = counter(1)
        bump(), bump()
    """,
    "comprehensions": """
        x = "outer"
        rows = [[x * y for x in range(2)] for y in range(3) if y]
        later = [lambda: x for x in "ab"]
        def squares(n):
            return {k: k * k for k in range(n)}, {k % 2 for k in range(n)}
        rows, squares(3), later[0](), x
    """,
    "generators": """
        def inner():
            try:
                got = yield 1
                yield got
            except KeyError:
                return "thrown"
        def outer():
            ending = yield from inner()
            yield ending
        g = outer()
        seen = [next(g), g.send([5]), g.throw(KeyError("k"))]
        g.close()
        seen, sum(n for n in range(3)), [*inner()]
    """,
    "async": """
        import asyncio
        class Gate:
            async def __aenter__(self):
                return 1
            async def __aexit__(self, *info):
                await asyncio.sleep(0)
        async def ticks():
            for n in range(2):
                await asyncio.sleep(0)
                yield n
        async def main():
            async with Gate() as one:
                return [n + one async for n in ticks()]
        def drive(coroutine):
            try:
                while True:
                    coroutine.send(None)
            except StopIteration as stop:
                return stop.value
        drive(main())
    """,
    "with": """
        log = []
        class Quiet:
            def __enter__(self):
                log.append("in")
            def __exit__(self, kind, error, traceback):
                log.append(kind)
                return True
        with Quiet():
            pass
        with Quiet(), Quiet():
            [][0]
        log
    """,
    "match": """
        from dataclasses import dataclass
        @dataclass
        class Point:
            x: int
            y: int = 0
        def sort(thing):
            match thing:
                case [first, *rest]: return first, rest
                case {"k": value, **others}: return value, others
                case Point(0, y=y) if y: return y
                case "a" | None: return "plain"
                case _: return "other"
        [sort(each) for each in ([1, 2], {"k": 1, "j": 2}, Point(0, 3), None, 5)]
    """,
    "exceptions": """
        def deep(xs):
            xs.append(1)
            raise KeyError("k")
        def middle(xs):
            try:
                deep(xs)
            finally:
                xs.append(2)
        xs = []
        try:
            try:
                middle(xs)
            except KeyError:
                raise
        except (TypeError, LookupError) as error:
            xs.append(type(error).__name__)
        try:
            raise ExceptionGroup("g", [ValueError(1), TypeError(2)])
        except* ValueError:
            xs.append(3)
        except* TypeError:
            xs.append(4)
        assert len(xs) == 99, "short"
    """,
    "iterators": """
        class Down:
            def __init__(self):
                self.n = 2
            def __iter__(self):
                return self
            def __next__(self):
                if not self.n:
                    raise StopIteration
                self.n -= 1
                return self.n
        for n in Down():
            print(n)
        for n in (1, 2):
            break
        a, (b, *c) = 1, "xyz"
        a, b = b, a
    """,
    "changes made by C code": """
        import collections, heapq, operator
        xs, ys = [3, 1], [7, 8, 9]
        outer = (xs, {"k": xs})
        add = xs.append
        add(0)
        heapq.heapify(xs)
        for each in map(add, ys): pass
        groups = collections.defaultdict(list)
        groups["new"]
        sorted([0, 0], key=ys.pop)
        operator.setitem(xs, 0, None)
        xs[1:] = "ab"
        xs *= 2
        del xs[0]
        outer
    """,
    "names changed from afar": """
        import functools, weakref
        big = 1.5
        exec("big += 1.0; big += 1.0")
        def rebind():
            global big
            big = [big]
        rebind()
        renamed = functools.wraps(len)(rebind)
        class K: pass
        k, log = K(), []
        setattr(k, "late", log)
        ref = weakref.ref(k, log.append)
        del k
        globals()["big"] = "changed"
        def look():
            mine = globals()
            rebind()
            global __name__
            __name__ = "__other__"
            __name__ = "__main__"
        look()
        big, len(log)
    """,
    "one object changed, others that show it": """
        import collections, types
        class Box:
            def __init__(self, item): self.item = item
        inner, table, box = [], {}, Box(0)
        keys, nested, add = table.keys(), (Box([inner]), {"t": table}), inner.append
        alias = other = inner
        other = None
        add(1)
        list.append(inner, 2)
        table["k"] = inner
        space = types.SimpleNamespace(a=1)
        fields, mine = vars(space), box.__dict__
        fields["a"] = mine["item"] = 2
        box.item = 3
        box.__dict__["item"] = 4
        late = Box(1)
        late.__dict__["item"] = 5
        bare = type("Bare", (), {})()
        bare.__dict__.update(item=6)
        queue = collections.deque([inner])
        queue.popleft().clear()
        for n, (a, b) in enumerate(zip(map(table.pop, ["k"]), [1])): pass
        def local(xs):
            held = [xs]
            read = lambda: xs
            cell = read.__closure__[0]
            xs.append(held.pop() + xs.copy())
            xs = 1
            return cell.cell_contents
        local(inner)
    """,
    "library code that goes on after a callback": """
        from functools import cached_property
        class A:
            @cached_property
            def v(self): return 42
        a, out = A(), []
        out.append(a.v)
        out
    """,
    "a will of its own, inside an argument": """
        import collections
        xs, d, groups = [1, 2, 3], {}, [collections.defaultdict(list)]
        d.update([map(xs.pop, [0, 0])])
        "{0[0][5]}".format(groups)
        class Tee: pass
        tee = Tee()
        tee.write = xs.append
        print("a", file=tee)
        xs
    """,
    "setters written in C": """
        seen = {}
        class K:
            x = property(None, seen.__setitem__)
        class L:
            __setattr__ = seen.__setitem__
        K().x = 1
        L().y = 2
        seen = sorted(seen.values())
    """,
    "destructors": """
        class K:
            def __del__(self):
                print("gone", k)
        k = 0
        def use():
            local = K()
        use()
        k = [K()]
        k = 1
        print("after")
    """,
    "one name, several variables": """
        def outer(x):
            class Inner:
                x = [2]
                doubled = [x * 2 for x in (3, 4)]
                def get(self):
                    return x
            return Inner.x, Inner().get()
        outer(1)
    """,
    "a cell where another object was": """
        def make(n):
            return lambda: n
        for each in range(3):
            for _ in [0]: pass
            make(each)
    """,
    "many constants": "if True:\n" + "".join(f"    v = {n}.5\n" for n in range(300)) + "v",
}
SAMPLES = {name: dedent(source).strip() for name, source in _SAMPLES.items()}

_PRELUDE = """\
class Box:
    def __init__(self, item): self.item = item
    def get(self): return self.item
    def __enter__(self): return self
    def __exit__(self, *info): print("exit", info[0])
class Loud:
    def __del__(self): print("destroyed")
def walk(items):
    for item in items[:3]: yield item
a, b, c, xs, d, box = 1, 1000, 2.5, [1, 2, 3], {"k": 0}, Box(0)
"""
_EXPRESSIONS = [
    "({e} + {e})", "({e} * 2)", "({e} // {e})", "(-{e})", "({e} < {e} <= {e})", "({e} and {e})",
    "({e} or {e})", "({e} if {e} else {e})", "({n} is {n})", "xs[{e} % 3]", "len(xs[1:])",
    "d.get('k', {e})", "Box({e}).get()", "box.item", "sum(v for v in walk(xs))", "({e} in xs)",
    "(lambda q=0: q + {e})()", "len([Loud(), {e}])", "len(f'{{{n}!r}}')", "max(*xs, {e})",
    "sum([v * {e} for v in range(2)])", "xs.pop()",
]  # fmt: skip
_STATEMENTS = [
    "{n} = {e}", "{n} += {e}", "{n}, {n} = {e}, {e}", "xs.append({e})", "xs[0] = {e}",
    "xs += [{e}]", "d[{n}] = {e}", "box.item = {e}", "print({e})", "{e}", "held = Loud()",
    "held = xs", "assert {e}",
]  # fmt: skip
_BLOCKS = [
    "if {e}:\n{b}\nelse:\n{b}",
    "for {n} in range(2):\n{b}",
    "for {n} in walk(xs):\n{b}\n    if {e}: break",
    "try:\n{b}\nexcept (ArithmeticError, LookupError) as error:\n    print(error)\nfinally:\n{b}",
    "with Box({e}) as other:\n{b}",
    "match [{e}, {e}]:\n    case [0, _]: pass\n    case [{n}, *_]: print({e})",
    "def f(a, b=1, c=2, xs=xs):\n{b}\n    return {e}\n{n} = f({e})",
]


def generate(seed):
    """A program that ends, and whose output depends on nothing but the seed."""
    chance = random.Random(seed)

    class Parts(dict):
        def __init__(self, depth):
            self.depth = depth

        def __missing__(self, key):
            deeper = Parts(self.depth - 1)
            if key == "b":
                return indent("\n".join(statement(deeper) for _ in range(2)), "    ")
            if key == "e" and self.depth > 0:
                return chance.choice(_EXPRESSIONS).format_map(deeper)
            return chance.choice("abc" if key == "n" else ["a", "b", "c", "1", "7", "300"])

    def statement(parts):
        block = parts.depth > 0 and chance.random() < 0.5
        return chance.choice(_BLOCKS if block else _STATEMENTS).format_map(parts)

    body = [statement(Parts(2)) for _ in range(5)]
    return _PRELUDE + "\n".join(body) + "\n" + "{e}".format_map(Parts(2))


_CHANGING_PRELUDE = """\
from collections import defaultdict, deque
class Box:
    def __init__(self, item): self.item = item
class Slim:
    __slots__ = ("item",)
xs, ys, d, e, s, q, box, slim = [], [0], {}, {"k": 0}, set(), deque(), Box(0), Slim()
a = b = groups = defaultdict(list)
"""
_HELD = [
    "xs", "ys", "d", "e", "s", "q", "box", "slim", "a", "b", "1", "2.5", "[{v}]", "({v},)",
    "Box({v})", "{{'k': {v}}}", "d.values()", "e.items()", "xs.append", "box.__dict__", "vars(box)",
]  # fmt: skip
_CHANGES = [
    "a = {v}", "b = {v}", "xs = [{v}]", "box = Box({v})", "d = box.__dict__", "xs.append({v})",
    "ys[0] = {v}", "ys[1:] = [{v}]", "xs += [{v}]", "xs.clear()", "xs.reverse()", "del xs[:1]",
    "d['item'] = {v}", "e['k'] = {v}", "e.update(j={v})", "e |= {{1: {v}}}", "s.add(len(xs))",
    "q.appendleft({v})", "box.item = {v}", "slim.item = {v}", "list.insert(xs, 0, {v})",
    "groups[len(xs)].append({v})", "ys.extend(map(xs.pop, [0][: len(xs)]))",
    "(lambda xs: (xs, xs.append({v}), xs))(ys)", "[xs, xs.append({v}), [ys.append({v}), ys]]",
    "for _, b in enumerate([{v}, {v}]): ys[0] = b",
]  # fmt: skip


def generate_changes(seed):
    """A program that ties objects together in many ways, and changes them one at a time."""
    chance = random.Random(seed)

    class Parts(dict):
        def __missing__(self, key):
            return chance.choice(_HELD).format_map(self)

    body = "\n".join(chance.choice(_CHANGES).format_map(Parts()) for _ in range(25))
    if seed % 2:
        names = "xs, ys, d, e, s, q, box, slim, a, b"
        body = f"def main({names}):\n{indent(body, '    ')}\nmain({names})"
    return _CHANGING_PRELUDE + body
