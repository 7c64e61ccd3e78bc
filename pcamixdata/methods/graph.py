"""R's `graph` argument: the one place where a method calls a later folder."""

from typing import Any


def draw_all(result: Any, axes: tuple[int, int] = (1, 2)) -> None:
    from pcamixdata.plotting.dispatch import plot_all

    plot_all(result, axes)
