"""A pytest plugin: skips a test, or a file of tests, when it needs a library that a ROS workspace need not have."""

import inspect
import sys
import traceback
from importlib.machinery import PathFinder
from pathlib import Path

import pytest

from pw_siamfc_ros.cli.main import EXTRA_OF_LIBRARY

INSTALL_OF_LIBRARY = {
    **dict.fromkeys(("backports", "lz4", "rosbags", "ruamel"), "."),
    **{library: f"'.[{extra}]'" for library, extra in EXTRA_OF_LIBRARY.items()},
    "got10k": "'.[dev]'",
}
TESTS = Path(__file__).resolve().parents[1]


def pytest_configure():
    sys.meta_path.append(_LastFinder)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector):
    _name_the_file((yield).get_result(), collector.nodeid)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    # A command in another process can only say what it lacks.
    for library in INSTALL_OF_LIBRARY if report.failed else ():
        if f"error: {library} is not installed" in report.longreprtext and not PathFinder.find_spec(library):
            report.outcome, report.longrepr = "skipped", ("<command>", 1, f"Skipped: {_reason(library)}")
            break
    _name_the_file(report, item.nodeid)


def _name_the_file(report, nodeid):
    """In place of Python's import machinery, where the skip was raised."""
    if report.skipped and isinstance(report.longrepr, tuple) and "<" in report.longrepr[0]:
        report.longrepr = (nodeid.partition("::")[0], 1, report.longrepr[2])


def _reason(library):
    return f"{library} is not installed (pip install {INSTALL_OF_LIBRARY[library]})"


class _LastFinder:
    """Is asked only for what no other finder has. A skip, unlike an ImportError, passes the commands' own handlers."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        __tracebackhide__ = True
        library, _, _ = name.partition(".")
        # Other packages share the name backports, but a missing part of any other library is a fault.
        if name in (library, "backports.zstd") and library in INSTALL_OF_LIBRARY and _is_our_import():
            pytest.skip(_reason(library), allow_module_level=True)


def _is_our_import():
    """Other libraries try these too, and get on without them."""
    for frame, _ in traceback.walk_stack(inspect.currentframe().f_back.f_back):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in sys.stdlib_module_names:
            return package == "pw_siamfc_ros" or TESTS in Path(frame.f_code.co_filename).resolve().parents
    return False
