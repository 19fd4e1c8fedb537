"""Drives headless Chromium over its DevTools pipe, with real key and mouse events."""

import base64
import json
import os
import select
import shutil
import signal
import subprocess

import pytest

TIMEOUT_S = 120
WIDTH, HEIGHT = 1400, 1000
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND",
         "--remote-debugging-pipe"]
# Chromium acts on these by their codes.
KEY_CODES = {"Tab": 9, "Enter": 13, "ArrowUp": 38, "ArrowDown": 40}


class Browser:
    """One tab. `complaints` has the page's exceptions and what its policy blocked."""

    def __init__(self, chromium, folder):
        flags = [*FLAGS, f"--user-data-dir={folder}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", chromium, *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True,
            env={**os.environ, "XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)})
        self.unread, self.serial, self.session = b"", 0, {}
        self.complaints, self.requests, self.has_loaded = [], [], False

    def attach(self):
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(WIDTH, HEIGHT)

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], TIMEOUT_S)[0], "Chromium hangs"
            chunk = self.process.stdout.read(1 << 20)
            assert chunk, "Chromium has exited"
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        event, details = message.get("method"), message.get("params")
        if event == "Runtime.exceptionThrown" or (
                event == "Log.entryAdded" and details["entry"]["level"] == "error"):
            self.complaints.append(details)
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        self.has_loaded |= event == "Page.loadEventFired"
        return message

    def call(self, method, **parameters):
        self.serial += 1
        command = {"id": self.serial, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.serial:
            pass
        assert "error" not in message, message
        return message["result"]

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def open(self, path):
        self.complaints, self.requests, self.has_loaded = [], [], False
        self.call("Page.navigate", url=path.as_uri())
        while not self.has_loaded:
            self.receive()
        assert not self.complaints

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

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
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def box(self, selector):
        """Scrolls the first such element into view, and gives its rectangle."""
        return self.evaluate(f"(it => (it.scrollIntoView({{block: 'nearest'}}),"
                             " it.getBoundingClientRect().toJSON()))"
                             f"(document.querySelector({json.dumps(selector)}))")

    def drag(self, start, end):
        for kind, (x, y) in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def click(self, selector):
        box = self.box(selector)
        middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.drag(middle, middle)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


@pytest.fixture(name="browser", scope="module")
def browser_fixture(tmp_path_factory):
    chromium = shutil.which("chromium")
    # A snap is confined, and cannot read the tests' files.
    if not chromium or chromium.startswith("/snap/"):
        pytest.skip("needs Debian's chromium package")
    browser = Browser(chromium, tmp_path_factory.mktemp("chromium"))
    try:
        browser.attach()
        yield browser
    finally:
        browser.close()
