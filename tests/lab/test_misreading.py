"""However a small table is laid out and saved, it is read rightly or asked about."""

from collections import Counter
from random import Random

from recsys_lab.files import Choices, UnsettledError
from recsys_lab.files.reading import understand
from tests.lab.surveys import text, triples

PEOPLE = [
    "Ana",
    "Bo",
    "Cy",
    "Di",
    "Ed",
    "Flo",
    "Gus",
    "Hal",
    "Ida",
    "Jo",
    "Kim",
    "Lu",
    "Max",
    "Ned",
    "Oz",
    "Pia",
]
FILMS = [
    "Up",
    "Heat",
    "1917",
    "Fly, The",
    "Ice Age",
    "300",
    "Her",
    "Cars 2",
    "Jaws",
    "It",
    "Big",
    "Elf",
]
SCALES = [range(1, 6)] * 3 + [[n / 2 for n in range(1, 11)], range(1, 11), range(20, 101)]


def numbered(prefix, count):
    return [f"{prefix}{n + 1}" for n in range(count)]


def labels(random, names, prefix, count):
    ids = [str(n) for n in random.sample(range(101, 999), count)]
    names = random.sample(names, count)
    return random.choice([names, names, numbered("", count), numbered(prefix, count), ids])


def rated(users, items, matrix):
    rows = zip(users, matrix, strict=True)
    return [(u, i, r) for u, row in rows for i, r in zip(items, row, strict=True) if r]


def invented(seed):
    """A file, and the ratings that were put in it."""
    random = Random(seed)
    height, width = random.choice([3, 4, 5, 8, 16]), random.choice([2, 3, 4, 6, 12])
    users, items = labels(random, PEOPLE, "User ", height), labels(random, FILMS, "M", width)
    scale = random.choice(SCALES)
    matrix = [[random.choice(scale) if random.random() < 0.8 else "" for _ in items] for _ in users]
    for row in matrix:  # nobody sends an empty form
        row[random.randrange(width)] = random.choice(scale)
    wide = [[user, *row] for user, row in zip(users, matrix, strict=True)]
    long = rated(users, items, matrix)
    corner = random.choice(["", "", "Name", "user", "ID", "Alumno"])
    us, ms = numbered("U", height), numbered("M", width)
    forms = [
        ([[corner, *items], *wide], long),
        ([[corner, *items], *wide], long),
        ([["Timestamp", "Name", *items], *(["1/2/2026 10:00", *row] for row in wide)], long),
        ([["Name", *items, "Age"], *([*row, random.randint(18, 25)] for row in wide)], long),
        (wide, rated(users, ms, matrix)),
        ([items, *matrix], rated(us, items, matrix)),
        (matrix, rated(us, ms, matrix)),
        ([("user", "item", "rating"), *long], long),
        ([("quien", "que", "nota"), *long], long),
        (long, long),
        (random.sample(long, len(long)), long),
        ([(*row, 1_700_000_000 + random.randrange(9999)) for row in long], long),
    ]
    rows, expected = random.choice(forms)
    title = "Film night 2026\n\n" * (random.random() < 0.15)
    return (title + text(rows, random.choice(",,\t;"))).encode(), set(expected)


def outcome(data, expected):
    reading = understand(data, None, Choices())
    if isinstance(reading.obstacle, UnsettledError):
        return "asked"
    r = reading.ratings
    return "right" if r and triples(r) == expected and not r.implicit else "wrong"


def test_no_table_is_misread_and_few_are_asked_about():
    outcomes = {seed: outcome(*invented(seed)) for seed in range(600)}
    assert [invented(seed)[0] for seed in outcomes if outcomes[seed] == "wrong"] == []
    assert Counter(outcomes.values())["asked"] < 30
