"""Problems that a secret decides, so that no number on a sheet leads to a solution in the app."""

from collections.abc import Iterable
from hashlib import pbkdf2_hmac
from random import Random
from unicodedata import normalize

from recsys_core import RefusalError
from recsys_core.practice import TOPICS, Problem, generate, is_fair
from recsys_core.working.refusal import check_choice, check_count

from .key import accepted

MOST_DRAWS = 10_000
ROUNDS = 50_000  # of hashing, to slow down anyone who tries secrets against a sheet
# Small tables have only so many answers. These counts are well short of where the draws run dry.
MOST_VARIANTS = 100
FEWER = {
    **dict.fromkeys(["jaccard", "euclidean", "manhattan", "tfidf", "precision_recall"], 30),
    **dict.fromkeys(["long_tail", "cosine", "minkowski", "factor_prediction"], 40),
    **dict.fromkeys(["user_based", "item_based"], 60),
}


def check_variants(topics: Iterable[str], count: int) -> None:
    """Names the topic that has the fewest, so that one change of the request is enough."""
    check_count("variants", count, 1)
    for topic in sorted(topics, key=lambda topic: FEWER.get(topic, MOST_VARIANTS)):
        check_choice("topic", topic, TOPICS)
        if count > (most := FEWER.get(topic, MOST_VARIANTS)):
            raise RefusalError(
                f"{TOPICS[topic].title} has only {most} variants with different answers, not "
                f"{count}. Ask for {most} or fewer, and give some students the same one."
            )


def variants_of(topic: str, count: int, secret: str, title: str = "") -> list[Problem]:
    """No variant's answer is accepted for another. Asking for more leaves the first as they are.

    Another title gives other problems, so one week's key says nothing about the next week's sheet.
    """
    check_variants([topic], count)
    if not isinstance(secret, str) or not secret.strip():
        raise RefusalError("The secret must be some text that your students cannot guess.")
    words, salt = (
        normalize("NFC", " ".join(one.split())).encode() for one in (secret, f"{topic} {title}")
    )
    random, found = Random(pbkdf2_hmac("sha256", words, salt, ROUNDS)), dict[float, Problem]()
    ranges: list[tuple[float, float]] = []
    for _ in range(MOST_DRAWS):
        problem = generate(topic, random.getrandbits(128), wider=True)
        answer = round(problem.value, 2)
        if any(low <= answer <= high for low, high in ranges) or answer in found:
            continue
        low, high = accepted(problem.steps[-1])
        if not any(low <= other <= high for other in found) and is_fair(problem):
            found[answer] = problem
            ranges.append((low, high))
            if len(found) == count:
                return list(found.values())
    raise RefusalError(f"This secret and title give too few variants of {topic}. Change the title.")
