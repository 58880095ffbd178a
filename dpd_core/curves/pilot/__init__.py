"""The pilot: a first robust reading of the data that no tuning value affects.

It gives every fit its start and its scale, which is why one setting always gives one answer.

| Module | Job |
|---|---|
| `reading` | The whole reading of a moderate number of points |
| `large` | The same from a thinned sample, checked against every row |
| `counts` | The reading of counts and yes/no responses |
| `starts`, `mixture`, `linear` | Starting curves; clean points against outliers; smoothing |
| `runs`, `patches`, `noise` | Features against bursts; rounded, varying and correlated noise |
"""

from dpd_core.curves.pilot.counts import read_counts
from dpd_core.curves.pilot.large import find_start
from dpd_core.curves.pilot.reading import EXACT
from dpd_core.curves.pilot.result import Pilot, Start

__all__ = ["EXACT", "Pilot", "Start", "find_start", "read_counts"]
