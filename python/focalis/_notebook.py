"""Several documents in a notebook."""

from ._arguments import Documents, records_of
from ._render import FRAME_HEIGHT, viewer_frame


class View:
    """What a notebook displays as the viewer."""

    def __init__(self, frame: str) -> None:
        self._frame = frame

    def _repr_html_(self) -> str:
        return self._frame

    def __repr__(self) -> str:
        return '<a view for a notebook; elsewhere use focalis.write(documents, "report.html")>'


def show(documents: Documents, *, height: int = FRAME_HEIGHT) -> View:
    """The viewer, so many pixels high. End a cell with it, or pass it to `display`."""
    return View(viewer_frame(records_of(documents), height))
