"""A table's header and each column's role: as chosen, or as is plain, or else a question."""

import re
from collections import Counter
from itertools import islice
from math import inf
from statistics import median_low

import pandas as pd

from recsys_core import RefusalError

from .cells import clean_name, distinct, is_blank, listed, rating_in
from .choices import Choices, Reading, UnsettledError

# Headings, in lower case, and without spaces or what is in brackets.
_USER = "user|customer|reviewer|student|person|member|reader|rater|viewer|watcher|critic|visitor"
_USER += "|respondent|participant|utilisateur|benutzer|nutzer|usuario"
_ITEM = "item|movie|film|product|book|isbn|asin|anime|song|track|artist|game|titre|titel|pelicula"
USER = rf"({_USER})s?(id|name)?|uid|who|nom|nombre|(whatis|whats)?(your)?(full|first|nick)?name"
ITEM = rf"({_ITEM})s?(id|name|title)?|iid|title"
COUNTS = r".*count|(num|total)?(play|click|view|listen|purchase|visit)s|quantity|hours"
RATING = rf".*ratings?\d*|score|stars?|value|rate|grade|overall|note|bewertung|weight|{COUNTS}"
ID = r"(row|record|response|student|roll)?(id|no|nr|number|index)|unnamed0"
ABOUT = r"(.*your)?(age|year|yearofstudy|semester|gender|sex|group|class|rank|price|zip|phone)"
ABOUT += rf"|e?mail(address)?|how(old|many|often).*|.*(comments?|feedback)|notes|{ID}"
SUMMARY = r"((grand ?)?totals?|sum|average|mean|avg|median)( ?(rating|score|points))?"
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d{9,13}(\.0)?")
_FILLER = re.compile(r'# |```|\s*:?[-=]{3,}:?\s*$|\{"ImportId')
_TOTAL = re.compile(rf"(?i){SUMMARY}:?\s*$")


def says(heading: str, *patterns: str) -> bool:
    return bool(re.fullmatch("|".join(patterns), re.sub(r"\(.*|[\W_]", "", heading[:200].lower())))


def _number(cell: str) -> float | None:
    return None if is_blank(cell) or re.match(r"0\d", cell) else rating_in(cell)  # 007 is a name


def _counts_up(cells: list[str]) -> bool:
    return len(cells) > 1 and any(cells == [*map(str, range(n, n + len(cells)))] for n in (0, 1))


class Column:
    """Judged by its first few hundred different cells."""

    def __init__(self, cells: pd.Series, heading: str = "", name: str = "") -> None:
        self.cells, self.place, self.heading, self.name = cells, cells.name, heading, name
        self.role: str | None = None
        different, height, self.filled = cells.unique(), len(cells), cells.to_numpy(bool)
        self.sample = [cell.strip() for cell in different[:300] if not is_blank(cell)]
        read = {cell: _number(cell) for cell in self.sample}
        self.words = {cell for cell, number in read.items() if number is None}
        self.numbers = [number for number in read.values() if number is not None]
        self.numeric = bool(self.numbers) and len(self.words) <= len(self.numbers) + 2
        middle = median_low(self.numbers) if self.numeric else inf
        self.top = 10 if middle <= 10 else 100 if middle <= 100 else inf  # of the scale that fits
        self.full, self.repeats = self.filled.sum() >= 0.8 * height, len(different) <= 0.75 * height
        self.unique = self.full and not self.repeats
        self.serial = self.full and len(different) == height and _counts_up(self.sample)

    def called(self, *patterns: str) -> bool:
        return says(self.heading, *patterns)


def columns_in(grid: pd.DataFrame, choices: Choices, reading: Reading) -> list[Column]:
    reading.opening = grid[:12].T.to_dict("list")
    chosen = None if isinstance(choices.header, bool) else choices.header
    if chosen is not None and chosen not in grid.index:
        raise RefusalError(f"Line {chosen} is empty, so it cannot be the header.")
    starts = grid.iloc[:, 0].value_counts(sort=False).items()  # "Sum" on many lines is a name
    fillers = [cell for cell, n in starts if _FILLER.match(cell) or (n == 1 and _TOTAL.match(cell))]
    table = grid[~grid.iloc[:, 0].isin(fillers) | (grid.index == chosen)]
    if len(table) < 2 or table.shape[1] < 2:
        raise RefusalError("The file has no ratings: a table needs two rows and two columns.")
    reading.top = chosen or _top(table[:12])
    table = table.loc[reading.top :]
    reading.opening |= table[:9].T.to_dict("list")
    if lines := [str(n) for n, row in grid.drop(table.index).iterrows() if any(row.iloc[1:])]:
        reading.cautions.append(f"Skipped as a title or a total: line {listed(lines)}.")
    below = table[(table.to_numpy() != table[:1].to_numpy()).any(axis=1)]  # joined files repeat it
    headings = [""] * table.shape[1]
    if _is_header(table.iloc[0], below[:200]) if choices.header is None else choices.header:
        reading.header, headings, table = reading.top, [*map(clean_name, table.iloc[0])], below
    if all(headings[:-1]) and not headings[-1] and not says(headings[0], USER, ITEM):
        names, last = Column(table.iloc[:, 0]), Column(table.iloc[:, -1])
        if last.full and last.numeric and not names.numeric:  # R puts no heading over row names
            headings = ["", *headings[:-1]]
    labels = distinct([headings[n] or f"column {place + 1}" for n, place in enumerate(table)])
    return [Column(table[place], headings[n], labels[n]) for n, place in enumerate(table)]


