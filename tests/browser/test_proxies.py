"""The recipe for a department's server, as written: a prefix, HTTPS, and a course page's frame."""

import re
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks import servers
from recsys_lab.state import links
from recsys_lab.state.settings import DEFAULT
from tests.browser.nginx import find_nginx, nginx, recipe

DEPARTMENT = "A department's server"
FILE = {
    "name": "r.csv",
    "mimeType": "text/csv",
    "buffer": b"user,item,rating\nAna,Up,4\nBo,Heat,2\n",
}
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } })"""


@pytest.fixture(scope="module")
def department(needs, tmp_path_factory):
    """The app's address, and the folder that another site serves, at its address."""
    folder, front, other = tmp_path_factory.mktemp("site"), servers.free_port(), servers.free_port()
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout recsys.key -out recsys.crt"
    openssl = needs(shutil.which("openssl"), "OpenSSL")
    subprocess.run([openssl, *certify.split()], cwd=folder, check=True, capture_output=True)
    with servers.lab(env=dict(re.findall(r"export (\w+)=(\S+)", recipe(DEPARTMENT, "sh")))) as lab:
        ours = {"443": f"127.0.0.1:{front}", "8501": lab.port, "/etc/ssl": folder}
        site = recipe(DEPARTMENT, "nginx", ours)
        site += f"server {{ listen 127.0.0.1:{other}; root {folder}; }}"
        with nginx(needs(find_nginx(), "nginx"), site, front, folder):
            yield f"https://127.0.0.1:{front}/recsys", folder, f"http://localhost:{other}"


@pytest.fixture(scope="module")
def trusting(browser):
    """Playwright's own option for a self-signed certificate does not reach a frame's downloads."""
    flags = [*servers.QUIET, "--ignore-certificate-errors"]
    with browser.browser_type.launch(executable_path=servers.find_chromium(), args=flags) as own:
        yield own


@pytest.fixture
def page(trusting):
    faults, asked = [], set()
    with trusting.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: asked.add(urlsplit(request.url).hostname))
        yield page
    assert not faults
    assert asked <= {"127.0.0.1", "localhost", None}


@pytest.fixture
def framed(department, page):
    """Opens a course page of another site, which has the app's frame half in view."""
    home, folder, course = department

    def open_frame(path):
        frame = recipe(
            "Inside a course page", "html", {"https://HOST/recsys/user-based": home + path}
        )
        space = '<div style="height: 300px"></div>'
        (folder / "index.html").write_text(f"<!doctype html>{space}{frame}{space}")
        page.goto(course)
        page.frames[1].locator(".step, .clicker").first.wait_for()
        return page.frames[1]

    return open_frame


def edit_share_and_upload(page, app, home):
    """Returns Share's link."""
    app.get_by_label("U2, M3", exact=True).fill("1")
    expect(app.locator(".answer")).to_contain_text("2.38")
    app.get_by_role("button", name="Share").click()
    link = app.locator("#share-link").input_value()
    assert link.startswith(f"{home}/user-based?s=")
    with page.expect_download() as saved:
        app.get_by_role("button", name="Download the data").click()
    assert "U2,4,,1,2" in saved.value.path().read_text()
    page.keyboard.press("Escape")
    app.locator("[data-role=choose-data]").click()
    app.locator("input[type=file]").first.set_input_files(FILE)
    expect(app.get_by_text("2 ratings by 2 users")).to_be_visible()
    return link


def test_a_lesson_works_under_a_prefix_behind_https(department, page):
    home = department[0]
    page.goto(f"{home}/user-based")
    link = edit_share_and_upload(page, page, home)
    page.go_back()
    expect(page).to_have_url(link)
    page.reload()
    expect(page.locator(".answer")).to_contain_text("2.38")
    page.get_by_role("link", name="Start").click()
    expect(page).to_have_url(link.replace("user-based", ""))
    page.locator(".lesson a[href^='./learn']").first.click()
    expect(page).to_have_url(re.compile(rf"^{home}/learn\?s="))


@pytest.mark.parametrize(("path", "found"), [("", "/"), ("/", "/"), ("/recap/", "/recap")])
def test_a_last_slash_makes_no_difference(department, page, path, found):
    page.goto(department[0] + path)
    page.get_by_role("button", name="Share").click()
    expect(page.locator("#share-link")).to_have_value(department[0] + found)


@pytest.mark.parametrize("query", ["", "?embed=true"])
def test_a_lesson_works_in_a_course_page(department, page, framed, query):
    app = framed(f"/user-based{query}")
    edit_share_and_upload(page, app, department[0])
    app.get_by_role("button", name="Practice").click()
    app.get_by_role("menuitem", name="Recap").click()
    expect(app.locator("h1")).to_have_text("Recap")
    assert ("embed=true" in app.url) == bool(query)


def test_revealing_steps_does_not_scroll_the_course_page(page, framed):
    app = framed(f"/user-based?s={links.encode(DEFAULT.changed(projector=True))}")
    app.locator("h1").click()
    for count in range(1, 6):
        page.keyboard.press("PageDown")
        expect(app.locator(".clicker")).to_contain_text(f"{count} of")
    bottom = app.locator("[data-current]").last.evaluate("e => e.getBoundingClientRect().bottom")
    assert 720 - 300 < bottom <= 720  # in the frame's view, and below the course page's
    assert page.evaluate("scrollY") == 0


def test_a_frame_that_may_store_nothing_says_so_and_works(page, framed):
    page.add_init_script(NO_STORAGE)
    app = framed("/user-based")
    app.get_by_label("U2, M3", exact=True).fill("1")
    expect(app.locator(".answer")).to_contain_text("2.38")
    expect(app.locator(".notices")).to_contain_text("will not store")


def test_a_proxy_that_hides_the_host_can_name_its_origin():
    with servers.lab(env={"STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS": "http://localhost:1"}) as lab:
        address = f"ws://127.0.0.1:{lab.port}/_stcore/stream"
        with connect(address, origin="http://localhost:1", proxy=None):
            pass
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin="http://localhost:2", proxy=None)
