"""Working out, from its opening rows, how a table is laid out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from recsys_core import RefusalError

from .cells import as_float, is_blank, is_number, is_word
from .rows import Row

# Column names, reduced to their letters. Where a file has several, the earlier one here wins.
_USERS = "user customer reviewer student person member reader rater viewer uid username name"
_USERS += " yourname fullname who utilisateur nom benutzer nutzer usuario nombre"
_ITEMS = "item movie film product book isbn asin anime song game iid title titre titel pelicula"
_NAMES = f"{_USERS} {_ITEMS}"
_RATINGS = "rating score stars star value rate grade overall note bewertung puntuacion"
_EXTRAS = "timestamp time date datetime starttime completiontime email emailaddress comment"
_EXTRAS += " comments notes age"
_SUMMARIES = ("total", "totals", "sum", "average", "mean", "avg")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d{9,13}(\.0)?")


class Choices(NamedTuple):
    """What the user says about a file. None leaves it to be worked out."""

    layout: Literal["long", "wide"] | None = None
    header: bool | None = None
    swap: bool = False  # users and items are the other way round from how they were read
    zero_is_unrated: bool = False


@dataclass
class Layout:
    kind: Literal["long", "wide"]
    first_line: int  # of the ratings
    header: list[str] | None
    names: list[int]  # long: the user and item columns. wide: the column of names, if any
    ratings: list[int]
    width: int
    items_first: bool = False
    skipped: list[str] = field(default_factory=list)


def letters(cell: str) -> str:
    return "".join(filter(str.isalpha, cell.lower()))


def is_summary(name: str) -> bool:
    return name.strip().lower().rstrip(":") in _SUMMARIES


def is_filler(cells: Sequence[str]) -> bool:
    """A row that carries no rating: empty, a rule, a code fence, a comment or a total."""
    first = cells[0].strip() if cells else ""
    return (
        first.startswith(("# ", "```")) or is_summary(first) or not "".join(cells).strip("-:= \t")
    )


def used_width(cells: Sequence[str]) -> int:
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1].strip()), 0)


def find_layout(sample: list[Row], choices: Choices) -> Layout:
    sample = _without_title([row for row in sample if not is_filler(row[1])] or sample)
    words_only = [
        not any(map(is_number, cells[1:])) or _is_padded(cells) for _, cells in sample[:3]
    ]
    if words_only == [True, True, False] and _is_group_heading(sample[0][1], sample[1][1]):
        sample = sample[1:]
    width = max(used_width(cells) for _, cells in sample)
    table = [[*map(str.strip, cells), *[""] * width][:width] for _, cells in sample]
    layout = None
    if choices.layout != "wide" and choices.header is not False:
        layout = _named_long(table)
    layout = layout or _by_contents(table, choices)
    layout.first_line = sample[layout.first_line][0] + (layout.header is not None)
    kept, header = {*layout.names, *layout.ratings}, layout.header
    layout.skipped = [
        (header and header[place]) or f"column {place + 1}"
        for place in range(layout.width)
        if place not in kept and any(row[place] for row in table)
    ]
    return layout


def _is_padded(cells: Sequence[str]) -> bool:
    """Whether the only numbers are ones like 007, which are names."""
    return all(re.match(r"\s*0\d", cell) for cell in cells[1:] if is_number(cell))


def _is_group_heading(first: list[str], second: list[str]) -> bool:
    """A heading above the header spans columns, so it has fewer distinct cells."""
    return len(set(filter(None, first))) < len(set(filter(None, second[1:])))


def _without_title(sample: list[Row]) -> list[Row]:
    def filled(cells: list[str]) -> int:
        return sum(bool(cell.strip()) for cell in cells)

    least = min(3, max((filled(cells) for _, cells in sample), default=0))
    for place, (_, cells) in enumerate(sample):
        # A title or a note fills a cell or two. A header may leave its corner empty.
        is_note = filled(cells) < 2
        has_rating = any(map(is_number, cells[1:])) and not cells[0].strip().endswith(":")
        if (not is_note and (used_width(cells) >= least or has_rating)) or (
            least == 2 and used_width(cells) == 2
        ):
            return sample[place:]
    raise RefusalError(
        "No table was found. It needs at least a column of names and one of ratings."
    )


def _find(header: list[str], names: str) -> int | None:
    reduced = [letters(cell) for cell in header]
    for suffix in ("id", "", "name", "title"):
        for name in names.split():
            if name + suffix in reduced:
                return reduced.index(name + suffix)
    return None


def _named_long(table: list[list[str]]) -> Layout | None:
    for place, header in enumerate(table[:10]):
        user, item, rating = (_find(header, names) for names in (_USERS, _ITEMS, _RATINGS))
        if rating is None:
            ends = (c for c, cell in enumerate(header) if letters(cell).endswith("rating"))
            rating = next(ends, None) if user is not None and item is not None else None
        if rating is None or (user is None and item is None):
            continue
        spare = [c for c, cell in enumerate(header) if cell and c not in (user, item, rating)]
        spare = [c for c in spare if letters(header[c]) not in _EXTRAS.split()]
        if user is None or item is None:
            if not spare:
                raise RefusalError(f"There is no column of {'users' if user is None else 'items'}.")
            if len(spare) > 1:  # more likely a wide table with a film called "Stars"
                return None
        names = [spare[0] if column is None else column for column in (user, item)]
        return Layout("long", place, header, names, [rating], used_width(header))
    return None


def _by_contents(table: list[list[str]], choices: Choices) -> Layout:
    first, width = table[0], len(table[0])
    has_header = _has_header(table) if choices.header is None else choices.header
    body = table[1:] if has_header else table
    if not body:
        raise RefusalError("There is a header but no ratings under it.")
    header = first if has_header else None
    columns = [[row[place] for row in body] for place in range(width)]
    shifted = header and header[0] and not header[-1] and _is_text(columns[0])
    if shifted and any(map(is_number, columns[-1])) and _find(first[:1], _NAMES) is None:
        header = ["", *first[:-1]]  # R writes no corner cell

    def is_extra(place: int) -> bool:
        name, cells = header[place] if header else "", [c for c in columns[place] if c]
        dates = bool(cells) and all(map(_DATE.fullmatch, cells))
        dates = dates and (place > 1 or not is_number(cells[0]))  # a long id is not a timestamp
        named = letters(name) in _EXTRAS.split() and (place < 2 or not _is_rating_like(cells))
        return dates or named or is_summary(name) or not (name or cells or (place and not header))

    live = [place for place in range(width) if not is_extra(place)]
    if not live:
        raise RefusalError("No column holds ratings.")
    kind = choices.layout or _kind([columns[place] for place in live], header is not None)
    if kind == "long":
        if len(live) < 3:
            raise RefusalError("A long table needs three columns: user, item and rating.")
        return Layout("long", 0, header, live[:2], [live[2]], _usual_width(table))

    # One stray word in a nearly empty column is a bad rating, and must not pass as a comment.
    texts = [p for p in live if 2 * sum(map(is_word, columns[p])) >= len(body)]
    texts = [p for p in texts if not any(map(is_number, columns[p]))]
    titled = _find(header, _NAMES) if header else None
    first_holds_names = _holds_names(columns[live[0]], header[live[0]] if header else None)
    choices_of_names = [titled] if titled in (live[0], *texts) else []
    named = next(iter([*choices_of_names, *live[:1] * first_holds_names, *texts]), None)
    ratings = [place for place in live if place != named and place not in texts]
    if named in texts and first_holds_names:  # a column of row numbers before the names
        ratings = [place for place in ratings if place != live[0]]
    ratings = ratings or [place for place in live if place != named]  # to report the first word
    corner = letters(header[named]) if header and named is not None else ""
    items_first = corner.startswith(tuple(_ITEMS.split()))
    names = [] if named is None else [named]
    return Layout("wide", 0, header, names, ratings, width, items_first)


def _usual_width(table: list[list[str]]) -> int:
    widths = [used_width(row) for row in table]
    return max(max(set(widths), key=widths.count), widths[0])


def _repeats(cells: list[str]) -> bool:
    return len(set(cells)) < len(cells)


def _is_text(cells: list[str]) -> bool:
    return sum(map(is_word, cells)) > sum(map(is_number, cells))


def _numbers(cells: Sequence[str]) -> list[float]:
    return [as_float(cell) for cell in cells if is_number(cell)]


def _is_rating_like(cells: Sequence[str]) -> bool:
    """Small numbers and blanks, and nothing that only an id would look like."""
    padded = any(re.match(r"0\d", cell) for cell in cells)
    return not _is_text(list(cells)) and not padded and max(_numbers(cells), default=0) <= 10


def _has_header(table: list[list[str]]) -> bool:
    first, body = table[0], table[1:]
    columns = [[row[place] for row in body] for place in range(len(first))]
    numeric = [place for place, cells in enumerate(columns) if any(map(is_number, cells))]
    numeric = [place for place in numeric if not _is_text(columns[place])]
    worded = [place for place in numeric if is_word(first[place])]
    if not body:
        return is_word("".join(first[1:2])) and (len(first) > 3 or not is_number(first[-1]))
    if 2 * len(worded) > len(numeric) or not numeric:
        return True
    # What is left is a row of ratings, or a header of numeric item ids.
    labels, corner = [cell for cell in first[1:] if cell], first[0]
    if _repeats(labels) or any(map(is_blank, labels)):
        return False
    if _find([corner], f"{_NAMES} id") is not None or worded[:1] == [0]:
        return True
    if not corner:
        return (
            all(columns[0]) and len(set(columns[0])) == len(body) and len(labels) == len(first) - 1
        )
    like_ratings = all(_is_rating_like(columns[place]) for place in numeric if place)
    return bool(worded and len(worded) * 2 == len(numeric) and len(first) != 3) or (
        like_ratings
        and _is_text(columns[0])
        and not _is_text(columns[1])
        and not _is_rating_like(labels)
    )


def _kind(columns: list[list[str]], has_header: bool) -> Literal["long", "wide"]:
    while len(columns) > 3 and _is_text(columns[-1]):
        columns = columns[:-1]
    if len(columns) > 3 and _repeats(columns[0]) and not _is_rating_like(columns[1]):
        spare_columns = _is_rating_like(columns[2]) and (_repeats(columns[1]) or not has_header)
        columns = columns[:3] if spare_columns else columns
    if len(columns) != 3 or not all(columns[0]) or not all(columns[1]):
        return "wide"
    users, items, ratings = columns
    if _is_text(items) or (not _is_rating_like(items) and _is_rating_like(ratings)):
        return "long"
    if any(map(is_blank, [*items, *ratings])) or any(n % 1 for n in _numbers(items)):
        return "wide"
    repeats = _repeats(users)
    if has_header or (_is_text(users) and not repeats):
        return "wide"
    grouped = repeats and len(set(zip(users, items, strict=True))) == len(users) > 3
    if grouped or (not _is_text(users) and not _is_rating_like(users)):
        return "long"
    raise RefusalError(
        "These three columns could be user, item and rating, or ratings of different items. "
        "Add a header row, or choose the layout."
    )


def _holds_names(cells: list[str], corner: str | None) -> bool:
    if corner == "" or (corner and letters(corner) in ("id", "no", "number")) or _is_text(cells):
        return True
    numbers = _numbers(cells)
    if _repeats(cells) or len(numbers) < len(cells):
        return False
    return not _is_rating_like(cells) or (len(cells) > 5 and numbers == sorted(numbers))