def _top(opening: pd.DataFrame) -> int:
    """Down to the first line with a rating, the one with most labels. A title has none."""
    labels: dict[int, int] = {}
    for line, row in zip(opening.index, opening.to_numpy()[:, :200], strict=True):
        ratings = {cell for cell in row if (n := _number(cell)) is not None and n <= 100}
        labels[line] = len({*row[1:]} - ratings - {""})
        if ratings and not row[0].endswith(":"):
            break
    return max(labels, key=labels.__getitem__) if any(labels.values()) else max(labels)


def _is_header(row: pd.Series, below: pd.DataFrame) -> bool:
    """Whether a row is unlike those below it. If it is only partly so, the user says."""
    places = [*islice((place for place in below if row[place] or any(below[place])), 200)]
    corner, *labels = cells = [row[place].strip() for place in places]
    names, *others = columns = [Column(below[place]) for place in places]
    pairs = [(cell, c) for cell, c in zip(cells, columns, strict=True) if not is_blank(cell)]
    if any(cell in c.words for cell, c in pairs):
        return False
    scores = [(_number(cell), c) for cell, c in pairs if c.numeric and (c.top < inf or not c.words)]
    unlike = [number is None or number > max(c.top, *c.numbers) for number, c in scores]
    labelled = names.unique and len({*labels} - {""}) == len(labels)
    cornered = labelled and _number(corner) is None and (names.numeric or not corner)
    plainly = cornered and (corner or names.serial or any(names.top > c.top for c in others))
    if plainly or 2 * sum(unlike) > len(unlike) or says(corner, USER, ITEM, ID, "timestamp"):
        return True
    if cornered or any(unlike) or _counts_up(cells) or (labelled and _counts_up(labels)):
        question = f"Does line {row.name} hold names or ratings?"
        raise UnsettledError(question, header={"Names": True, "Ratings": False})
    return False


def assign_roles(columns: list[Column], choices: Choices) -> None:
    for c in columns:
        ids = c.sample and (c.called(USER, ITEM) or (c.place < 2 and c.sample[0].isdigit()))
        if c.called(SUMMARY, "timestamp") or (not ids and all(map(_DATE.fullmatch, c.sample))):
            c.role = "skip"
    names = {c.name: c for c in columns}
    by_name = {f"column {c.place + 1}": c for c in columns} | names
    for role in ("skip", "keep", "user", "item", "rating"):
        for name in map(clean_name, map(str, pd.Series(getattr(choices, role), dtype=object))):
            if name not in by_name:
                raise RefusalError(f"There is no column {name!r}. There are: {listed([*names])}.")
            by_name[name].role = role
    live = [c for c in columns if c.role != "skip"]
    aside = {c for c in live if (c.serial and live[3:]) or (c is not live[0] and c.called(ABOUT))}
    keys = [c for c in live if c.role or c.called(USER, ITEM) or c not in aside]
    long = choices.layout == "long" or choices.rating or (choices.user and choices.item)
    if long or (not choices.layout and not choices.keep and _is_long(keys)):
        _assign_long(keys)
    else:
        _assign_wide(live, choices)


