"""The notebook view of a session. Its findings, charts and tables are the report's."""

from clusterreport.widgets.library import open_library

# First of all, so that the page starts Plotly while the kernel imports the rest and builds the view.
open_library()

from clusterreport.widgets.explorer import Explorer, show  # noqa: E402

__all__ = ["Explorer", "show"]
