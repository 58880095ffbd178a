"""The density power divergence from a family to data, and its derivatives.

Each row of `theta` (m × p) is a separate fit, at the same row of `alpha` (m × 1).
"""

from collections.abc import Iterator

import numpy as np

from dpd_core.distributions.family import Family, Score, columns
from dpd_core.distributions.sample import Points
from dpd_core.inputs import Floats

# Values handled at a time: memory stays flat, and the work stays in the processor's cache.
BLOCK = 2048


def divergence(family: Family, data: Points, alpha: Floats, theta: Floats) -> tuple[Floats, Floats]:
    """∫ f^(1+α)/(1 + α) − mean f^α/α, and its gradient, −mean ψ.

    That is the usual objective over 1 + α. At α = 0 it is the negative log-likelihood.
    """
    integral, xi = family.integrals(alpha, *columns(theta))
    value, gradient = integral / (1 + alpha), np.concatenate(xi, axis=-1)
    robust = alpha > 1e-7
    for z, shares in _blocks(data):
        log_f = family.logpdf(z, *columns(theta))
        weight = np.exp(alpha * log_f)
        gain = np.where(robust, weight, log_f) @ shares
        value = value - gain[:, None] / np.where(robust, alpha, 1)
        gradient = gradient - _weighted(weight, family.score(z, *columns(theta))) @ shares
    return value[:, 0], gradient


def psi(family: Family, z: Floats, alpha: Floats, theta: Floats) -> Floats:
    """ψ(z) = f^α·u − ξ, of shape m × p × len(z)."""
    weight = np.exp(np.where(alpha > 0, alpha * family.logpdf(z, *columns(theta)), 0))
    xi = np.stack(family.integrals(alpha, *columns(theta))[1], axis=-2)
    return _weighted(weight, family.score(z, *columns(theta))) - xi


def psi_products(family: Family, data: Points, alpha: Floats, theta: Floats) -> Floats:
    """K = mean ψ·ψᵀ."""
    products = np.zeros(theta.shape + theta.shape[-1:])
    for z, shares in _blocks(data):
        values = psi(family, z, alpha, theta)
        products += (values * shares) @ values.mT
    return products


def curvature(family: Family, data: Points, alpha: Floats, theta: Floats) -> Floats:
    """The empirical J = −mean ∂ψ/∂θ = ∂ξ/∂θ − mean f^α·(α·u·uᵀ + ∂u/∂θ)."""
    z, shares = data
    weight = np.exp(alpha * family.logpdf(z, *columns(theta))) * shares
    nearby, steps = stencil(family, theta, 1e-5)
    u = np.stack(family.score(z, *columns(nearby)), axis=-2)
    if not weight.all():
        u = np.where(weight[:, None] == 0, 0, u)
    xi = np.concatenate(family.integrals(alpha, *columns(nearby))[1], axis=-1)
    slopes = central_differences(xi - (u @ weight[..., None])[..., 0], steps)
    outer = (u[0] * (alpha * weight)[:, None]) @ u[0].mT
    return (slopes + slopes.mT) / 2 - outer


def stencil(family: Family, theta: Floats, size: float) -> tuple[Floats, Floats]:
    """θ, θ + hⱼ and θ − hⱼ for each parameter j, along a new first axis; and the steps h."""
    steps = size * units(family, theta)
    p = theta.shape[-1]
    moves = np.concatenate([np.zeros((1, p)), np.eye(p), -np.eye(p)])
    return theta + moves[:, None] * steps, steps


def central_differences(values: Floats, steps: Floats) -> Floats:
    """Derivatives, m × p × k, from k values at each point of a stencil."""
    p = steps.shape[-1]
    return (values[1 : p + 1] - values[p + 1 :]).swapaxes(0, 1) / (2 * steps[..., None])


def units(family: Family, theta: Floats) -> Floats:
    return np.concatenate(family.units(*columns(theta)), axis=-1)


def _weighted(weight: Floats, score: Score) -> Floats:
    """f^α·u. A weight of 0 wins over a score that has overflowed."""
    product = np.stack([weight * u for u in score], axis=-2)
    return product if weight.all() else np.where(weight[:, None] == 0, 0, product)


def _blocks(data: Points) -> Iterator[tuple[Floats, Floats]]:
    for first in range(0, data.values.size, BLOCK):
        yield data.values[first : first + BLOCK], data.shares[first : first + BLOCK]
