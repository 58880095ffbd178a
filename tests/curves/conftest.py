import numpy as np
import pytest

import dpd_core as dpd


@pytest.fixture(params=[dpd.fit_spline, dpd.fit_kernel], ids=["spline", "kernel"])
def smooth(request):
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(11)


@pytest.fixture
def wave(rng):
    """Makes x, y and the truth: a sine with noise of 0.2, and a share of points raised by 2."""

    def make(n, share=0.1):
        x = rng.random(n)
        truth = np.sin(6 * x)
        return x, truth + rng.normal(0, 0.2, n) + 2 * (rng.random(n) < share), truth

    return make
