"""Dates and times as people write them, rewritten to ISO 8601 and parsed in bulk."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dpd_core.data.reading.grid import matches, rewrite, sample
from dpd_core.data.reading.table import Account
from dpd_core.inputs import Floats

Dates = NDArray[np.datetime64]

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(\d{4}|\d\d)"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_ZONE = r" ?(?:z|utc|gmt|(?:utc|gmt)?[-+]\d\d(?::?\d\d)?)"
_TWO_WAYS = rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?{_YEAR}"
# Each form of a date, and how its groups spell year-month-day.
_FORMS = {
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)": r"\1-\2-\3",
    _TWO_WAYS: r"\3-\2-\1",
    rf"(\d\d?)(?:st|nd|rd|th|\.)?[- /]?{_MONTH}[- /,]*{_YEAR}": r"\3-\2-\1",
    rf"{_MONTH} (\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})": r"\3-\1-\2",
    rf"{_MONTH}[- ](\d{{4}})": r"\2-\1-1",
    r"((?:1[89]|20)\d\d)[-/](0[1-9]|1[0-2])": r"\1-\2-1",
    r"(0?[1-9]|1[0-2])/((?:1[89]|20)\d\d)": r"\2-\1-1",
}
CLOCK = r"\d{1,5}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]m)?"
_TIME = rf"(?:(?:t|,? +){CLOCK}(?:{_ZONE})?)?"
DATE_LIKE = rf"(?:{_WEEKDAY})?(?:{'|'.join(_FORMS)}){_TIME}"


def parse_dates(cells: pa.Array, name: str, account: Account) -> Dates:
    """The cells' dates, NaT where there is none."""
    try:
        present = pc.if_else(pc.not_equal(cells, ""), cells, None)
        return pc.cast(present, pa.timestamp("us")).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        pass
    cells = pc.if_else(matches(cells, DATE_LIKE), cells, "")
    if matches(cells, f"{_WEEKDAY}.*").any():
        cells = rewrite(cells, f"^{_WEEKDAY}", "")
    # Days and times of day both repeat, so each distinct one is parsed once.
    parts = pc.split_pattern(rewrite(cells, r"(?:t|,? +)(\d+:)|$", r"|\1"), "|")
    days, times = (pc.list_element(parts, k).dictionary_encode() for k in (0, 1))
    order = days.indices.to_numpy()
    dayfirst = bool(account.options["dayfirst"])
    hours = _hours_with_zone(times.dictionary, name, account)[times.indices.to_numpy()]
    return add_hours(_parse_days(days.dictionary, dayfirst)[order], hours)


def add_hours(days: Dates, hours: Floats) -> Dates:
    return days + np.round(hours * 3.6e9).astype("timedelta64[us]")


def _parse_days(days: pa.Array, dayfirst: bool) -> Dates:
    forms = _FORMS if dayfirst else _FORMS | {_TWO_WAYS: r"\3-\1-\2"}
    for form, iso in forms.items():
        days = rewrite(days, f"^{form}$", f"={iso}")
    for number, month in enumerate(_MONTHS, 1):
        days = rewrite(days, month, str(number))
    # Two-digit years run from 1969 to 2068, as in POSIX.
    days = rewrite(rewrite(days, r"^=(69|[7-9]\d)-", r"=19\1-"), r"^=(\d\d)-", r"=20\1-")
    parsed = pd.to_datetime(days.to_pandas(), format="=%Y-%m-%d", errors="coerce")
    return parsed.to_numpy("datetime64[us]")


def with_leading_years(cells: pa.Array, account: Account) -> pa.Array:
    """Spell out the year of dates such as 24/01/31, which shows by varying least."""
    form = r"^(?P<year>\d\d)[-/.](?:0\d|1[0-2])[-/.](?P<day>[0-2]\d|3[01])\b"
    some = sample(cells, 50)
    if account.options["dayfirst"] is not None or not len(some):
        return cells
    parts = pc.extract_regex(some, form)
    years, days = (len(part.unique()) for part in parts.flatten())
    yearly = matches(some, r"(01.01|31.12|12.31).*").all()
    if parts.null_count > len(some) / 10 or days <= 2 * years or yearly:
        return cells
    account.doubts["dayfirst"] = (
        f"Read {some[0]} as year, month, day. If the year is last, choose day or month first."
    )
    return rewrite(cells, r"^(\d\d[-/.])", r"20\1")


