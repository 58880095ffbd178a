"""Robust estimation by density power divergence."""

from dpd_core.curves import *  # noqa: F403
from dpd_core.data import *  # noqa: F403
from dpd_core.densities import *  # noqa: F403
from dpd_core.distributions import *  # noqa: F403
from dpd_core.inputs import InputError as InputError
from dpd_core.selection import *  # noqa: F403
from dpd_core.studies import *  # noqa: F403
