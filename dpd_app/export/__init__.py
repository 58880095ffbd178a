"""What a user takes away from a page: CSV files, pictures, a report, a script and a link.

A page describes its result in a subclass of `Export`, and ends with one call:

    export.offer(CurveExport(result, band, level), view, lambda: draw(values))

Each file is built when its button is pressed, on a thread outside the session. So an `Export` must
not call Streamlit or read settings.

| Module | Job |
|---|---|
| `base` | `Export`, what a page must say about its result |
| `menu` | The Download button |
| `tables`, `report`, `script` | The CSV, HTML and Python files |
| `curves`, `densities`, `distributions`, `selection` | Each page's `Export` |
"""

from dpd_app.export.base import Export
from dpd_app.export.menu import csv_button, hide_stock_downloads, offer

__all__ = ["Export", "csv_button", "hide_stock_downloads", "offer"]
