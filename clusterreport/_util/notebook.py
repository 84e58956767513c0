"""Whether someone is working in a notebook."""

import sys


def is_interactive_notebook() -> bool:
    """A cell that is run unattended, as by nbconvert, may not ask for input."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(getattr(shell, "kernel", None), "get_parent"):
        return False
    return bool(shell.kernel.get_parent().get("content", {}).get("allow_stdin"))  # type: ignore[union-attr]
