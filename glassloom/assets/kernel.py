"""Writes the browser's vector arithmetic as WebAssembly text, and assembles it.

`instruments/model/kernel.py` is its only caller, and checks every argument: nothing here does.
Arrays are addresses of contiguous rows. Expressions are in the text format's folded form.
"""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from typing import NamedTuple

import wasmtime

from instruments.model.kernel import FILE, HEADER, MOST_INPUTS, ZERO

PATH = f"instruments/model/{FILE}"
# How many rows of x and of w are multiplied at once. A tile's sums must fit in x86's 16 vector registers.
TILES = [(4, 2), (2, 4), (1, 4)]
SLAB = 256  # rows of w that every row of x meets before the next are read, so that they stay in the cache
UNROLL = 4
# The sizes of a row's rounded inputs add up to about this at most. Times 128, that is within 31 bits.
MOST_SUM = 16e6
ROUNDER = 1.5 * 2**23  # added to this, a small float32 becomes a whole number, which its low bits then hold

Code = str | int


def _code(operand: Code) -> str:
    """A number is an i32 constant, and a name is a local."""
    if isinstance(operand, int):
        return f"(i32.const {operand})"
    return f"(local.get ${operand})" if operand.isidentifier() else operand


def op(instruction: str, *operands: Code) -> str:
    return f"({instruction} {' '.join(map(_code, operands))})"


def let(name: str, value: Code) -> str:
    return op(f"local.set ${name}", value)


def advance(name: str, step: Code) -> str:
    return let(name, op("i32.add", name, step))


def times(a: Code, b: Code) -> str:
    return op("i32.mul", a, b)


def at(start: Code, index: Code, size: Code) -> str:
    return op("i32.add", start, times(index, size))


def least(a: Code, b: Code) -> str:
    return op("select", a, b, op("i32.lt_u", a, b))


def floats(value: float) -> str:
    return f"(v128.const f32x4{f' {value!r}' * 4})"


def steps(counter: str, step: int, limit: Code, *body: str) -> str:
    """Repeat while a whole step fits between the counter and the limit."""
    fits = op("i32.le_u", op("i32.add", counter, step), limit)
    return op("if", fits, op("then", op("loop", *body, advance(counter, step), op("br_if 0", fits))))


def count(counter: str, limit: Code, *body: str) -> str:
    return let(counter, 0) + steps(counter, 1, limit, *body)


def function(name: str, parameters: str, body: Iterable[str], **locals_by_type: Iterable[str]) -> str:
    """A name that starts with an underscore is not exported. Every parameter is an i32."""
    export = "" if name.startswith("_") else f'(export "{name}")'
    declared = [f"(param ${each} i32)" for each in parameters.split()]
    declared += [f"(local ${each} {kind})" for kind, names in locals_by_type.items() for each in names]
    return op(f"func ${name} {export}", *declared, *body)


class Number(NamedTuple):
    """A type of number in memory."""

    size: int  # in bytes
    load: str = "v128.load"  # fills a vector

    def read(self, address: Code, lanes: int, offset: int = 0) -> str:
        """A full vector, or with `lanes=1` a vector of one number and then zeros."""
        if lanes > 1:
            return op(f"{self.load} offset={offset}", address)
        return op(f"v128.load{8 * self.size}_lane offset={offset} 0", address, floats(0))


BYTE, INT16, FLOAT32, FLOAT64 = Number(1, "v128.load8x8_u"), Number(2), Number(4), Number(8)


class Product(NamedTuple):
    """y[i, j] is the dot product of x[i] and w[j]."""

    name: str
    x: Number
    w: Number
    y: Number
    sums: str  # the type of a vector of partial sums
    multiply: str
    header: int = 0  # bytes before the numbers of each row of x


BYTES = Product("bytes", INT16, BYTE, FLOAT32, "i32x4", "i32x4.dot_i16x8_s", HEADER)
FLOATS = [
    Product("float32", FLOAT32, FLOAT32, FLOAT32, "f32x4", "f32x4.mul"),
    Product("float64", FLOAT64, FLOAT64, FLOAT64, "f64x2", "f64x2.mul"),
]


