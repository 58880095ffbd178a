"""Python source for the script that reproduces a page.

Values enter the source only through `repr`, and never in a comment, so users' text stays text.
"""

import numpy as np

WIDTH = 100


def literal(value: object) -> str:
    """Source for a number, text, None, or a list or tuple of those."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    return repr(value.item() if isinstance(value, np.generic) else value)


def call(start: str, /, *sources: str, **values: object) -> str:
    """`start(sources, name=value)`. The sources are code already; the values become literals."""
    parts = [*sources, *(f"{name}={literal(value)}" for name, value in values.items())]
    line = f"{start}({', '.join(parts)})"
    if len(line) <= WIDTH:
        return line
    return "".join([f"{start}(\n", *(f"    {part},\n" for part in parts), ")"])
