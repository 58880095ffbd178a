"""Links: what they carry, and that no value in one can do harm."""

from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from dpd_app import link
from tests.app.helpers import choose, frame, offered_link, run, upload, visit

PLAIN = st.text() | st.booleans() | st.integers(-(10**15), 10**15) | st.floats(-1e300, 1e300)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.dictionaries(st.text(min_size=1), PLAIN | st.lists(PLAIN, max_size=4), max_size=5))
def test_settings_survive_the_trip(values):
    query = dict(parse_qsl(link.encode(values), keep_blank_values=True))
    assert repr(link.decode(query)) == repr(values)


@pytest.mark.parametrize(
    "value", ["NaN", "1e999", "9" * 400, "null", '{"a":1}', "[[1]]", '"\\ud800"', "a" * 5000]
)
def test_only_plain_values_get_in(value):
    assert link.decode({"odd": value, "fine": "1"}) == {"fine": 1}


@pytest.mark.parametrize(
    ("page", "changes"),
    [
        ("curves", {"curve_curve": "peak", "curve_n": 50, "curves_alpha": 0.1, "order": 1}),
        ("curves", {"source": "example", "example": "engel", "engel_log_x": True}),
        ("densities", {"source": "example", "example": "paulsen", "densities_smoothness": 2}),
        ("distributions", {"family": "student-t", "fixed": ["df"], "fixed_df": 4.0}),
        ("selection", {"focus": "Quantile", "selection_p": 0.7, "models": ["laplace"]}),
    ],
)
def test_a_link_restores_the_page(page, changes):
    app = run(page, **changes)
    assert frame(visit(page, offered_link(app))) == frame(app) != frame(run(page))


@pytest.mark.parametrize("page", ["data", "curves", "densities", "distributions", "selection"])
@pytest.mark.parametrize("value", ["1000000000", "word", '[1,"a"]'])
def test_values_that_no_control_offers_give_way_to_defaults(page, value):
    names = "source shape curve_n sample_n curve_seed sample_seed band order largest_alpha focus"
    query = "&".join(f"{name}={value}" for name in [*names.split(), "fixed", "bounded", "family"])
    assert frame(visit(page, query)) == frame(run(page))


def test_a_repeated_choice_is_fitted_once():
    app = visit("selection", link.encode({"models": ["normal"] * 300}))
    assert app.multiselect(key="models").value == ["normal"]


def test_a_link_to_an_upload_asks_for_the_file_and_keeps_the_settings():
    content = b"t;a;b\n" + b"".join(b"%d;1;%d,5\n" % (k, k * k % 17 + k) for k in range(40))
    app = run("curves")
    upload(app, content + b"40;1;-999\n", "secret.csv")
    choose(app, file_y="b", file_missing=["-999"], file_log_y=True)
    choose(app, curves_alpha=0.05)

    other = visit("curves", offered_link(app))
    assert "secret.csv" in other.info[0].value
    assert not other.get("bidi_component")
    upload(other, content + b"40;1;-999\n", "secret.csv")
    assert frame(other) == frame(app)
    assert frame(other)["sliders"]["alpha"]["text"] == "0.05"

    choose(app, source="simulation")
    assert "secret" not in offered_link(app)


def test_a_page_that_does_not_use_the_upload_says_nothing_of_it():
    app = AppTest.from_string("from dpd_app import link; link.show()")
    app.session_state["settings"] = {"source": "file", "file_name": "a", "group": "b", "lesson": 2}
    assert offered_link(app.run()) == "lesson=2"
