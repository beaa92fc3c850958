"""A user's own work, and the one rule that keeps it.

Every edit is written to the browser's storage as it is made, in place of the version that it
corrects. Nothing else removes a version but the user's Discard, or their finishing or skipping a
quiz problem. So a preset, a link, Reset or a reload can only take work off the screen.
"""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from recsys_core import RefusalError
from recsys_core.practice import TOPICS
from recsys_core.sparse.inputs import article_first
from recsys_core.working.numbers import counted, shown

from ..lessons import presets_of
from . import links
from .examples import EXAMPLES
from .settings import CONVENTIONS, DEFAULT, TABLES, TRAINING, Settings
from .storage import Storage, stamp
from .table import Table

PREFIX = "work/1/"


class Kind(NamedTuple):
    content: tuple[str, ...]  # the settings that are the work itself
    title: Callable[[Settings], str]
    pages: str  # where it shows, with spaces between
    showing: dict[str, Any]  # what puts it on screen there
    options: tuple[str, ...] = ()  # the settings that are kept with it

    def page_for(self, current: str | None) -> str:
        pages = self.pages.split()
        return current if current in pages else pages[0]


def _some(names: Any) -> str:
    return ", ".join(name[:20] for name in names[:3]) + "…" * (len(names) > 3)


def _in_words(cells: dict[tuple[str, str], float | None]) -> list[str]:
    return [f"{u} on {i} is {'blank' if v is None else shown(v)}" for (u, i), v in cells.items()]


def _table_title(table: Table, originals: dict[str, Table]) -> str:
    """By what was changed if it is a lightly edited original, and else by its names."""
    for title, original in originals.items():
        if 0 < len(cells := table.unlike(original)) <= 3:
            return f"{title}, but {', '.join(_in_words(cells))}"
    first = " ".join("?" if value is None else shown(value) for value in table.rows[0][:6])
    size = f"{len(table.users)} × {len(table.items)}"
    return f"{size} matrix: {_some(table.users)} on {_some(table.items)}, starting {first}"


def _sales_title(settings: Settings) -> str:
    return f"Sales: {_some([shown(count) for count in settings.long_tail.sales])}"


def _stories_title(settings: Settings) -> str:
    stories = settings.content.stories
    return "Stories: " + _some([f"{one.text[:14]} {one.rating or '–'}★" for one in stories])


def _stars_title(settings: Settings) -> str:
    items = [article_first(item) for item, _ in settings.cold_start.stars]
    return f"Your {counted(len(items), 'rating')}: {_some(items)}"


def _start_title(settings: Settings) -> str:
    items, users = (" ".join(map(shown, side[0])) if side else "" for side in settings["start"])
    return f"Starting factors: x = ({items})…, θ = ({users})…"


def _exam_title(settings: Settings) -> str:
    quiz = settings.quiz
    state = "finished" if quiz.exam_done else f"with {counted(len(quiz.exam_answers), 'answer')}"
    return f"Mock exam {quiz.exam}, {state}"


def _problem_title(settings: Settings) -> str:
    quiz = settings.quiz
    numbered = f"{TOPICS.get(quiz.topic, TOPICS['cosine']).title}, problem {quiz.problem}"
    name = "A problem set for you" if quiz.own_problem else numbered
    return f"{name}, with {counted(len(quiz.answers), 'answer')}"


def _typed(name: str, title: str, page: str, **showing: Any) -> Kind:
    originals = {title: DEFAULT[name]}
    return Kind((name,), lambda s: _table_title(s[name], originals), page, showing)


