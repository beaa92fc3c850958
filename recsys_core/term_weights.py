"""TF-IDF: which words matter in which documents."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .conventions import check_choice
from .expression import Cell, Expr, Given, Quantity, Settled, Sum, constant
from .measures import length
from .refusal import RefusalError, refuses_unknown_options
from .steps import Worked
from .sums import Groups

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
