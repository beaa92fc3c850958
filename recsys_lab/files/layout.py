"""A first guess at a table's header and at each column's role, which the user can overrule."""

import re
from statistics import median_low
from typing import NamedTuple

import numpy as np

from recsys_core import RefusalError

from .cells import clean_name, distinct, is_blank, listed, rating_in
from .choices import Answers, Choices, Role, UnsettledError
from .grid import Grid

# Headings, in lower case, and without spaces or what is in brackets.
_USER = "user|customer|reviewer|student|person|member|reader|rater|viewer|watcher|critic|visitor"
_USER += "|respondent|participant|utilisateur|benutzer|nutzer|usuario"
_ITEM = "item|movie|film|product|book|isbn|asin|anime|song|track|artist|game|titre|titel|pelicula"
COUNTS = r".*count|(num|total)?(play|click|view|listen|purchase|visit)s|quantity|hours"
_ASKED_NAME = "(whatis|whats)?(your)?(full|first|nick)?name"
_MARK = r".*ratings?\d*|score|stars?|value|rate|grade|overall|note|bewertung|weight"
_HEADINGS = {
    "user": rf"({_USER})s?(id|name)?|uid|who|nom|nombre|{_ASKED_NAME}",
    "item": rf"({_ITEM})s?(id|name|title)?|iid|title",
    "rating": f"{_MARK}|{COUNTS}",
}
_NAMES = f"{_HEADINGS['user']}|{_HEADINGS['item']}"
_ABOUT = r"(.*your)?(age|year|yearofstudy|semester|gender|sex|group|class|rank|price|zip|phone)"
_ABOUT += r"|how(old|many|often).*|(row|record|response|student|roll)?(id|no|nr|number|index)"
_REMARKS = r".*(comment|feedback|remark|note|why|else).*"
_SUMMARY = r"(grand)?totals?|sum|average|mean|avg|median"
_NEVER = rf"({_SUMMARY})(rating|score|points)?|timestamp|unnamed\d*|duration"
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d{9,13}(\.0)?")
_FILLER = re.compile(r'# |```|:?[-=]{3,}:?\s*$|\{"ImportId')


def says(pattern: str, heading: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"\(.*|[\W_]", "", heading[:200].lower())))


def _number(cell: str) -> float | None:
    """Ones like 007 are names."""
    return None if is_blank(cell) or re.match(r"\s*0\d", cell) else rating_in(cell)


class Column:
    """What a column looks like, judged by its first few hundred different cells."""

    def __init__(self, grid: Grid, place: int, heading: str, name: str) -> None:
        codes, counts = np.unique(grid.codes[:, place], return_counts=True)
        cells = [cell for cell in grid.spellings[codes[:300]] if not is_blank(cell)]
        numbers = list(map(_number, cells))
        self.place, self.heading, self.name, self.empty = place, heading, name, not cells
        self.numbers = sorted(number for number in numbers if number is not None)
        self.words = {cell for cell, number in zip(cells, numbers, strict=True) if number is None}
        self.text = len(self.words) > (len(self.numbers) + 2 if self.numbers else 0)
        self.numeric = bool(self.numbers) and not self.text
        self.small = self.numeric and median_low(self.numbers) <= 10
        self.ids = self.text or (self.numeric and (self.numbers[-1] > 10 or bool(self.words)))
        self.dates = bool(cells) and all(map(_DATE.fullmatch, cells)) and not self.called(_NAMES)
        self.dates &= place > 1 or not all(map(str.isdigit, cells))  # a long id is no timestamp
        self.full = counts[codes > 0].sum() >= 0.8 * len(grid.codes)
        self.repeats = len(codes) <= 0.75 * len(grid.codes)
        opening = list(map(_number, grid.spellings[grid.codes[:6, place]])) if place < 2 else []
        counting = [[*range(start, start + len(opening))] for start in (0, 1)]
        self.serial = len(opening) > 1 and opening in counting and len(codes) == len(grid.codes)

    def called(self, pattern: str) -> bool:
        return says(pattern, self.heading)


class Layout(NamedTuple):
    body: Grid
    header: int  # its line, or 0
    columns: list[Column]
    roles: list[Role]
    long: bool
    width: int  # a row with a cell beyond this is broken
    doubt: UnsettledError | None
    totals: list[int]  # the lines that were left out as such

    def having(self, role: Role) -> list[Column]:
        return [c for c, own in zip(self.columns, self.roles, strict=True) if own == role]


