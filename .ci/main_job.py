"""The demo, the widget's Run and a notebook, in the working folder, with whatever is installed."""

import subprocess
import sys
from pathlib import Path

from sklearn.datasets import load_wine

from clusterreport import ValidationSession


def command(*arguments):
    subprocess.run([sys.executable, "-m", "clusterreport", *arguments], check=True)


command("demo", "-o", "demo.html", "-o", "demo.pdf")
assert "3 clusters" in Path("demo.html").read_text(encoding="utf-8")

load_wine(as_frame=True).data.to_csv("wine.csv", index=False)
session = ValidationSession("wine.csv", progress=False)
view = session.widget().press("run").wait()
for tab in ("Clusters", "Soft", "Hard", "ML", "Stability"):
    view.go(tab).wait()
assert session.results().verdict.has_structure

command("notebook", "wine.csv", "-o", "wine.ipynb")
assert "3 clusters" in Path("wine.html").read_text(encoding="utf-8")
