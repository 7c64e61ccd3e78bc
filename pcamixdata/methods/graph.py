"""R's `graph` argument: the one place where a method calls a later folder."""

from pcamixdata.results.analysis import Result


def draw_all(result: Result, axes: tuple[int, int] = (1, 2)) -> None:
    from pcamixdata.plotting.dispatch import plot_all

    plot_all(result, axes)
