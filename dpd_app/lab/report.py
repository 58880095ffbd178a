"""A study on the page: its progress, the stop button, the chart so far, and the downloads."""

import dataclasses
import functools

import streamlit as st

import dpd_core as dpd
from dpd_app import settings, text
from dpd_app.lab.findings import Views
from dpd_app.lab.jobs import Order, Watch
from dpd_app.live import Frame, Readout, live_chart

HEIGHT = 400
_WATCH = "study watch"
_BARS = Readout("Bars reach 1.96 Monte Carlo standard errors each way.", "")
_HEADINGS = {
    "share": "Contamination",
    "estimator": "Estimator",
    "alpha": "α",
    "samples": "Samples",
    "wins": "Chosen",
    "error": "Error",
    "error_se": "Its standard error",
    "clean_error": "Error from the clean target",
    "root_fic": "Reported error",
    "coverage": "Coverage",
    "whole_coverage": "Whole-curve coverage",
    "width": "Band width",
    "alpha_used": "Mean α",
}
_FORMATS = dict.fromkeys(("share", "wins", "coverage", "whole_coverage"), "percent")
_FORMATS["samples"] = "%d"


def show(order: Order, views: Views) -> None:
    """Run the order in place of this user's last one, and follow it."""
    watch = st.session_state.get(_WATCH)
    if watch is None or watch.job.order != order:
        forget()
        watch = st.session_state[_WATCH] = Watch(order)
    watch.refresh()
    view = settings.view("study_view", {title: about for title, (_, about) in views.items()})
    polling = watch.active

    @st.fragment(run_every=1 if polling else None)
    def follow() -> None:
        watch.refresh()
        if watch.active != polling:
            st.rerun()  # only a run of the whole page starts or ends the timer
        _status(watch)
        if result := watch.result:

            def draw(_: object) -> Frame:
                return dataclasses.replace(views[view][0](result), readouts=[_BARS])

            live_chart("study", [], draw, depends_on=(order, result.done), view=view, height=HEIGHT)
            text.show_notes(result.notes)
        else:
            st.space(HEIGHT)

    follow()
    if watch.result and not polling:
        _table(watch.result)
    with st.expander("The same study in Python"):
        st.code(script(order))


def forget() -> None:
    """Stop following this user's study."""
    if watch := st.session_state.pop(_WATCH, None):
        watch.stop()


def script(order: Order) -> str:
    """The library call that gives the same numbers."""
    arguments = "".join(
        f"    {name}={_code(value)},\n" for name, value in vars(order.study).items()
    )
    return (
        f"import dpd_core as dpd\n\nstudy = dpd.{type(order.study).__name__}(\n{arguments})\n"
        f"result = dpd.run_study(study, {order.repeats}, seed={order.seed})\nprint(result)"
    )


def _code(value: object) -> str:
    if isinstance(value, dpd.Focus):
        return f"dpd.{type(value).__name__}({', '.join(map(repr, vars(value).values()))})"
    return repr(value)


def _status(watch: Watch) -> None:
    result, total = watch.result, watch.job.order.repeats
    done = result.done if result else 0
    state = "Stopped at" if watch.stopped else "Running:" if watch.active else "Finished:"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(done / total, f"{state} {done:,} of {total:,} repeats")
        if watch.stopped:
            st.button("Continue", icon=":material/play_arrow:", on_click=watch.resume)
        else:
            st.button("Stop", icon=":material/stop:", on_click=watch.stop, disabled=done == total)
        for label, name, holds in (
            ("Summary CSV", "table", "A row for each contamination and estimator"),
            ("Samples CSV", "runs", "A row for each sample and estimator, with its seed"),
        ):
            st.download_button(
                label, functools.partial(_csv, result, name),
                f"study-{name}.csv", "text/csv", key=f"study {name}", help=f"{holds}, so far.",
                on_click="ignore", icon=":material/download:", disabled=result is None,
            )  # fmt: skip
    if watch.failed:
        st.error("The study was interrupted. Continue starts it again.", icon=":material/error:")


def _csv(result: dpd.StudyResult | None, name: str) -> str:
    return getattr(result, name).to_csv(index=False)


def _table(result: dpd.StudyResult) -> None:
    listing = st.expander("Table", key="study table view", on_change="rerun")
    if listing.open:
        columns = {
            name: st.column_config.NumberColumn(heading, format=_FORMATS.get(name, "%.3g"))
            for name, heading in _HEADINGS.items()
        }
        listing.dataframe(
            result.table[[name for name in _HEADINGS if name in result.table]],
            hide_index=True,
            placeholder="",
            alt="The study's results for each contamination and estimator",
            column_config=columns | {"estimator": _HEADINGS["estimator"]},
        )
