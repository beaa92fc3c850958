"""A student with a pencil. It shares no code with the core, and it rounds and slips to order."""

import math
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

ANGLES = ("cosine", "pearson", "adjusted_cosine")
POWERS = {"euclidean": 2, "manhattan": 1, "minkowski": 3}
DEFAULTS = {
    "measure": "cosine",
    "missing": "skip",
    "mean": "shared",
    "k": None,
    "centred": False,
    "keep_negative": False,
    "min_shared": 2,
    "hide_known": True,
}
OTHER_OPTIONS = {
    "blanks_as_zero": {"missing": "zero"},
    "lengths_over_all": {"missing": "zero"},
    "shared_only": {"missing": "skip"},
    "negatives_kept": {"keep_negative": True},
    "negatives_dropped": {"keep_negative": False},
    "negatives_without_abs": {"keep_negative": True},
    "centred": {"centred": True},
    "not_centred": {"centred": False},
    "all_neighbours": {"k": None},
    "known_seen": {"hide_known": False},
    "known_hidden": {"hide_known": True},
    "one_shared": {"min_shared": 1},
}


def to_decimals(value, decimals, halves=ROUND_HALF_UP):
    return float(Decimal(f"{value:.11f}").quantize(Decimal(10) ** -decimals, halves))


def at_random(random):
    """Someone's way of rounding: one habit, or a mixture, with every digit kept now and then."""
    habits = random.choice([[2], [3], [2, 3], [2, None], [2, 3, 4, 5, None]])
    halves = random.choice([ROUND_HALF_UP, ROUND_HALF_EVEN])

    def rounded(value):
        decimals = random.choice(habits)
        return value if decimals is None else to_decimals(value, decimals, halves)

    return rounded


