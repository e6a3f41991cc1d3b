"""The report in a notebook, from which the selection comes back."""

from pathlib import Path

try:
    import anywidget
    import traitlets
except ImportError:
    raise ImportError("a selection comes back only with anywidget: pip install anywidget") from None


class ReportWidget(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")
    html = traitlets.Unicode().tag(sync=True)
    height = traitlets.Int().tag(sync=True)
    sandbox = traitlets.Unicode().tag(sync=True)
    #: The selected rows, as little-endian 32-bit numbers.
    rows = traitlets.CBytes().tag(sync=True)

    def __repr__(self) -> str:
        return "<gasmap.Report>"
