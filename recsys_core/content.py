"""Content-based recommending: TF-IDF, item vectors, a profile made from them, and the match."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .ratings import Ratings, Scale, middle_of
from .sparse.arrays import Floats, Ints, best_first
from .sparse.inputs import as_table, distinct_labels
from .sparse.vectors import Gap, dot_over, length_over
from .sparse.words import count_words, mark_tags, words_in
from .working.expression import Cell, Expr, Given, Quantity, Sum, denoised, finite
from .working.refusal import RefusalError, check_choice, refuses_unknown_options
from .working.steps import Step, Worked, as_markdown
from .working.sums import Groups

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
    """`value` is documents × terms. Only the counts above 0 are entries, and are worked on."""

    def __init__(
        self,
        counts: Floats,
        terms: Sequence[str],
        tf: str = "raw",
        idf: str = "plain",
        normalise: bool = False,
        documents: Sequence[str] = (),
    ) -> None:
        self.counts, self.terms, self.documents = counts, terms, documents
        self._document_of, self._term_of = np.nonzero(counts)
        self._tf, self._idf = self._term_frequency(tf), self._inverse_frequency(idf)
        weight = self._product(self._tf, self._term_of)
        self._weight = self._normalised(weight) if normalise else weight
        self.tf, self.idf = self._table(self._tf), self._idf.value
        self.value = self._table(self._weight)

    def _term_frequency(self, kind: str) -> Quantity:
        count = self._entries(r"\mathrm{count}", self.counts[self._document_of, self._term_of])
        words = Given(r"n_{\mathrm{words}}", self.counts.sum(axis=1))[self._document_of]
        tf = {"raw": count, "relative": count / words, "log": 1 + Expr("log10", count)}[kind]
        return tf.named(r"\mathrm{TF}", "Term frequency (TF)", TF_KINDS[kind], "tf")

    def _inverse_frequency(self, kind: str) -> Quantity:
        n, terms = Given("N", float(len(self.counts))), self.terms
        holding = Groups(self._term_of, len(terms), r"\mathrm{count}>0")
        meaning = "Count 1 for each of the N documents that has the word."
        df = Sum(self._entries("1", np.ones(len(self._term_of))), holding).named(
            r"\mathrm{df}", lambda term: f"Documents with “{terms[term]}”", meaning, "df"
        )
        idf = {
            "plain": finite(Expr("ln", n / df), otherwise=0),
            "smooth": Expr("ln", (1 + n) / (1 + df)) + 1,
            "none": Given("1", np.ones(len(terms))),
        }[kind]
        return idf.named(
            r"\mathrm{IDF}", "Inverse document frequency (IDF)", IDF_KINDS[kind], "idf"
        )

    def _product(self, tf: Quantity, term_of: Ints) -> Quantity:
        terms, meaning = self.terms, "High for a word that is frequent here and rare elsewhere."
        weight = tf * self._idf[term_of]
        return weight.named(
            "w", lambda t: f"TF-IDF of “{terms[int(term_of[t])]}”", meaning, "tfidf"
        )

    def _normalised(self, weight: Quantity) -> Quantity:
        plain = self._entries("w", weight.value)  # as given, or every word would be a step
        by_document = Groups(self._document_of, len(self.counts))
        size = length_over(plain, by_document, "Length of the vector")[self._document_of]
        meaning = "Every document gets length 1, so a long one has no advantage."
        return finite(weight / size, otherwise=0).named(r"\tilde{w}", "Normalised weight", meaning)

    def explain(self, document: int, term: int) -> Worked:
        tf = self.explain_tf(document, term)
        if tf.quantity is self._tf:
            return Worked(self._weight, tf.index)
        return Worked(self._product(tf.quantity, np.array([term])), (0,))

    def explain_tf(self, document: int, term: int) -> Worked:
        for entry in np.flatnonzero((self._document_of == document) & (self._term_of == term)):
            return Worked(self._tf, (int(entry),))
        count = Given(r"\mathrm{count}", np.zeros(1), lambda _: [Cell("words", term, document)])
        meaning = "The word is not in this document."
        return Worked(count.named(r"\mathrm{TF}", "Term frequency (TF)", meaning, "tf"), (0,))

    def explain_idf(self, term: int) -> Worked:
        return Worked(self._idf, (term,))

    @property
    def steps(self) -> list[Step]:
        """The working of the highest weight."""
        if not self.value.size:
            return []
        return self.explain(*divmod(int(self.value.argmax()), len(self.terms))).steps

    def _repr_markdown_(self) -> str:
        return as_markdown(self.steps) or "There are no words."

    def _entries(self, symbol: str, numbers: Floats) -> Given:
        documents, terms = self._document_of, self._term_of
        return Given(symbol, numbers, lambda t: [Cell("words", int(terms[t]), int(documents[t]))])

    def _table(self, entries: Quantity) -> Floats:
        table = np.zeros_like(self.counts)
        table[self._document_of, self._term_of] = entries.value
        return table


@refuses_unknown_options
def tfidf(counts: Any, tf: str = "raw", idf: str = "plain", normalise: bool = False) -> TfIdf:
    """Weigh a documents × terms table of counts, in which a blank is 0: weight = TF × IDF.

    tf: raw (the count), relative (its share of the document) or log (1 + log10 of the count).
    idf: plain (ln N/df), smooth (scikit-learn's) or none.
    """
    check_choice("tf", tf, TF_KINDS)
    check_choice("idf", idf, IDF_KINDS)
    table, own_documents, own_terms = as_table(counts)
    table[np.isnan(table)] = 0
    if not np.all(np.isfinite(table) & (table >= 0)):
        raise RefusalError("counts must be a documents × terms table of numbers, 0 or more.")
    documents = distinct_labels(None, own_documents, "document", "document ", table.shape[0])
    terms = distinct_labels(None, own_terms, "term", "term ", table.shape[1])
    return TfIdf(table, terms, tf, idf, normalise, documents)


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
        self.lengths = length_over(self.x, by_item, lambda item: f"Length of {items[item]}")


class Story(NamedTuple):
    text: str
    category: str = ""
    location: str = ""

    @property
    def tags(self) -> list[str]:
        given = {"category": self.category.strip(), "location": self.location.strip()}
        return [f"{kind}: {tag.lower()}" for kind, tag in given.items() if tag]


class Stories:
    """News stories on their way from words to vectors."""

    def __init__(self, stories: Sequence[Story], tf: str, idf: str, threshold: float | None):
        """With a threshold, a word's entry is 1 if its TF-IDF reaches it. With None, its TF-IDF."""
        self.names, self.threshold = [f"S{place + 1}" for place in range(len(stories))], threshold
        self.words, counts = count_words([story.text for story in stories])
        self.weights = TfIdf(counts, self.words, tf, idf)
        entries = self._entry(Given("w", self.weights.value)).value
        tags, tagged = mark_tags([story.tags for story in stories])
        self.vectors = ItemVectors(self.names, [*self.words, *tags], np.hstack([entries, tagged]))

    def _entry(self, weight: Expr) -> Quantity:
        meaning = "The TF-IDF is used as it is."
        if self.threshold is not None:
            weight = Expr("reaches", weight, Given("t", self.threshold))
            meaning = "1 if the TF-IDF is above 0 and reaches the threshold t. Otherwise 0."
        return weight.named("x_f", "Entry in the vector", meaning)

    def top_word(self, story: int) -> int:
        return int(np.argmax(self.weights.value[story])) if self.words else 0

    def explain_count(self, story: int, word: int) -> Worked:
        times = np.ones(int(self.weights.counts[story, word]))
        each = Given("1", times, lambda _: [Cell("words", word, story)])
        meaning = "Count 1 each time the word appears. Capitals and punctuation are ignored."
        return Worked(Sum(each, r"\mathrm{uses}").named(r"\mathrm{count}", "Count", meaning))

    def explain_entry(self, story: int, feature: int) -> Worked:
        if feature < len(self.words):
            weight = self.weights.explain(story, feature)
            return Worked(self._entry(weight.quantity), weight.index)
        tagged = Given(r"\mathrm{has}", self.vectors.table[story, feature])
        meaning = "1 if the story has this category or location, and 0 if not."
        return Worked(tagged.named("x_f", "Entry in the vector", meaning))


def suitable_threshold(texts: Sequence[str], tf: str) -> float:
    """A TF-IDF that one use of a fairly rare word reaches, in the longest of these texts too."""
    longest = max(len(words_in(text)) for text in texts) or 1
    return 0.6 if tf != "relative" else float(f"{0.6 / longest:.2g}")


def genre_weights(r: Ratings) -> tuple[TfIdf, ItemVectors]:
    """Each item's genres as its words, so that a rare genre says more than a common one."""

    def weigh() -> tuple[TfIdf, ItemVectors]:
        if r.genres is None:
            raise RefusalError(
                "These ratings have no genres. Read them together with a titles file."
            )
        names, table = mark_tags(r.genres)
        weights = TfIdf(table, names)
        return weights, ItemVectors(r.items, names, weights.value)

    return r.remember("genre weights", weigh, about_items=True)


def liking(ratings: Expr, scale: Scale | None) -> Expr:
    """r − m: above 0 for a like, and below for a dislike. Counts have no scale: any use is 1."""
    if scale is None:
        return Expr("positive", ratings)
    return Gap(ratings, Given("m", middle_of(scale)))


def liking_scale(r: Ratings) -> Scale | None:
    return None if r.implicit else r.scale


def of_liking(scale: Scale | None) -> str:
    if scale is None:
        return "[r > 0] is 1 for anything that was used, however often."
    return "m is the middle of the scale. Ratings above it add, and ratings below it take away."


class Profile:
    """What one reader likes, as one number for each feature, and how well each item matches."""

    def __init__(
        self, vectors: ItemVectors, rated: Mapping[int, float], scale: Scale | None
    ) -> None:
        self.vectors, self.rated = vectors, rated
        features = vectors.features
        ratings = np.full(len(vectors.items), np.nan)
        ratings[list(rated)] = list(rated.values())
        entries = np.flatnonzero(~np.isnan(ratings[vectors.item_of]))
        r = Given("r_{ui}", ratings, lambda item: [Cell("rated", item, 0)])
        by_feature = Groups(vectors.feature_of[entries], len(features), r"i \in \mathrm{rated}")
        total = Sum(liking(r[vectors.item_of[entries]], scale) * vectors.x[entries], by_feature)
        average = total / Given("n", max(len(rated), 1))
        self.weights = denoised(average, max(map(abs, scale or [1]))).named(
            "q_f",
            lambda feature: f"Profile entry for “{features[feature]}”",
            of_liking(scale),
            "profile",
        )

    @cached_property
    def match(self) -> Quantity:
        vectors, weights = self.vectors, self.weights.value
        q = Given("q_f", weights, lambda feature: [Cell("profile", feature, 0)])
        entries = np.flatnonzero(weights[vectors.feature_of])
        by_item = Groups(vectors.item_of[entries], len(vectors.items), "f")
        meaning = "Only features that are in both the profile and the item add anything."
        dot = dot_over(q[vectors.feature_of[entries]], vectors.x[entries], by_item, meaning)
        size = length_over(q[np.flatnonzero(weights)], "f", "Length of the profile")
        meaning = "The cosine of the profile and the item. Above 0 is a match; below 0, a clash."
        return finite(denoised(dot / (size * vectors.lengths))).named(
            r"\mathrm{sim}(q,x)", lambda item: f"Match with {vectors.items[item]}", meaning, "match"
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


def genre_profile(r: Ratings, user: int) -> Profile:
    items, ratings = r.by_user.rated(user)
    return Profile(
        genre_weights(r)[1], dict(zip(items.tolist(), ratings, strict=True)), liking_scale(r)
    )
