"""The pages, in the order in which they are best read."""

from typing import NamedTuple


class Page(NamedTuple):
    script: str
    title: str
    summary: str


PAGES = {
    "": Page("start", "Start", "What a recommender is, and where to begin."),
    "long-tail": Page("long_tail", "Long tail", "Why recommenders matter: most items are niche."),
    "similarity": Page(
        "similarity", "Similarity", "Put a number on how alike two users or items are."
    ),
    "user-based": Page("user_based", "User-based", "Predict a rating from people like you."),
    "item-based": Page("item_based", "Item-based", "Predict a rating from what you have watched."),
    "content-based": Page("content_based", "Content-based", "Match an item’s words to your taste."),
    "factorization": Page("factorization", "Factorization", "Watch a model learn hidden tastes."),
    "cold-start": Page("cold_start", "Cold start", "What to do with a user who has just arrived."),
    "compare": Page("compare", "Compare", "Test six methods on ratings they have not seen."),
    "quiz": Page("quiz", "Quiz", "Practise, and find out where your number came from."),
    "recap": Page("recap", "Recap", "The whole course, and every formula on one sheet."),
}