def find_layout(grid: Grid, choices: Choices) -> Layout:
    firsts = grid.codes[np.arange(len(grid.codes)), (grid.codes > 0).argmax(axis=1)]
    codes, counts = np.unique(firsts, return_counts=True)
    filler = np.isin(firsts, [code for code in codes if _FILLER.match(grid.spellings[code])])
    is_total = re.compile(rf"(?i)({_SUMMARY})( rating| score)?:?\s*").fullmatch
    totals = np.isin(firsts, [c for c in codes[counts == 1] if is_total(grid.spellings[c])])
    totals[0] = False
    lines = grid.lines[totals].tolist()
    if not isinstance(choices.header, int) or isinstance(choices.header, bool):
        grid = grid.rows(~filler & ~totals)
        top, headed = _top(grid._replace(codes=grid.codes[:, :200]).text(200))
        headed = headed if choices.header is None else bool(choices.header)
        if headed is None:
            answers: Answers = {"Names": {"header": True}, "Ratings": {"header": False}}
            raise UnsettledError(f"Does line {grid.lines[top]} hold names or ratings?", answers)
    elif choices.header in grid.lines:
        grid = grid.rows((~filler & ~totals) | (grid.lines == choices.header))
        top, headed = int(np.searchsorted(grid.lines, choices.header)), True
    else:
        raise RefusalError(f"Line {choices.header} is empty, so it cannot be the header.")
    body = grid.rows(slice(top, None))
    headings = list(map(clean_name, body.text(1)[0])) if headed else [""] * body.codes.shape[1]
    if headed:  # files that were joined together repeat it
        body = body.rows((body.codes != body.codes[0]).any(axis=1))
    if not len(body.codes):
        raise RefusalError("There is a header but no ratings under it.")
    if _lacks_corner(headings, body):
        headings = ["", *headings[:-1]]
    names = distinct([heading or f"column {n}" for n, heading in enumerate(headings, 1)])
    columns = [Column(body, n, *both) for n, both in enumerate(zip(headings, names, strict=True))]

    roles = _chosen(names, choices)
    free = [c for c in columns if c.place not in roles and not (c.empty or c.dates)]
    free = [c for c in free if not c.called(_NEVER)]
    long, doubt = _is_long(free, roles, choices, body, headed)
    doubt = (_long(free, roles) if long else _wide(free, roles, choices, headed)) or doubt
    used = (body.codes[:200] > 0)[:, ::-1].argmax(axis=1)
    usual = len(columns) - int(min(used[0], np.bincount(used).argmax())) if long else len(columns)
    known = [c.place + 1 for c in columns if c.heading] or [usual]
    known += [
        place + 1 for place in roles if roles[place] != "keep" or names[place] in choices.keep
    ]
    every = [roles.get(place, "skip") for place in range(len(columns))]
    return Layout(
        body, int(grid.lines[top]) * headed, columns, every, long, max(known), doubt, lines
    )


def _top(rows: list[list[str]]) -> tuple[int, bool | None]:
    """The row where the table starts, below any title, and whether that row is a header."""
    for place, row in enumerate(rows[:10]):
        if all(any(says(words, cell) for cell in row[:50]) for words in _HEADINGS.values()):
            return place, True
    filled = [sum(map(bool, row)) for row in rows]
    if max(filled, default=0) < 2:
        raise RefusalError("No table was found. It needs at least two columns.")
    numbers = [[_number(cell) for cell in row] for row in rows]
    numeric = [any(n is not None for n in column) for column in zip(*numbers, strict=True)]
    # Of the opening rows that hold no rating, the header has the most different cells.
    leading = 0
    for row, own in zip(rows[:10], numbers, strict=False):
        scores = [n for cell, n, kind in zip(row, own, numeric, strict=True) if cell and kind]
        scores = scores[1:] if numeric[0] and row[0] and own[0] is None else scores
        if 2 * scores.count(None) < len(scores) and not row[0].endswith(":"):
            break
        leading += 1
    variety = [len({*row[1:]} - {""}) for row in rows]
    place = max(range(leading), key=variety.__getitem__, default=0)
    if leading < len(rows) and 2 * variety[place] < max(filled[leading] - 1, 1):
        place = leading  # all of them are titles and notes
    return place, _is_header(rows[place], rows[place + 1 :])


