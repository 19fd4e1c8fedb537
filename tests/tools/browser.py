"""The HTML report in headless Chromium and Firefox, with real key and mouse events."""

import base64
import json
import os
import shutil
import signal

import pytest

from tools.browser_chromium import Chromium
from tools.browser_firefox import Firefox

WIDTH, HEIGHT = 1400, 1000


class Browser:
    def __init__(self, engine):
        self.engine = engine
        self.evaluate, self.drag, self.resize = engine.evaluate, engine.drag, engine.resize
        self.complaints, self.requests = engine.complaints, engine.requests

    def open(self, path, size=(WIDTH, HEIGHT)):
        self.engine.navigate("about:blank")
        self.resize(*size)
        self.complaints.clear()
        self.requests.clear()
        self.engine.navigate(path.as_uri())
        assert not self.complaints

    def leave_and_come_back(self, path):
        self.engine.navigate(path.as_uri())
        self.engine.load(lambda: self.evaluate("void setTimeout(() => history.back())"))
        self.until("true")

    def reload(self):
        self.engine.load(lambda: self.evaluate("void setTimeout(() => location.reload())"))

    def until(self, condition):
        """Waits for a frame to be painted, and for more until `condition` holds."""
        self.evaluate(f"""(async (end) => {{
            do await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
            while (!({condition}) && performance.now() < end);
        }})(performance.now() + 30000)""")
        assert self.evaluate(f"Boolean({condition})"), condition

    def each(self, selector, expression):
        """The value of `expression` for each visible element, which it knows as `it`."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             f".filter(it => it.checkVisibility()).map(it => {expression})")

    def texts(self, selector):
        return self.each(selector, "it.textContent")

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def terms(self, selector):
        """The visible description lists under `selector`, as a dict."""
        return dict(self.each(f"{selector} dt", "[it.textContent, it.nextSibling.textContent]"))

    def focus(self, selector):
        assert self.each(selector, "it.focus()")

    def press(self, *keys):
        for key in keys:
            self.engine.press(key)

    def enter(self, field, text):
        assert self.each(field, "(it.focus(), it.select())")
        self.press(*text or ["Backspace"], "Enter")

    def box(self, selector):
        """Scrolls the first such element into view, and gives its rectangle."""
        return self.evaluate(f"(it => (it.scrollIntoView({{block: 'nearest'}}),"
                             " it.getBoundingClientRect().toJSON()))"
                             f"(document.querySelector({json.dumps(selector)}))")

    def click(self, selector, across=0.5, down=0.5):
        box = self.box(selector)
        point = (box["x"] + across * box["width"], box["y"] + down * box["height"])
        self.drag(point, point)

    def column(self, title):
        index = self.texts("#columns th").index(title)
        return self.texts(f"#rows td:nth-child({index + 1})")

    def shown_range(self):
        return self.each("#range-first, #range-last", "it.valueAsNumber")

    def show_range(self, first, last):
        self.enter("#range-first", str(first))
        self.enter("#range-last", str(last))

    def cut_off(self):
        """The texts that are too wide for their place, but for a shader's listing."""
        is_cut = ("it.getBoundingClientRect().right > document.documentElement.clientWidth ||"
                  " it.clientWidth > 0 && it.scrollWidth > it.clientWidth + 1")
        texts = self.each("main :not(pre, pre *, select, option, input)",
                          f"({is_cut}) && `${{it.tagName}} ${{it.textContent.slice(0, 80)}}`")
        return [text for text in texts if text]

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.engine.screenshot()))


@pytest.fixture(name="browser", scope="module", params=[Chromium, Firefox],
                ids=lambda kind: kind.package)
def browser_fixture(request, tmp_path_factory):
    package = request.param.package
    program = shutil.which(package)
    # A snap is confined, and cannot read the tests' files.
    if not program or program.startswith("/snap/"):
        pytest.skip(f"needs Debian's {package} package")
    engine = request.param(program, tmp_path_factory.mktemp(package))
    try:
        engine.attach()
        yield Browser(engine)
    finally:
        os.killpg(engine.process.pid, signal.SIGKILL)
        engine.process.communicate()


@pytest.fixture(name="show")
def show_fixture(browser, gpuframe, tmp_path):
    """show(log, *options) opens the report of a Log or a path. The page must not complain."""

    def show(log, *options, size=(WIDTH, HEIGHT)):
        path = log if isinstance(log, os.PathLike) else log.write(tmp_path / "log.jsonl")
        gpuframe("report", path, "--format", "html", "-o", "report.html", *options)
        browser.open(tmp_path / "report.html", size)
        return browser

    yield show
    browser.until("true")
    assert not browser.complaints
    assert all(url.startswith((tmp_path.as_uri(), "data:")) for url in browser.requests)
