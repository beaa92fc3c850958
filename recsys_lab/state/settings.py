"""Everything that decides what is on screen, grouped by the lesson that it belongs to.

No two settings share a name, so a control, a preset or a link names one without its group. A link
stores only what differs from the defaults here. So changing a default, or the name or meaning of a
setting, needs a new format version in `links.py`.
"""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import asdict, astuple, fields, replace

from recsys_core.factors.item_map import FACTORS
from recsys_core.practice.small_test import SmallTest
from recsys_core.similarities import MEASURES, Centring, Conventions, Means, Missing

from ..paths import ASSETS
from .examples import LECTURE
from .table import MOST_CELLS, MOST_LINES, Rating, Table

ALL_SHOWN = 999
MOST_DAMPING = 25
MOST_STORIES, LONGEST_STORY = 8, 300

Place = Annotated[int, Meta(ge=0, le=10**8)]
Seed = Annotated[int, Meta(ge=0, le=10**9)]
Short = Annotated[str, Meta(max_length=200)]
Tag = Annotated[str, Meta(max_length=30)]
Answers = Annotated[tuple[tuple[Short, Short], ...], Meta(max_length=20)]
Vector = Annotated[tuple[Rating, ...], Meta(max_length=8)]
Factors = Annotated[tuple[Vector, ...], Meta(max_length=MOST_LINES)]
Sale = Annotated[float, Meta(ge=0, le=1e9)]
Sales = Annotated[tuple[Sale, ...], Meta(min_length=1, max_length=100)]
Topics = Annotated[tuple[Tag, ...], Meta(max_length=30)]
MeasureName: Any = Literal[*MEASURES]


class RatedStory(Struct, frozen=True, forbid_unknown_fields=True):
    text: Annotated[str, Meta(max_length=LONGEST_STORY)] = ""
    category: Tag = ""
    location: Tag = ""
    rating: Literal[1, 2, 3, 4, 5] | None = None


Stories = Annotated[tuple[RatedStory, ...], Meta(min_length=1, max_length=MOST_STORIES)]
STORIES = msgspec.json.decode((ASSETS / "stories.json").read_bytes(), type=Stories)
_LISTS = Table(LECTURE.users, ("A", "B"), tuple(row[:2] for row in LECTURE.rows), -1000, 1000)
_NAMES = tuple(f"Neighbour {n}" for n in (1, 2, 3)), ("Similarity", "Rating")
_NEIGHBOURS = Table(*_NAMES, ((0.965, 5), (0.423, 3), (0.658, 4)), -1000, 1000)
_WITH_U5 = LECTURE.extended(0, "U").rated(4, 1, 4)
_FILMS = tuple(f"Film {n}" for n in range(1, 6))
_TRIAL = Table(_FILMS, ("Predicted", "True"), ((4.5, 5), (4, 2), (3.5, 4), (3, 4), (2, 5)))


class Group(Struct, frozen=True):
    """Where a setting may be None, None lets the page choose what suits the data."""


class Display(Group, frozen=True):
    projector: bool = False
    clicks: Annotated[int, Meta(ge=0, le=ALL_SHOWN)] = 0
    theme: Literal["auto", "light", "dark"] = "auto"
    headline: Short = ""  # the step that a calculator leads with, until its question changes
    back_to: Short | None = None  # the lesson that the Data page returns to

    def revealed(self, total: int) -> int:
        """The clicks that count. Only the last shows the answer, even if steps have gone since."""
        return total if self.clicks == ALL_SHOWN else min(self.clicks, max(total - 1, 0))


class Source(Group, frozen=True):
    data: Literal["table", "movielens", "upload"] = "table"
    example: Literal["lecture", "alice", "aggarwal", "stanford", "own"] = "lecture"
    table: Table = LECTURE
    upload: Tag = ""  # which of the browser's own; it means nothing to any other


class Rules(Group, frozen=True):
    measure: MeasureName = Conventions.measure
    missing: Missing = Conventions.missing
    mean: Means = Conventions.mean
    p: Annotated[float, Meta(ge=1, le=10)] = Conventions.p
    k: Annotated[int, Meta(ge=1, le=100_000)] | None = Conventions.k
    centred: Centring = Conventions.centred
    keep_negative: bool = Conventions.keep_negative
    min_shared: Annotated[int, Meta(ge=0, le=1000)] = Conventions.min_shared
    damping: Annotated[int, Meta(ge=0, le=MOST_DAMPING)] = 0

    def conventions(self, **changes: Any) -> Conventions:
        rules = asdict(self) | changes
        if rules["centred"] != "baseline":
            del rules["damping"]
        return Conventions(**rules)


