"""Seconds for the other inputs and actions, at a usual size and at ten times that.

python benchmarks/everything_else.py [rows]

The last column is the larger size's time over the smaller's: under 10 grows more slowly than the table.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from generated_kinds import KINDS
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from clusterreport import ValidationSession, score

PAGES = {
    "Verdict": ["Structure test", "Gap", "Candidates", "All findings"],
    "Soft": ["Silhouette", "Index over k", "Hartigan", "Vote", "All values"],
    "Hard": ["Against the null", "Over k"],
    "ML": ["Ranking", "Confusion", "Noise curve"],
    "Stability": ["Per cluster", "Consensus", "Borderline rows"],
    "Clusters": ["Cards", "Profile heatmap", "Flow over k", "Dendrogram"],
}
FEATURES = {
    "default": {},
    "boundaries": {"partitions": "cut"},
    "segments with value": {"aim": "segments", "value": "revenue"},
    "weights": {"weights": "weight"},
    "texts": {"text": "remark"},
}


def seconds(work, *arguments, **keywords):
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def whole_run(data, **settings):
    return ValidationSession(data, progress=False, **settings).run()


def table(n, seed):
    points, labels = make_blobs(
        n, 8, centers=np.random.default_rng(0).normal(0, 4, (4, 8)), random_state=seed
    )
    return pd.DataFrame(points).add_prefix("column "), labels


def inputs(n):
    for kind, make in KINDS.items():
        data, settings = make(np.random.default_rng(0), n, 3)
        yield f"run: {kind}", seconds(whole_run, data, **settings)
    points, labels = table(n, 0)
    yield "run: scikit-learn's KMeans", seconds(whole_run, points, algorithms=KMeans())
    yield "run: supplied labels", seconds(whole_run, points, partitions=labels)
    yield "score", seconds(score, points, labels)


def features(n, folder):
    """Each through the API, the command and the widget's Run, from a file to an HTML report."""
    points, labels = table(n, 0)
    rng, file, page = np.random.default_rng(1), folder / "customers.csv", folder / "customers.html"
    words = np.array([f"word{chr(97 + one % 26)}{chr(97 + one // 26)}" for one in range(400)])
    points.assign(
        revenue=rng.lognormal(labels / 2),
        weight=rng.uniform(0.5, 2, n),
        remark=[" ".join(words[rng.integers(100, size=12) + 80 * own]) for own in labels],
        cut=2 * labels + (points["column 0"] > points["column 0"].groupby(labels).transform("median")),
    ).to_csv(file, index=False)
    extras = ["revenue", "weight", "remark", "cut"]
    for title, settings in FEATURES.items():
        settings = settings | {"exclude": [name for name in extras if name not in settings.values()]}
        flags = [
            part for name, value in settings.items() for part in (f"--{name}", ",".join(np.atleast_1d(value)))
        ]
        command = [sys.executable, "-m", "clusterreport", "run", file, "-o", page, *flags]
        fresh = partial(ValidationSession, file, progress=False, **settings)
        yield f"{title}: API", seconds(lambda new=fresh: new().export(page))
        yield f"{title}: command", seconds(subprocess.run, command, check=True, capture_output=True)
        yield f"{title}: widget", seconds(lambda new=fresh: new().widget().press("run").wait())
    session = whole_run(file, partitions="cut", exclude=extras[:3])
    yield "merge", seconds(session.merge)
    yield "export: sql", seconds(session.export, folder / "rules.sql")


def actions(n, folder):
    session, later = whole_run(table(n, 0)[0]), whole_run(table(n, 1)[0])
    for suffix in ("html", "pdf", "json", "xlsx"):
        yield f"export: {suffix}", seconds(session.export, folder / f"report.{suffix}")
    saved = folder / "saved.clusterreport"
    yield "save", seconds(session.save, saved)
    yield "load", seconds(ValidationSession.load, saved)
    yield "compare", seconds(later.compare, session)
    yield "assign", seconds(session.assign, table(n, 2)[0])
    yield from widget_actions(session)


def widget_actions(session):
    """Each is a first visit, so nothing comes from the widget's cache of charts."""
    yield "widget: open", seconds(session.widget)
    view = session.widget()
    redraws = [seconds(view.go, tab, page) for tab, pages in PAGES.items() for page in pages]
    changes = {
        ("Verdict", "Summary"): [{"candidate": "ward-6"}, {"y_axis": 2}],
        ("Soft", "Vote"): [{"vote_dunn": False}],
        ("Hard", "Against the null"): [{"index": "dunn"}, {"null": "unimodal"}, {"alpha": 0.1}],
        ("Clusters", "Cards"): [{"candidate": "gmm-7"}, {"name": "Loyal"}],
        ("Compare",): [{"other": "ward-3"}],
    }
    for place, settings in changes.items():
        view.go(*place)
        redraws += [seconds(view.set, **setting) for setting in settings]
    yield "widget: median redraw", np.median(redraws)
    yield "widget: slowest redraw", max(redraws)


def main(n):
    with tempfile.TemporaryDirectory() as name:
        columns = {
            rows: dict([*inputs(rows), *features(rows, Path(name)), *actions(rows, Path(name))])
            for rows in (100, n, 10 * n)
        }
    times = pd.DataFrame(columns).drop(columns=100)  # the smallest size only warms up
    print(times.assign(growth=times[10 * n] / times[n]).round(2).to_string())


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000)
