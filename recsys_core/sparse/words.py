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


def count_table(lists: Sequence[Sequence[str]], vocabulary: Sequence[str]) -> Floats:
    """Lists × vocabulary: how often each list has each word."""
    column = {word: place for place, word in enumerate(vocabulary)}
    table = np.zeros((len(lists), len(vocabulary)))
    rows = np.repeat(np.arange(len(lists)), [len(words) for words in lists])
    np.add.at(table, (rows, np.fromiter((column[w] for ws in lists for w in ws), np.intp)), 1)
    return table


def count_words(texts: Sequence[str]) -> tuple[list[str], Floats]:
    """The vocabulary in order of first use, and the texts × words counts."""
    lists = [words_in(text) for text in texts]
    vocabulary = list(dict.fromkeys(word for words in lists for word in words))
    return vocabulary, count_table(lists, vocabulary)


def mark_tags(tags_of_items: Sequence[Sequence[str]]) -> tuple[list[str], Floats]:
    """All the tags in use, and an items × tags table with 1 where an item has a tag."""
    tags = sorted({tag for tags in tags_of_items for tag in tags})
    return tags, count_table(tags_of_items, tags).clip(max=1)
