"""The formulas as they are printed."""

import tomllib
from collections import defaultdict

import pytest

from recsys_core import predict
from recsys_core.practice.formula_sheet import formula_sheet
from recsys_lab.paths import ASSETS

SHEET = {title: steps for part in formula_sheet().values() for title, steps in part}
SYMBOLS = tomllib.loads((ASSETS / "symbols.toml").read_text(encoding="utf-8"))
OWN_FORMULAS = {
    "cosine": r"\frac{x \cdot y}{\lVert x \rVert \, \lVert y \rVert}",
    "pearson": r"\frac{(x - \bar{x}) \cdot (y - \bar{y})}"
    r"{\lVert x - \bar{x} \rVert \, \lVert y - \bar{y} \rVert}",
    "adjusted_cosine": r"\frac{(x - \bar{r}) \cdot (y - \bar{r})}"
    r"{\lVert x - \bar{r} \rVert \, \lVert y - \bar{r} \rVert}",
    "jaccard": r"\frac{\lvert X \cap Y \rvert}{\lvert X \cup Y \rvert}",
    "euclidean": r"\sqrt{\sum_{i} (x_i - y_i)^{2}}",
    "manhattan": r"\sum_{i} \lvert x_i - y_i \rvert",
    "minkowski": r"(\sum_{i} \lvert x_i - y_i \rvert^{p})^{\frac{1}{p}}",
}


def sides(steps):
    return [step.formula.split(" = ") for step in steps]


@pytest.mark.parametrize("missing", ["skip", "zero"])
@pytest.mark.parametrize(("measure", "formula"), OWN_FORMULAS.items())
def test_each_measure_shows_its_own_formula(lecture, measure, formula, missing):
    steps = predict(lecture, "U1", "M3", measure=measure, missing=missing).steps
    assert sides(steps)[0][1] == formula
    assert any(right == formula for steps in SHEET.values() for _, right in sides(steps))


def test_the_dot_product_has_one_definition():
    every = [pair for steps in SHEET.values() for pair in sides(steps)]
    assert {right for left, right in every if left == r"x \cdot y"} == {r"\sum_{i} x_i \, y_i"}


def test_only_variants_of_one_idea_share_a_symbol():
    roles = defaultdict(set)
    for step in (step for steps in SHEET.values() for step in steps):
        roles[step.quantity.symbol].add(step.quantity.role or step.name)
    shared = {symbol: kinds for symbol, kinds in roles.items() if len(kinds) > 1}
    assert shared == {r"\mathrm{sim}(x,y)": {"similarity", "weight"}}


def test_every_operand_is_defined_or_worked_out_on_the_sheet():
    def symbols(term):
        return {term.text} if term.op == "symbol" else set().union(*map(symbols, term.parts))

    steps = [step for steps in SHEET.values() for step in steps]
    used = set().union(*(symbols(step.quantity.args[0].written(None)) for step in steps))
    unexplained = used - {*SYMBOLS, *(left for left, _ in sides(steps))}
    numbers, sizes = {"1", "2", r"\frac{1}{2}"}, {r"\lvert X \rvert", r"\lvert Y \rvert"}
    assert unexplained == numbers | sizes | {r"\mathrm{sim}(u,v)", r"\mathrm{sim}(i,j)"}


@pytest.mark.parametrize(
    ("title", "formula"),
    [
        ("Power law", r"\frac{D_1}{i^{s}}"),
        ("Missed share", r"\frac{T}{H + T}"),
        ("Mean-centred", r"\bar{r}_u + \frac{S}{W}"),
        ("TF: raw", r"\mathrm{count}"),
        ("TF: relative", r"\frac{\mathrm{count}}{n_{\mathrm{words}}}"),
        ("TF: log", r"1 + \log_{10}\left(\mathrm{count}\right)"),
        ("IDF: plain", r"\ln\left(\frac{N}{\mathrm{df}}\right)"),
        ("IDF: smooth", r"\ln\left(\frac{1 + N}{1 + \mathrm{df}}\right) + 1"),
        ("IDF: none", "1"),
        ("TF-IDF", r"\mathrm{TF} \times \mathrm{IDF}"),
        ("Cost", "F + P"),
        ("Root mean squared error (RMSE)", r"\sqrt{\mathrm{MSE}}"),
        ("Mean absolute error (MAE)", r"\frac{\sum_{\mathrm{test}} \lvert \hat{r} - r \rvert}{n}"),
        ("Precision at n", r"\frac{h}{n}"),
        ("Recall at n", r"\frac{h}{L}"),
    ],
)
def test_each_formula_stands_under_its_name(title, formula):
    assert sides(SHEET[title])[-1][1] == formula


@pytest.mark.parametrize("title", ["Mean and offsets", "Damped offsets", "Mean-centred"])
def test_different_means_have_different_formulas(title):
    formulas = [right for _, right in sides(SHEET[title])]
    assert len(set(formulas)) == len(formulas)
