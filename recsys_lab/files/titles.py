"""Putting titles and genres to the items' ids."""

from dataclasses import replace

from recsys_core import Ratings, RefusalError

from .cells import clean_name, distinct, is_blank
from .choices import Choices
from .grid import grids_in, unpacked
from .layout import says

MOST_GENRES = 100
# MovieLens 100K has a column of 0 or 1 for each, from the seventh on.
_FLAGS = "Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy Film-Noir"
_FLAGS += " Horror Musical Mystery Romance Sci-Fi Thriller War Western"


def titled(ratings: Ratings, data: bytes) -> tuple[Ratings, str]:
    """From rows of id, title and perhaps genres with | between them. Also says how many matched."""
    grid = next(iter(grids_in(unpacked(data)[0], Choices(multiline=False)).values()))
    rows = [[*row, "", ""] for row in grid.text(len(grid.codes))]
    title = next((n for n, cell in enumerate(rows[0]) if n and says(".*title|.*name", cell)), 1)
    genre = next((n for n, cell in enumerate(rows[0]) if says("genres?|category", cell)), None)
    known = {clean_name(row[0]): row for row in rows if row[title]}
    matched = [known.get(item) for item in ratings.items]
    if not any(matched):
        raise RefusalError(
            f'The titles file has none of the items, such as "{ratings.items[0]}". Its first '
            "column must hold the same ids as the ratings, and its second the titles."
        )

    def genres_in(row: list[str]) -> tuple[str, ...]:
        if genre is None and {*row[5:8]} <= {"0", "1"} and len(row) > 8:
            return tuple(g for g, flag in zip(_FLAGS.split(), row[6:], strict=False) if flag == "1")
        names = map(clean_name, row[genre or 2].split("|"))
        return tuple(n for n in names if not is_blank(n) and n != "(no genres listed)")

    items = [clean_name(r[title]) if r else i for i, r in zip(ratings.items, matched, strict=True)]
    genres = tuple(genres_in(row) if row else () for row in matched)
    usable = 0 < len({name for own in genres for name in own}) <= MOST_GENRES
    found = f"Titles found for {sum(map(bool, matched)):,} of the {len(items):,} items."
    named = tuple(distinct(items))
    return replace(ratings, items=named, genres=genres if usable else None, _item_memory={}), found
