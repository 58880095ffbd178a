"""How often each model wins when the data are resampled. It takes seconds, so it has a button."""

import streamlit as st

import dpd_core as dpd
from dpd_app.selection.comparison import candidates
from dpd_app.selection.views import Selection
from dpd_core.plots.words import model_title


def show(result: Selection) -> None:
    resamples = 100 if result.data.y.size <= 100_000 else 30
    question = result.data.token, result.comparison, result.focus, result.parameter
    if st.button(f"Rank {resamples} resamples", help="Draws the data anew, with replacement."):
        bar = st.progress(0.0, "Refitting every model to each resample…")
        fitted = candidates(result.data, result.comparison)
        shares = dpd.win_shares(fitted, result.ranking.focus, resamples, progress=bar.progress)
        st.session_state["win shares"] = {question: shares.rename(model_title).rename_axis("Model")}
        bar.empty()
    if question in (kept := st.session_state.get("win shares", {})):
        share = st.column_config.ProgressColumn("Share of wins", format="percent", max_value=1)
        st.dataframe(
            kept[question], alt="Each model's share of wins", column_config={"share of wins": share}
        )
