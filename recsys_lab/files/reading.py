"""From rows to ratings, with an account of what was understood."""

import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from recsys_core import Ratings, RefusalError
from recsys_core.ratings import LARGEST_RATING, Scale
from recsys_core.working.numbers import counted
from recsys_core.working.refusal import refuses_unknown_options

from .cells import clean_name, distinct, is_blank, rating_in
from .layout import Choices, Layout, find_layout, is_filler, is_summary, letters, used_width
from .rows import Row, check_size, rows_of, unpacked

MOST_RATINGS = 2_000_000
MOST_GENRES = 100
MOST_COLUMNS = 100_000
_SAMPLE_ROWS, _SAMPLE_CELLS = 200, 100_000


@dataclass(frozen=True)
class Reading:
    ratings: Ratings
    notes: list[str]


class _Once(dict[str, Any]):
    """Works out each distinct cell once. Two million ratings have few distinct spellings."""

    def __init__(self, work: Callable[[str], Any]) -> None:
        self.work = work

    def __missing__(self, cell: str) -> Any:
        self[cell] = self.work(cell)
        return self[cell]


class _Collected:
    def __init__(self) -> None:
        self.firsts: list[str] = []
        self.seconds: list[str] = []
        self.first_of, self.second_of, self.values = array("i"), array("i"), array("d")
        self.notes: list[str] = []


@refuses_unknown_options
def read_ratings(
    path: str | PathLike[str],
    titles: str | PathLike[str] | None = None,
    scale: Scale | None = None,
    **choices: Any,
) -> Ratings:
    """Read a ratings file, and a file of titles if given. A ValueError names what is wrong.

    `choices` correct a guess: layout="long" or "wide", header, swap, zero_is_unrated.
    """
    names = None if titles is None else _bytes_of(titles)
    return understand(_bytes_of(path), names, Choices(**choices), scale).ratings


def understand(
    data: bytes, titles: bytes | None, choices: Choices, scale: Scale | None = None
) -> Reading:
    data, packed_titles = unpacked(data)
    rows = (row for row in rows_of(data) if any(row[1]))
    sample = _opening(rows)
    layout = find_layout(sample, choices)
    if layout.kind == "long" and not data.startswith(b"PK"):
        _check_lines(data)
    body = chain((row for row in sample if row[0] >= layout.first_line), rows)
    found = (_long if layout.kind == "long" else _wide)(body, layout)

    values = np.frombuffer(found.values) if found.values else np.zeros(0)
    if choices.zero_is_unrated:
        values = np.where(values == 0, np.nan, values)
    if np.isnan(values).all():
        raise RefusalError("The table has no ratings in it.")
    sides = [
        (found.firsts, np.array(found.first_of, np.intp)),
        (found.seconds, np.array(found.second_of, np.intp)),
    ]
    swapped = layout.items_first != choices.swap
    (users, user_of), (items, item_of) = sides[::-1] if swapped else sides
    users, items = users or _numbered("U", user_of), items or _numbered("M", item_of)
    ratings = Ratings.from_indices(users, items, user_of, item_of, values, scale)

    notes = [_described(layout, swapped), *found.notes]
    if layout.skipped:
        notes.append(f"Skipped: {', '.join(layout.skipped[:12])}.")
    if ratings.duplicates:
        notes.append(f"{counted(ratings.duplicates, 'duplicate')}: the last rating counts.")
    if layout.kind == "long":
        notes += filter(None, map(_look_alikes, (users, items)))
    if zeros := int(np.sum(values == 0)):
        notes.append(f"{counted(zeros, 'zero')}, read as real ratings.")
    if titles := titles or packed_titles:
        ratings, matched = _titled(ratings, titles)
        notes.append(f"Titles found for {matched:,} of {counted(len(ratings.items), 'item')}.")
    return Reading(ratings, notes)


