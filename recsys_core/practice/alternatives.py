"""The other methods that a diagnosis tries: ours with one thing changed, or with two."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..prediction import Prediction, TypedAverage
from ..similarities import Similarity
from ..working.steps import Worked
from .slips import OTHER_K, SLIPS

CHANGES = SLIPS | OTHER_K
BY_HAND = 200  # the most ratings on which the slower searches are made
# Textbook formulas that are more than one change away from ours.
TEXTBOOK = (
    ("pearson", "negatives_kept"),
    ("pearson", "centred"),
    ("negatives_kept", "centred"),
    ("pearson", "negatives_kept", "centred"),
)


class Alternative(NamedTuple):
    kind: str
    text: str
    result: Worked


def with_one_change(result: Worked) -> list[Alternative]:
    return list(_changed(Alternative("", "", result), CHANGES))


def combined(result: Worked, singles: list[Alternative], thorough: bool) -> Iterator[Alternative]:
    """The textbook formulas and, if `thorough`, each convention with every other change."""
    methods = {single.kind: single for single in singles}
    for *first, last in TEXTBOOK:
        if start := methods.get("+".join(first)):
            for method in _changed(start, [last]):
                methods[method.kind] = method
                yield method
    if not thorough:
        return
    untried = list(CHANGES)
    for single in singles:
        if isinstance(single.result, Similarity | Prediction | TypedAverage):
            untried.remove(single.kind)  # the order of two conventions makes no difference
            yield from _changed(single, [k for k in untried if f"{single.kind}+{k}" not in methods])


def _changed(start: Alternative, kinds: Iterable[str]) -> Iterator[Alternative]:
    for kind in kinds:
        if other := CHANGES[kind].rework(start.result):
            text = f"{start.text} {CHANGES[kind].text}".strip()
            yield Alternative(f"{start.kind}+{kind}".strip("+"), text, other)


def is_small(result: Worked) -> bool:
    return not isinstance(result, Similarity | Prediction) or len(result.ratings) <= BY_HAND
