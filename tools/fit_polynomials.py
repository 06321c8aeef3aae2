"""Fits the polynomials of yoke::math, and prints yoke/detail/math/polynomials.hpp.

Usage: python3 tools/fit_polynomials.py > polynomials.hpp, with mpmath and NumPy installed.

Released results depend on every bit of that header. Use this to add a function or to check a fit,
and never to replace a released one: another NumPy may round a last digit differently.

Each fit minimises the largest weighted error, by Lawson's iteration. The coefficients are rounded
one at a time, and the others are fitted again to make up for it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp
import numpy as np

mp.mp.prec = 200
Curve = Callable[[mp.mpf], mp.mpf]

POINTS = 300
SHORT_BITS = 21  # A GPU's instruction holds a double this short, and must load a longer one.
SHORT_COST = 1 / 256  # The error, in ULP, that short coefficients may add.


@dataclass(frozen=True)
class Fit:
    name: str
    meaning: str
    target: Curve
    weight: Curve  # Turns the polynomial's error into the function's relative one.
    interval: tuple[float, float]
    counts: dict[str, int]  # Of coefficients, for each type.


def correction(
    points: list[mp.mpf], weights: list[mp.mpf], residuals: list[mp.mpf], first: int, count: int
) -> list[mp.mpf]:
    """The `count` coefficients from x^first up that best fit the residuals."""
    low, high = min(points), max(points)
    slope, shift = 2 / (high - low), (low + high) / (low - high)
    factors = np.array([float(w * x**first) for x, w in zip(points, weights, strict=True)])
    mapped = np.array([float(slope * x + shift) for x in points])
    basis = np.polynomial.chebyshev.chebvander(mapped, count - 1) * factors[:, None]
    wanted = np.array([float(w * r) for w, r in zip(weights, residuals, strict=True)])
    orthogonal, triangle = np.linalg.qr(basis)
    emphasis = np.ones(len(points))
    for _ in range(60):
        root = np.sqrt(emphasis)
        solution = np.linalg.lstsq(orthogonal * root[:, None], wanted * root, rcond=None)[0]
        emphasis *= np.abs(wanted - orthogonal @ solution) + 1e-300
        emphasis = np.maximum(emphasis / emphasis.max(), 1e-8)

    # From Chebyshev's basis to powers of x.
    result = [mp.mpf(0)] * count
    before, term = [mp.mpf(0)] * count, [mp.mpf(1)] + [mp.mpf(0)] * (count - 1)
    for degree, amount in enumerate(np.linalg.solve(triangle, solution)):
        result = [r + float(amount) * t for r, t in zip(result, term, strict=True)]
        raised = [slope * a + shift * b for a, b in zip([0, *term[:-1]], term, strict=True)]
        doubled = [(2 if degree else 1) * a - b for a, b in zip(raised, before, strict=True)]
        before, term = term, doubled
    return result


def rounded(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +value


def solve(fit: Fit, count: int, bits: int) -> tuple[list[mp.mpf], float]:
    """The coefficients, lowest first, and the weighted error in units of 2^-bits."""
    low, high = map(mp.mpf, fit.interval)
    angles = [(i + mp.mpf(0.5)) / POINTS for i in range(POINTS)]
    points = [(low + high + (high - low) * mp.cospi(angle)) / 2 for angle in angles]
    targets = [fit.target(x) for x in points]
    weights = [abs(fit.weight(x)) for x in points]

    def residuals(terms: list[mp.mpf]) -> list[mp.mpf]:
        return [t - mp.polyval(terms[::-1], x) for x, t in zip(points, targets, strict=True)]

    def error(terms: list[mp.mpf]) -> float:
        return float(
            max(abs(w * r) for w, r in zip(weights, residuals(terms), strict=True)) * 2**bits
        )

    def refit(terms: list[mp.mpf], first: int, end: int) -> list[mp.mpf]:
        steps = (
            correction(points, weights, residuals(terms), first, end - first) if end > first else []
        )
        return [t + steps[i - first] if first <= i < end else t for i, t in enumerate(terms)]

    terms = [mp.mpf(0)] * count
    for _ in range(3):  # Each pass gains what NumPy's doubles can resolve.
        terms = refit(terms, 0, count)
    allowed = error(terms) + SHORT_COST
    end = count
    while bits > 24 and end > 0:
        shortened = [*terms[: end - 1], rounded(terms[end - 1], SHORT_BITS), *terms[end:]]
        shortened = refit(shortened, 0, end - 1)
        if error(shortened) > allowed:
            break
        terms, end = shortened, end - 1
    for i in range(end):
        terms[i] = rounded(terms[i], bits)
        terms = refit(terms, i + 1, end)
    return terms, error(terms)


def both(floats: int, doubles: int) -> dict[str, int]:
    return {"float": floats, "double": doubles}


def odd(name: str, function: Curve, limit: float, counts: dict[str, int]) -> Fit:
    def ratio(z: mp.mpf) -> mp.mpf:
        return function(mp.sqrt(z)) / mp.sqrt(z)

    meaning = f"{name}(x) = x + x³·P(x²) for |x| ≤ {limit}"
    return Fit(
        name, meaning, lambda z: (ratio(z) - 1) / z, lambda z: z / ratio(z), (0, limit**2), counts
    )


def even(name: str, text: str, function: Curve, limit: float, counts: dict[str, int]) -> Fit:
    def value(z: mp.mpf) -> mp.mpf:
        return function(mp.sqrt(z))

    meaning = f"{text} = 1 + x²·P(x²) for |x| ≤ {limit}"
    return Fit(
        name, meaning, lambda z: (value(z) - 1) / z, lambda z: z / value(z), (0, limit**2), counts
    )


def inverse_root(
    name: str, degree: int, interval: tuple[float, float], counts: dict[str, int]
) -> Fit:
    meaning = f"(1 - e)^(-1/{degree}) = 1 + e·P(e) for e from {interval[0]} to {interval[1]}"
    return Fit(
        name, meaning, lambda e: (1 / mp.root(1 - e, degree) - 1) / e, lambda e: e, interval, counts
    )


def log_ratio(z: mp.mpf) -> mp.mpf:
    return mp.atanh(mp.sqrt(z)) / mp.sqrt(z)


def log_erfcx(t: mp.mpf) -> mp.mpf:
    x = 1 / t - 3
    return mp.log(mp.erfc(x)) + x * x


def erfc_fit(name: str, last: float, count: int) -> Fit:
    centre = mp.mpf(3) / 16
    return Fit(
        "erfc",
        f"erfc(x) = t·exp(-x² + 1/4 + 21u/4 + P(u)) for x from 0 to {last}, "
        "where t = 1/(3 + x) and u = t - 3/16",
        lambda u: log_erfcx(u + centre) - mp.log(u + centre) - 0.25 - 5.25 * u,
        lambda u: 1,
        (float(1 / (3 + last) - centre), float(1 / 3 - centre)),
        {name: count},
    )


def erf_tail_fit(name: str, last: int, count: int) -> Fit:
    return Fit(
        "erf_tail",
        f"erf(x) = 1 - 2^P(x - 1) for x from 1 to {last}",
        lambda u: mp.log(mp.erfc(1 + u), 2),
        lambda u: mp.ln2 * mp.erfc(1 + u) + mp.mpf(2) ** (-24 if name == "float" else -53),
        (0, last - 1),
        {name: count},
    )


FITS = [
    Fit(
        "exp",
        "exp(r) = 1 + r + r²·P(r) for |r| ≤ 0.3467",
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.exp(r),
        (-0.3467, 0.3467),
        both(5, 10),
    ),
    Fit(
        "exp2",
        "2^r = 1 + r·P(r) for |r| ≤ 0.5",
        lambda r: (2**r - 1) / r,
        lambda r: r / 2**r,
        (-0.5, 0.5),
        both(6, 11),
    ),
    Fit(
        "expm1",
        "expm1(r) = r + r²·P(r) for |r| ≤ 0.41",
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.expm1(r),
        (-0.41, 0.41),
        both(6, 11),
    ),
    odd("sinh", mp.sinh, 0.3467, both(2, 5)),
    even("cosh", "cosh(x)", mp.cosh, 0.3467, both(3, 5)),
    odd("tanh", mp.tanh, 0.5625, both(5, 10)),
    Fit(
        "log",
        "log(1 + f) = f + f²·P(f) for |f| ≤ 1/3",
        lambda f: (mp.log1p(f) - f) / f**2,
        lambda f: f**2 / mp.log1p(f),
        (-0.3334, 0.3334),
        {"float": 9},
    ),
    Fit(
        "log",
        "log((1 + s)/(1 - s)) = 2s + s³·P(s²) for |s| ≤ 0.1716",
        lambda z: 2 * (log_ratio(z) - 1) / z,
        lambda z: z / 2,
        (0, 0.1716**2),
        {"double": 7},
    ),
    Fit(
        "long_log",
        "log((2 + u)/(2 - u)) = u + u³/12 + u⁵·P(u²) for |u| ≤ 0.3432",
        lambda z: (log_ratio(z / 4) - 1 - z / 12) / z**2,
        lambda z: z**2,
        (0, 0.3432**2),
        both(3, 8),
    ),
    odd("sin", mp.sin, 0.792, both(3, 6)),
    even("cos", "cos(x)", mp.cos, 0.792, both(4, 7)),
    even("cot", "x·cot(x)", lambda x: x * mp.cot(x), 0.792, both(4, 9)),
    odd("asin", mp.asin, 0.5, both(5, 12)),
    odd("atan", mp.atan, 1, both(8, 20)),
    Fit(
        "erf",
        "erf(x) = x + x·P(x²) for |x| ≤ 1",
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
        (0, 1),
        both(7, 12),
    ),
    erf_tail_fit("float", 4, 6),
    erf_tail_fit("double", 6, 17),
    erfc_fit("float", 10.25, 10),
    erfc_fit("double", 27.5, 26),
    Fit(
        "erfc_slope",
        "The derivative of log(erfc(x)) + x² by log(t), for t = 1/(3 + x), roughly",
        lambda t: t * mp.diff(log_erfcx, t),
        lambda t: 1 / t,
        (0.032, 0.334),
        both(4, 4),
    ),
    inverse_root("rsqrt", 2, (-0.07, 0.07), both(4, 3)),
    inverse_root("cbrt", 3, (-0.105, 0.105), both(3, 6)),
]

HEADER = """#pragma once

// Made by tools/fit_polynomials.py. Stored results depend on these numbers: they cannot change.
// A function's parameter only picks the type.
// Each error is that of the fit alone, relative to the function.

#include "yoke/detail/math/ieee.hpp"

namespace yoke::detail::math {
"""


def main() -> None:
    print(HEADER)
    for fit in FITS:
        print(f"/// {fit.meaning}.")
        for name, count in fit.counts.items():
            bits, suffix = (24, "F") if name == "float" else (53, "")
            terms, error = solve(fit, count, bits)
            halves = [float(term).hex().split("p") for term in terms]
            literals = ", ".join(
                f"{digits.rstrip('0')}p{power}{suffix}" for digits, power in halves
            )
            result = f"Polynomial<{name}, {count}>"
            print(f"YOKE_DETAIL_INLINE constexpr {result} {fit.name}_polynomial({name}) {{")
            print(f"  // Error 2^{np.log2(error) - bits:.1f}.\n  return {{{{{literals}}}}};\n}}")
        print()
    print("}  // namespace yoke::detail::math")


if __name__ == "__main__":
    main()
