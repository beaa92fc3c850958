"""Half a sweep of ALS for one user or item, laid out as the small problem that it is."""

from recsys_core.factorization import Factorization
from recsys_core.factors.setup import KINDS, OTHER
from recsys_core.least_squares import LeastSquares
from recsys_core.ratings import Side
from recsys_core.working.numbers import counted

from ..engine.view import View
from .edges import factor_names
from .layout import small
from .markup import Content, tag
from .tables import grid, lit

MOST_ROWS = 6
_SUBSCRIPTS = str.maketrans("12345678", "₁₂₃₄₅₆₇₈")


def equations(
    view: View, run: Factorization, problem: LeastSquares, side: Side, row: int
) -> Content:
    """A wish for each rating, and then the equations whose solution comes closest to them all."""
    rows, others = run.ratings.sides(side)
    columns, factors, spelt = rows.rated(row)[0].tolist(), run.X.shape[1], view.spelling.shown
    letter, bias = ("θ", "c") if side == "users" else ("x", "b")
    unknowns = [f"{letter}{k + 1}".translate(_SUBSCRIPTS) for k in range(factors)]
    unknowns += [bias] * run.setup.biases
    if not columns:
        return tag("p", f"{rows.name(row)} has no ratings, so its factors are set to 0.")

    def terms(numbers: list[float], column: int | None = None) -> list[Content]:
        cells: list[Content] = []
        for k, (number, unknown) in enumerate(zip(numbers, unknowns, strict=True)):
            sign = ("− " if number < 0 else "+ ") if k else "−" * (number < 0)
            text = [sign, spelt(abs(number), 2), " ", tag("i", unknown)]
            held = column is not None and k < factors
            cells.append(lit(text, KINDS[OTHER[side]][0], column or 0, k) if held else text)
        return cells

    wishes = zip(columns[:MOST_ROWS], problem.features.tolist(), problem.targets, strict=False)
    lines = [[others.labels[c], *terms(f, c), f"≈ {spelt(y, 2)}"] for c, f, y in wishes]
    pairs = enumerate(zip(problem.matrix.tolist(), problem.right, strict=True), 1)
    exact = [[f"Equation {n}", *terms(a), f"= {spelt(v, 2)}"] for n, (a, v) in pairs]
    head = ["", *factor_names(view, factors), *["Bias"] * run.setup.biases]
    wanted = "Rating − μ − bias" if run.setup.biases else "Rating"
    left_out = len(columns) - MOST_ROWS
    wish = f"Hold the {others.noun}s’ numbers still. Each rating asks this of {rows.name(row)}:"
    return tag(
        "div.equations",
        tag("p", wish),
        grid("What each rating asks", [*head, wanted], lines, "dense"),
        left_out > 0 and small(f"And {counted(left_out, 'more rating')}."),
        tag("p", "The best compromise, with the penalty, is the solution of:"),
        grid("The equations", [*head, "Right side"], exact, "dense"),
    )
