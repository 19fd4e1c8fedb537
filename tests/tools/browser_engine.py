"""What the browsers' protocols share: numbered commands, with events among the replies."""

TIMEOUT_S = 120


class Engine:
    """
    An engine starts a `process`, and after `attach` has one tab. It keeps the tab's `requests`, and
    its `complaints`: exceptions, and what the page's policy blocked. Its `receive` notes those.
    """

    def __init__(self, process):
        self.process, self.serial = process, 0
        self.complaints, self.requests, self.has_loaded = [], [], False

    def call(self, method, **parameters):
        self.serial += 1
        self.send({"id": self.serial, "method": method, "params": parameters})
        while (message := self.receive()).get("id") != self.serial:
            pass
        assert "error" not in message, message
        return message["result"]

    def load(self, start):
        self.has_loaded = False
        start()
        while not self.has_loaded:
            self.receive()
