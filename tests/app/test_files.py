"""The user's file on the Data page: what was decided, and changing it."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.app.helpers import choose, frame, run, upload

SITES = b"site,day,level\n" + b"".join(
    b"%s,2024-01-%02d 12:00,%d\n" % (b"north" if k % 2 else b"south", k + 1, k) for k in range(31)
)


def given(content, name="mine.csv"):
    app = run("data")
    upload(app, content, name)
    return app


def preview(app):
    return app.dataframe[-1].value


def control(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_decisions_are_stated_and_an_open_one_has_a_switch():
    app = given(b"Export\nday;level\n01/02/2024;1,5\n02/02/2024;2,5\n03/02/2024;4\n")
    assert "semicolons, decimal comma, day first, header in row 2" in app.caption[0].value
    assert len(app.warning) == 1
    assert preview(app)["day"].dt.month.tolist() == [2, 2, 2]
    control(app.selectbox, "Dates").set_value(False).run()
    assert preview(app)["day"].dt.month.tolist() == [1, 2, 3]
    assert not app.warning
    control(app.button, "Decide for me again").click().run()
    assert preview(app)["day"].dt.month.tolist() == [2, 2, 2]


def test_a_choice_that_spoils_the_file_keeps_the_last_reading():
    app = given(b"a;b\n1;2\n3;4\n5;7\n")
    control(app.selectbox, "Separator").set_value("|").run()
    assert "The last reading stays" in app.error[0].value
    assert preview(app)["b"].tolist() == [2, 4, 7]


def test_one_files_format_is_not_forced_on_the_next():
    app = given(b"a;b\n1;1.250\n2;2.500\n3;3.125\n")
    control(app.selectbox, "Decimal mark").set_value(",").run()
    assert preview(app)["b"].tolist() == [1250, 2500, 3125]
    upload(app, b"a;b\n1;1.5\n2;2.250\n3;3.125\n", "next.csv")
    assert preview(app)["b"].tolist() == [1.5, 2.25, 3.125]


def test_sheets_and_unusable_cells():
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        pd.DataFrame({"batch": [7]}).to_excel(book, sheet_name="Notes", index=False)
        cells = pd.DataFrame({"dose": [1, 2, 3, 4], "signal": [2.5, "<0.1", 4.5, 6]})
        cells.to_excel(book, sheet_name="Data", index=False, startrow=2)
    app = given(content.getvalue(), "lab.xlsx")
    assert app.dataframe[0].value.to_numpy().tolist() == [[5, "signal", "<0.1"]]
    control(app.selectbox, "Sheet").set_value("Notes").run()
    assert preview(app)["batch"].tolist() == [7]


def test_pasted_cells_and_a_refusal_that_keeps_them():
    app = run("data")
    app.text_area[0].set_value("only\twords\nand\tmore")
    control(app.button, "Use these cells").click().run()
    assert "no column of numbers" in app.error[0].value
    assert app.text_area[0].value.startswith("only")
    app.text_area[0].set_value("dose\tsignal\n1\t2,5\n2\t3,5\n3\t9")
    control(app.button, "Use these cells").click().run()
    assert preview(app)["signal"].tolist() == [2.5, 3.5, 9]


def test_missing_codes_and_logs():
    app = given(b"x,y\n1,-999.0\n2,0\n3,1\n4,100\n")
    control(app.multiselect, "Codes for missing values").select("-999").run()
    control(app.toggle, "Log of y").set_value(True).run()
    np.testing.assert_array_equal(preview(app)["log(y)"], [np.nan, np.nan, 0, np.log(100)])
    assert "count as missing: 1, first in row 3" in app.info[0].value
    assert "log(y) against x" in frame(app)["sentence"]


@pytest.mark.parametrize(
    ("column", "kept", "levels"),
    [
        ("site", {"file_keep_site": ["north"]}, range(1, 31, 2)),
        ("level", {"file_keep_level_from": 3, "file_keep_level_to": 5}, [3, 4, 5]),
        ("day", {"file_keep_day_to": "2024-01-03"}, [0, 1, 2]),
        ("day", {"file_keep_day_to": "never"}, range(31)),
    ],
)
def test_filters_keep_the_files_row_numbers(column, kept, levels):
    app = choose(given(SITES), file_filter=column, **kept)
    assert preview(app)["level"].to_dict() == {level + 2: level for level in levels}


def test_a_filter_that_leaves_nothing_can_be_undone():
    app = choose(given(SITES), file_filter="level", file_keep_level_from=99)
    assert "no row where" in app.error[0].value
    control(app.number_input, "From").set_value(29).run()
    assert len(preview(app)) == 2
