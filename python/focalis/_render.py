"""Records in one of the output formats, in memory."""

import html
from collections.abc import Iterable

from . import _native

FRAME_HEIGHT = 520


def render(records: Iterable[str], format: str) -> bytes:
    writer = _native.Writer(None, format, None)
    for record in records:
        writer.write(record)
    return writer.finish()[0]


def viewer_frame(records: Iterable[str], height: int = FRAME_HEIGHT) -> str:
    """The viewer's page, in a frame from which it cannot reach the notebook."""
    page = html.escape(render(records, "html").decode())
    return (
        f'<iframe title="Focalis" sandbox="allow-scripts" srcdoc="{page}"'
        f' style="width: 100%; height: {height:d}px; border: 0"></iframe>'
    )
