"""From lists, dicts, arrays and DataFrames to labels and numbers, without importing pandas."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..working.refusal import RefusalError
from .arrays import Floats, Ints

_ARTICLES = "The|An?|L[aeo]s?|L'|El|Il?|Une?|De[rtn]?|Die|Das?|En"
# A title, or another name for it in brackets, with its article at the end.
_FILED = re.compile(rf"(^|\((?:a\.k\.a\. )?)([^()]+(?:\([^()]+\))?), ({_ARTICLES})(?=$|\)| \(|: )")


def is_blank(value: Any) -> bool:
    try:
        return value is None or value is np.ma.masked or bool(value != value)
    except TypeError:  # pandas' NA will not say whether it equals anything
        return True


def as_label(label: object) -> str:
    # A table of numbers turns the id 7 into 7.0.
    return str(int(label)) if isinstance(label, float) and label.is_integer() else str(label)


def article_first(title: str) -> str:
    """A catalogue's "Matrix, The (1999)" as people say it: "The Matrix (1999)"."""
    return _FILED.sub(lambda m: m[1] + m[3] + " " * (m[3] != "L'") + m[2], title)


def listed(values: Any, what: str) -> list[Any]:
    flat = isinstance(values, Iterable) and getattr(values, "ndim", 1) == 1
    if not flat or isinstance(values, Mapping):  # a dict would give its keys
        raise RefusalError(f"The {what} must be one flat list, not this {type(values).__name__}.")
    return list(values.tolist() if hasattr(values, "tolist") else values)


def as_numbers(values: Any) -> Floats:
    """An array with NaN for every kind of blank."""
    values = values.tolist() if np.ma.isMaskedArray(values) else values
    try:
        try:
            return np.array(values, float)
        except TypeError:
            plain = np.vectorize(lambda one: np.nan if is_blank(one) else float(one), "d")
            return np.array(plain(np.array(values, object)))
    except (TypeError, ValueError) as error:
        raise RefusalError(f"Entries must be numbers, or None for a blank: {error}") from None


def as_table(table: Any) -> tuple[Floats, Any, Any]:
    """The numbers, then the labels of the rows and of the columns, or None where it has none."""
    if getattr(table, "ndim", 0) == 2 and table.shape[0]:
        return as_numbers(table), getattr(table, "index", None), getattr(table, "columns", None)
    names, columns = list(table) if isinstance(table, Mapping) else None, None
    rows = listed(table.values() if names else table, "rows")
    if rows and all(hasattr(row, "keys") for row in rows):
        rows = [dict(row) for row in rows]
        columns = list(dict.fromkeys(key for row in rows for key in row))
        rows = [[row.get(key) for key in columns] for row in rows]
    rows = [listed(row, "entries of a row") for row in rows]
    if len(set(map(len, rows))) != 1:
        raise RefusalError("The matrix needs at least one row, and all rows of the same length.")
    return as_numbers(rows), names, columns


def numbered(labels: Any, noun: str) -> tuple[list[str], Ints]:
    """The distinct labels in order of first appearance, and each entry's place among them."""
    raw = listed(labels, f"{noun}s")
    places: dict[str, int] = {}
    place_of = {one: places.setdefault(as_label(one), len(places)) for one in dict.fromkeys(raw)}
    if any(map(is_blank, place_of)):
        entry = list(map(is_blank, raw)).index(True) + 1
        raise RefusalError(f"Entry {entry} of the {noun}s is blank. Each needs a name or an id.")
    return list(places), np.fromiter(map(place_of.__getitem__, raw), np.intp, len(raw))


def distinct_labels(given: Any, own: Any, noun: str, stem: str, n: int) -> list[str]:
    """The n names that were given, or else the table's own, or else stem1, stem2..."""
    if given is None and own is None:
        return [f"{stem}{number + 1}" for number in range(n)]
    labels, places = numbered(own if given is None else given, noun)
    if len(places) != n:
        raise RefusalError(f"The matrix has {n} {noun}s but {len(places)} {noun} names.")
    if len(labels) != n:
        twice = labels[np.bincount(places).argmax()]
        raise RefusalError(f'Two {noun}s are called "{twice}". Give each its own name.')
    theirs = labels if own is None else list(map(as_label, own))
    if theirs != labels and set(theirs) == set(labels):
        raise RefusalError(f"The table has these {noun}s in another order. Reorder it first.")
    return labels