class SimilarityLesson(Group, frozen=True):
    pair_measure: MeasureName = Conventions.measure  # its own, so that it changes no prediction
    between: Literal["users", "items"] = "items"
    pair: tuple[Place, Place] | None = None
    use_lists: bool = False
    lists: Table = _LISTS


class PredictionLesson(Group, frozen=True):
    cell: tuple[Place, Place] | None = None
    see_known: bool | None = None
    opened: Place | None = None  # the neighbour whose similarity is worked out in full
    own_answer: Short = ""
    use_neighbours: bool = False
    neighbours: Table = _NEIGHBOURS


class LongTailLesson(Group, frozen=True):
    demand: Literal["movielens", "data", "law", "typed"] = "movielens"
    shelf: Annotated[int, Meta(ge=1, le=10**8)] | None = None
    exponent: Annotated[float, Meta(ge=0, le=2)] = 0.8
    catalogue: Annotated[int, Meta(ge=10, le=20_000)] = 5000
    sales: Sales = (120, 60, 40, 30, 24, 20, 17, 15)
    log_axes: bool = False


class ContentLesson(Group, frozen=True):
    use_genres: bool = False
    stories: Stories = STORIES
    stage: Literal["counts", "tf", "idf", "tfidf", "vectors", "profile", "match"] = "match"
    story: Place | None = None
    word: Annotated[str, Meta(max_length=20 * LONGEST_STORY)] | None = None
    tf: Literal["raw", "relative", "log"] = "raw"
    idf: Literal["plain", "smooth", "none"] = "plain"
    binary: bool = True
    threshold: Annotated[float, Meta(ge=0, le=100)] | None = None


class FactorizationLesson(Group, frozen=True):
    factors: Annotated[int, Meta(ge=1, le=8)] = 2
    rate: Annotated[float, Meta(ge=1e-6, le=10)] | None = None
    reg: Annotated[float, Meta(ge=0, le=100)] | None = None
    steps: Annotated[int, Meta(ge=1, le=1000)] | None = None
    biases: bool | None = None
    seed: Seed = 0
    start: Literal["random", "zero", "constant"] | tuple[Factors, Factors] = "random"
    held_out: Annotated[tuple[tuple[Place, Place], ...], Meta(max_length=MOST_CELLS)] = ()
    at_step: Place = 0
    parameter: tuple[Literal["x", "theta", "b", "c"], Place, Place] | None = None
    method: Literal["descent", "als"] = "descent"
    fixed: Literal["items", "users"] | None = None
    typing_start: bool = False
    factor_names: Annotated[tuple[Tag, ...], Meta(max_length=8)] = ()
    part: Literal["prediction", "update", "cost"] | None = None  # of the working
    chart: Literal["plane", "errors", "contour"] | None = None
    one_rating: bool = False
    single: Table = Table(("U1",), ("M1",), ((5,),))


class FilmMap(Group, frozen=True):
    film: Place | None = None
    other_film: Place | None = None  # the neighbour that is worked out
    genre: Short = ""
    across: Annotated[int, Meta(ge=0, lt=FACTORS)] = 0
    up: Annotated[int, Meta(ge=0, lt=FACTORS)] = 1
    window: tuple[Rating, Rating, Rating, Rating] | None = None


class ColdStartLesson(Group, frozen=True):
    newcomer: bool = False
    with_u5: Table = _WITH_U5
    blank_item: Place = 0
    stars: Annotated[tuple[tuple[str, Rating], ...], Meta(max_length=100)] = ()  # by item label
    suggestion: tuple[Tag, Place] | None = None
    rank_by_prediction: bool = False
    films_page: Annotated[int, Meta(ge=0, le=7)] = 0  # which three films Start offers


class CompareLesson(Group, frozen=True):
    split_seed: Seed = 0
    centre_and_biases: bool = True
    trial: Table = _TRIAL
    list_length: Annotated[int, Meta(ge=1, le=MOST_LINES)] = 3  # in the trial

    def small_test(self) -> SmallTest:
        predicted, true = (np.array(self.trial.column(place)) for place in (0, -1))
        return SmallTest(predicted, true, self.list_length, liked_from=4)


