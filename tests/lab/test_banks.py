"""Question banks, read back from their files and worked by an independent student."""

import io
import math
import re
import socket
import subprocess
import zipfile
from itertools import permutations
from random import Random

import pytest

from recsys_core import RefusalError
from recsys_core.practice import TOPICS, generate, mark
from recsys_lab.homework import question_bank, variants
from recsys_lab.homework.own import own_problem, recipe_of
from recsys_lab.homework.variants import variants_of
from recsys_lab.quiz import bank
from recsys_lab.state.table import Table
from tests.lab.platforms import read_canvas, read_moodle, soup, words
from tests.solver import Student, at_random

SECRET = "kestrel-anvil-42"
NAMES = ("a_b & 50% \\input{x}", '}#~/"\\ {1:SA:=x}', "=<b>$x$ \\(y\\)", "![i](/no) `c` Zoë\x01")
AWKWARD = Table(NAMES, ("M1", "M2", "M3"), ((5, 3, None), (4, 3, 5), (5, 2, 1), (1, 5, 3)))


def final_value(student, problem):
    if problem.topic == "manhattan":  # in homework it stops at the distance
        return student.similarity(problem.inputs["rows"], 0, 1, measure="manhattan")
    return student.solve(problem)


def printed_rows(markup):
    rows = soup(markup).select_one("tbody").select("tr")
    return [[None if td.text == "?" else float(td.text) for td in row.select("td")] for row in rows]


def only(categories):
    [questions] = categories.values()
    return questions


@pytest.mark.parametrize("topic", TOPICS)
def test_honest_work_earns_every_mark_on_both_platforms(topic):
    clozes = only(read_moodle(question_bank([topic], 2, SECRET, concepts=False)))
    items = only(read_canvas(question_bank([topic], 2, SECRET, "qti", concepts=False)))
    for problem, cloze, item in zip(variants_of(topic, 2, SECRET), clozes, items, strict=True):
        if "rows" in problem.inputs:
            assert printed_rows(cloze.text) == printed_rows(item.text) == problem.inputs["rows"]
        boxes = {name: box for name, box in cloze.boxes.items() if box.kind == "NUMERICAL"}
        for seed in range(20):
            student = Student(rounded=at_random(Random(seed))) if seed else Student()
            answer = final_value(student, problem)
            assert item.span[0] <= answer <= item.span[1]
            for name in boxes.keys() & student.written.keys() | {[*boxes][-1]}:
                assert boxes[name].accepts(student.written[name]), name
        for name, box in boxes.items():
            low, high = box.answers[1].span
            assert not [
                one for one in box.answers[2:] if one.span[0] <= high and one.span[1] >= low
            ]
            for hundredths in range(math.floor(low * 100) - 2, math.ceil(high * 100) + 3):
                ours = mark(problem, {name: f"{hundredths / 100:.2f}"})[name].verdict
                assert box.accepts(hundredths / 100) == (ours == "right")
        for trap in TOPICS[topic].traps:
            slipped = round(final_value(Student(trap), problem), 2)
            if abs(slipped - final_value(Student(), problem)) > 0.006:
                assert not [*boxes.values()][-1].accepts(slipped), trap
                assert not item.span[0] <= slipped <= item.span[1]
        assert cloze.solution.count("\\(") == cloze.solution.count("\\)") >= len(boxes)
        assert len(soup(item.feedback["general_fb"]).select("img")) == cloze.solution.count("\\(")


@pytest.mark.parametrize(
    ("topic", "slip", "said"),
    [
        ("cosine", "blanks_as_zero", "Blanks were counted as zero"),
        ("factor_prediction", "error_reversed", "rating minus prediction"),
        ("user_based", "plain_average", "plain average"),
        ("manhattan", "blanks_as_zero", "Blanks were counted as zero"),
    ],
)
def test_a_slip_gets_its_feedback(topic, slip, said):
    clozes = only(read_moodle(question_bank([topic], 3, SECRET, concepts=False)))
    for problem, cloze in zip(variants_of(topic, 3, SECRET), clozes, strict=True):
        given = [*cloze.boxes.values()][-1].given(round(final_value(Student(slip), problem), 2))
        assert said in given.feedback
        assert not given.right


def test_no_box_gives_a_neighbour_away():
    for cloze in only(read_moodle(question_bank(["user_based"], 3, SECRET, concepts=False))):
        assert [*cloze.boxes][:5] == [*(f"Similarity of U1 and U{n}" for n in "2345"), "Neighbours"]
        rows, student = printed_rows(cloze.text), Student()
        raters = [n for n in range(1, 5) if rows[n][rows[0].index(None)]]
        best = sorted(raters, key=lambda other: student.similarity(rows, 0, other))[-2:]
        ticks = {one.text: one.right for one in cloze.boxes["Neighbours"].answers}
        assert ticks == {f"U{n + 1}": n in best for n in range(1, 5)}
        assert "data-cells" not in cloze.text


