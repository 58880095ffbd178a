"""Numbers as people write them: either decimal mark, thousands, signs and units."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dpd_core.data.reading.grid import filled, matches, rewrite, sample
from dpd_core.data.reading.table import Account
from dpd_core.inputs import Floats, Mask

MISSING = r"|na|n/a|nan|null|none|#n/a|<na>|nat|[-–—.?]|--+"
UNIT = (
    r"[%‰$€£¥]|°.?|deg ?[cf]?|[kmµμunc]?(?:m|g|l|s|v|a|w|pa|hz|mol)[23²³]?(?:/[a-zµ23²³]{1,4})?"
    r"|sec|min|h|d|k|c|days?|years?|pp[mb]|[hm]?(?:pa|bar)|kwh|db|rpm|lbs?|ft|eur|usd|gbp|chf|pcs"
)
NUMBER_LIKE = (
    r"[<>≤≥]? ?[-+−–(]?[$€£¥]? ?[-+−]?(?:\d+(?:[.,'’\s]\d{2,3})*(?:[.,．]\d*)?|[.,]\d+)"
    rf"(?:[ed][-+]?\d+)?[-)]?(?:\s?(?:{UNIT}))?|[-+]?inf(?:inity)?"
)
_GAP = "[ '’\u00a0\u202f\u2009]"


def _pattern(mark: str) -> str:
    """Numbers with this decimal mark. The other mark may group thousands, or Indian lakhs."""
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:{_GAP}\d{{3}})+|(?:,\d\d)+{group}\d{{3}})"
    return rf"[-+]?(?:(?:\d+|{grouped})(?:{point}\d*)?|{point}\d+)(?:e[-+]?\d+)?"


def common_unit(cells: pa.Array) -> str:
    """The unit or currency that nearly all of a column's numbers carry, or ""."""
    numbers = [cell for cell in sample(cells, 50).to_pylist() if re.search(r"\d", cell)]
    form = rf"[-(]?([$€£¥]).*|[-+−(]?[\d.,\s]{{1,30}}({UNIT})"
    found = (re.fullmatch(form, cell, re.IGNORECASE) for cell in numbers)
    units = Counter(match[1] or match[2] for match in found if match)
    return next((unit for unit, count in units.items() if count >= 0.8 * len(numbers)), "")


def standard_spelling(cells: pa.Array, unit: str = "") -> pa.Array:
    """The cells with ASCII digits, a leading minus and no unit. Marks stay as they are."""
    if unit:
        # A bare 900 among values such as 1.2k is in another unit.
        carrying = pc.if_else(pc.match_substring(cells, unit), cells, "")
        cells = pc.utf8_trim_whitespace(
            pc.replace_substring(carrying, unit, "", max_replacements=1)
        )
    odd = ~matches(cells, r"[-+]?[\d.,]*(?:e[-+]?\d+)?")
    if not odd.any():
        return cells
    some = cells.filter(odd)
    # Only full-width cells are normalised, since that would also turn 10² into 102.
    some = pc.if_else(matches(some, r"[-\d.,＋-９]+"), pc.utf8_normalize(some, "NFKC"), some)
    some = rewrite(some, r"^[-−–] ?", "-")
    some = rewrite(some, r"^\((\d[^()]*)\)$|^(\d[^-]*)-$", r"-\1\2")
    some = rewrite(some, r"(\d)d([-+]\d+)$", r"\1e\2")
    return pc.replace_with_mask(cells, pa.array(odd), some)


def parse_numbers(cells: pa.Array, mark: str, unit: str = "") -> Floats:
    """The cells' values, NaN where one is not a number with this decimal mark."""
    if mark == "." and not unit and (values := plain_numbers(cells)) is not None:
        return values
    # Most cells need no more than a cast, even where a few do.
    plain = matches(cells, rf"-?\d+(?:[{mark}]\d+)?(?:e[-+]?\d+)?") & (not unit)
    values = _cast(cells, plain)
    other = ~plain & filled(cells)
    if other.any():
        cells = standard_spelling(cells.filter(other), unit)
        digits = pc.replace_substring_regex(cells, f"{_GAP}|[{',' if mark == '.' else '.'}]", "")
        values[other] = _cast(digits, matches(cells, _pattern(mark)))
    return values


def plain_numbers(cells: pa.Array) -> Floats | None:
    """The values, if every cell is empty or a number as programs write it."""
    present = filled(cells)
    try:
        values = pc.cast(cells if present.all() else pc.if_else(present, cells, None), pa.float64())
    except pa.ArrowInvalid:
        return None
    return values.to_numpy(zero_copy_only=False)


def _cast(cells: pa.Array, valid: Mask) -> Floats:
    cells = pc.replace_substring(pc.if_else(valid, cells, None), ",", ".")
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False, writable=True)


def decimal_marks(columns: list[pa.Array], account: Account) -> list[str]:
    """Each column's decimal mark: by its own numbers, or else by those of the other columns."""
    given = account.options["decimal"]
    if given:
        return [given] * len(columns)
    votes, open_cells = [], []
    for column in columns:
        cells = sample(column)
        if plain_numbers(cells) is None:
            cells = standard_spelling(cells, common_unit(cells))
        point, comma = matches(cells, _pattern(".")), matches(cells, _pattern(","))
        votes.append(int(np.sum(point & ~comma)) - int(np.sum(comma & ~point)))
        if not votes[-1]:
            open_cells += cells.filter(point & comma & matches(cells, r".*[.,].*"))[:1].to_pylist()

    separator = account.options["separator"]
    with_comma = [cell for cell in open_cells if "," in cell]
    if any(votes):
        usual = "." if sum(votes) >= 0 else ","
    else:
        usual = "," if with_comma and separator == ";" else "."
    # Where commas or blanks separate the fields, 1.234 is an ordinary number.
    doubtful = with_comma or (open_cells if separator not in (",", " ") else [])
    if doubtful and not (any(votes) and min(votes) * max(votes) >= 0):
        cell = doubtful[0]
        readings = [cell.replace(",", "."), re.sub("[.,]", "", cell)]
        chosen, other = readings if usual in cell else readings[::-1]
        account.doubts["decimal"] = (
            f"Read “{cell}” as {chosen}, but it could be {other}. If so, change the decimal mark."
        )
    account.options["decimal"] = usual
    return [usual if not vote else "." if vote > 0 else "," for vote in votes]
