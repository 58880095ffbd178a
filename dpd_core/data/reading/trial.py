"""Loads a workbook once in a process of its own, under a cap on memory.

A few kilobytes can expand without bound: one cell far from the rest, a row repeated a million
times, one long text shared by every cell. The workbook library then ends the whole process.
This file runs as a script, so it imports nothing of the package.
"""

import contextlib
import io
import os
import subprocess
import sys
from pathlib import Path

import python_calamine
from python_calamine import CalamineError, CalamineWorkbook

MAX_MEMORY = 2**30


def fits_in_memory(workbook: bytes) -> bool:
    """Whether every sheet loads within the cap. A damaged workbook passes, to fail later."""
    packages = str(Path(python_calamine.__file__).parents[1])
    trial = subprocess.run(
        [sys.executable, "-P", __file__],  # -P, or numbers.py here would hide the standard one
        input=workbook,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": packages, "RUST_BACKTRACE": "0"},
    )
    return trial.returncode == 0


def _load_every_sheet() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put the data on disk
        with contextlib.suppress(ValueError):  # there is a lower cap already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    with contextlib.suppress(CalamineError):
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        for name in book.sheet_names:
            with contextlib.suppress(CalamineError):
                book.get_sheet_by_name(name, load_merged_cells=False)


if __name__ == "__main__":
    _load_every_sheet()
