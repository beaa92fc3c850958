"""The one lesson state: everything that decides what is on screen, on every page.

A link stores only what differs from the defaults here. So changing a default, or the name or
meaning of a field, changes saved links: it needs a new format version in `links.py`.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple

from recsys_core.similarities import Conventions

from ..paths import ASSETS
from .examples import LECTURE
from .table import MOST_CELLS, MOST_LINES, Rating, Table

ALL_SHOWN = 999
MOST_STORIES, LONGEST_STORY = 8, 300

Place = Annotated[int, Meta(ge=0, le=10**8)]
Seed = Annotated[int, Meta(ge=0, le=10**9)]
Short = Annotated[str, Meta(max_length=200)]
Tag = Annotated[str, Meta(max_length=30)]
Answers = Annotated[tuple[tuple[Short, Short], ...], Meta(max_length=20)]
Factors = Annotated[
    tuple[Annotated[tuple[Rating, ...], Meta(max_length=8)], ...], Meta(max_length=MOST_LINES)
]
Measure = Literal[
    "cosine", "pearson", "adjusted_cosine", "jaccard", "euclidean", "manhattan", "minkowski"
]


class Story(Struct, frozen=True, forbid_unknown_fields=True):
    text: Annotated[str, Meta(max_length=LONGEST_STORY)] = ""
    category: Tag = ""
    location: Tag = ""
    rating: Literal[1, 2, 3, 4, 5] | None = None


STORIES = msgspec.json.decode((ASSETS / "stories.json").read_bytes(), type=tuple[Story, ...])
_LISTS = Table(LECTURE.users, ("A", "B"), tuple(row[:2] for row in LECTURE.rows), -1000, 1000)
_NEIGHBOURS = Table(
    ("Neighbour 1", "Neighbour 2", "Neighbour 3"),
    ("Similarity", "Rating"),
    ((0.965, 5), (0.423, 3), (0.658, 4)),
    -1000,
    1000,
)
_WITH_U5 = LECTURE.extended(0, "U").rated(4, 1, 4)
_TRIAL = Table(
    tuple(f"Film {n}" for n in range(1, 6)),
    ("Predicted", "True"),
    ((4.5, 5), (4, 2), (3.5, 4), (3, 4), (2, 5)),
)


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    # Display
    projector: bool = False
    shown: Annotated[int, Meta(ge=0, le=ALL_SHOWN)] = 0
    theme: Literal["auto", "light", "dark"] = "auto"

    # Data
    data: Literal["table", "movielens", "upload"] = "table"
    example: Literal["lecture", "alice", "aggarwal", "stanford", "own"] = "lecture"
    table: Table = LECTURE

    # Conventions
    measure: Measure = "cosine"
    missing: Literal["skip", "zero"] = "skip"
    mean: Literal["shared", "all"] = "shared"
    p: Annotated[float, Meta(ge=1, le=10)] = 3
    k: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    centred: bool = False
    keep_negative: bool = False
    min_shared: Annotated[int, Meta(ge=0, le=1000)] = 2

    # Similarity and prediction. None lets the page choose a good example.
    pair_measure: Measure = "cosine"  # its own, so that trying one here changes no prediction
    between: Literal["users", "items"] = "items"
    pair: tuple[Place, Place] | None = None
    cell: tuple[Place, Place] | None = None
    peek: bool | None = None
    opened: Place | None = None
    own_answer: Short = ""
    use_lists: bool = False
    lists: Table = _LISTS
    use_neighbours: bool = False
    neighbours: Table = _NEIGHBOURS

    # Long tail
    demand: Literal["movielens", "data", "law", "typed"] = "movielens"
    shelf: Annotated[int, Meta(ge=1, le=10**8)] | None = None
    exponent: Annotated[float, Meta(ge=0, le=2)] = 0.8
    catalogue: Annotated[int, Meta(ge=10, le=20_000)] = 5000
    sales: Annotated[
        tuple[Annotated[float, Meta(ge=0, le=1e9)], ...], Meta(min_length=1, max_length=100)
    ] = (120, 60, 40, 30, 24, 20, 17, 15)
    log_axes: bool = False

    # Content-based
    use_genres: bool = False
    stories: Annotated[tuple[Story, ...], Meta(min_length=1, max_length=MOST_STORIES)] = STORIES
    stage: Literal["counts", "tf", "idf", "tfidf", "vectors", "profile", "match"] = "match"
    story: Place | None = None
    word: Annotated[str, Meta(max_length=20 * LONGEST_STORY)] | None = None
    tf: Literal["raw", "relative", "log"] = "raw"
    idf: Literal["plain", "smooth", "none"] = "plain"
    binary: bool = True
    threshold: Annotated[float, Meta(ge=0, le=100)] | None = None  # None suits the TF

    # Factorization. None picks a value to suit the data.
    factors: Annotated[int, Meta(ge=1, le=8)] = 2
    rate: Annotated[float, Meta(ge=1e-6, le=10)] | None = None
    reg: Annotated[float, Meta(ge=0, le=100)] | None = None
    steps: Annotated[int, Meta(ge=1, le=1000)] | None = None
    biases: bool | None = None
    seed: Seed = 0
    start: Literal["random", "zero", "constant"] | tuple[Factors, Factors] = "random"
    held: Annotated[tuple[tuple[Place, Place], ...], Meta(max_length=MOST_CELLS)] = ()
    at: Place = 0
    parameter: tuple[Literal["x", "theta", "b", "c"], Place, Place] | None = None
    one_rating: bool = False
    single: Table = Table(("U1",), ("M1",), ((5,),))

    # Cold start
    newcomer: bool = False
    with_u5: Table = _WITH_U5
    wanted: Place = 0
    stars: Annotated[tuple[tuple[str, Rating], ...], Meta(max_length=100)] = ()  # by item label
    suggestion: tuple[Tag, Place] | None = None
    naive: bool = False

    # Compare
    split_seed: Seed = 0
    helped: bool = True
    trial: Table = _TRIAL

    # Quiz
    tab: Literal["problems", "concepts", "exam", "progress", "worksheets"] = "problems"
    topic: Tag = "cosine"
    problem: Seed = 1
    final_only: bool = False
    answers: Answers = ()
    marked: Answers = ()
    hints: Annotated[int, Meta(ge=0, le=3)] = 0
    question_set: Tag = "lecture"
    question: Short = ""
    shuffle: Seed = 0
    picks: Annotated[tuple[tuple[Short, Place], ...], Meta(max_length=300)] = ()  # by question id
    exam: Seed | None = None
    exam_answers: Answers = ()
    exam_done: bool = False
    sheet_topics: Annotated[tuple[Tag, ...], Meta(max_length=30)] = (
        "cosine",
        "pearson",
        "user_based",
    )
    variants: Annotated[int, Meta(ge=1, le=300)] = 2
    sheet_seed: Seed = 101  # not the problems that the quiz opens on

    def changed(self, **changes: Any) -> "Lesson":
        """A copy with some changes, each checked against its field's type and limits."""
        checked = {
            name: msgspec.convert(msgspec.to_builtins(value), FIELD_TYPES[name])
            for name, value in changes.items()
        }
        return msgspec.structs.replace(self, **checked)

    def unlike(self, other: "Lesson") -> dict[str, Any]:
        """This lesson's fields, where they differ from the other's."""
        values = zip(self.__struct_fields__, astuple(self), astuple(other), strict=True)
        return {name: own for name, own, theirs in values if own != theirs}

    def conventions(self, hide_known: bool = True) -> Conventions:
        return Conventions(
            **{name: getattr(self, name) for name in CONVENTIONS}, hide_known=hide_known
        )


FIELD_TYPES = {field.name: field.type for field in msgspec.structs.fields(Lesson)}
CONVENTIONS = ("measure", "missing", "mean", "p", "k", "centred", "keep_negative", "min_shared")
# These point into the ratings, so they mean nothing once the ratings are other ones.
SELECTIONS = ("pair", "cell", "peek", "opened", "held", "at", "parameter", "story")
TRAINING = (
    "factors",
    "rate",
    "reg",
    "steps",
    "biases",
    "seed",
    "start",
    "held",
    "at",
    "one_rating",
)
# What a user types in and would hate to lose. Undo brings these back.
TABLES = ("table", "lists", "neighbours", "with_u5", "trial", "single")
WORK = (*TABLES, "stories", "stars", "sales", "data")
DEFAULT = Lesson()


def defaults(*names: str) -> dict[str, Any]:
    return {name: getattr(DEFAULT, name) for name in names}


def revealed(lesson: Lesson, total: int) -> int:
    """The clicks that count. Only the last one shows the answer, even if steps have gone since."""
    return total if lesson.shown == ALL_SHOWN else min(lesson.shown, max(total - 1, 0))