def _opening(rows: Iterator[Row]) -> list[Row]:
    """Enough rows to judge the layout by."""
    sample: list[Row] = []
    for line, cells in rows:
        if len(cells) > MOST_COLUMNS:
            raise RefusalError(f"Line {line} has more than the limit of {MOST_COLUMNS:,} columns.")
        if used_width(cells):
            sample.append((line, cells))
        if len(sample) >= min(_SAMPLE_ROWS, max(_SAMPLE_CELLS // len(cells), 5)):
            break
    if not sample:
        raise RefusalError("The file is empty.")
    return sample


def _bytes_of(path: str | PathLike[str]) -> bytes:
    try:
        check_size(Path(path).stat().st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise RefusalError(f"Cannot read {path}: {error.strerror}.") from None


def _too_many() -> RefusalError:
    return RefusalError("The file has more than the limit of 2 million (2,000,000) ratings.")


def _check_lines(data: bytes) -> None:
    """Refuse a file that is plainly too long without reading it all."""
    end = b"\n" if b"\n" in data else b"\r"
    lines = data.count(end) - sum(map(data.count, (end * 2, b"\n\r\n", b",," + end, b",,\r\n")))
    if lines > MOST_RATINGS + _SAMPLE_ROWS:
        raise _too_many()


def _rating(cell: str) -> float:
    value = rating_in(cell)
    if abs(value) > LARGEST_RATING:
        raise RefusalError(
            f'"{cell.strip()}" is too large for a rating. Is the column a timestamp?'
        )
    return value


def _numbering(labels: list[str], noun: str) -> _Once:
    numbers: dict[str, int] = {}

    def number(cell: str) -> int:
        name = clean_name(cell)
        if not name:
            raise RefusalError(f"the {noun} is missing.")
        if name not in numbers:
            numbers[name] = len(labels)
            labels.append(name)
        return numbers[name]

    return _Once(number)


def _too_wide(cells: list[str], width: int) -> RefusalError:
    return RefusalError(
        f'there are {used_width(cells)} cells where {width} were expected, from "{cells[width]}" '
        "on. Put quotation marks round any name or number that has a comma."
    )


def _long(rows: Iterable[Row], layout: Layout) -> _Collected:
    found = _Collected()
    users, items = _numbering(found.firsts, "user"), _numbering(found.seconds, "item")
    values = _Once(_rating)
    (user, item), (rating,), width = layout.names, layout.ratings, layout.width
    add_user, add_item, add_value = (
        found.first_of.append,
        found.second_of.append,
        found.values.append,
    )
    for line, cells in rows:
        try:
            if len(cells) != width:
                if used_width(cells) > width:
                    raise _too_wide(cells, width)
                if len(cells) <= max(user, item, rating) and used_width(cells) > 1:
                    raise RefusalError(f'the row stops short, after "{cells[-1]}".')
                cells = [*cells, *[""] * width]
            value, second, first = values[cells[rating]], items[cells[item]], users[cells[user]]
        except RefusalError as error:
            if _is_filler(cells, layout):
                continue
            raise RefusalError(f"Line {line}: {error}") from None
        add_user(first)
        add_item(second)
        add_value(value)
    if len(found.values) > MOST_RATINGS:
        raise _too_many()
    return found


def _is_filler(cells: list[str], layout: Layout) -> bool:
    again = layout.header and cells[0].strip() == layout.header[0]
    return is_filler(cells) or bool(again and [*map(str.strip, cells)] == layout.header)


def _wide(rows: Iterable[Row], layout: Layout) -> _Collected:
    found, values, header = _Collected(), _Once(_rating), layout.header
    if header:
        found.seconds = distinct(
            [clean_name(header[p]) or f"Column {p + 1}" for p in layout.ratings]
        )
    names: list[str] = []
    width = max([used_width(header), *(p + 1 for p in layout.names)]) if header else layout.width
    for row, (line, cells) in enumerate(_content(rows, layout, found.notes)):
        where = ""
        try:
            if used_width(cells) > width:
                raise _too_wide(cells, width)
            cells = [*cells, *[""] * (layout.width - len(cells))]
            for column, place in enumerate(layout.ratings):
                where = f", column {place + 1}" if cells[place] not in values else where
                if cells[place] and (value := values[cells[place]]) == value:
                    found.first_of.append(row)
                    found.second_of.append(column)
                    found.values.append(value)
        except RefusalError as error:
            raise RefusalError(f"Line {line}{where}: {error}") from None
        names += [clean_name(cells[place]) or f"Line {line}" for place in layout.names]
        if len(found.values) > MOST_RATINGS:
            raise _too_many()
    found.firsts = distinct(names)
    if found.firsts != names:
        found.notes.append("Rows with the same name are kept apart, and numbered.")
    return found


def _content(rows: Iterable[Row], layout: Layout, notes: list[str]) -> Iterator[Row]:
    for line, cells in rows:
        if not _is_filler(cells, layout):
            yield line, cells
        elif is_summary(cells[0]):
            notes.append(f'Skipped line {line}, "{cells[0].strip()}".')


def _look_alikes(names: list[str]) -> str:
    """Ids are kept as typed, since "aB" and "Ab" can be two customers. But say so."""
    seen: dict[str, str] = {}
    for name in names:
        twin = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if twin != name:
            return f'"{twin}" and "{name}" are kept apart. If they are one, spell them alike.'
    return ""


def _numbered(letter: str, numbers: Any) -> list[str]:
    return [f"{letter}{number + 1}" for number in range(numbers.max() + 1)]


def _described(layout: Layout, swapped: bool) -> str:
    header = "with" if layout.header else "without"
    if layout.kind == "wide":
        return f"A wide table {header} a header: each row is {'an item' if swapped else 'a user'}."
    user, item, rating = (
        (layout.header and layout.header[place]) or f"column {place + 1}"
        for place in (*(layout.names[::-1] if swapped else layout.names), *layout.ratings)
    )
    return f"A long table {header} a header: users in {user}, items in {item}, ratings in {rating}."


def _titled(ratings: Ratings, data: bytes) -> tuple[Ratings, int]:
    """Rows of id, title and, if there is a third column, genres with | between them."""
    rows = [cells for _, cells in rows_of(unpacked(data)[0]) if used_width(cells) > 1]
    header = [letters(cell) for cell in rows[0]] if rows else []
    title = next((header.index(name) for name in ("title", "name") if name in header[1:]), 1)
    genre = next((header.index(name) for name in ("genres", "genre") if name in header), 2)
    known = {clean_name(cells[0]): [*cells, *[""] * len(header), ""] for cells in rows}
    matched = [known.get(item) for item in ratings.items]
    if not any(matched):
        raise RefusalError(
            f'The titles file has none of the items, such as "{ratings.items[0]}". Its first '
            "column must hold the same ids as the ratings, and its second the titles."
        )
    items = [
        (cells and clean_name(cells[title])) or item
        for item, cells in zip(ratings.items, matched, strict=True)
    ]
    genres = [_genres(cells[genre]) if cells else () for cells in matched]
    usable = 0 < len({name for own in genres for name in own}) <= MOST_GENRES
    titled = replace(
        ratings, items=tuple(distinct(items)), genres=tuple(genres) if usable else None
    )
    return titled, sum(map(bool, matched))


def _genres(cell: str) -> tuple[str, ...]:
    names = map(clean_name, cell.split("|"))
    return tuple(name for name in names if not is_blank(name) and name != "(no genres listed)")
