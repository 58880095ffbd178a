"""The version that reports and scripts state."""

import tomllib
from importlib import metadata

from dpd_app.navigation import SITE


def version() -> str:
    """From the checkout, which `streamlit run` need not have installed, or else from the wheel."""
    if (project := SITE / "pyproject.toml").exists():
        return tomllib.loads(project.read_text("utf-8"))["project"]["version"]
    return metadata.version("dpd-explorer")