def _is_long(columns: list[Column]) -> bool:
    """Whether each row is one rating: by the headings, or else by the first two columns."""
    user, item, rating = (any(c.called(words) for c in columns) for words in (USER, ITEM, RATING))
    one_score = sum(c.top == 10 and not c.called(USER, ITEM) for c in columns) < 2
    if (user and item and rating) or (one_score and (rating or (user and item))):
        return True
    if len(columns) < 2 or not (columns[0].full and columns[1].full):
        return False
    first, second, scores = columns[0], columns[1], [c for c in columns[2:] if c.numeric]
    if not second.numeric:
        return len(scores) == 1 or (first.repeats and (second.repeats or not second.heading))
    # All numbers. In a long table no user and item meet twice, and a user's lines often adjoin.
    pairs = [*zip(first.cells[:200], second.cells[:200], strict=True)]
    if len({*pairs}) < 0.95 * len(pairs) or not scores or any(n % 1 for n in second.numbers):
        return False
    are_ids = max(second.numbers) > scores[0].top >= max(scores[0].numbers)
    if are_ids and (first.repeats or (second.top == inf and not second.heading)):
        return True
    if scores[1:] or not (scores[0].full and all(map(all, pairs))):
        return False
    runs = (first.cells != first.cells.shift()).sum()
    if first.repeats and (first.top > second.top or len(first.cells) >= max(2 * runs, 6)):
        return True
    scattered = first.unique or len(first.sample) < runs < 12
    if scattered if second.heading else first.top > 10 and first.cells.is_unique:
        return False
    question = "Is each line a user, an item and a rating? Or is it a row of a matrix?"
    raise UnsettledError(question, layout={"One rating": "long", "A row of a matrix": "wide"})


def _assign_long(columns: list[Column]) -> None:
    for role, words in {"user": USER, "item": ITEM, "rating": RATING}.items():
        free = [c for c in columns if not c.role]
        fit = [c for c in columns if c.role == role] or [c for c in free if c.called(words)]
        fit = [c for c in fit if c.called(".*id|(user|your)?ratings?|overall")] or fit
        fit = fit or [c for c in free if not c.called(USER, ITEM, RATING)]
        small = [c for c in fit if c.top == 10]
        if role == "rating" and not (small and small[0].name == "column 3"):
            fit = small or [c for c in fit if c.numeric] or fit
            if len(fit) > 1:
                question = "Which column holds the ratings?"
                raise UnsettledError(question, rating={c.name: c.name for c in fit[:8]})
        if fit:
            fit[0].role = role
        elif role != "rating":  # with no ratings, each row is a click
            raise RefusalError(f"No column is left for the {role}s.")


def _assign_wide(columns: list[Column], choices: Choices) -> None:
    named = any(c.role in ("user", "item") for c in columns)
    free = [c for c in columns if not c.role]
    spread = Counter(word for c in free for word in c.words)
    if not named and free and (names := _likely_names(free, spread)):
        names[0].role, named = "item" if names[0].called(f"({ITEM}).*") else "user", True
    last = max((c.place for c in columns if c.heading), default=inf)
    free = [c for c in free if not c.role and c.place <= last and not c.called(USER)]
    scores = [c for c in free if c.numeric]
    top = median_low([c.top for c in scores] or [10])
    # A word is an answer if it stands among numbers, or in more columns than numbers do.
    answers = {word for word in spread if spread[word] > max(len(scores), 1)}
    answers |= {word for c in scores for word in c.words}
    in_grid = 2 * sum(c.heading.endswith("]") for c in scores) > len(scores)
    for c in free:
        numbering = c.serial and c is columns[0]
        apart = numbering or (in_grid and not c.heading.endswith("]"))
        if c.called(ABOUT) or (numbering and named and not c.heading):
            c.role = "skip" if c.serial or c.top > 10 else None
        elif (min(c.numbers) <= top and not apart) if c.numeric else c.words & answers:
            c.role = "keep"
    for c in free:
        if not c.role and (c.numbers or (scores and len(c.words) < 3 and not c.full)):
            raise UnsettledError(
                f'"{c.name[:60]}" is unlike the other columns: line {c.cells.index[c.filled][0]} '
                f'has "{c.cells[c.filled].iloc[0][:40]}". Does the column hold ratings?',
                skip={"No, skip it": [*choices.skip, c.name]},
                keep={"Yes, keep it": [*choices.keep, c.name]},
                user={} if named else {"It holds the users": c.name},
            )


def _likely_names(columns: list[Column], spread: Counter[str]) -> list[Column]:
    """The columns that could say whose row it is, the likeliest first."""
    first, *rest = columns
    titled = [c for c in columns if c.called(USER) or (c is first and c.called(ITEM))]
    worded = [c for c in columns if not c.numeric and (c is first or c.unique)]
    worded = [c for c in worded if 2 * sum(spread[word] > 1 for word in c.words) <= len(c.words)]
    cornered = first.called(ID) or (not first.heading and any(c.heading for c in rest))
    larger = first.unique and all(first.top > c.top for c in rest if c.numeric)
    counted = [first] if cornered or larger or (first.serial and len(first.sample) > 5) else []
    return sorted(titled, key=lambda c: (not c.unique, c.numeric)) + worded + counted
