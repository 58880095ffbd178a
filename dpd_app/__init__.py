"""What the dashboard's pages share. A page is a script in `pages/`, listed in `navigation`:

    data = page.sample_data("Distributions")   # the heading, with the source switch

    @per_dataset
    def fitted(data: Dataset, family: str, alpha: float) -> Model:
        return dpd.fit_distribution(data.y, family, alpha=alpha)

    family = settings.choice("Family", "family", ["normal", "gamma"])

    def draw(values: Values) -> Frame:
        model = fitted(data, family, values["alpha"])
        return Frame(some_figure(model), "One sentence on what happened.")

    values = live_chart("fit", [alpha_slider(start=0.25)], draw, data=data, depends_on=family)
    text.show_notes(fitted(data, family, values["alpha"]).notes)

| Module | Job |
|---|---|
| `page` | A page's heading and its data set |
| `dataset` | The data set, and the cache of what is computed from it |
| `source`, `designs` | The controls that choose the data; simulation presets |
| `upload`, `reading` | The user's file, and how it is read |
| `columns`, `filters` | The columns, rows and logs to take from a file or an example |
| `export`, `code` | The Download button with its files; source for its script |
| `settings` | Controls whose values follow the user from page to page |
| `link` | The link that restores any page from its settings; `link.show()` offers it |
| `live` | The chart that follows its sliders while they are dragged |
| `text` | Users' text, shown literally |

An `InputError` raised anywhere in a page becomes a plain message, so pages catch nothing.
"""