_PUBLISHED = {example.title: example.table for example in EXAMPLES.values()}
_STARTS = [DEFAULT.changed(**one)["start"] for one in presets_of("factorization").values()]
_RULES, _WEIGHTS = (*CONVENTIONS, *TRAINING), ("tf", "idf", "binary", "threshold")
KINDS = {
    "table": Kind(
        ("table",),
        lambda s: _table_title(s.source.table, _PUBLISHED),
        "user-based item-based similarity factorization",
        {"data": "table", "use_lists": False, "use_neighbours": False},
        ("example", "pair_measure", "between", "pair", "cell", "see_known", *_RULES),
    ),
    "lists": _typed("lists", "Two typed lists", "similarity", use_lists=True),
    "neighbours": _typed("neighbours", "Typed neighbours", "user-based", use_neighbours=True),
    "with_u5": _typed("with_u5", "The new user", "cold-start", newcomer=False),
    "trial": _typed("trial", "Test ratings", "compare"),
    "single": _typed("single", "One rating", "factorization", one_rating=True),
    "start": Kind(
        ("start",), _start_title, "factorization", {}, ("data", "example", "table", *TRAINING)
    ),
    "sales": Kind(("sales",), _sales_title, "long-tail", {"demand": "typed", "shelf": None}),
    "stories": Kind(("stories",), _stories_title, "content-based", {"use_genres": False}, _WEIGHTS),
    "stars": Kind(("stars",), _stars_title, "cold-start film-map", {"newcomer": True}),
    "homework": Kind(
        ("sheet_title", "sheet_topics", "variants", "sheet_problems"),
        lambda s: f"{s['sheet_title']}: {counted(s['variants'], 'variant')}",
        "teach",
        {},
        ("sheet_format", "with_concepts", "numbered", "sheet_seed"),
    ),
    "exam": Kind(("exam_answers", "exam"), _exam_title, "quiz", {"tab": "exam"}, ("exam_done",)),
    "problem": Kind(
        ("answers", "topic", "problem", "own_problem"),
        _problem_title,
        "quiz",
        {"tab": "problems"},
        ("marked", "hints", "final_only"),
    ),
}


class Entry(msgspec.Struct):
    """As stored. The work is held as a link, so the links' migrations cover it too."""

    kind: str
    at: int  # milliseconds since 1970
    link: str


class Piece(NamedTuple):
    key: str
    kind: str
    at: int
    settings: Settings

    @property
    def title(self) -> str:
        return KINDS[self.kind].title(self.settings)

    @property
    def changes(self) -> dict[str, Any]:
        """The changes that bring it back as it was."""
        return KINDS[self.kind].showing | _settings(self.kind, self.settings)


def _settings(name: str, settings: Settings) -> dict[str, Any]:
    return {field: settings[field] for field in KINDS[name].content + KINDS[name].options}


def key_of(name: str, settings: Settings) -> str | None:
    """Where this version is stored. None if it is the app's own, and so nobody's work."""
    content = [settings[field] for field in KINDS[name].content]
    if content[0] in (DEFAULT[KINDS[name].content[0]], *_PUBLISHED.values(), *_STARTS):
        return None
    return f"{PREFIX}{name}-{hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:16]}"


def keep(storage: Storage, name: str, settings: Settings) -> None:
    if key := key_of(name, settings):
        link = links.encode(DEFAULT.changed(**_settings(name, settings)))
        storage.put(key, Entry(name, stamp(), link))


def changed_kinds(changed: set[str]) -> list[str]:
    return [name for name, kind in KINDS.items() if changed & {*kind.content, *kind.options}]


def pieces(storage: Storage, kind: str = "") -> list[Piece]:
    """The work that is kept, of one kind or of all, the latest first."""
    entries = storage.read(PREFIX + kind, Entry).items()
    opened = ((key, one.kind, one.at, _opened(one.link)) for key, one in entries)
    found = [Piece(key, of, at, state) for key, of, at, state in opened if of in KINDS and state]
    return sorted(found, key=lambda piece: piece.at)[::-1]


def titles(found: list[Piece]) -> list[str]:
    """A matrix that would share its title also gives a rating that tells it from each namesake."""
    plain = [piece.title for piece in found]

    def apart(piece: Piece, title: str) -> str:
        name = KINDS[piece.kind].content[0]
        namesakes = (other for other, its in zip(found, plain, strict=True) if its == title)
        tables = (other.settings[name] for other in namesakes if name in TABLES)
        firsts = (at for one in tables for at in _in_words(piece.settings[name].unlike(one))[:1])
        return "; ".join([title, *dict.fromkeys(firsts)][:4])

    return list(map(apart, found, plain))


@lru_cache(maxsize=2048)
def _opened(link: str) -> Settings | None:
    try:
        return links.decode(link).settings
    except RefusalError:
        return None
