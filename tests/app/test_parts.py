import gc
import json
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from dpd_app import text
from dpd_app.cache import Cache
from dpd_app.dataset import Dataset, per_dataset, with_second_predictor
from dpd_app.live import Frame, Slider, Values, alpha_slider
from dpd_app.live.frames import Scene
from dpd_core import InputError
from dpd_core.plots import style


@per_dataset
def scaled(data, factor):
    return data.y * factor


def dataset(values):
    return Dataset("a.csv", pd.DataFrame({"y": values}), "y", private=True)


def test_one_changed_value_in_a_large_file_changes_the_result():
    values = np.zeros(100_000)
    first = dataset(values)
    values[61_803] = 1
    assert scaled(first, 2) is scaled(first, 2)
    assert (scaled(first, 2).sum(), scaled(dataset(values), 2).sum()) == (0, 2)


def test_results_go_with_their_data():
    data = dataset([1.0, 2.0])
    result = weakref.ref(scaled(data, 3))
    del data
    gc.collect()
    assert result() is None


def test_a_second_predictor_makes_other_data():
    one = Dataset("a.csv", pd.DataFrame({"u": [1, 2], "v": [3, 4], "y": [5, 6]}), "y", "u")
    two = with_second_predictor(one, "v")
    assert (one.x.tolist(), two.x.to_numpy().tolist()) == ([1, 2], [[1, 3], [2, 4]])
    assert two.token != one.token
    assert scaled(two, 2) is not scaled(one, 2)


def test_the_cache_forgets_what_was_used_longest_ago():
    cache, computed = Cache(2), []
    for key in "abacab":
        cache.get(key, lambda key=key: computed.append(key))
    assert computed == list("abcb")


def test_threads_that_want_one_result_compute_it_once():
    cache, calls, together = Cache(2), [], threading.Barrier(4)

    def ask(_):
        together.wait()
        return cache.get("key", lambda: calls.append(1) or np.sort(np.arange(500_000)[::-1]))

    with ThreadPoolExecutor(4) as pool:
        assert len({id(result) for result in list(pool.map(ask, range(4)))}) == 1
    assert calls == [1]


@pytest.mark.parametrize(
    "word", ["![a](b)", "<b>", "**b**", "$x$", ":smile:", "“www.a.org”", "a@b.org", "http://a", "#"]
)
def test_markup_becomes_code(word):
    assert text.literal(f"see {word}") == f"see ` {word} `"


def test_ordinary_sentences_are_left_alone():
    sentence = "Dropped 3 of 1,200 rows (0.25%), at α = −0.5; it's “max_temp °C”."
    assert text.literal(sentence) == sentence
    assert text.literal("a`b") == "`` a`b ``"


def test_a_browser_cannot_ask_for_values_beyond_the_stops():
    sliders = [alpha_slider(automatic=0.123), Slider("k", "K", [1, 2, 3])]
    assert Values(sliders, {"alpha": 10**6, "k": -4}) == {"alpha": 1, "k": 1}
    values = Values(sliders, {"alpha": None, "k": 1})
    assert (values["alpha"], values.or_auto("alpha"), values.or_auto("k")) == (0.123, "auto", 2)


@pytest.mark.parametrize(("shared", "draws"), [(True, 1), (False, 2)])
def test_only_public_frames_are_shared_between_users(shared, draws):
    calls = []

    def draw(values):
        calls.append(values)
        return Frame(style.figure([]))

    for _user in range(2):
        Scene([alpha_slider()], draw, ("sharing", shared), shared).parts({"alpha": 3})
    assert len(calls) == draws


@pytest.mark.parametrize(
    ("error", "shown"), [(InputError("Too few."), "Too few."), (KeyError("x"), text.UNEXPECTED)]
)
def test_a_frame_that_fails_becomes_a_message(error, shown):
    def draw(values):
        raise error

    parts = Scene([alpha_slider()], draw, None, False).parts({"alpha": 0})
    assert json.loads(parts["info"])["error"] == shown
