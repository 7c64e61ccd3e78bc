"""Drawing a scene with matplotlib."""

from io import BytesIO

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pcamixdata.plotting.scenes.scene import Scene
from pcamixdata.plotting.static.painter import Painter


def draw(scene: Scene, ax: Axes) -> None:
    Painter(scene, ax).paint()


def as_figure(scene: Scene, figure: Figure | None = None) -> Figure:
    """Draw a scene alone in an empty figure: by default a new one, which pyplot does not know."""
    figure = Figure() if figure is None else figure
    figure.set_size_inches(scene.size)
    figure.set_layout_engine("constrained", h_pad=0.1, w_pad=0.1)
    draw(scene, figure.add_subplot())
    return figure


def as_png(scene: Scene, dpi: float = 150) -> bytes:
    as_figure(scene).savefig(image := BytesIO(), format="png", dpi=dpi)
    return image.getvalue()
