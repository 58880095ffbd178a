import pandas as pd
import pytest

from dpd_core.data.reading import read_table

MOMENTS = pd.to_datetime(["2024-01-05 00:30", "2024-01-31 12:00", "2024-11-02 17:45"])


def read(cells, name="when", **options):
    lines = [f"{name};y", *(f"{cell};{k}" for k, cell in enumerate(cells)), ""]
    return read_table("\n".join(lines).encode(), **options)


@pytest.mark.parametrize(
    "day",
    [
        *["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y"],
        *["%d-%m-%Y", "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%d%b%Y"],
    ],
)
@pytest.mark.parametrize("time", ["", " %H:%M", "T%H:%M:%S.000Z", " %I:%M:%S %p", " %H:%M+0200"])
def test_spellings(day, time):
    table = read(MOMENTS.strftime(day + time))
    assert list(table.frame["when"]) == list(MOMENTS if time else MOMENTS.normalize())
    assert not table.doubts


def test_an_open_order_is_shown_and_can_be_set():
    cells = ["01/02/2024", "01/03/2024", "01/04/2024"]
    doubt = read(cells).doubts["dayfirst"]
    assert "1 February 2024" in doubt
    assert "2 January 2024" in doubt
    for dayfirst, expected in [(True, "2024-02-01"), (False, "2024-01-02")]:
        table = read(cells, dayfirst=dayfirst)
        assert (table.frame["when"].iloc[0], table.doubts) == (pd.Timestamp(expected), {})


@pytest.mark.parametrize(("spelling", "dayfirst"), [("%d/%m/%Y", True), ("%m/%d/%Y", False)])
def test_an_open_order_is_read_so_that_time_runs_one_way(spelling, dayfirst):
    days = pd.date_range("2024-01-01", "2024-04-12")
    table = read(days[days.day <= 12].strftime(spelling))
    assert table.options["dayfirst"] == dayfirst
    assert "dayfirst" in table.doubts


def test_one_late_row_settles_the_order():
    table = read(["01/02/2024"] * 2000 + ["01/13/2024"])
    assert (table.options["dayfirst"], table.doubts) == (False, {})


def test_each_column_follows_its_own_evidence():
    frame = read_table(b"a,b,c\n01/02/2024,01/02/2024,1\n01/03/2024,01/13/2024,2\n").frame
    assert list(frame["a"].dt.month) == list(frame["b"].dt.month) == [1, 1]


def test_a_two_digit_year_in_front_is_noticed():
    cells = ["24/01/30", "24/01/31", "24/02/01"]
    table = read(cells)
    assert list(table.frame["when"]) == list(pd.date_range("2024-01-30", periods=3))
    assert "dayfirst" in table.doubts
    assert read(cells, dayfirst=True).frame["when"].iloc[0] == pd.Timestamp("2030-01-24")


def test_times_of_day_run_on_past_midnight():
    assert read(["23:30", "23:45", "00:15"]).frame["when"].tolist() == [23.5, 23.75, 24.25]


def test_impossible_dates_are_listed():
    table = read(["28.02.2023", "30.02.2023", "soon", "01.03.2023", ""])
    assert table.unusable["row"].tolist() == [3, 4]
    assert table.frame["when"].count() == 2


def test_a_change_of_offset_keeps_the_spacing():
    when = read(["2024-03-31T01:00+01:00", "2024-03-31T03:00+02:00"]).frame["when"]
    assert when.diff().iloc[1] == pd.Timedelta(hours=1)


@pytest.mark.parametrize("text", ["day,time,y\n2024-01-05,7:30,1\n", "time y\n2024-01-05 7:30 1\n"])
def test_date_and_time_in_two_columns(text):
    assert read_table(text.encode()).frame["time"].iloc[0] == pd.Timestamp("2024-01-05 07:30")


def test_numbers_are_dates_only_under_that_name():
    for cells in (["45296", "45322"], ["20240105", "20240131"]):
        assert list(read(cells, "Date").frame["Date"]) == list(MOMENTS.normalize()[:2])
        assert read(cells, "income").frame["income"].tolist() == list(map(float, cells))