class Learn(Group, frozen=True):
    path: Tag = ""  # one that this browser keeps, or else the server's
    scene: Short = ""  # with none, the contents
    beat: Place = 0
    typed: Short = ""
    reply: Short = ""
    tried: str = ""  # the scene's own settings as a link, once the student has changed them
    opened_number: Short = ""


class Quiz(Group, frozen=True):
    tab: Literal["problems", "slips", "concepts", "exam", "progress", "worksheets"] = "problems"
    topic: Tag = "cosine"
    problem: Seed = 1
    own_problem: str = ""  # an instructor's recipe, in place of the topic and the number
    final_only: bool = False
    answers: Answers = ()
    marked: Answers = ()
    hints: Annotated[int, Meta(ge=0, le=3)] = 0
    slip_topic: Tag = "cosine"
    slip_problem: Seed = 2  # another than `problem`, whose solution it would show
    slip_pick: Place | None = None
    question_set: Tag = "lecture"
    question: Short = ""
    shuffle: Seed = 0
    picks: Annotated[tuple[tuple[Short, Place], ...], Meta(max_length=300)] = ()  # by question id
    exam: Seed | None = None
    exam_answers: Answers = ()
    exam_done: bool = False


class Worksheets(Group, frozen=True):
    sheet_topics: Topics = ("cosine", "pearson", "user_based")
    sheet_problems: Annotated[tuple[Tag, ...], Meta(max_length=100)] = ()  # own ones, by name
    variants: Annotated[int, Meta(ge=1, le=300)] = 2
    sheet_title: Annotated[str, Meta(max_length=80)] = ""
    sheet_format: Literal["html", "tex", "moodle", "qti"] = "html"
    with_concepts: bool = True
    numbered: bool = False  # the quiz's own problems, and not those of a secret
    sheet_seed: Seed = 101  # not the problems that the quiz opens on


class Settings(Struct, frozen=True):
    display: Display = Display()
    source: Source = Source()
    rules: Rules = Rules()
    similarity: SimilarityLesson = SimilarityLesson()
    prediction: PredictionLesson = PredictionLesson()
    long_tail: LongTailLesson = LongTailLesson()
    content: ContentLesson = ContentLesson()
    factorization: FactorizationLesson = FactorizationLesson()
    film_map: FilmMap = FilmMap()
    cold_start: ColdStartLesson = ColdStartLesson()
    compare: CompareLesson = CompareLesson()
    learn: Learn = Learn()
    quiz: Quiz = Quiz()
    worksheets: Worksheets = Worksheets()

    def __getitem__(self, name: str) -> Any:
        return getattr(getattr(self, _GROUP_OF[name]), name)

    def changed(self, **changes: Any) -> "Settings":
        """A copy with some changes, each checked against its setting's type and limits."""
        groups: dict[str, Group] = {}
        for name, value in changes.items():
            group = _GROUP_OF[name]
            checked = msgspec.convert(msgspec.to_builtins(value), TYPES[name])
            groups[group] = replace(groups.get(group, getattr(self, group)), **{name: checked})
        return replace(self, **groups)

    def unlike(self, other: "Settings") -> dict[str, Any]:
        """These settings, where they differ from the other's."""
        groups = zip(astuple(self), astuple(other), strict=True)
        names = (name for own, theirs in groups if own != theirs for name in asdict(own))
        return {name: self[name] for name in names if self[name] != other[name]}


DEFAULT = Settings()
_GROUP_OF = {name: group for group, own in asdict(DEFAULT).items() for name in asdict(own)}
TYPES = {field.name: field.type for group in astuple(DEFAULT) for field in fields(group)}

CONVENTIONS = Rules.__struct_fields__
TRAINING = tuple(name for name in FactorizationLesson.__struct_fields__ if name != "single")
# These point into the ratings, so they mean nothing once the ratings are other ones.
SELECTIONS: tuple[str, ...] = (
    "pair",
    "cell",
    "see_known",
    "opened",
    "held_out",
    "at_step",
    "parameter",
    "story",
)
SELECTIONS += ("film", "other_film", "window")
TABLES = tuple(name for name, kind in TYPES.items() if kind is Table)
UNDOABLE = (*TABLES, "stories", "stars", "sales", "start", "data", "upload")


def defaults(*names: str) -> dict[str, Any]:
    """Of these settings. A group's name stands for all that are in it."""
    return {name: DEFAULT[name] for name, group in _GROUP_OF.items() if {name, group} & {*names}}
