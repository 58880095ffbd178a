"""Reading tables from files as people and programs save them.

`text` and `workbook` turn a file into a `grid` of cells, `layout` finds the table in the grid, and
`columns` types each column with `numbers` and `dates`. `read` runs the steps.
"""

from dpd_core.data.reading.read import read_table
from dpd_core.data.reading.table import Table

__all__ = ["Table", "read_table"]
