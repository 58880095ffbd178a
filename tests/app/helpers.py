"""Runs the pages' scripts without a browser."""

import json
from urllib.parse import parse_qsl

from streamlit.testing.v1 import AppTest

from dpd_app import navigation


def _page(script):
    import runpy

    from dpd_app import link, text
    from dpd_core import InputError

    link.restore()
    try:
        runpy.run_path(script)
    except InputError as error:
        text.show_error(error)


def _app(name):
    script = str(navigation.SITE / "pages" / f"{name}.py")
    return AppTest.from_function(_page, args=[script], default_timeout=60)


def run(name, **settings):
    """A page in a new session with these settings."""
    app = _app(name)
    app.session_state["settings"] = {}
    return choose(app, **settings)


def visit(name, query):
    """A page in a new session that began at a link."""
    app = _app(name)
    app.query_params.update(parse_qsl(query, keep_blank_values=True))
    assert not app.run().exception
    return app


def choose(app, **settings):
    app.session_state["settings"].update(settings)
    assert not app.run().exception
    return app


def upload(app, content, name="mine.csv"):
    assert not app.file_uploader[0].set_value((name, content, "text/csv")).run().exception


def frame(app):
    """The sentence, readouts and slider readings of the page's chart."""
    parts = json.loads(app.get("bidi_component")[0].proto.json)["parts"]
    info = json.loads(parts["info"])
    assert "error" not in info
    return info


def offered_link(app):
    """The query of the link that the page offers."""
    return app.code[0].value.partition("?")[2]
