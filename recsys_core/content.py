"""Content-based recommending: item vectors, a profile made from them, and the match between."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Floats, best_first
from .expression import Cell, Expr, Given, Quantity, Sum
from .measures import cosine, denoised, dot_product, length, liking
from .ratings import Ratings, Scale
from .refusal import RefusalError
from .steps import Worked
from .sums import Everything, Groups
from .term_weights import TfIdf
from .words import count_words


class ItemVectors:
    """Items × features. Only the entries that are not 0 take part in any sum."""

    def __init__(self, items: Sequence[str], features: Sequence[str], table: Floats) -> None:
        self.items, self.features, self.table = items, features, table
        item_of, feature_of = self.item_of, self.feature_of = np.nonzero(table)
        self.x = Given(
            "x_f",
            table[item_of, feature_of],
            lambda t: [Cell("vectors", int(feature_of[t]), int(item_of[t]))],
        )
        by_item = Groups(item_of, len(items), "f")
        self.lengths = length(self.x, by_item, lambda item: f"Length of {items[item]}")


class Story(NamedTuple):
    text: str
    category: str = ""
    location: str = ""


class Stories:
    """News stories on their way from words to vectors."""

    def __init__(self, stories: Sequence[Story], tf: str, idf: str, threshold: float | None):
        """With a threshold, a word's entry is 1 if its TF-IDF reaches it. With None, its TF-IDF."""
        self.names = [f"S{place + 1}" for place in range(len(stories))]
        self.words, counts = count_words([story.text for story in stories])
        self.weights = TfIdf(counts, tf, idf, terms=self.words)
        self.threshold = threshold
        entries = self._entry(Given("w", self.weights.value)).value
        tags, tagged = _marked(
            [
                [f"{kind}: {tag.strip().lower()}" for kind, tag in _tags(story) if tag.strip()]
                for story in stories
            ]
        )
        self.vectors = ItemVectors(self.names, [*self.words, *tags], np.hstack([entries, tagged]))

    def top_word(self, story: int) -> int:
        return int(np.argmax(self.weights.value[story])) if self.words else 0

    def explain_count(self, story: int, word: int) -> Worked:
        times = np.ones(int(self.weights.counts[story, word]))
        each = Given("1", times, lambda _: [Cell("words", word, story)])
        meaning = "Count 1 each time the word appears. Capitals and punctuation are ignored."
        count = Sum(each, Everything(times.shape, r"\mathrm{uses}"))
        return Worked(count.named(r"\mathrm{count}", "Count", meaning))

    def explain_entry(self, story: int, feature: int) -> Worked:
        if feature >= len(self.words):
            tagged = Given(r"\mathrm{has}", self.vectors.table[story, feature])
            meaning = "1 if the story has this category or location, and 0 if not."
            return Worked(tagged.named("x_f", "Entry in the vector", meaning))
        weight = self.weights.explain(story, feature)
        meaning = (
            "The TF-IDF is used as it is."
            if self.threshold is None
            else "1 if the TF-IDF is above 0 and reaches the threshold t. Otherwise 0."
        )
        entry = self._entry(weight.quantity).named("x_f", "Entry in the vector", meaning)
        return Worked(entry, weight.index)

    def _entry(self, weight: Expr) -> Expr:
        return (
            weight
            if self.threshold is None
            else Expr("reaches", weight, Given("t", self.threshold))
        )


def _tags(story: Story) -> list[tuple[str, str]]:
    return [("category", story.category), ("location", story.location)]


def _marked(tags_of_items: Sequence[Sequence[str]]) -> tuple[list[str], Floats]:
    """All the tags in use, and an items × tags table with 1 where an item has a tag."""
    tags = sorted({tag for tags in tags_of_items for tag in tags})
    column = {tag: place for place, tag in enumerate(tags)}
    table = np.zeros((len(tags_of_items), len(tags)))
    rows = np.repeat(np.arange(len(table)), [len(own) for own in tags_of_items])
    table[rows, [column[tag] for own in tags_of_items for tag in own]] = 1
    return tags, table


def genre_weights(r: Ratings) -> tuple[TfIdf, ItemVectors]:
    """Each item's genres as its words, so that a rare genre says more than a common one."""
    if r.genres is None:
        raise RefusalError("These ratings have no genres. Read them together with a titles file.")
    genres = r.genres

    def weigh() -> tuple[TfIdf, ItemVectors]:
        names, table = _marked(genres)
        weights = TfIdf(table, terms=names)
        return weights, ItemVectors(r.items, names, weights.value)

    return r.remember("genre weights", weigh, about_items=True)


class Profile:
    """What one reader likes, as one number for each feature, and how well each item matches."""

    def __init__(self, vectors: ItemVectors, rated: Mapping[int, float], scale: Scale) -> None:
        self.vectors, self.rated = vectors, rated
        features = vectors.features
        ratings = np.full(len(vectors.items), np.nan)
        ratings[list(rated)] = list(rated.values())
        entries = np.flatnonzero(~np.isnan(ratings[vectors.item_of]))
        r = Given("r_{ui}", ratings, lambda item: [Cell("rated", item, 0)])[
            vectors.item_of[entries]
        ]
        by_feature = Groups(vectors.feature_of[entries], len(features), r"i \in \mathrm{rated}")
        total = Sum(liking(r, scale) * vectors.x[entries], by_feature)
        average = total / Given("n", max(len(rated), 1))
        self.weights = denoised(average, max(map(abs, scale))).named(
            "q_f",
            lambda feature: f"Profile entry for “{features[feature]}”",
            "m is the middle of the scale. Ratings above it add, and ratings below it take away.",
            "profile",
        )

    @cached_property
    def match(self) -> Quantity:
        vectors, weights = self.vectors, self.weights.value
        q = Given("q_f", weights, lambda feature: [Cell("profile", feature, 0)])
        liked = np.flatnonzero(weights)
        entries = np.flatnonzero(weights[vectors.feature_of])
        dot = dot_product(
            q[vectors.feature_of[entries]],
            vectors.x[entries],
            Groups(vectors.item_of[entries], len(vectors.items), "f"),
            "Only features that are in both the profile and the item add anything.",
        )
        size = length(q[liked], Everything(liked.shape, "f"), "Length of the profile")
        return cosine(dot, size, vectors.lengths).named(
            r"\mathrm{sim}(q,x)",
            lambda item: f"Match with {vectors.items[item]}",
            "The cosine of the profile and the item. Above 0 is a match; below 0, a clash.",
            "match",
        )

    @property
    def reason(self) -> str:
        """Why there is no profile, if there is none."""
        if not self.rated:
            return "There are no ratings yet, so there is no profile to match."
        if not np.any(self.weights.value):
            return "The ratings show no like or dislike of any feature, so the profile is all 0."
        return ""

    def explain(self, item: int) -> Worked:
        empty = f"{self.vectors.items[item]} has no features, so it cannot be matched."
        return Worked(self.match, (item,), self.reason or empty)

    def ranking(self) -> list[int]:
        """The unrated items that can be matched, the best first."""
        return [int(item) for item in best_first(self.match.value) if item not in self.rated]

    def earners(self, item: int, most: int = 4) -> list[str]:
        """The features that add most to an item's match."""
        earned = self.weights.value * self.vectors.table[item]
        return [self.vectors.features[f] for f in best_first(earned, most) if earned[f] > 0]
