"""Drives headless Firefox over WebDriver BiDi."""

import json
import os
import subprocess
import time

import pytest

from tools.browser_engine import TIMEOUT_S, Engine

PREFERENCES = {
    # It resolves no name, and has no service to ask for.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    # Back loads the page anew, as it does when memory is short.
    "browser.sessionhistory.max_total_viewers": 0,
}
KEY_CODES = {"Backspace": 0xe003, "Tab": 0xe004, "Enter": 0xe006, "Escape": 0xe00c, "End": 0xe010,
             "Home": 0xe011, "ArrowLeft": 0xe012, "ArrowUp": 0xe013, "ArrowRight": 0xe014,
             "ArrowDown": 0xe015}
REPORT_VIOLATIONS = """() => addEventListener("securitypolicyviolation",
    (event) => console.error(`blocked by ${event.violatedDirective}`))"""


class Firefox(Engine):
    package = "firefox-esr"

    def __init__(self, program, folder):
        self.websocket = pytest.importorskip("websocket", reason="needs python3-websocket")
        (folder / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()))
        super().__init__(subprocess.Popen(
            [program, "--headless", "--no-remote", "--profile", folder,
             "--remote-debugging-port=0"], stdin=subprocess.DEVNULL, start_new_session=True,
            env={**os.environ, "HOME": str(folder), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1",
                 "MOZ_CRASHREPORTER_DISABLE": "1"}))
        self.folder, self.socket, self.tab = folder, None, {}

    def server_url(self):
        path = self.folder / "WebDriverBiDiServer.json"
        deadline = time.monotonic() + TIMEOUT_S
        while not (path.exists() and path.read_text().rstrip().endswith("}")):
            assert self.process.poll() is None and time.monotonic() < deadline, "no Firefox"
            time.sleep(0.05)
        return "ws://{ws_host}:{ws_port}/session".format(**json.loads(path.read_text()))

    def attach(self):
        self.socket = self.websocket.create_connection(
            self.server_url(), TIMEOUT_S, suppress_origin=True, http_no_proxy=["*"])
        self.call("session.new", capabilities={})
        # The first tab leaves the focus in the address bar.
        self.tab = {"context": self.call("browsingContext.create", type="tab")["context"]}
        self.call("session.subscribe", contexts=[self.tab["context"]],
                  events=["log.entryAdded", "network.beforeRequestSent", "browsingContext.load"])
        self.call("script.addPreloadScript", functionDeclaration=REPORT_VIOLATIONS)

    def receive(self):
        message = json.loads(self.socket.recv())
        event, details = message.get("method"), message.get("params")
        if event == "log.entryAdded" and details["level"] == "error":
            self.complaints.append(details)
        elif event == "network.beforeRequestSent":
            self.requests.append(details["request"]["url"])
        self.has_loaded |= event == "browsingContext.load"
        return message

    def send(self, command):
        self.socket.send(json.dumps(command))

    def resize(self, width, height):
        self.call("browsingContext.setViewport", **self.tab,
                  viewport={"width": width, "height": height})

    def navigate(self, url):
        self.call("browsingContext.navigate", **self.tab, url=url, wait="complete")

    def evaluate(self, expression):
        reply = self.call("script.evaluate", target=self.tab, awaitPromise=True,
                          expression=f"(async () => JSON.stringify(await ({expression})))()")
        assert reply["type"] == "success", reply
        return json.loads(reply["result"].get("value", "null"))

    def act(self, device, actions):
        self.call("input.performActions", **self.tab,
                  actions=[{"type": device, "id": device, "actions": actions}])

    def press(self, key):
        value = chr(KEY_CODES[key]) if len(key) > 1 else key
        self.act("key", [{"type": kind, "value": value} for kind in ("keyDown", "keyUp")])

    def drag(self, start, end):
        self.act("pointer", [
            {"type": "pointerMove", "x": start[0], "y": start[1]},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "x": end[0], "y": end[1]},
            {"type": "pointerUp", "button": 0}])
        # Otherwise the next click would count as the second of a double click.
        self.call("input.releaseActions", **self.tab)

    def screenshot(self):
        return self.call("browsingContext.captureScreenshot", **self.tab)["data"]
