"""What the dashboard's pages share. A page is a script in `pages/`, listed in `navigation`:

    data = page.sample_data("Distributions")   # the heading, with the source switch

    @per_dataset
    def fitted(data: Dataset, family: str, alpha: float) -> Model:
        return dpd.fit_distribution(data.y, family, alpha=alpha)

    family = settings.choice("Family", "family", ["normal", "gamma"], help="The law to fit.")

    def draw(values: Values) -> Frame:
        model = fitted(data, family, values["alpha"])
        return Frame(some_figure(model), "One sentence on what happened.")

    values = live_chart("fit", [alpha_slider(start=0.25)], draw, data=data, depends_on=family)
    text.show_notes(fitted(data, family, values["alpha"]).notes)

| Module | Job |
|---|---|
| `launcher`, `server`, `navigation` | The command, the server's routes, and the list of pages |
| `page` | A page's heading and its data set |
| `dataset`, `cache` | The data set, and the cache of what is computed from it |
| `source`, `designs` | The controls that choose the data; simulations |
| `upload`, `reading` | The user's file, and how it is read |
| `columns`, `filters`, `variable` | The columns, rows, logs and bounds to take from a table |
| `settings` | Controls whose values follow the user from page to page |
| `link` | The link that restores any page from its settings; `link.show()` offers it |
| `live` | The chart that follows its sliders while they are dragged |
| `text`, `listings` | Users' text, shown literally; tables of what a fit sets aside |
| `export`, `code` | The Download button with its files; source for its script |
| `curves`, `densities`, `distributions`, `selection`, `lab`, `learn` | What that page shows |

An `InputError` raised anywhere in a page becomes a plain message, so pages catch nothing.
"""
