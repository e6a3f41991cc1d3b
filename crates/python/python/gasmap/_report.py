"""The interactive report, in a notebook or a file."""

import html
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HEIGHT = 720
#: The page can neither reach the notebook nor leave it.
SANDBOX = "allow-scripts allow-downloads"


class Report:
    """One page of HTML that needs no network. As a cell's last value, it shows in the notebook.

    Attributes
    ----------
    html : str

    Examples
    --------
    >>> import gasmap
    >>> X = np.random.default_rng(0).normal(size=(200, 5))
    >>> gasmap.Atlas().fit(X).report().html[:15]
    '<!doctype html>'
    """

    def __init__(self, html: str) -> None:
        self.html = html
        self._widget: Any = None

    def __repr__(self) -> str:
        return f"<gasmap.Report of {len(self.html) / 1e6:.1f} MB; show it in a notebook, or save it>"

    @property
    def widget(self) -> Any:
        """The notebook's widget, whose trait ``rows`` changes with the selection. It needs anywidget."""
        if self._widget is None:
            from ._widget import ReportWidget

            self._widget = ReportWidget(html=self.html, height=HEIGHT, sandbox=SANDBOX)
        return self._widget

    @property
    def selection(self) -> NDArray[np.int64]:
        """The numbers of the rows that are now selected in the notebook, from 0. It needs anywidget."""
        return np.frombuffer(self.widget.rows, "<u4").astype(np.int64)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page.

        Parameters
        ----------
        path : str or path
            Such as ``"report.html"``.
        """
        Path(path).write_bytes(self.html.encode())

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if find_spec("anywidget"):
            return self.widget._repr_mimebundle_(**options)
        style = f"width: 100%; height: {HEIGHT}px; border: 0"
        return {"text/html": f'<iframe sandbox="{SANDBOX}" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'}
