"""The live chart: sliders and a Plotly figure that follows them while they are dragged.

    def draw(values: Values) -> Frame:
        fit = automatic.refit(alpha=values["alpha"])
        return Frame(curve_figure(fit), f"{fit.is_outlier.sum()} points are set aside.")

    sliders = [alpha_slider(automatic=automatic.alpha)]
    values = live_chart("curves", sliders, draw, data=data, depends_on=(order, kernel))
    st.dataframe(table_for(values["alpha"]))  # catches up when the slider is released

While a slider moves, the browser asks for frames over a socket of its own and the page's script
does not run. So `draw` runs on a server thread, outside the session:

- It must not call Streamlit or read settings. Read them before, and use them by closure.
- It must give one answer for one set of values. Frames are kept, and computed ahead.
- It should take a few milliseconds. Put slow work in a `per_dataset` function.
- An `InputError` that it raises is shown in place of the sentence.

Only the attributes of traces that changed are sent. Redrawing is fastest when the layout stays
the same, with both axis ranges fixed, and plain lines or markers change only in x and y. So put
changing numbers in `Frame.readouts`, not in the legend or the titles.

To let a click on a trace set sliders, give the trace `meta={"sets": {"x": "lam", "y": "alpha"}}`,
which names the slider for each coordinate (or for `customdata`).
With `points=Points(...)` the user can also drag and add points, which arrive in `values.points`.
`still_chart` shows a figure without sliders. A button with `data-save="png"` or `"svg"`, anywhere
on the page, downloads the first chart as it is on screen.
"""

from dpd_app.live.component import live_chart, still_chart
from dpd_app.live.frames import Frame, Readout
from dpd_app.live.points import Points
from dpd_app.live.sliders import Slider, Values, alpha_slider, log_stops

__all__ = [
    "Frame",
    "Points",
    "Readout",
    "Slider",
    "Values",
    "alpha_slider",
    "live_chart",
    "log_stops",
    "still_chart",
]
