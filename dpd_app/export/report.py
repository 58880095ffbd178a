"""The report: one HTML file that needs no network and no server."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from html import escape
from pathlib import Path
from string import Template

import pandas as pd
import plotly.io
import plotly.offline

from dpd_app import page
from dpd_app.export.base import Export
from dpd_app.live import Frame
from dpd_app.version import version
from dpd_core.plots.style import CONFIG, rounded

MAX_ROWS = 200
_TEMPLATE = Path(__file__).with_name("report.html")


def report(result: Export, other_views: Mapping[str, Callable[[], Frame]]) -> str:
    """The verdict and its chart, any other views, then the notes, settings and tables."""
    data = result.data
    verdict = result.verdict()
    parts = [_chart(verdict)]
    for view, draw in other_views.items():
        frame = draw()
        says_more = frame.sentence != verdict.sentence
        parts.append(_section(view, _chart(frame if says_more else Frame(frame.figure))))
    if notes := dict.fromkeys([*result.notes(), *data.notes]):
        parts.append(_section("Notes", f"<ul>{_each('li', notes)}</ul>"))
    rows = [
        _each("th", [name]) + _each("td", [_shown(value)])
        for name, value in (_about(result) | result.settings()).items()
    ]
    parts.append(_section("Settings", f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"))
    parts += [_section(title, _table(table)) for title, table in result.listings().items()]
    return Template(_TEMPLATE.read_text("utf-8")).substitute(
        title=escape(result.title),
        subject=escape(page.describe(data)),
        body="\n".join(parts),
        version=escape(version()),
        today=date.today().isoformat(),
        plotly=plotly.offline.get_plotlyjs(),
    )


def _about(result: Export) -> dict[str, object]:
    data = result.data
    if data.design:
        design = (f"{name} {value}" for name, value in vars(data.design).items())
        return {"Simulation": ", ".join(design)}
    return {"Data": data.caption or data.title} | ({"Read as": data.format} if data.format else {})


def _chart(frame: Frame) -> str:
    plot = plotly.io.to_html(
        frame.figure, CONFIG, include_plotlyjs=False, full_html=False, default_height="460px"
    )
    readouts = "".join(
        f'<span style="border-color: {escape(each.colour or "transparent")}">'
        f"{escape(each.label)} <b>{escape(each.value)}</b></span>"
        for each in frame.readouts
    )
    sentence = f'<p class="verdict">{escape(frame.sentence)}</p>'
    return f'{sentence}{plot}<p class="readouts">{readouts}</p>'


def _table(table: pd.DataFrame) -> str:
    if table.empty:
        return "<p>None.</p>"
    rows = [_each("td", map(_shown, row)) for row in table.head(MAX_ROWS).itertuples(index=False)]
    cells = "</tr><tr>".join([_each("th", table), *rows])
    rest = f"<p>The first {MAX_ROWS} of {len(table):,}.</p>" if len(table) > MAX_ROWS else ""
    return f'<div class="wide"><table><tr>{cells}</tr></table></div>{rest}'


def _section(title: str, content: str) -> str:
    return _each("h2", [title]) + content


def _each(tag: str, texts: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(str(text))}</{tag}>" for text in texts)


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "" if pd.isna(value) else rounded(value, 10 if abs(value) >= 1e5 else 5)
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))
    return str(value).removesuffix(" 00:00:00")
