"""Content-based recommending: item vectors, a profile made from them, and the match between."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from .ratings import Ratings, Scale
from .similarities import check_choice, cosine, denoised, dot_product, length, liking
from .sparse.arrays import Floats, Ints, best_first
from .working.expression import Cell, Expr, Given, Quantity, Settled, Sum, constant
from .working.refusal import RefusalError, refuses_unknown_options
from .working.steps import Worked
from .working.sums import Everything, Groups

_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA")


@lru_cache(maxsize=4096)
def _kind(character: str) -> str:
    if unicodedata.name(character, "").startswith(_UNSPACED):
        return "alone"
    # Marks count as letters: Hindi and Arabic write vowels with them, and `\w` would split there.
    return "letter" if unicodedata.category(character)[0] in "LMN" or character == "'" else "gap"


def words_in(text: str) -> list[str]:
    """Lower-case words. Chinese and Japanese have no spaces, so each character is a word."""
    plain = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    words: list[str] = []
    for kind, run in groupby(plain, _kind):
        letters = "".join(run)
        if kind != "gap":
            words += letters if kind == "alone" else [letters.strip("'")]
    return [word for word in words if any(map(str.isalnum, word))]


def count_words(texts: Sequence[str]) -> tuple[list[str], Floats]:
    """The vocabulary in order of first use, and the texts × words counts."""
    lists = [words_in(text) for text in texts]
    vocabulary = list(dict.fromkeys(word for words in lists for word in words))
    column = {word: place for place, word in enumerate(vocabulary)}
    counts = np.zeros((len(texts), len(vocabulary)))
    for row, words in zip(counts, lists, strict=True):
        np.add.at(row, [column[word] for word in words], 1)
    return vocabulary, counts


def suitable_threshold(texts: Sequence[str], tf: str) -> float:
    """A TF-IDF that one use of a fairly rare word reaches, in the longest of these texts too."""
    longest = max(len(words_in(text)) for text in texts) or 1
    return 0.6 if tf != "relative" else float(f"{0.6 / longest:.2g}")


TF_KINDS = {
    "raw": "How often the word appears in this document.",
    "relative": "The word's share of all the words in this document.",
    "log": "The logarithm damps a word that is repeated many times.",
}
IDF_KINDS = {
    "plain": "A rare word scores high. A word found in every document scores 0.",
    "smooth": "A rare word scores high. The added 1s keep every word above 0.",
    "none": "With no IDF, every word counts the same.",
}


class TfIdf:
    """`value` is documents × terms. `explain` gives the working of any one cell."""

    def __init__(
        self,
        counts: Any,
        tf: str = "raw",
        idf: str = "plain",
        normalise: bool = False,
        terms: Sequence[str] | None = None,
    ) -> None:
        check_choice("tf", tf, tuple(TF_KINDS))
        check_choice("idf", idf, tuple(IDF_KINDS))
        self.counts = np.asarray(counts, float)
        if self.counts.ndim != 2 or not np.all(np.isfinite(self.counts) & (self.counts >= 0)):
            raise RefusalError("counts must be a documents × terms table of numbers, 0 or more.")
        self.tf_kind, self.idf_kind, self.normalise = tf, idf, normalise
        self.terms = terms or [f"term {place + 1}" for place in range(self.counts.shape[1])]
        self._documents, self._words = np.nonzero(self.counts)
        self._tf = self._term_frequency(self._documents, self._words)
        self._idf = self._inverse_frequency()
        self._weight = self._product(self._tf, self._words)
        if normalise:
            self._weight = self._normalised(self._weight)

    @cached_property
    def value(self) -> Floats:
        return self._table(self._weight.value)

    @property
    def tf(self) -> Floats:
        return self._table(self._tf.value)

    @property
    def idf(self) -> Floats:
        return self._idf.value

    @property
    def steps(self) -> list[Any]:
        """The working of the highest weight."""
        return self._highest().steps

    def explain(self, document: int, term: int) -> Worked:
        tf = self.explain_tf(document, term)
        if tf.quantity is self._tf:
            return Worked(self._weight, tf.index)
        return Worked(self._product(tf.quantity, np.array([term])), (0,))

    def explain_tf(self, document: int, term: int) -> Worked:
        for entry in np.flatnonzero((self._documents == document) & (self._words == term)):
            return Worked(self._tf, (int(entry),))
        count = Given(r"\mathrm{count}", np.zeros(1), lambda _: [Cell("words", term, document)])
        meaning = "The word is not in this document."
        return Worked(count.named(r"\mathrm{TF}", "Term frequency (TF)", meaning, "tf"), (0,))

    def explain_idf(self, term: int) -> Worked:
        return Worked(self._idf, (term,))

    def _counted(self, symbol: str, numbers: Floats) -> Given:
        documents, words = self._documents, self._words
        return Given(symbol, numbers, lambda t: [Cell("words", int(words[t]), int(documents[t]))])

    def _term_frequency(self, documents: Ints, words: Ints) -> Quantity:
        tf: Expr = self._counted(r"\mathrm{count}", self.counts[documents, words])
        if self.tf_kind == "relative":
            tf = tf / Given(r"n_{\mathrm{words}}", self.counts.sum(axis=1))[documents]
        elif self.tf_kind == "log":
            tf = 1 + Expr("log10", tf)
        return tf.named(r"\mathrm{TF}", "Term frequency (TF)", TF_KINDS[self.tf_kind], "tf")

    def _inverse_frequency(self) -> Quantity:
        n, terms = Given("N", float(len(self.counts))), self.terms
        holding = Groups(self._words, len(terms), r"\mathrm{count}>0")
        df = Sum(self._counted("1", np.ones(len(self._words))), holding).named(
            r"\mathrm{df}",
            lambda term: f"Documents with “{terms[term]}”",
            "Count 1 for each of the N documents that has the word.",
            "df",
        )
        formula = {
            "plain": Settled(Expr("ln", n / df), lambda idf: np.where(np.isfinite(idf), idf, 0)),
            "smooth": Expr("ln", (1 + n) / (1 + df)) + 1,
            "none": Settled(constant(1), lambda one: np.full(len(terms), one)),
        }[self.idf_kind]
        name = "Inverse document frequency (IDF)"
        return formula.named(r"\mathrm{IDF}", name, IDF_KINDS[self.idf_kind], "idf")

    def _product(self, tf: Quantity, words: Ints) -> Quantity:
        terms = self.terms
        return (tf * self._idf[words]).named(
            "w",
            lambda t: f"TF-IDF of “{terms[int(words[t])]}”",
            "High for a word that is frequent here and rare elsewhere.",
            "tfidf",
        )

    def _normalised(self, weight: Quantity) -> Quantity:
        plain = self._counted("w", weight.value)  # as given, or every word would be a step
        size = length(plain, Groups(self._documents, len(self.counts)), "Length of the vector")
        meaning = "Every document gets length 1, so a long one has no advantage."
        scaled = Settled(weight / size[self._documents], np.nan_to_num)
        return scaled.named(r"\tilde{w}", "Normalised weight", meaning)

    def _table(self, entries: Floats) -> Floats:
        table = np.zeros_like(self.counts)
        table[self._documents, self._words] = entries
        return table

    def _highest(self) -> Worked:
        document, term = np.unravel_index(np.argmax(self.value), self.value.shape)
        return self.explain(int(document), int(term))

    def _repr_markdown_(self) -> str:
        return self._highest()._repr_markdown_() if self.counts.size else "There are no words."


@refuses_unknown_options
def tfidf(counts: Any, tf: str = "raw", idf: str = "plain", normalise: bool = False) -> TfIdf:
    """Weigh a documents × terms table of counts: weight = TF × IDF.

    tf: raw (the count), relative (its share of the document) or log (1 + log10 of the count).
    idf: plain (ln N/df), smooth (scikit-learn's) or none.
    """
    return TfIdf(counts, tf, idf, normalise)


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
