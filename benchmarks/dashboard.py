"""What the dashboard's benchmarks share: its server, and large files to give it."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd

import dpd_core as dpd
from tests.browser import driver

ROOT = Path(__file__).parents[1]


@contextlib.contextmanager
def serve(script="app.py"):
    """A new server on this computer: its port and its process."""
    port = driver.free_port()
    command = [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}"]
    command.append("--logger.level=warning")
    with driver.running(command, port, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        yield port, process


def csv_file(rows, seed=9):
    """A chirp with 10% outliers, in no order, at full precision."""
    data = dpd.simulate_curve("chirp", n=rows, share=0.1, seed=seed)
    table = pd.DataFrame({"x": data.x, "y": data.y}).sample(frac=1, random_state=seed)
    return table.to_csv(index=False).encode()


def load():
    """A line on how busy the computer has been, since that changes every figure."""
    return f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}"
