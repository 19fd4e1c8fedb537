"""An X server of our own, where no compositor or vsync sets the pace."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def x_server(size: str = "1024x768") -> Iterator[str]:
    """Gives its DISPLAY."""
    command = f"Xvfb -displayfd 1 -screen 0 {size}x24 -nolisten tcp -noreset".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield ":" + server.stdout.readline().decode().strip()
        finally:
            server.terminate()
