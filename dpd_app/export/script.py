"""The Python script that repeats a page's fit with the library alone."""

import ast

from dpd_app.dataset import ROW_NUMBER, Dataset
from dpd_app.export.base import Export
from dpd_app.version import version

_IMPORTS = {
    "io": "import io",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "dpd": "import dpd_core as dpd",
    "Canvas": "from dpd_core.plots.canvas import Canvas",
    "true_error": "from dpd_core.plots.curves import true_error",
}


def script(result: Export) -> str:
    """The whole file."""
    data = result.data
    body = "\n".join([*data.code, *_columns(data), "", *result.code()])
    names = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    about = f"Repeats the {result.title} page of DPD Explorer {version()}."
    if data.private and "io" not in names:
        about += " Run it in your file's folder."
    imports = [line for name, line in _IMPORTS.items() if name in names]
    return "\n".join([f'"""{about}"""', "", *imports, "", body, ""])


def _columns(data: Dataset) -> list[str]:
    xs = ["frame.index" if name == ROW_NUMBER else f"frame[{name!r}]" for name in data.x_names]
    if len(xs) == 2:
        xs = [f"pd.DataFrame({{'x1': {xs[0]}, 'x2': {xs[1]}}})"]
    return [*(f"x = {x}" for x in xs), f"y = frame[{data.y_name!r}]"]
