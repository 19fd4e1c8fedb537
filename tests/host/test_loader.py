"""Every route to GL is seen, and dlsym answers as it would without the library.

The tests with `no_gl` in their names need no GL library, and so run wherever libc does.
"""

import re
import subprocess

import pytest

from conftest import BUILD, LIBRARY, SANITIZER

from .logs import draws_per_frame

HOST = "host/loader/host"
PLUGINS = BUILD / "tests" / "host" / "loader" / "plugins"
OVERLAY, DLSYM_HOOK = PLUGINS / "liboverlay.so", PLUGINS / "libdlsym_hook.so"
FRAMES = [2, 2, 2]
UNSANITIZED = pytest.mark.skipif(bool(SANITIZER), reason="a sanitizer cannot run such a host")

ROUTES = [
    "by_handle libEGL.so.1 libOpenGL.so.0",
    "by_handle libGL.so.1 libGL.so.1",
    "by_both libEGL.so.1 eglGetProcAddress",
    "by_both libGL.so.1 glXGetProcAddress",
    "by_both libGLX.so.0 glXGetProcAddressARB",
    "by_proc_address libEGL.so.1 eglGetProcAddress",
    "by_proc_address libGL.so.1 glXGetProcAddressARB",
    "by_proc_address libEGL_layer.so eglGetProcAddress",
    "by_default_scope libEGL.so.1 libGL.so.1",
    "by_next_scope libEGL.so.1 libOpenGL.so.0",
    "by_program_handle libGL.so.1 libGL.so.1",
    "by_fetched_dlsym libEGL.so.1 libOpenGL.so.0",
    "while_plugins_load libEGL.so.1 eglGetProcAddress",
    "beside_other_json libEGL.so.1 eglGetProcAddress",
    "linked_plugin",
]


@pytest.fixture(autouse=True)
def find_plugins(monkeypatch):
    """A sanitizer hooks dlopen, which hides the host's RUNPATH."""
    if SANITIZER:
        monkeypatch.setenv("LD_LIBRARY_PATH", str(PLUGINS), prepend=":")


def in_order(other, first):
    return (other, LIBRARY) if first else (LIBRARY, other)


def assert_all_seen(runs, draws=FRAMES):
    assert runs.bare.returncode == 0
    for run in runs.recorded:
        assert draws_per_frame(run) == draws
        assert "RTLD_DEEPBIND" not in run.stderr


@pytest.mark.parametrize("route", ROUTES)
def test_route(unnoticed, route):
    context = "glx" if re.match(r"\w+ libGL", route) else "egl"
    assert_all_seen(unnoticed(HOST, *route.split(), TEST_CONTEXT=context))


def test_imports(unnoticed):
    assert_all_seen(unnoticed("host/loader/linked"))


def test_library_that_is_unloaded_and_loaded_again(unnoticed):
    assert_all_seen(unnoticed(HOST, "reloaded", "libEGL.so.1", "eglGetProcAddress"), FRAMES * 2)


@UNSANITIZED
def test_deep_bound_plugin_draws_unseen(unnoticed):
    runs = unnoticed(HOST, "linked_plugin", 1)
    assert not runs.default.of("frame")
    assert "RTLD_DEEPBIND" in runs.default.stderr


def test_names_are_found_only_where_they_exist(unnoticed):
    libraries = ["libEGL.so.1", "libGLESv2.so.2", "libGLX.so.0", "libGL.so.1", "libc.so.6"]
    runs = unnoticed(HOST, "names_in_libraries", *libraries)
    assert "glDrawArrays: found 1" in runs.bare.stdout
    assert "glDrawArrays: found 0" in runs.bare.stdout


@pytest.mark.parametrize("first", [True, False])
def test_beside_an_overlay(unnoticed, first):
    runs = unnoticed("host/loader/linked", preload=in_order(OVERLAY, first))
    assert runs.bare.stdout.count("overlay swap") == 3
    assert_all_seen(runs)


@pytest.mark.parametrize("first", [True, False])
@UNSANITIZED
def test_beside_another_dlsym_hook(unnoticed, first):
    route = ["by_both", "libEGL.so.1", "eglGetProcAddress"]
    runs = unnoticed(HOST, *route, preload=in_order(DLSYM_HOOK, first))
    assert runs.bare.stdout.count("hooked swap") == 3
    assert_all_seen(runs)


@pytest.mark.parametrize(
    "scenario, expected",
    [
        ("clean_start", "dlerror 0"),
        ("local_plugin", "own symbol 1"),
        ("names_without_gl", "glDrawArrays: found 0"),
        ("weak_imports", "swapped 0"),
    ],
)
def test_no_gl(unnoticed, scenario, expected):
    runs = unnoticed(HOST, scenario)
    assert expected in runs.bare.stdout
    assert not runs.default.lines


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("other, said", [(OVERLAY, "overlay getuid"), (DLSYM_HOOK, "hooked dlsym")])
@UNSANITIZED
def test_no_gl_beside_another_preload(bare, other, said, first):
    done = bare(HOST, "wrapped_libc_call", preload=in_order(other, first))
    assert done.stdout.count(said) == 1 and "same user 1" in done.stdout


def read_elf(option):
    return subprocess.check_output(["readelf", "--wide", option, LIBRARY], text=True)


def test_no_gl_exports_are_only_hooks():
    rows = [row.split() for row in read_elf("--dyn-syms").splitlines() if re.match(r" *\d+:", row)]
    exports = {row[-1]: row[3] for row in rows if row[4] != "LOCAL" and "UND" not in row}
    assert {"dlsym", "glDrawArrays", "eglSwapBuffers", "glXSwapBuffers"} <= exports.keys()
    assert [name for name in exports if not re.fullmatch(r"dlsym|exit|e?gl[A-Z]\w+", name)] == []
    assert set(exports.values()) == {"FUNC"}


@UNSANITIZED
def test_no_gl_library_is_too_small_to_be_aligned_to_a_huge_page():
    """That would fix the low bits of the address of every library that the host loads after it."""
    loads = [row.split() for row in read_elf("--segments").splitlines() if "LOAD" in row]
    assert max(int(row[2], 16) + int(row[5], 16) for row in loads) < 2 << 20


def test_no_gl_library_and_nothing_private_is_needed():
    assert "GLIBC_PRIVATE" not in read_elf("--version-info")
    assert not re.search(r"NEEDED.*(GL|epoxy|X11)", read_elf("--dynamic"))
