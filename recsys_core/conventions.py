"""The choices on which textbooks disagree."""

from dataclasses import dataclass
from numbers import Integral, Real

from .refusal import RefusalError

MEASURES = {
    "cosine": "Cosine",
    "pearson": "Pearson",
    "adjusted_cosine": "Adjusted cosine",
    "jaccard": "Jaccard",
    "euclidean": "Euclidean distance",
    "manhattan": "Manhattan distance",
    "minkowski": "Minkowski distance",
}
DISTANCES = ("euclidean", "manhattan", "minkowski")
ANGLES = ("cosine", "pearson", "adjusted_cosine")


@dataclass(frozen=True)
class Conventions:
    measure: str = "cosine"
    missing: str = "skip"
    mean: str = "shared"
    p: float = 3
    k: int | None = None
    centred: bool = False
    keep_negative: bool = False
    min_shared: int = 2
    hide_known: bool = True

    def __post_init__(self) -> None:
        check_choice("measure", self.measure, tuple(MEASURES))
        check_choice("missing", self.missing, ("skip", "zero"))
        check_choice("mean", self.mean, ("shared", "all"))
        if not (isinstance(self.p, Real) and 0 < self.p <= 100):
            raise RefusalError(f"p must be a number above 0 and at most 100, not {self.p!r}.")
        if self.k is not None:
            check_count("k", self.k, 1)
        check_count("min_shared", self.min_shared, 0)
        for flag in ("centred", "keep_negative", "hide_known"):
            check_choice(flag, getattr(self, flag), (True, False))

    @property
    def is_distance(self) -> bool:
        return self.measure in DISTANCES

    @property
    def power(self) -> float:
        return {"euclidean": 2, "manhattan": 1}.get(self.measure, self.p)

    @property
    def shared_means(self) -> bool:
        return self.measure == "pearson" and self.mean == "shared" and self.missing == "skip"

    def of_similarity(self) -> str:
        """The conventions that shape a similarity, in words."""
        if self.measure == "jaccard":
            return "Jaccard, on who rated what."
        text = MEASURES[self.measure] + (
            f" (p = {self.p:g})" if self.measure == "minkowski" else ""
        )
        text += ", with blanks as 0" if self.missing == "zero" else ", on shared ratings only"
        if self.measure == "pearson":
            text += f"; means over {'the shared' if self.shared_means else 'all own'} ratings"
        return text + "."

    def of_prediction(self) -> str:
        centred = "Mean-centred average, each mean over all own ratings."
        average = centred if self.centred else "Plain weighted average."
        sign = "non-zero" if self.keep_negative else "positive"
        who = f"the {self.k} most similar" if self.k else "all"
        return (
            f"{self.of_similarity()}{' Weight = 1/(1 + distance).' if self.is_distance else ''} "
            f"Neighbours: {who} with a {sign} similarity and {self.min_shared} or more shared "
            f"ratings. {average}"
        )


def check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise RefusalError(f"{name} must be one of {', '.join(map(str, choices))}; not {value!r}.")


def check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise RefusalError(f"{name} must be a whole number of {least} or more, not {value!r}.")
