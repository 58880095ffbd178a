"""The tables that list what a fit sets aside, and the columns that they share."""

from typing import Any

import pandas as pd
import streamlit as st

number = st.column_config.NumberColumn

ROW = number("Row", format="%d", help="As numbered in the file or on the Data page.")
WEIGHT = number("Weight", format="%.3f", help="1 counts in full; 0 is ignored.")


def show(name: str, table: pd.DataFrame, about: str, columns: dict[str, Any]) -> None:
    """A panel that counts the rows, and sends them only while it is open.

    `columns` configures those other than "row" and "weight".
    """
    panel = st.expander(f"{name.capitalize()}: {len(table):,}", key=name, on_change="rerun")
    if panel.open:
        panel.caption(about)
        config = {"row": ROW, "weight": WEIGHT} | columns
        panel.dataframe(table, hide_index=True, alt=about, column_config=config)
