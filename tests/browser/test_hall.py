import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.servers import settle
from recsys_lab.engine.course import course
from recsys_lab.quiz.bank import question_set
from recsys_lab.state.table import Table
from tests.browser.steps import PHONE, drawn, follow, lit_cells, press, type_in

HOSTILE = (
    "R&D_50%",
    "$$",
    "![x](y)",
    "<b>",
    "=1+1",
    "😀 שלום",
    "<img src=//x.test/a>",
    "var(--ink)",
)
STICKING_OUT = """() => {
  const right = (element) => element.getBoundingClientRect().right;
  const box = (e) => e.parentNode.closest(".card, .working");
  const frame = (e) => (box(e)?.clientWidth ? box(e) : document.body);
  return [...document.querySelectorAll(".lab :is(math, .card, button, .plot)")]
    .filter((e) => e.checkVisibility())
    .filter((e) => !e.closest(".scroll, .figures, .tries, .lists, .skip, .corner"))
    .filter((e) => right(e) > right(frame(e)) + 1)
    .map((e) => e.textContent.slice(0, 60))
    .concat(document.documentElement.scrollWidth > screen.width ? ["the page"] : []);
}"""
SCREENS = [(page, {}) for page in course()] + [
    ("similarity", {"data": "movielens", "pair_measure": "pearson"}),
    ("item-based", {"data": "movielens", "centred": True, "opened": 5}),
    ("factorization", {"data": "movielens", "at_step": 20}),
    ("baseline", {"data": "movielens", "damping": 5}),
    ("content-based", {"use_genres": True}),
    (
        "cold-start",
        {"newcomer": True, "stars": [("Toy Story (1995)", 5)], "rank_by_prediction": True},
    ),
    ("quiz", {"tab": "exam", "exam": 1, "exam_done": True}),
    ("quiz", {"tab": "concepts", "picks": [(question_set("lecture")[0].id, 1)]}),
    ("quiz", {"tab": "progress"}),
]


def serious_faults(page):
    # The list in the phone's menu is Streamlit's own markup, which we cannot mend.
    ours = {"include": "body", "exclude": "[data-testid=stSidebarNavItems]"}
    found = Axe().run(page, context=ours).response["violations"]
    return [
        (one["id"], node["html"][:150])
        for one in found
        if one["impact"] in ("serious", "critical")
        for node in one["nodes"][:2]
    ]


def test_a_clicker_walks_through_a_lesson(visit):
    page = visit("user-based")
    press(page, "Projector")
    expect(page.locator(".answer .value")).to_have_text("?")
    assert "4.26" not in page.locator(".lesson").text_content()
    for count, key in enumerate(["PageDown", "ArrowRight", *["PageDown"] * 4], 1):
        page.keyboard.press(key)
        expect(page.locator(".step")).to_have_count(count)
        expect(page.locator(".step").last).to_be_in_viewport(ratio=0.95)
        assert count > 1 or lit_cells(page) == {"ra0.0", "ra0.3", "ra1.0", "ra1.3"}
    expect(page.locator(".answer .value")).to_have_text("≈ 4.26")
    expect(page.locator(".answer")).to_be_in_viewport()
    expect(page.locator("[data-figure=pull]")).to_contain_text("4.26")
    type_in(page, "U2, M3", "1")
    expect(page.locator(".answer .value")).to_have_text("≈ 2.38")
    page.keyboard.press("PageUp")
    expect(page.locator(".step")).to_have_count(5)
    page.reload()
    expect(page.locator(".projector .step")).to_have_count(5)


@pytest.mark.parametrize(("path", "changes"), SCREENS)
def test_every_screen_fits_a_phone_and_a_projector_and_passes_axe(visit, path, changes):
    phone = visit(path, window=PHONE, **changes)
    assert phone.evaluate(STICKING_OUT) == []
    assert serious_faults(phone) == []
    hall = visit(path, projector=True, clicks=999, theme="dark", **changes)
    assert hall.evaluate(STICKING_OUT) == []
    assert serious_faults(hall) == []


def test_the_panels_pass_axe(visit):
    page = visit("user-based")
    press(page, "Share")
    page.locator(".qr").wait_for()
    assert serious_faults(page) == []
    page.keyboard.press("Escape")
    page.locator("[data-role=choose-data]").click()
    page.get_by_label("Copy cells from a spreadsheet").fill(",A,B\nx,1,2")
    page.get_by_role("button", name="Read this table").click()
    page.locator(".saved-column").first.wait_for()
    assert serious_faults(page) == []


def test_a_phone_by_touch(visit):
    page = visit(window=PHONE)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Item-based", exact=True).first.tap()
    expect(page.locator("h1")).to_have_text("Item-based")
    page.get_by_label("U2, M2", exact=True).tap()
    page.get_by_role("button", name="Predict U2, M2").tap()
    expect(page.locator(".answer")).to_contain_text("U2 on M2")
    expect(page.locator(".answer .value")).to_be_in_viewport()


def test_hostile_names_show_as_typed_and_fetch_nothing(visit):
    rows = ((5, 3, None, 1), (4, None, 5, 2), (1, 1, 3, 5), (2, 3, 4, 5))
    page = visit(
        "user-based", table=Table(HOSTILE[:4], HOSTILE[4:], rows), demand="data", between="users"
    )
    fetched = []
    page.on(
        "request", lambda request: request.resource_type == "image" and fetched.append(request.url)
    )
    assert drawn(page, "pull")
    assert page.locator("[data-figure=pull] .ytick").all_text_contents() == list(HOSTILE[1:4])
    type_in(page, "Name of $$", "$$ <i>")
    expect(page.locator(".step").first).to_contain_text("Similarity of R&D_50% and $$ <i>")
    for lesson, names in {
        "Long tail": HOSTILE[4:],
        "Similarity": HOSTILE[:1],
        "Item-based": HOSTILE[4:],
        "Factorization": HOSTILE[2:],
    }.items():
        follow(page, lesson)
        assert all(name in page.locator(".lesson").text_content() for name in names)
        assert page.locator(".lesson img, .plot a").count() == 0
    press(page, "Share")
    assert r"R\&D\_50\%" in page.locator("#share-latex").text_content()
    with page.expect_download() as saved:
        press(page, "Download the data (CSV)")
    settle(page)
    assert saved.value.path().read_text("utf-8-sig").startswith("user,'=1+1,😀 שלום")
    assert [url for url in fetched if not url.endswith("icon.svg")] == []