def test_each_topic_and_its_concepts_have_a_category_or_group():
    asked = ["cosine", "pearson", "tfidf"], 3, SECRET
    moodle = read_moodle(question_bank(*asked, title="Week 1/2"))
    canvas = read_canvas(question_bank(*asked, "qti"))
    titles = ["Cosine", "Pearson", "TF-IDF", "Concepts: Similarity", "Concepts: Content-based"]
    assert [*canvas] == titles
    assert [*moodle] == [f"$course$/top/Week 1 2/{title}" for title in titles]
    concepts = [one for one in bank.bank().values() if one.lesson == "similarity"]
    for one, (text, answers), item in zip(
        concepts, [*moodle.values()][3], canvas[titles[3]], strict=True
    ):
        assert text == words(item.text) == one.text
        assert answers == [(choice.right, choice.text, choice.why) for choice in one.choices]
        assert item.choices == {choice.text: choice.right for choice in one.choices}


@pytest.mark.parametrize(("kind", "read"), [("moodle", read_moodle), ("qti", read_canvas)])
def test_a_bank_of_every_topic_is_made_with_the_default_options(kind, read):
    sections = read(question_bank(list(TOPICS), 1, SECRET, kind))
    assert sum("Concepts" not in title for title in sections) == len(TOPICS)
    assert sum("Concepts" in title for title in sections) == 8


def test_names_stay_text_and_nothing_is_run_fetched_or_left_behind(tmp_path, monkeypatch):
    own = [own_problem(recipe_of("user-based", table=AWKWARD, cell=(0, 2), k=2))]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delattr(subprocess, "run")
    monkeypatch.delattr(socket, "socket")
    [cloze] = only(read_moodle(question_bank([], 1, SECRET, own=own)))
    [item] = only(read_canvas(question_bank([], 1, SECRET, "qti", "a\n```{.python .run}", own=own)))
    names = [name.rstrip("\x01") for name in NAMES]
    for text in (cloze.text, item.text):
        assert [words(str(th)) for th in soup(text).select("tbody th")] == names
        assert not soup(text).select("img, code, th b")
        assert not re.search(r"\\\(|\$x", soup(text).text)
    ticks = [(one.text.rstrip("\x01"), one.right) for one in cloze.boxes["Neighbours"].answers]
    assert ticks == list(zip(names[1:], (True, True, False), strict=True))
    assert len(cloze.boxes) == 7
    # (29/√(34×25) × 5 + 31/√(34×29) × 1) / (0.99469 + 0.98724)
    assert [*cloze.boxes.values()][-1].accepts(3.01)
    assert 2.95 < item.span[0] <= 3.01 <= item.span[1] < 3.05
    assert not list(tmp_path.iterdir())


def test_canvas_is_never_given_an_answer_that_it_would_turn_into_0():
    table = Table(("A", "B"), ("x", "y", "z"), ((1, 2, 3), (2, 5, 2)))
    pair = {"between": "users", "pair": (0, 1), "pair_measure": "pearson"}
    own = [own_problem(recipe_of("similarity", table=table, **pair))]
    assert [*only(read_moodle(question_bank([], 1, SECRET, own=own)))[0].boxes.values()][
        -1
    ].accepts(0)
    with pytest.raises(RefusalError, match="as near 0"):
        question_bank([], 1, SECRET, "qti", own=own)


@pytest.mark.parametrize("topic", TOPICS)
def test_all_of_a_topics_variants_have_answers_that_cannot_be_copied(topic):
    most = variants.FEWER.get(topic, variants.MOST_VARIANTS)
    problems = variants_of(topic, most, SECRET)
    answers = [round(final_value(Student(), problem), 2) for problem in problems]
    assert len(set(answers)) == most >= 30
    for own, other in permutations(range(most), 2):
        if abs(answers[own] - answers[other]) < 0.1:
            name = problems[own].asked[-1]
            assert mark(problems[own], {name: f"{answers[other]:.2f}"})[name].verdict == "wrong"


def test_the_secret_and_the_title_decide_the_variants_and_stay_out_of_the_files():
    def tables(*args):
        return [problem.inputs["rows"] for problem in variants_of("cosine", *args)]

    first = tables(3, SECRET)
    assert first == tables(5, f" {SECRET} ")[:3]
    others = tables(3, SECRET + "!") + tables(3, SECRET, "Exam")
    others += [generate("cosine", n, wider).inputs["rows"] for n in range(4) for wider in (0, 1)]
    assert not [table for table in first if table in others]
    package = zipfile.ZipFile(io.BytesIO(question_bank(["cosine"], 3, SECRET, "qti")))
    files = question_bank(["cosine"], 3, SECRET) + b"".join(map(package.read, package.namelist()))
    for hidden in (SECRET, *(problem.seed for problem in variants_of("cosine", 3, SECRET))):
        assert str(hidden).encode() not in files


def test_too_many_variants_are_refused_before_any_is_drawn(monkeypatch):
    monkeypatch.setattr(variants, "generate", None)
    with pytest.raises(RefusalError, match="Jaccard has only 30 variants"):
        question_bank(["pearson", "cosine", "jaccard"], 99, SECRET)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((["cosine"], 2, " "), "secret"),
        ((["cosine"], 2, None), "secret"),
        ((["cosine"], 0, SECRET), "variants"),
        ((["cosin"], 2, SECRET), "topic must be one of"),
        (([], 2, SECRET), "at least one"),
        ((["cosine"], 2, SECRET, "gift"), "moodle, qti"),
    ],
)
def test_a_bad_request_names_its_fault(args, message):
    with pytest.raises(RefusalError, match=message):
        question_bank(*args)
