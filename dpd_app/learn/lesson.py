"""What a lesson is made of."""

from collections.abc import Callable
from dataclasses import dataclass

HEIGHT = 350  # of a chart, so that the words under it fit on a projector's 768 lines


@dataclass(frozen=True)
class Lesson:
    """The texts are Markdown, and must hold wherever the sliders are. What depends on the
    sliders belongs in the chart's own sentence, worked out from the numbers drawn."""

    name: str
    question: str
    chart: Callable[[], object]
    explanation: str
    exercise: str
    formula: str
    next_page: tuple[str, str]  # a page that goes further, and the link's label
