"""How much a ranking owes to the luck of the sample."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from dpd_core.inputs import InputError, check_number
from dpd_core.selection.candidates import Candidates
from dpd_core.selection.foci import Focus
from dpd_core.selection.ranking import NONPARAMETRIC


def win_shares(
    candidates: Candidates,
    focus: Focus,
    resamples: int = 200,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> pd.Series:
    """Each model's share of the wins over bootstrap resamples, at whichever alpha; largest first.

    `progress` is called after each resample with the fraction done. Groups are resampled apart.

    >>> import dpd_core as dpd
    >>> y = np.random.default_rng(1).exponential(size=100)
    >>> candidates = dpd.Candidates(y, ["exponential", "normal"], alphas=[0])
    >>> dpd.win_shares(candidates, dpd.Quantile(0.5), resamples=40).index[0]
    'exponential'
    """
    resamples = int(check_number(resamples, "resamples", 1, 100_000))
    rng = np.random.default_rng(seed)
    wins = Counter(dict.fromkeys([NONPARAMETRIC, *candidates.families], 0))
    for done in range(1, resamples + 1):
        y, *others = (rng.choice(sample.y, sample.n) for sample in candidates.samples)
        models, versus = candidates.families.values(), others[0] if others else None
        try:
            refitted = Candidates(y, models, candidates.alphas, versus, candidates.support)
            wins[refitted.rank(focus).best.model] += 1
        except InputError:
            # A resample of few or heavily tied values may be constant.
            wins["no ranking"] += 1
        if progress:
            progress(done / resamples)
    return pd.Series(dict(wins.most_common()), name="share of wins") / resamples
