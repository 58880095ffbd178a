"""What every control owes its user."""

import pytest

from dpd_app import navigation
from tests.app.helpers import run, upload

KINDS = (
    *("selectbox", "multiselect", "button_group", "select_slider"),
    *("number_input", "date_input", "toggle", "file_uploader"),
)
FILE = "day;level;site;depth\n" + "".join(
    f"{day:02}.01.2024;{day % 7},5;{'AB'[day % 2]};{day * 3 % 11}\n" for day in range(1, 32)
)


def unexplained(app):
    controls = [control for kind in KINDS for control in app.get(kind)]
    return [control.proto.id for control in controls if not (control.label and control.proto.help)]


@pytest.mark.parametrize("name", navigation.PAGES)
def test_each_control_has_a_label_and_help(name):
    app = run(name, lesson=4)
    assert unexplained(app) == []
    if app.file_uploader:
        upload(app, FILE.encode())
        app.session_state["settings"].update(file_filter="day", group="site", bounded=True)
        assert len(app.run().date_input) == 2
        assert unexplained(app) == []
