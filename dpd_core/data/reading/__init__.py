"""Reading tables from files as people and programs save them."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from dpd_core.inputs import InputError

__all__ = ["Table", "read_table"]


@dataclass(frozen=True)
class Table:
    """A file's rows. The index of `frame` is each row's line in the file."""

    frame: pd.DataFrame
    notes: list[str]


def read_table(source: Any) -> Table:
    """Read a path, bytes or a file object."""
    import io

    try:
        frame = pd.read_csv(io.BytesIO(source) if isinstance(source, bytes) else source)
    except ValueError as error:
        raise InputError(f"The file is not a table ({error}).") from None
    frame.index += 2
    return Table(frame, [])
