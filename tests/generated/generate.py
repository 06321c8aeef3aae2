"""Writes users' kernels from a seed, each beside a plain function that gives its right answer.

Usage: generate.py SEED FIRST COUNT FILE

A kernel depends only on the seed and its number, so a failing one can be written again alone.
"""

import itertools
import math
import random
import sys
from dataclasses import dataclass
from pathlib import Path

# Each pattern at each of its ranks, in an order that gives even a short run all four patterns.
FORMS = [
    ("each", 1), ("reduce", 1), ("scan", 1), ("blocks", 1), ("each", 2), ("reduce", 2),
    ("blocks", 2), ("each", 3), ("reduce", 3), ("blocks", 3), ("each", 4), ("reduce", 4),
]  # fmt: skip
TYPES = ["unsigned", "float", "double"]


class Body:
    """Statements that compute an unsigned. None has undefined behaviour, or can make a NaN."""

    def __init__(self, dice: random.Random, rank: int) -> None:
        self.dice = dice
        self.rank = rank
        # A compiler vectorises lean bodies most readily, and that is where it has gone wrong.
        self.lean = dice.random() < 0.5
        self.types = TYPES[:2] if self.lean else TYPES
        self.numbers = itertools.count()
        self.lines = ["unsigned u = d.whole(n);"]
        self.variables: dict[str, list[str]] = {"unsigned": ["u"], "float": [], "double": []}

    def text(self) -> str:
        others = [self.array, self.loop, self.early_exit, self.struct, self.call, self.branch]
        for _ in range(0 if self.lean else self.dice.choice([1, 1, 2, 3, 5])):
            self.dice.choice(others)()
        self.dice.choice([self.array, self.array, self.struct, self.call])()
        values = [name for names in self.variables.values() for name in names]
        result = " + ".join(f"bits({name}) * {2 * k + 1}U" for k, name in enumerate(values))
        return "\n".join([*self.lines, f"return {result};"])

    def name(self) -> str:
        return f"v{next(self.numbers)}"

    def define(self, kind: str, value: str) -> str:
        name = self.name()
        self.lines.append(f"{kind} {name} = {value};")
        self.variables[kind].append(name)
        return name

    def load(self, kind: str) -> str:
        source = {"unsigned": "d.whole", "float": "d.floats", "double": "d.doubles"}[kind]
        neighbour = ", ".join(f"p{k} + {self.dice.randrange(3)}" for k in range(self.rank))
        direct = f"{source}(n + {self.dice.randrange(4)})"
        others = [f"{source}(d.order(n))", f"static_cast<{kind}>(field({neighbour}) & 7U)"]
        return self.dice.choice([direct] * 4 + ([] if self.lean else others))

    def value(self, kind: str, depth: int = 1) -> str:
        if depth == 0:
            return self.dice.choice([*self.variables[kind] * 2, self.load(kind)])
        a, b = self.value(kind, depth - 1), self.value(kind, depth - 1)
        if kind == "unsigned":
            forms = [f"({a} + {b})", f"({a} ^ {b} >> 3)", f"({a} * 7U + {b})", f"~{a}", a]
        else:
            forms = [f"({a} * {kind}(0.3) + {b} / 2)", f"({a} / (2 + {b} * {b}))", f"(-{a})", a]
            forms += [f"yoke::fma({a}, {kind}(0.4), {b} / 4)", f"({a} < {b} ? {b} / 3 : {a})"]
        return self.dice.choice(forms)

    def subscript(self, size: int) -> str:
        remainder = f"({self.value('unsigned', 0)} >> {self.dice.randrange(6)}) % {size}U"
        return f"int({remainder})" if self.lean or self.dice.random() < 0.5 else remainder

    def condition(self) -> str:
        return f"{self.subscript(self.dice.choice([2, 4, 5]))} == 1"

    def array(self) -> None:
        kind, name = self.dice.choice(self.types), self.name()
        size = self.dice.choice([2, 2, 4] if self.lean else [2, 4, 8])
        start = self.name()
        self.lines.append(f"const auto {start} = {self.subscript(size)};")
        if self.dice.random() < 0.7:  # Each element is first written through a computed subscript.
            self.lines.append(f"{kind} {name}[{size}];")
            self.lines += [f"{name}[{start} ^ {k}] = {self.value(kind)};" for k in range(size)]
        else:
            values = ", ".join(self.value(kind, 0) for _ in range(size))
            self.lines.append(f"{kind} {name}[{size}] = {{{values}}};")
            self.lines.append(f"{name}[{start}] += {self.value(kind)};")
        place = self.dice.choice([str(self.dice.randrange(size))] * 3 + [self.subscript(size)])
        self.define(kind, f"{name}[{place}]")

    def loop(self) -> None:
        kind = self.dice.choice(self.types)
        term = self.value(kind)
        total = self.define(kind, self.value(kind, 0))
        count = self.dice.choice(["2U", "3U", "8U", self.subscript(5)])
        leave = self.dice.choice(["", "", "break", "continue"])
        guard = f"if (((u >> k) & 3U) == 0) {leave}; " if leave else ""
        step = f"{total} = {total} / 2 + {term} + static_cast<{kind}>(k);"
        self.lines.append(f"for (unsigned k = 0, end = {count}; k < end; ++k) {{ {guard}{step} }}")

    def early_exit(self) -> None:
        self.lines.append(f"if ({self.condition()}) return {self.value('unsigned')};")

    def struct(self) -> None:
        kind, name = self.dice.choice(self.types), self.name()
        values = ", ".join(self.value(kind, 0) for _ in range(2))
        self.lines.append(f"Pair<{kind}> {name}{{{{{values}}}, {self.value('unsigned')}}};")
        self.lines.append(f"{name}.of[{self.subscript(2)}] = {self.value(kind)};")
        self.define(kind, self.dice.choice([f"{name}.chosen()", f"swapped({name}).of[0]"]))

    def call(self) -> None:
        kind = self.dice.choice(self.types)
        function = self.dice.choice(["by_table", "through_pointer", "by_table", "kept_apart"])
        self.define(kind, f"{function}({self.value(kind)}, {self.value('unsigned', 0)})")

    def branch(self) -> None:
        kind = self.dice.choice(self.types)
        condition, other = self.condition(), self.value(kind)
        self.lines.append(f"if ({condition}) {self.define(kind, self.value(kind))} = {other};")


