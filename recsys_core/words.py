"""From text to words, and from words to counts."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from .arrays import Floats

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
