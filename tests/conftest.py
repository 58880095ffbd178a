import os

import pytest


def pytest_sessionfinish(session):
    """In CI everything is installed, so a skip means that something went untested."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CI") == "true":
        print(f"\n{len(skipped)} skipped, which counts as a failure in CI.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
