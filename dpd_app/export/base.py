"""What a page must say about its result."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import pandas as pd

from dpd_app.dataset import Dataset
from dpd_app.live import Frame

# Tables by their file's name: the label of each one's button, and the function that builds it.
Files = dict[str, tuple[str, Callable[[], pd.DataFrame]]]


class Export(ABC):
    """A page's result at its present settings. Any text in it is shown literally."""

    title: str  # the page's
    main_view: str  # the name of the view that `verdict` draws
    data: Dataset

    @abstractmethod
    def verdict(self) -> Frame:
        """The page's main chart, with its sentence."""

    @abstractmethod
    def settings(self) -> dict[str, object]:
        """What was fitted and how, under plain headings."""

    @abstractmethod
    def notes(self) -> list[str]:
        """The notes on the fit. Those on the data are added."""

    @abstractmethod
    def listings(self) -> dict[str, pd.DataFrame]:
        """The report's tables, by title."""

    @abstractmethod
    def files(self) -> Files:
        """The CSV files."""

    @abstractmethod
    def code(self) -> list[str]:
        """Statements that repeat the fit and print it, given `dpd`, `np`, `frame`, `x` and `y`."""