def _totals(product: Product, vectors: list[str]) -> str:
    """A vector whose lane n is the total of `vectors[n]`."""
    size = product.y.size
    evens, odds = (
        " ".join(str(byte) for byte in range(32) if byte // size % 2 == parity) for parity in (0, 1)
    )
    code = ""
    while len(vectors) > 1:
        for pair in zip(vectors[::2], vectors[1::2], strict=True):
            halves = (op(f"i8x16.shuffle {lanes}", *pair) for lanes in (evens, odds))
            code += let(pair[0], op(f"{product.sums}.add", *halves))
        vectors = vectors[::2]
    return code


def _store(product: Product, total: str, i: int, j: int) -> str:
    if product is BYTES:  # the sum may have wrapped round, and taking off what ZERO added brings it back
        header = at("x", i, "stride")
        total = op("f32.convert_i32_s", op("i32.sub", total, op("i32.load offset=4", header)))
        total = op("f32.mul", total, op("f32.load", at("scales", f"row{j}", 4)))
        total = op("f32.mul", total, op("f32.load", header))
    size = product.y.size
    return op(f"f{8 * size}.store", at("y", at(f"row{j}", i, "outputs"), size), total)


def tile(product: Product, height: int, width: int) -> str:
    """Multiplies `height` rows of x by `rows` rows of w, taking `width` of those at a time."""
    xs, ws, lanes = range(height), range(width), 16 // product.x.size
    sums = {(i, j): f"sum{i}_{j}" for i in xs for j in ws}

    def multiply(lanes: int, repeats: int) -> str:
        code = []
        for first in range(0, lanes * repeats, lanes):
            code += [let(f"b{j}", product.w.read(f"w{j}", lanes, first * product.w.size)) for j in ws]
            for i in xs:
                code.append(let("a", product.x.read(f"x{i}", lanes, product.header + first * product.x.size)))
                terms = {sums[i, j]: op(product.multiply, "a", f"b{j}") for j in ws}
                code += [let(name, op(f"{product.sums}.add", name, term)) for name, term in terms.items()]
        code += [advance(f"x{i}", lanes * repeats * product.x.size) for i in xs]
        code += [advance(f"w{j}", lanes * repeats * product.w.size) for j in ws]
        return steps("k", lanes * repeats, "inputs", *code)

    # The rows of w lie far apart, so each is read straight on from the last, as a prefetcher expects.
    # Where they do not divide evenly, the last is done more than once.
    body = [let(f"row{j}", least(at("row", j, "apart"), op("i32.sub", "rows", 1))) for j in ws]
    body += [let(f"w{j}", at("w", f"row{j}", times("inputs", product.w.size))) for j in ws]
    body += [let(f"x{i}", at("x", i, "stride")) for i in xs]
    body += [let(name, floats(0)) for name in sums.values()]
    body += [let("k", 0), multiply(lanes, UNROLL), multiply(lanes, 1), multiply(1, 1)]
    cells, together = list(sums), 16 // product.y.size
    for group in (cells[first : first + together] for first in range(0, len(cells), together)):
        body.append(_totals(product, [sums[cell] for cell in group]))
        for lane, cell in enumerate(group):
            body.append(_store(product, op(f"{product.sums}.extract_lane {lane}", sums[group[0]]), *cell))
    return function(
        f"_{product.name}_{height}",
        "x w y scales stride rows outputs inputs",
        [
            let("apart", op("i32.div_u", op("i32.add", "rows", width - 1), width)),
            count("row", "apart", *body),
        ],
        i32=["apart", "row", "k", *(f"x{i}" for i in xs), *(f"{n}{j}" for n in ("w", "row") for j in ws)],
        v128=["a", *(f"b{j}" for j in ws), *sums.values()],
    )


def tiled(product: Product) -> str:
    """x [tokens, inputs] times w [outputs, inputs], into y. Only bytes have `scales` [outputs]."""
    stride = at(product.header, "inputs", product.x.size)
    arguments = [
        at("x", "token", stride),
        at("w", "top", times("inputs", product.w.size)),
        at("y", at("top", "token", "outputs"), product.y.size),
        at("scales", "top", 4),
        stride,
        least(op("i32.sub", "outputs", "top"), SLAB),
    ]
    slab = [
        steps(
            "token", height, "tokens", op(f"call $_{product.name}_{height}", *arguments, "outputs", "inputs")
        )
        for height, _ in TILES
    ]
    body = [steps("top", SLAB, op("i32.add", "outputs", SLAB - 1), let("token", 0), *slab)]
    whole = function(f"_{product.name}", "x w y scales tokens outputs inputs", body, i32=["top", "token"])
    return whole + "".join(tile(product, *shape) for shape in TILES)


def float_dot(product: Product) -> str:
    """A batch of products: a [batch, n, size] and b [batch, m, size], into y [batch, n, m]."""
    arrays = [
        at(array, "item", times(times(rows, columns), product.y.size))
        for array, rows, columns in [("a", "n", "size"), ("b", "m", "size"), ("y", "n", "m")]
    ]
    body = [count("item", "batch", op(f"call $_{product.name}", *arrays, 0, "n", "m", "size"))]
    return function(f"dot_{product.name}", "a b y batch n m size", body, i32=["item"])


def _along(length: str, step: Callable[[int], str]) -> str:
    """`step(lanes)` at each place k of a row of float32: four at a time, then the rest singly."""
    return let("k", 0) + "".join(steps("k", lanes, length, step(lanes)) for lanes in (4, 1))


def _across(vector: str, kind: str, instruction: str) -> str:
    a, b, c, d = (op(f"{kind}.extract_lane {lane}", vector) for lane in range(4))
    return op(instruction, op(instruction, a, b), op(instruction, c, d))


def rounding() -> str:
    """One row of x, times `scales`, as 16-bit multiples of a unit. Its header is the unit and ZERO * sum."""

    def scaled(lanes: int) -> str:
        return op("f32x4.mul", *(FLOAT32.read(at(array, "k", 4), lanes) for array in ("x", "scales")))

    def measure(lanes: int) -> str:
        share = op("f32x4.mul", "value", floats(1 / MOST_INPUTS))  # so that the sum cannot overflow
        return (
            let("value", op("f32x4.abs", scaled(lanes)))
            + let("most", op("f32x4.pmax", "most", "value"))
            + let("size", op("f32x4.add", "size", share))
        )

    def write(lanes: int) -> str:
        shift = floats(ROUNDER)
        whole = op("i32x4.sub", op("f32x4.add", op("f32x4.mul", scaled(lanes), "per_unit"), shift), shift)
        narrow = op("i16x8.narrow_i32x4_s", "value", "value")
        return (
            let("value", whole)
            + let("sum", op("i32x4.add", "sum", "value"))
            + op(f"v128.store{16 * lanes}_lane offset={HEADER} 0", at("rounded", "k", 2), narrow)
        )

    # An input that is not finite spoils `size`, so the unit, and so every result of its row.
    by_most = op("f32.div", _across("most", "f32x4", "f32.max"), "(f32.const 32767)")
    by_sum = op("f32.mul", _across("size", "f32x4", "f32.add"), f"(f32.const {MOST_INPUTS / MOST_SUM})")
    body = [
        _along("inputs", measure),
        let("unit", op("f32.max", op("f32.max", by_most, by_sum), "(f32.const 0x1p-126)")),
        let("per_unit", op("f32x4.splat", op("f32.div", "(f32.const 1)", "unit"))),
        _along("inputs", write),
        op("f32.store", "rounded", "unit"),
        op("i32.store offset=4", "rounded", times(_across("sum", "i32x4", "i32.add"), ZERO)),
    ]
    vectors = ["value", "most", "size", "sum", "per_unit"]
    return function("_round", "x scales rounded inputs", body, i32=["k"], f32=["unit"], v128=vectors)


def byte_dot() -> str:
    """`rounded` is room for the rounded rows of x, each after its header."""
    x, rounded = at("x", "token", times("inputs", 4)), at("rounded", "token", at(HEADER, "inputs", 2))
    body = [
        count("token", "tokens", op("call $_round", x, "column_scales", rounded, "inputs")),
        op("call $_bytes", "rounded", "codes", "y", "row_scales", "tokens", "outputs", "inputs"),
    ]
    parameters = "x codes row_scales column_scales rounded y tokens outputs inputs"
    return function("dot_bytes", parameters, body, i32=["token"])


def exp() -> str:
    """e ** x is 2 ** n * e ** r, where n is whole and r is small enough for a short Taylor series."""
    terms = {f"term{power}": 2 / math.factorial(power) for power in reversed(range(8))}  # of 2 * e ** r
    constants = terms | {
        "lowest": -86.5,  # past these two, the result is zero or infinity
        "highest": 89,
        "per_log2": 1 / math.log(2),
        "coarse": 355 / 512,  # log 2, to so few bits that its multiples are exact
        "fine": math.log(2) - 355 / 512,
        "shift": ROUNDER + 126,  # leaves the exponent field of 2 ** (n - 1) in the low bits
    }
    series = reduce(lambda so_far, term: op("f32x4.add", op("f32x4.mul", so_far, "r"), term), terms)
    result = op("f32x4.mul", series, op("i32x4.shl", "shifted", 23))
    result = op("v128.andnot", result, op("f32x4.lt", "value", "lowest"))

    def step(lanes: int) -> str:
        code = [
            let("value", FLOAT32.read(at("x", "k", 4), lanes)),
            let("r", op("f32x4.pmin", op("f32x4.pmax", "value", "lowest"), "highest")),  # NaN stays
            let("shifted", op("f32x4.add", op("f32x4.mul", "r", "per_log2"), "shift")),
            let("n", op("f32x4.sub", "shifted", "shift")),
            *(let("r", op("f32x4.sub", "r", op("f32x4.mul", "n", part))) for part in ("coarse", "fine")),
            op("v128.store" if lanes > 1 else "v128.store32_lane 0", at("y", "k", 4), result),
        ]
        return "".join(code)

    body = [*(let(name, floats(value)) for name, value in constants.items()), _along("size", step)]
    return function("exp", "x y size", body, i32=["k"], v128=["value", "r", "shifted", "n", *constants])


def assemble() -> bytes:
    """A shared library in Emscripten's form, which works in the memory of the Python that loads it."""
    # This section marks it as one. It asks for no memory or table of its own.
    marker = r'(@custom "dylink.0" (before first) "\01\04\00\00\00\00")'
    memory = '(import "env" "memory" (memory 0))'
    functions = [*map(tiled, [BYTES, *FLOATS]), *map(float_dot, FLOATS), rounding(), byte_dot(), exp()]
    return bytes(wasmtime.wat2wasm(op("module", marker, memory, *functions)))