def _is_header(first: list[str], body: list[list[str]]) -> bool | None:
    """None if it could be either."""
    below = list(zip(*(row for row in body if row != first), strict=True))
    if not below:
        return all(_number(cell) is None for cell in first[1:])
    numbers = [[n for n in map(_number, cells) if n is not None] for cells in below]
    words = [not is_blank(cell) and _number(cell) is None for cell in first]
    if any(word and cell in cells for word, cell, cells in zip(words, first, below, strict=True)):
        return False
    over = [w for w, n, c in zip(words, numbers, below, strict=True) if 3 * len(n) > len({*c})]
    corner = "|".join([*_HEADINGS.values(), "id|timestamp"])
    if 2 * sum(over) >= len(over) or says(corner, first[0]):
        return True
    # What is left is a row of ratings, or a header of numbered items.
    labels = first[1:]
    if len({*labels}) < len(labels) or any(map(is_blank, labels)):
        return False
    counting = [str(n) for n in range(1, len(first) + 1)]
    highest = max((n for column in numbers[1:] for n in column), default=np.inf)
    top = 10 if highest <= 10 else max(highest, 100)
    beyond = all((_number(cell) or np.inf) > top for cell in labels)
    named = all(below[0]) and len({*below[0]}) == len(below[0])
    if named and (words[0] if len(numbers[0]) == len(below[0]) else not first[0]):
        return True
    if beyond or (named and not first[0] and labels == counting[:-1]):
        return True
    looks_numbered = len(labels) > 2 and counting[:-1] in (labels, first[:-1])
    return None if looks_numbered or (named and not first[0]) else False


def _lacks_corner(headings: list[str], body: Grid) -> bool:
    """R writes no heading over the row names."""
    if not headings[0] or headings[-1] or any(says(h, headings[0]) for h in _HEADINGS.values()):
        return False
    one_short = body.widths.min() >= len(headings) and all(headings[:-1])
    return one_short and Column(body, 0, "", "").text and Column(body, -1, "", "").numeric


def _chosen(names: list[str], choices: Choices) -> dict[int, Role]:
    places = {f"column {n + 1}": n for n in range(len(names))} | {x: n for n, x in enumerate(names)}
    roles: dict[int, Role] = {}
    for role in ("skip", "keep", "user", "item", "rating"):
        given = getattr(choices, role)
        for name in [] if given is None else [given] if np.isscalar(given) else given:
            if (place := places.get(clean_name(str(name)))) is None:
                raise RefusalError(f"There is no column {name!r}. There are: {listed(names)}.")
            roles[place] = role
    return roles


def _named(columns: list[Column], role: str) -> list[Column]:
    return [column for column in columns if column.called(_HEADINGS[role])]


def _is_long(
    free: list[Column], roles: dict[int, Role], choices: Choices, body: Grid, headed: bool
) -> tuple[bool, UnsettledError | None]:
    """Whether each row is one rating."""
    if choices.layout or choices.rating or choices.keep or (choices.user and choices.item):
        return choices.layout != "wide" and (choices.layout == "long" or not choices.keep), None
    user, item, rating = (role in roles.values() or bool(_named(free, role)) for role in _HEADINGS)
    scores = [c for c in free if c.small and not c.called(_ABOUT) and not c.serial]
    if (user and item and (rating or len(scores) < 2)) or (rating and len(scores) < 2):
        return True, None
    keys = [
        c for c in free if not (c.serial and len(free) > 3) and not (c.place and c.called(_ABOUT))
    ]
    keys = [c for c in keys if c.numbers or len(c.words) > 1 or not c.place]
    if len(keys) < 2 or not (keys[0].full and keys[1].full):
        return False, None
    first, second, *rest = keys
    scores = [c for c in rest if c.numeric]
    if second.text:
        repeats = first.repeats and (second.repeats or not headed)
        return len(scores) == 1 or (repeats and (first.ids or len(scores) < 4)), None
    if not 0 < len(scores) < 4 or not scores[0].full or any(n % 1 for n in second.numbers):
        return False, None
    if second.ids and scores[0].small and not headed and (len(scores) == 1 or first.repeats):
        return True, None
    pairs = body.codes[:200, [first.place, second.place]]
    if len(np.unique(pairs, axis=0)) < 0.95 * len(pairs) or (len(scores) > 1 and not second.ids):
        return False, None
    timed = not headed and len(keys) == 3 < body.codes.shape[1] and body.codes[:, 3].all()
    if timed or (first.repeats and len(pairs) > (3 if first.text or second.ids else 7)):
        return True, None
    if headed or len(keys) > 3 or (first.ids and not first.repeats) or not body.codes.all():
        return False, None
    answers = {"One rating": {"layout": "long"}, "A row of a matrix": {"layout": "wide"}}
    return False, UnsettledError("Is each line one rating, or a row of a matrix?", answers)