def decide_order(columns: list[pa.Array], account: Account) -> None:
    """Decide between 1 February and 2 January, once for the file, and say if it is a guess."""
    start = rf"(?:{_WEEKDAY})?({_TWO_WAYS})(?:[t, ].*)?"
    columns = [cells for cells in columns if matches(sample(cells, 50), start).any()]
    if not columns or account.options["dayfirst"] is not None:
        return
    days = pc.list_element(pc.split_pattern(pa.concat_arrays(columns), ":"), 0).unique()
    days = rewrite(days.filter(matches(days, start)), start, r"\1").unique()
    readings = {first: _parse_days(days, first) for first in (True, False)}
    failed = {first: int(np.isnat(dates).sum()) for first, dates in readings.items()}
    differ = np.flatnonzero(readings[True] != readings[False])
    dotted = "." in days[0].as_py()
    if failed[True] != failed[False] or dotted or not differ.size:
        choice = failed[True] <= failed[False]
    else:
        choice = _oddness(readings[True]) <= _oddness(readings[False])
    both = [k for k in differ if not np.isnat([readings[True][k], readings[False][k]]).any()]
    if both and not dotted and (failed[True] == failed[False] or failed[choice]):
        chosen, other = (pd.Timestamp(readings[way][both[0]]) for way in (choice, not choice))
        account.doubts["dayfirst"] = (
            f"Read {days[both[0]]} as {chosen.day} {chosen:%B %Y}, but it could be "
            f"{other.day} {other:%B %Y}. If so, switch between day first and month first."
        )
    account.options["dayfirst"] = choice


def _oddness(dates: Dates) -> tuple[bool, float]:
    """Whether the dates are out of order, and how uneven their steps are."""
    dates = dates[~np.isnat(dates)]
    moves, steps = np.diff(dates).astype(float), np.diff(np.sort(dates)).astype(float)
    # Rounded, so that months count as even steps.
    unevenness = round(float(steps.std() / steps.mean()), 1) if steps.any() else 0.0
    return bool((moves < 0).any() and (moves > 0).any()), unevenness


def _hours_with_zone(times: pa.Array, name: str, account: Account) -> Floats:
    """Hours after midnight: on the file's clock if it has one offset, otherwise in UTC."""
    hours = parse_clock(rewrite(rewrite(times, f"{_ZONE}$", ""), "^$", "0:00"))
    zones = pc.extract_regex(times, r"(?P<h>[-+]\d\d):?(?P<m>\d\d)?$").to_pylist()
    offsets = np.array(
        [float(z["h"]) + float(z["h"][0] + (z["m"] or "0")) / 60 if z else 0 for z in zones]
    )
    hours[hours > 24] = np.nan
    if np.unique(offsets[matches(times, ".+")]).size > 1:
        account.notes.append(f"“{name}” has several time zone offsets, so it is shown in UTC.")
        return hours - offsets
    return hours


def parse_clock(cells: pa.Array) -> Floats:
    """Times such as 14:30 or 2:30:15 PM, in hours; NaN for anything else."""
    form = r"(?i)^(?P<h>\d{1,5}):(?P<m>[0-5]\d)(?::(?P<s>[0-6]\d(?:\.\d+)?))?\s?(?P<half>[ap]?)m?$"
    *parts, half = pc.extract_regex(pc.replace_substring(cells, ",", "."), form).flatten()
    h, m, s = (
        pc.cast(pc.utf8_lpad(part, 1, "0"), pa.float64()).to_numpy(zero_copy_only=False)
        for part in parts
    )
    h = np.where(matches(half, "[ap]"), h % 12 + 12 * matches(half, "p"), h)
    return h + m / 60 + s / 3600


def across_midnight(hours: Floats) -> Floats:
    """Times of day that only ever step back at midnight, counted on past 24."""
    known = np.flatnonzero(~np.isnan(hours))
    steps = np.diff(hours[known], prepend=-np.inf)
    if np.all((steps >= 0) | (steps < -12)):
        hours[known] += 24 * np.cumsum(steps < 0)
    return hours


def dates_from_numbers(values: Floats, name: str, account: Account) -> Dates | None:
    """Spreadsheet day counts or numbers such as 20240131, if the column is named as a date."""
    known = values[np.isfinite(values)]
    if not known.size or not re.fullmatch(r"(?i)(.*[ _])?(date|datum|fecha)[ _]?(time)?", name):
        return None
    if known.min() > 20_000 and known.max() < 70_000:
        account.notes.append(f"Read the numbers in “{name}” as a spreadsheet's dates.")
        seconds = np.round(np.where(np.isfinite(values), values, np.nan) * 86_400)
        return add_hours(np.full(values.size, "1899-12-30", "datetime64[us]"), seconds / 3600)
    if known.min() > 1800_00_00 and known.max() < 2200_00_00:
        parsed = pd.to_datetime(np.char.mod("%.0f", values), format="%Y%m%d", errors="coerce")
        if parsed.notna().sum() == known.size:
            return parsed.to_numpy("datetime64[us]")
    return None
