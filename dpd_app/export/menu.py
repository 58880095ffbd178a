"""The Download button in a page's heading. Nothing in it runs the page again."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dpd_app import link, page
from dpd_app.export.base import Export
from dpd_app.export.report import report
from dpd_app.export.script import script
from dpd_app.export.tables import to_csv
from dpd_app.live import Frame

# The live chart answers these itself, so the picture is what is on screen, zoom included.
_PICTURE_BUTTONS = """
<style>
  .save-chart { display: flex; gap: 0.5rem; }
  .save-chart button {
    flex: 1; min-height: 2.5rem; border-radius: 0.5rem; background: none; cursor: pointer;
    border: 1px solid color-mix(in srgb, currentColor 20%, transparent);
    color: inherit; font: inherit; font-size: 0.875rem;
  }
  .save-chart button:hover { background: color-mix(in srgb, currentColor 7%, transparent); }
</style>
<div class="save-chart">
  <button type="button" data-save="png">Chart (PNG)</button>
  <button type="button" data-save="svg">Chart (SVG)</button>
</div>
"""


def offer(result: Export, view: str, draw: Callable[[], Frame]) -> None:
    """Add the button to the heading. `draw` gives the chart on screen, which is named `view`."""
    name = result.title.lower()
    others = {} if view == result.main_view else {view: draw}
    menu = page.heading().popover("Download", icon=":material/download:", key="download")
    with menu, st.container(width=340, gap="xsmall"):
        build_report = partial(report, result, others)
        _button("Report (HTML)", f"{name}-report.html", build_report, type="primary")
        for file, (label, build) in result.files().items():
            csv_button(label, f"{name}-{file}", build)
        st.html(_PICTURE_BUTTONS)
        _button("Python script", f"dpd_{name}.py", lambda: script(result))
        link.show(to_upload=result.data.private)


def hide_stock_downloads() -> None:
    """Remove the CSV button of Streamlit's tables, which writes a cell's formula as it is."""
    button = '[data-testid=stElementToolbarButton]:has([aria-label^="Download as CSV"])'
    st.html(f"<style>{button} {{ display: none; }}</style>")


def csv_button(label: str, name: str, build: Callable[[], pd.DataFrame]) -> None:
    """A button that downloads a table, without its index, as "<name>.csv"."""
    _button(f"{label} (CSV)", f"{name}.csv", lambda: to_csv(build()))


def _button(label: str, file: str, build: Callable[[], str | bytes], **look: Any) -> None:
    st.download_button(label, build, file, key=file, on_click="ignore", width="stretch", **look)
