"""Runs submit.c, a host that feeds the log without GL."""

import subprocess
import time

from conftest import TIMEOUT_S, Run, clean_environment, program_path, read_log

LOG = "log.jsonl"


class Host:
    """A running `submit`. Settings are named without GPUFRAME_; `steps` is text or a list."""

    def __init__(self, folder, steps, streams=None, environment=None, **settings):
        self.path = folder / LOG
        settings = {f"GPUFRAME_{k}": str(v) for k, v in {"OUTPUT": LOG, **settings}.items()}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen(
            [program_path("output/submit"), *(steps.split() if isinstance(steps, str) else steps)],
            env={**clean_environment(), **(environment or {}), **settings},
            cwd=folder,
            bufsize=0,
            **{**pipes, **(streams or {})},
        )

    def until_waiting(self):
        """Returns the lines that it prints before its next `wait` step."""
        lines = []
        while (line := self.process.stdout.readline()) != b"waiting\n":
            assert line, "it ended early"
            lines.append(line.decode().strip())
        return lines

    def resume(self):
        self.process.stdin.write(b"\n")

    def until_logged(self, text):
        until(lambda: self.path.exists() and text in self.path.read_text())

    def finish(self, status=0):
        try:
            output = self.process.communicate(timeout=TIMEOUT_S)
        finally:
            self.process.kill()
        stdout, stderr = ((text or b"").decode(errors="replace") for text in output)
        assert self.process.returncode == status, stdout + stderr
        lines = read_log(self.path) if self.path.is_file() else []
        return Run(status, stdout, stderr, self.path, lines)


def submit(folder, steps, **options):
    return Host(folder, steps, **options).finish()


def until(condition):
    deadline = time.monotonic() + TIMEOUT_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def frame_numbers(lines, line_type="frame", context=1):
    return [x["frame"] for x in lines if x["type"] == line_type and x["context"] == context]