def transposed(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def rated(row):
    return [value for value in row if value is not None]


def shared(x, y):
    return [i for i in range(len(x)) if x[i] is not None and y[i] is not None]


class Student:
    """Every number that is worked out passes through `rounded`. `written` holds the named ones."""

    def __init__(self, *slips, rounded=lambda value: value):
        self.slips, self.r, self.written = set(slips), rounded, {}

    def write(self, name, value):
        self.written[name] = self.r(value)
        # The next step reads it back from the page, or uses what the calculator still holds.
        return self.r(self.written[name]) if len(self.written) % 3 else self.r(value)

    def total(self, terms):
        return self.r(sum(self.r(term) for term in terms))

    def mean(self, values):
        return self.r(sum(values) / len(values))

    def square(self, value):
        return self.r(value if "no_squares" in self.slips else value * value)

    def size(self, value):
        return value if "no_absolute_value" in self.slips else abs(value)

    def root(self, value, p=2):
        return value if "no_square_root" in self.slips else math.pow(value, self.r(1 / p))

    def options(self, given):
        options = DEFAULTS | given
        related = POWERS if options["measure"] in POWERS else (*ANGLES, "jaccard")
        for measure in self.slips.intersection(related):
            options["measure"] = measure
        for slip in self.slips & OTHER_OPTIONS.keys():
            if slip != "lengths_over_all" or options["measure"] in ANGLES:
                options |= OTHER_OPTIONS[slip]
        if "other_mean" in self.slips or "shared_mean" in self.slips:
            options["mean"] = {"shared": "all", "all": "shared"}[options["mean"]]
        return options

    def similarity(self, rows, a, b, **given):
        options = self.options(given)
        if "other_side" in self.slips:
            rows = transposed(rows)
        if "blanks_as_zero" in self.slips and options["measure"] == "pearson":
            rows = [[value or 0 for value in row] for row in rows]
        value = self.compare(rows, a, b, options)
        is_distance = options["measure"] in POWERS
        return self.weight(value) if is_distance and "as_weight" in self.slips else value

    def weight(self, distance):
        weight = distance if "distance_as_weight" in self.slips else 1 / self.r(1 + distance)
        return self.write("Similarity of U1 and U2", weight)

    def compare(self, rows, a, b, options, letter="U"):
        x, y, measure, r = rows[a], rows[b], options["measure"], self.r
        pair = f"{letter}{a + 1} and {letter}{b + 1}"
        places = both = shared(x, y)
        if measure == "jaccard":
            overlap = self.write("In both sets", len(both))
            either = len(rated(x)) + len(rated(y)) - overlap * ("overlap_twice" not in self.slips)
            return self.write(
                f"Similarity of {pair}", overlap / self.write("In either set", either)
            )
        if options["missing"] == "zero":
            places = range(len(x))
        if not places:
            raise ZeroDivisionError

        def vector(row):
            values, centres = rows[row], [0] * len(x)
            if measure == "pearson":
                own = options["mean"] == "all" or options["missing"] == "zero"
                mean = self.mean(rated(values) if own else [values[i] for i in both])
                centres = [self.write(f"Mean of {letter}{row + 1}", mean)] * len(x)
            if measure == "adjusted_cosine":
                centres = [self.mean(rated(column) or [0]) for column in transposed(rows)]
            return [0 if values[i] is None else r(values[i] - centres[i]) for i in places]

        x, y = vector(a), vector(b)
        if measure in POWERS:
            gaps, name = [u - v for u, v in zip(x, y, strict=True)], measure.title()
            if measure == "manhattan":
                return self.write(f"{name} distance of {pair}", sum(map(self.size, gaps)))
            if measure == "euclidean":
                total = self.write("Sum of squared gaps", sum(map(self.square, gaps)))
            else:
                total = self.write("Sum of powered gaps", sum(self.size(gap) ** 3 for gap in gaps))
            return self.write(f"{name} distance of {pair}", self.root(total, POWERS[measure]))
        dot = self.write("Dot product", self.total(u * v for u, v in zip(x, y, strict=True)))
        one, other = (
            self.write(f"Length of {letter}{row + 1}", self.root(self.total(map(self.square, v))))
            for row, v in ((a, x), (b, y))
        )
        below = one + other if "lengths_added" in self.slips else one * other
        return self.write(f"Similarity of {pair}", dot / r(below))

    def predict(self, rows, user, item, by="users", **given):
        options, name = self.options(given), f"Prediction for U{user + 1} on M{item + 1}"
        rows = [list(row) for row in rows]
        if options["hide_known"]:
            rows[user][item] = None
        row, column, letter = user, item, "U"
        if (by == "items") != ("other_side" in self.slips):
            rows, row, column, letter = transposed(rows), item, user, "M"
        near = []
        for other, line in enumerate(rows):
            if other != row and len(shared(rows[row], line)) >= options["min_shared"]:
                try:
                    weight = self.compare(rows, row, other, options, letter)
                except ZeroDivisionError:
                    continue
                near.append(
                    (self.weight(weight) if options["measure"] in POWERS else weight, other)
                )
        if not self.slips & {"k_before_filtering", "unrated_neighbours"}:
            near = [(w, other) for w, other in near if rows[other][column] is not None]
        near = [(w, o) for w, o in near if w > 1e-9 or (options["keep_negative"] and w < -1e-9)]
        near = sorted(near, key=lambda pair: -round(pair[0], 9))[: options["k"]]
        if "unrated_neighbours" not in self.slips:
            near = [(w, other) for w, other in near if rows[other][column] is not None]

        def centre(other):
            if not options["centred"]:
                return 0
            line = rows[other]
            if "shared_centres" in self.slips and other != row:
                line = [line[i] for i in shared(rows[row], line)]
            return self.write(f"Mean of {letter}{other + 1}", self.mean(rated(line)))

        votes = [(w, self.r((rows[other][column] or 0) - centre(other))) for w, other in near]
        return self.average(votes, name, 0 if "mean_not_added" in self.slips else centre(row))

    def average(self, votes, name, start=0):
        if "plain_average" in self.slips:
            votes = [(1, vote) for _, vote in votes]
        top = self.write("Weighted sum", self.total(self.r(w) * vote for w, vote in votes))
        counted = "divided_by_count" in self.slips
        sizes = (w if "negatives_without_abs" in self.slips else self.size(w) for w, _ in votes)
        bottom = len(votes) if counted else self.total(sizes)
        return self.write(name, start + self.r(top / self.write("Total weight", bottom)))

    def baseline(self, rows, cell, damping=0):
        (user, item), slips = cell, self.slips
        rows = [list(row) for row in rows]
        rows[user][item] = rows[user][item] if "known_seen" in slips else None
        if "blanks_as_zero" in slips:
            rows = [[value or 0 for value in row] for row in rows]
        numbers = [value for row in rows for value in rated(row)]
        numbers = [self.mean(rated(row)) for row in rows] if "mean_of_means" in slips else numbers
        mean = self.write("Mean of all ratings", self.mean(numbers))
        damping = 0 if "no_damping" in slips else damping

        def offset(line, name):
            own = self.write(f"Mean of {name}", self.mean(rated(line)))
            gap = own if "means_as_offsets" in slips else own - mean
            gap *= len(rated(line)) / (len(rated(line)) + damping)
            return self.write(f"Offset of {name}", -gap if "offsets_reversed" in slips else gap)

        def less(line, others):
            return [v and v - offset(other, "") for v, other in zip(line, others, strict=True)]

        columns = transposed(rows)
        across = less(rows[user], columns) if "items_first" in slips else rows[user]
        down = less(columns[item], rows) if "users_first" in slips else columns[item]
        both = offset(across, f"U{user + 1}") * ("no_user_offset" not in slips)
        both += offset(down, f"M{item + 1}") * ("no_item_offset" not in slips)
        both /= 2 if "offsets_averaged" in slips else 1
        total = both + mean * ("offsets_alone" not in slips)
        return self.write(f"Baseline for U{user + 1} on M{item + 1}", total)

    def long_tail(self, sales, shelf):
        head = self.write("Demand for the head", sum(sales[:shelf]))
        tail = self.write("Demand for the tail", sum(sales[shelf:]))
        above = head if "head_share" in self.slips else tail
        below = head if "tail_over_head" in self.slips else head + tail
        return self.write("Share that the shelf misses", above / below)

    def held_out(self, trial, list_length, asked):
        if asked != "rmse":
            top = sorted(trial, reverse=True)[:list_length]
            hits = self.write("Hits", sum(true >= 4 for _, true in top))
            by_length = (asked == "precision") != ("other_divisor" in self.slips)
            below = list_length if by_length else sum(true >= 4 for _, true in trial)
            return self.write(f"{asked.title()} at {list_length}", hits / below)
        if "mae" in self.slips:
            return sum(abs(guess - true) for guess, true in trial) / len(trial)
        squares = self.total(self.square(guess - true) for guess, true in trial)
        mse = self.write("Mean squared error", squares / (1 if "not_averaged" in self.slips else 5))
        root = mse if "no_square_root" in self.slips else math.sqrt(mse)
        return self.write("Root mean squared error (RMSE)", root)

    def tfidf(self, texts, story, word):
        words = texts[story].split()
        tf = words.count(word) / (1 if "raw_count" in self.slips else len(words))
        tf = self.write("Term frequency (TF)", tf)
        df = self.write(f"Documents with “{word}”", sum(word in text.split() for text in texts))
        idf = self.r(df / len(texts) if "idf_upside_down" in self.slips else len(texts) / df)
        if "no_logarithm" not in self.slips:
            idf = math.log10(idf) if "log_base_ten" in self.slips else math.log(idf)
        idf = self.write("Inverse document frequency (IDF)", idf)
        return self.write(f"TF-IDF of “{word}”", tf * idf)

    def factors(self, topic, rows, start, rate, reg, factor):
        x, theta = start

        def error(user, item):
            cell, added = f"for U{user + 1} on M{item + 1}", "factors_added" in self.slips
            terms = (a + b if added else a * b for a, b in zip(theta[user], x[item], strict=True))
            gap = self.write(f"Prediction {cell}", self.total(terms)) - rows[user][item]
            return self.write(f"Error {cell}", -gap if "error_reversed" in self.slips else gap)

        if topic == "factor_prediction":
            return error(0, 0)
        reg = 0 if "no_penalty" in self.slips else reg
        if topic == "factor_cost":
            half = 1 if "no_half" in self.slips else 0.5
            squares = [self.square(error(*cell)) for cell in ((0, 0), (0, 1), (1, 0))]
            fit = self.write("Fit", half * self.total(squares))
            sizes = self.total(self.square(value) for row in x + theta for value in row)
            return self.write("Cost", fit + self.write("Penalty", half * reg * sizes))
        of = f"factor {factor + 1} of M1"
        terms = [error(user, 0) * theta[user][factor] for user in (0, 1)] + [reg * x[0][factor]]
        slope = self.write(f"Gradient for {of}", self.total(terms))
        step = self.r(slope if "no_rate" in self.slips else rate * slope)
        step = step if "uphill" in self.slips else -step
        return self.write(f"New value of {of}", x[0][factor] + step)

    def solve(self, problem):
        """The final value of a quiz problem, or NaN if the slip leads to no number."""
        try:
            return self._solve(problem.topic, **problem.inputs)
        except (ZeroDivisionError, ValueError):
            return math.nan

    def _solve(self, topic, **inputs):
        if topic in ("long_tail", "tfidf", "baseline"):
            return getattr(self, topic)(**inputs)
        if "trial" in inputs:
            return self.held_out(**inputs)
        if "start" in inputs:
            return self.factors(topic, **inputs)
        if topic == "weighted_average":
            keep = self.options({})["keep_negative"]
            return self.average([(w, v) for w, v in inputs["typed"] if keep or w > 0], "Prediction")
        rows = inputs.pop("rows")
        if "cell" in inputs:
            by = "items" if topic == "item_based" else "users"
            return self.predict(rows, *inputs.pop("cell"), by, **inputs)
        value = self.similarity(rows, 0, 1, **inputs)
        return (
            self.weight(value) if topic == "manhattan" and "as_weight" not in self.slips else value
        )
