"""Giving each column a name and a type, and listing the cells that do not fit it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dpd_core.data.reading import dates, numbers
from dpd_core.data.reading.grid import filled, matches, sample
from dpd_core.data.reading.layout import Layout
from dpd_core.data.reading.table import Account
from dpd_core.inputs import Floats


def build_frame(
    layout: Layout, missing: Sequence[str | float], account: Account
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The typed columns, and the table of unusable cells."""
    body = layout.body
    texts = body.columns
    unusable = []
    if layout.misfits.any():
        shown = pc.binary_join_element_wise(*(text.filter(layout.misfits) for text in texts), " | ")
        lines = body.lines[layout.misfits]
        unusable.append(_listing(lines, "(whole row)", pc.utf8_rtrim(shown, " |")))
        account.notes.append(
            f"Rows whose number of fields does not match the columns count as missing: "
            f"{lines.size:,}, first row {lines[0]:,}."
        )
        texts = [pc.if_else(layout.misfits, "", text) for text in texts]
    codes = pa.array([str(code).strip() for code in missing], pa.string())
    if missing:
        texts = [pc.if_else(pc.is_in(text, codes), "", text) for text in texts]
        account.notes.append(f"Counted as missing: {', '.join(codes.to_pylist())}.")
    texts = [dates.with_leading_years(text, account) for text in texts]
    used = [k for k, text in enumerate(texts) if layout.names[k] or filled(text).any()]
    names = _unique([layout.names[k] or f"column {n}" for n, k in enumerate(used, 1)])
    stored = [body.stored[k] if body.stored else None for k in used]
    typed = [
        texts[k] if known is None else pc.if_else(np.isnan(known), texts[k], "")
        for k, known in zip(used, stored, strict=True)
    ]
    marks = numbers.decimal_marks(typed, account)
    dates.decide_order(typed, account)
    # A code such as -999 also stands for -999.0 and -999,00.
    code_values = numbers.parse_numbers(pc.replace_substring(codes, ",", "."), ".")

    frame: dict[str, Any] = {}
    previous = None
    for k, name, known, mark in zip(used, names, stored, marks, strict=True):
        text = texts[k]
        values = _convert(text, known, mark, name, previous, account)
        if values is None:
            blank = matches(text, r"|n/?a|nan|null|#n/a")
            values = _composed(pc.if_else(blank, None, text)).to_pandas().array
        else:
            failed = np.flatnonzero(~np.isfinite(values) & filled(text))
            failed = failed[~matches(text.take(failed), numbers.MISSING)]
            if failed.size:
                unusable.append(_listing(body.lines[failed], name, text.take(failed)))
                account.notes.append(
                    f"Cells in “{name}” that cannot be used count as missing: {failed.size:,}, "
                    f"first “{text[failed[0]].as_py()[:40]}” in row {body.lines[failed[0]]:,}."
                )
            if values.dtype.kind == "f":
                values = np.where(np.isinf(values) | np.isin(values, code_values), np.nan, values)
                as_dates = dates.dates_from_numbers(values, name, account)
                values = values if as_dates is None else as_dates
        frame[name] = previous = values
    listed = pd.concat(unusable or [_listing(body.lines[:0], "", codes[:0])])
    return (
        pd.DataFrame(frame, index=pd.Index(body.lines, name="row"), copy=False),
        listed.sort_values("row", kind="stable", ignore_index=True),
    )


def _convert(
    text: pa.Array, stored: Floats | None, mark: str, name: str, previous: Any, account: Account
) -> np.ndarray | None:
    """The column as numbers or dates, or None if it is text."""
    if mark == "." and (values := numbers.plain_numbers(text)) is not None:
        return values
    some = sample(text)
    some = some.filter(~matches(some, numbers.MISSING))
    if not len(some):
        return np.full(len(text), np.nan)
    # On its own, "NO" may be Norway or nitric oxide.
    if matches(some, "yes|no|true|false").all() and not matches(some, "no").all():
        yes, no = matches(text, "yes|true"), matches(text, "no|false")
        account.notes.append(f"Read yes or true in “{name}” as 1, and no or false as 0.")
        return np.where(yes | no, yes, np.nan)
    if matches(some, dates.DATE_LIKE).mean() >= 0.5:
        return dates.parse_dates(text, name, account)
    if matches(some, dates.CLOCK).mean() >= 0.5:
        hours = dates.parse_clock(text)
        after_dates = previous is not None and previous.dtype.kind == "M"
        if after_dates and not (previous > previous.astype("datetime64[D]")).any():
            account.notes.append(f"Joined the times in “{name}” to the dates before them.")
            return dates.add_hours(previous, hours)
        account.notes.append(f"Read “{name}” as hours and minutes, and converted it to hours.")
        return dates.across_midnight(hours)

    unit = numbers.common_unit(some)
    numeric = np.logical_or(*(~np.isnan(numbers.parse_numbers(some, m, unit)) for m in ".,"))
    # Measurements may be mostly "<0.1" or "n.d.", but those words vary less than the numbers do.
    varied = len(some.filter(numeric).unique()) > len(some.filter(~numeric).unique())
    if numeric.mean() < (0.1 if varied else 0.5):
        return None
    if unit:
        account.notes.append(f"Read the numbers in “{name}” without their “{unit}”.")
    values = numbers.parse_numbers(text, mark, unit)
    return values if stored is None else np.where(np.isnan(stored) | ~filled(text), values, stored)


def _composed(text: pa.Array) -> pa.Array:
    """One spelling of each accent, so that labels that look equal are equal."""
    if pc.all(pc.string_is_ascii(text)).as_py():
        return text
    return pa.array(text.to_pandas().str.normalize("NFC"), pa.string())


def _listing(lines: np.ndarray, column: str, text: pa.Array) -> pd.DataFrame:
    return pd.DataFrame({"row": lines, "column": column, "text": text.to_pandas()})


def _unique(names: list[str]) -> list[str]:
    """The names, with (2), (3), … after repeats."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, copy = name, 1
        while candidate in taken or (copy > 1 and candidate in names):
            copy += 1
            candidate = f"{name} ({copy})"
        taken[candidate] = None
    return list(taken)