@dataclass(frozen=True)
class Shape:
    pattern: str
    begin: list[int]
    extents: list[int]
    items: list[int]  # Of a block.
    by_columns: bool

    @staticmethod
    def drawn(dice: random.Random, pattern: str, rank: int) -> "Shape":
        items = [dice.randint(1, 3) for _ in range(rank - 1)] + [dice.choice([16, 32, 45, 64])]
        extents = [dice.randint(2, 5) for _ in range(rank - 1)]
        extents.append(dice.randint(5000, 9000) if rank == 1 else dice.randint(70, 200))
        if pattern == "blocks":
            pairs = zip(extents, items, strict=True)
            extents = [-(-extent // item) * item for extent, item in pairs]
            return Shape(pattern, [0] * rank, extents, items, False)
        by_columns = rank > 1 and dice.random() < 0.3
        begin = [dice.choice([0, 0, 1, -7]) for _ in range(rank)]
        return Shape(pattern, begin, extents[::-1] if by_columns else extents, items, by_columns)

    def layout(self) -> str:
        return "yoke::Layout::" + ("column_major" if self.by_columns else "row_major")

    def number(self) -> str:
        """The number of the point (p0, p1, ...), with the range's fastest index fastest."""
        order = list(enumerate(self.extents))
        text = "0"
        for k, extent in order[::-1] if self.by_columns else order:
            text = f"({text}) * {extent} + p{k}"
        return text


def braced(values: list[int]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def launch(shape: Shape, index: str, compute: str) -> str:
    """The call of a pattern. `compute` defines `n` and `term` for the point (i0, i1, ...)."""
    rank = len(shape.extents)
    parameters = ", ".join(f"{index} i{k}" for k in range(rank))
    end = [first + extent for first, extent in zip(shape.begin, shape.extents, strict=True)]
    points = f"yoke::Range<{rank}, {shape.layout()}>({braced(shape.begin)}, {braced(end)})"
    start = f'(exec, "generated", {points}'
    term = f"YOKE_KERNEL(({parameters}) {{\n{compute}\nreturn term;\n}})"
    if shape.pattern == "each":
        kernel = f"YOKE_KERNEL(({parameters}) {{\n{compute}\nout(n) = term;\n}})"
        return f"yoke::parallel_for{start}, {kernel});"
    if shape.pattern == "reduce":
        return f"yoke::parallel_reduce{start}, Sum{{}}, {term}, yoke::slice(out, 0));"
    if shape.pattern == "scan":
        write = f"YOKE_KERNEL((Index i, unsigned sum) {{ out(i - ({shape.begin[0]})) = sum; }})"
        return f"yoke::parallel_scan{start}, yoke::Scan::inclusive, Sum{{}}, {term}, {write});"
    size = math.prod(shape.items)
    grid = f"yoke::Grid<{rank}>::covering({braced(shape.extents)}, {braced(shape.items)})"
    indices = " ".join(f"const Index i{k} = item.global[{k}];" for k in range(rank))
    return f"""yoke::parallel_blocks(exec, "generated", {grid}.with_scratch<unsigned>({size}),
YOKE_KERNEL((yoke::Block<{rank}>& block) {{
const auto tile = block.scratch<unsigned>({size});
auto place = block.per_item<Index>();
block.for_each([&](yoke::Item<{rank}> item) {{
{indices}
{compute}
tile({size - 1} - item.number) = term;
place(item) = n;
}});
block.for_each([&](yoke::Item<{rank}> item) {{
out(place(item)) = tile({size - 1} - item.number);
}});
}}));"""


def case(seed: int, number: int) -> str:
    dice = random.Random(f"{seed} {number}")
    pattern, rank = FORMS[number % len(FORMS)]
    shape = Shape.drawn(dice, pattern, rank)
    body = Body(dice, rank).text()
    places = ", ".join(f"[[maybe_unused]] Index p{k}" for k in range(rank))
    field = f"[[maybe_unused]] Field<{rank}, {shape.layout()}> field"
    padded = braced([extent + 2 for extent in shape.extents])
    make_field = f"const auto field = d.field<{rank}, {shape.layout()}>({padded});"
    signature = f"(const Data& d, {field}, Index n, {places})"
    arguments = "(d, field, n, " + ", ".join(f"p{k}" for k in range(rank)) + ")"
    compute = " ".join(f"const Index p{k} = i{k} - ({shape.begin[k]});" for k in range(rank))
    compute += (
        f"\nconst Index n = {shape.number()};\nconst unsigned term = term_{number}{arguments};"
    )
    loops = "".join(
        f"for (Index p{k} = 0; p{k} < {extent}; ++p{k}) " for k, extent in enumerate(shape.extents)
    )
    return f"""YOKE_FUNCTION inline unsigned term_{number}{signature} {{
{body}
}}

void launch_{number}(const yoke::ExecutionSpace& exec, const Data& d, yoke::View<unsigned> out) {{
{make_field}
{launch(shape, dice.choice(["Index", "Index", "Index", "int"]), compute)}
}}

void plain_{number}(const Data& d, unsigned* terms) {{
{make_field}
{loops}{{
const Index n = {shape.number()};
terms[n] = opaque(term_{number}){arguments};
}}
}}

const Registration case_{number}({{{number}, Pattern::{pattern}, {math.prod(shape.extents)},
launch_{number}, plain_{number}}});
"""


def main(seed: int, first: int, count: int, file: Path) -> None:
    cases = "\n".join(case(seed, number) for number in range(first, first + count))
    file.write_text(
        f'// From generate.py with seed {seed}.\n\n#include "generated/cases.hpp"\n\n'
        f"namespace generated {{\nnamespace {{\n\n{cases}\n}}\n}}\n"
    )


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