def _long(free: list[Column], roles: dict[int, Role]) -> UnsettledError | None:
    """Fills in the roles that are still open."""
    wanted: list[Role] = [r for r in ("user", "item", "rating") if r not in roles.values()]
    for role in wanted[:]:
        named = [c for c in _named(free, role) if c.place not in roles]
        if role == "rating":  # "rating" itself beats "avg_rating" and "helpful_count"
            named = [c for c in named if c.called("(user|your)?ratings?|overall")] or named
            named = [c for c in named if not c.called(f"{COUNTS}|note")] or named
        if named and (role != "rating" or len(named) == 1):
            roles[min(named, key=lambda c: not c.called(".*id")).place] = role
            wanted.remove(role)
    for role in wanted:
        left = [c for c in free if c.place not in roles]
        fit = [c for c in left if not c.called(_ABOUT) and not (c.serial and len(free) > 3)]
        fit = [c for c in fit if not c.called(_NAMES)]
        if role != "rating":
            fit = [c for c in fit if c.full][:1]
        else:
            left = fit
            fit = [c for c in left if c.small] or [c for c in left if c.numeric]
            third = [c for c in fit if c.numbers[-1] <= 5 and not c.heading]
            fit = third if third == fit[:1] and fit and fit[0].place == 2 else fit
            if not left:
                break  # each row is a click
        if len(fit) != 1:
            answers = {c.name: {str(role): c.name} for c in (fit or left)[:8]}
            if role == "rating":
                answers["None: each row is a click"] = {"skip": [c.name for c in left]}  # type: ignore[dict-item]
            wide = {"It is a matrix": {"layout": "wide"}}
            return UnsettledError(f"Which column holds the {role}s?", answers | wide)
        roles[fit[0].place] = role
    return None


def _wide(
    free: list[Column], roles: dict[int, Role], choices: Choices, headed: bool
) -> UnsettledError | None:
    """Fills in the roles that are still open."""
    if not {"user", "item"} & {*roles.values()} and (names := _names(free, headed)):
        roles[names.place] = "item" if names.called(f"({_ITEM}|title).*") else "user"
    free = [c for c in free if c.place not in roles and not c.called(_HEADINGS["user"])]
    scores = [c for c in free if c.numeric]
    # Columns of words are answers if the ratings use those words too, or if they outnumber them.
    seen, shared = set[str](), set[str]()
    for column in free:
        shared |= seen & column.words
        seen |= column.words
    worded = [c for c in free if c.text and c.words & shared]
    if len(worded) <= len(scores):
        among = {word for column in scores for word in column.words}
        worded = [c for c in worded if c.words & among]
    typical = median_low([median_low(c.numbers) for c in scores] or [0])
    ceiling = 10 if typical <= 10 else 100 if typical <= 100 else np.inf
    gridded = 2 * sum(c.heading.endswith("]") for c in scores) > len(scores)
    unlike, named = [], bool({"user", "item"} & {*roles.values()})
    for column in free:
        if column.text:  # a few words among the ratings are to be asked about, not passed over
            among_them = bool(scores) and scores[0].place < column.place < scores[-1].place
            few = not column.full and len(column.words) < 3 and not column.called(_REMARKS)
            if (among_them and few) or (column.numbers and column.numbers[-1] <= min(ceiling, 10)):
                worded += [column] * (not column.called(f"{_ABOUT}|{_REMARKS}"))
            continue
        about, above = column.called(_ABOUT), column.numbers[0] > ceiling
        if (about and (column.serial or not column.small)) or (above and column.numbers[0] > 9999):
            continue
        numbering = column.serial and column.place == 0 and len(column.numbers) > 2
        if numbering and named and not column.heading:
            continue
        if about or above or numbering or (gridded and not column.heading.endswith("]")):
            unlike.append(column.name)
        else:
            roles[column.place] = "keep"
    roles |= {column.place: "keep" for column in worded}
    if not unlike:
        return None
    return UnsettledError(
        f'"{unlike[0][:60]}" is unlike the other columns. Does it hold ratings?',
        {
            "No, skip it": {"skip": [*choices.skip, unlike[0]]},
            "Yes, keep it": {"keep": [*choices.keep, unlike[0]]},
        }
        | ({} if named else {"It holds the users": {"user": unlike[0]}}),
    )


def _names(free: list[Column], headed: bool) -> Column | None:
    """The column that says whose row it is."""
    if not free:
        return None
    first, titled = free[0], _named(free, "user")
    if first.place == 0 and first.called(_HEADINGS["item"]):
        titled = _named(free, "item")
    others = {word for column in free[1:] for word in column.words}
    texts = [c for c in free if c.text and c.full and not c.repeats and c is not first]
    texts = [c for c in texts if sum(bool(c.words & other.words) for other in free[:50]) < 2]
    unique = first.full and not first.repeats
    counted = (headed and not first.heading) or first.called("id|no|nr|number|index")
    top = 10 if all(c.small for c in free[1:] if c.numeric) else 100
    by_size = unique and first.numeric and median_low(first.numbers) > top
    likely = [
        *sorted(titled, key=lambda c: (c.repeats or not c.full, not c.text)),
        *[first] * (first.text and len(first.words & others) * 2 <= len(first.words)),
        *texts,
        *[first] * (counted or by_size or (first.serial and len(first.numbers) > 5)),
    ]
    return likely[0] if likely else None
