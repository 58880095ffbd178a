"""The pilot of counts and yes/no responses: a penalised likelihood fit to the trusted points."""

from dataclasses import replace

import numpy as np

from dpd_core.curves.families.counts import Bernoulli, Counts
from dpd_core.curves.pilot.large import find_start
from dpd_core.curves.pilot.linear import GROUPS, Smooth, Smoother
from dpd_core.curves.pilot.noise import constant_shape
from dpd_core.curves.pilot.result import Pilot
from dpd_core.inputs import Floats

FLIP_GAIN = 2.0  # in log evidence, that it takes to believe in wrong answers
USUAL_TOSSES = 0.18  # their share, at most
REACH = 12.0  # of the pilot's η below 0, and above 0 for yes/no


def read_counts(t: Floats, z: Floats, family: Counts) -> Pilot:
    trust, features, correlation = np.ones(len(z)), t[:0], 0.0
    if isinstance(family, Bernoulli):
        eta, dispersion = np.full(len(z), np.log(z.mean() / (1 - z.mean()))), 1.0
    else:
        # Anscombe's transform gives counts a σ of 1, so the pilot of measurements can judge them.
        roots = find_start(t, 2 * np.sqrt(z + 3 / 8), False, least_sigma=1).pilot
        trust, features, correlation = roots.trust, roots.features, roots.correlation
        eta = np.log(np.maximum((roots.curve.values / 2) ** 2 - 1 / 4, 0.1))
        dispersion = roots.sigma**2

    fitter = _Fitter(Smoother(t, family.variance(eta), GROUPS), z, family)
    evidence, smooth = fitter.scan(
        eta, trust / (dispersion * (1 + correlation) / (1 - correlation))
    )
    if isinstance(family, Bernoulli):
        smooth, trust = fitter.allow_for_flips(smooth, evidence)
    # From here on the weights are those of a dispersion of 1.
    lam = smooth.lam * dispersion * (1 + correlation) / (1 - correlation)
    smooth = fitter.step(smooth.values, trust, lam)

    residuals = family.standardise(z, smooth.values, np.ones(1))
    freedom = max(trust.sum() - smooth.edf, 1)
    pearson = float(trust @ np.minimum(residuals**2, 25 * dispersion) / freedom)
    spread = not isinstance(family, Bernoulli) and pearson > 1 + 4 * np.sqrt(2 / freedom)
    sigma = pearson**0.5 if spread else 1.0
    smooth = replace(smooth, t=t)
    return Pilot(smooth, z, sigma, constant_shape, residuals / sigma, trust, features, correlation)


class _Fitter:
    def __init__(self, smoother: Smoother, z: Floats, family: Counts) -> None:
        self.smoother, self.z, self.family = smoother, z, family

    def step(self, eta: Floats, trust: Floats, lam: float) -> Smooth:
        """One step of Fisher scoring."""
        eta = np.clip(eta, -REACH, REACH if isinstance(self.family, Bernoulli) else 30)
        variance = self.family.variance(eta)
        return self.smoother(
            eta + (self.z - self.family.mean(eta)) / variance, trust * variance, lam
        )

    def scan(self, eta: Floats, trust: Floats) -> tuple[float, Smooth]:
        """The fit of highest evidence, from stiff to flexible, and that evidence."""
        space, edf = self.smoother.space, self.smoother.space.free + 0.01
        fits: list[tuple[float, Smooth]] = []
        while not fits or edf < min(len(self.z) / 3, 2 * space.most_edf, 3000):
            smooth = self._converge(eta, trust, space.lam_for(edf) * trust.mean())
            fits.append((self._evidence(smooth, trust * self._log_f(smooth)), smooth))
            edf *= 2
        _, smooth = max(fits, key=lambda fit: fit[0])
        for _ in range(4):
            smooth = self.step(smooth.values, trust, smooth.next_lam(1))
        fits.append((self._evidence(smooth, trust * self._log_f(smooth)), smooth))
        return max(fits, key=lambda fit: fit[0])

    def allow_for_flips(self, plain: Smooth, evidence: float) -> tuple[Smooth, Floats]:
        """The fit and the trust if some share of the answers are coin tosses, by EM."""
        best = evidence + FLIP_GAIN, plain, np.ones(len(self.z))
        # Wrong answers bend the plain fit to level off, so the rival starts stiff and steep.
        for lam in (self.smoother.space.lam_range[1], plain.lam):
            smooth = self._converge(plain.values, best[2], lam)
            eta, share = 2 * smooth.values, 0.1
            for _ in range(20):
                either = (1 - share) * np.exp(self.family.log_probability(self.z, eta)) + share / 2
                trust = 1 - share / 2 / either
                smooth, share = self.step(eta, trust, lam), 1 - trust.mean()
                eta, lam = smooth.values, smooth.next_lam(1)
            # A steep curve has small weights, which would make its flexibility look cheap.
            cost = smooth.penalty + self.smoother(eta, plain.weights, smooth.lam).complexity
            # Many coin tosses cannot be told from a chance that levels off, and are less likely.
            gain = np.log(either).sum() - cost / 2 - (share / USUAL_TOSSES) ** 6
            if gain > best[0]:
                best = gain, smooth, trust
        return best[1:]

    def _converge(self, eta: Floats, trust: Floats, lam: float) -> Smooth:
        for _ in range(8):
            smooth = self.step(eta, trust, lam)
            moved = smooth.weights @ (smooth.values - eta) ** 2
            eta = np.minimum(smooth.values, eta + 3)  # Newton overshoots an exponential
            if moved < 0.5:
                break
        return smooth

    def _log_f(self, smooth: Smooth) -> Floats:
        return self.family.log_probability(self.z, smooth.values)

    def _evidence(self, smooth: Smooth, log_likelihoods: Floats) -> float:
        """Laplace's approximation to the log marginal likelihood."""
        return float(log_likelihoods.sum() - (smooth.penalty + smooth.complexity) / 2)
