import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest

from clusterreport import ValidationSession
from clusterreport.recurring.parts import safe_names
from tests.recurring.months import QUICK, command, customers, read_json
from tests.report.browsing import opened

pytestmark = pytest.mark.usefixtures("folder")
FLAGS = [*QUICK, "--k", "3", "-o", "out/{name}.json"]


def files(*names):
    for seed, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        customers(seed, n=60).to_csv(name, index=False)
    return names


def redone(capsys):
    lines = capsys.readouterr().out.splitlines()[:-1]
    return [line.partition(":")[0] for line in lines if "kept from before" not in line and line[0] != " "]


def links():
    return list(
        map(unquote, re.findall(r'<a href="(.*?)"', Path("out/index.html").read_text(encoding="utf-8")))
    )


def test_names_are_safe_distinct_and_do_not_depend_on_the_others():
    labels = ["North East", "收入", "a/b", "a-b", "a:b", "../..", "", "x", "X", "index", "nul.a", "é" * 300]
    names = safe_names(labels, labels)
    assert names[:2] == labels[:2] and len({name.casefold() for name in names}) == len(labels)
    assert all(re.fullmatch(r"\w[\w -]*", name) and len(name.encode()) < 100 for name in names)
    assert "index" not in names and safe_names(["a:b", "a-b"], ["a:b", "a-b"]) == [names[4], names[3]]


def test_the_index_and_the_command_say_how_sure_each_verdict_is(browser, capsys):
    customers(0, [(20, 10)]).to_csv("cloud.csv", index=False)
    assert (
        command("batch", "data.csv", "cloud.csv", *QUICK, "--candidate", "kmeans-5", "-o", "out/{name}.json")
        == 0
    )
    printed = capsys.readouterr().out
    sureness = read_json("out/data.json")["summary"]["answers"][2]["answer"].lower()
    assert sureness != "high" and f"Its sureness: {sureness}." in printed and "has clusters, but" in printed
    with opened(browser, Path("out/index.html").resolve(), viewport={"width": 390, "height": 700}) as page:
        assert page.locator(".cr-badge.cr-caution").inner_text() == f"Clusters, {sureness} sureness"
        assert page.locator(".cr-badge.cr-failed").inner_text() == "No clusters"
        assert page.get_by_text("The best candidate").bounding_box()["width"] > 300


def test_one_failure_does_not_stop_the_rest(monkeypatch, capsys):
    files("one/a.csv", "two/a.csv", "crash.csv")
    Path("empty.csv").write_text("")
    real = ValidationSession.run
    monkeypatch.setattr(
        ValidationSession,
        "run",
        lambda self, _: 1 / 0 if self.dataset.notes.source == "crash.csv" else real(self),
    )
    assert command("batch", "empty.csv", "one/a.csv", "crash.csv", "two/a.csv", "absent.csv", *FLAGS) == 3
    assert len({read_json(Path("out", link))["data"]["fingerprint"] for link in links()}) == len(links()) == 2
    index = Path("out/index.html").read_text(encoding="utf-8")
    assert "ZeroDivisionError" in index and "no such file" in index and "bad input: 2" in index
    assert capsys.readouterr().err.count("\n") == 3


def test_groups_get_their_own_rows_history_and_status(capsys):
    groups = {"<b>north</b>": customers(0, n=60), None: customers(1, [(0, 0)], 70)}
    table = pd.concat([part.assign(region=name) for name, part in groups.items()], ignore_index=True)
    table.to_csv("all.csv", index=False)
    words = ["batch", "all.csv", "--by", "region", *FLAGS, "--check", "structure", "--history", "runs"]
    assert command(*words, "--date", "2027-01-31") == 1
    assert [read_json(Path("out", link))["data"]["n_rows"] for link in links()] == [60, 70]
    assert "&lt;b&gt;north" in Path("out/index.html").read_text(encoding="utf-8")
    assert len(list(Path("runs").glob("*/2027-01-31.clusterreport"))) == 2
    capsys.readouterr()
    table.loc[0, "spend"] += 1
    table.to_csv("all.csv", index=False)
    assert command(*words, "--date", "2027-01-31") == 1, "a kept report keeps its failed check"
    assert redone(capsys) == ["<b>north</b>"]


def test_a_killed_batch_resumes_and_redoes_only_what_changed(capsys):
    words = ["batch", *files("a.csv", "b.csv", "c.csv"), *FLAGS]
    with subprocess.Popen([sys.executable, "-m", "clusterreport", *words], stdout=subprocess.PIPE) as process:
        first = process.stdout.readline()
        process.kill()
    assert first.startswith(b"a.csv: done") and "Not run yet" in Path("out/index.html").read_text(
        encoding="utf-8"
    )
    stamp = Path("out/a.json").stat().st_mtime_ns
    assert command(*words) == 0 and redone(capsys) in (["b.csv", "c.csv"], ["c.csv"])
    assert Path("out/a.json").stat().st_mtime_ns == stamp and links() == ["a.json", "b.json", "c.json"]

    assert command("batch", "a*.csv", "b.csv", *FLAGS, "--no-progress") == 0 and redone(capsys) == []
    customers(9, n=60).to_csv("b.csv", index=False)
    Path("out/c.json").write_text("{}")
    assert command(*words) == 0 and redone(capsys) == ["b.csv", "c.csv"]
    assert command("batch", "a.csv", *FLAGS, "--alpha", "0.1") == 0 and redone(capsys) == ["a.csv"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a.xlsx -o r.html", "Put {name}"),
        ("a.xlsx data.csv -o {name}.xlsx --index all.html", "an input"),
        ("data.csv -o {name}.html --index data.html", "another output"),
        ("data.csv -o {name}.html", "not written by this command"),
        ("data.csv --by regoin", "Unknown by column"),
        ("a.xlsx data.csv --by spend", "Give one"),
        ("*.tsv", "No file matches"),
    ],
)
def test_a_bad_batch_is_refused_before_it_starts(words, cause, capsys):
    Path("a.xlsx").write_text("mine")
    Path("index.html").write_text("mine")
    assert command("batch", *words.split()) == 2 and cause in capsys.readouterr().err
    assert sorted(file.name for file in Path().iterdir()) == ["a.xlsx", "data.csv", "index.html"]


def test_dated_files_are_not_taken_for_a_series(capsys):
    words = ["batch", *files("2026-01.csv", "2026-02.csv"), *FLAGS, "--history", "h", "--check", "unchanged"]
    for _ in ("made", "kept"):
        assert command(*words) == 0
        printed = capsys.readouterr().out
        assert printed.count("[not checked]") == 2 and "not compared with each other" in printed


def test_na_and_blanks_are_two_groups(capsys):
    table = customers(0, n=120)
    table.assign(area=np.resize(["NA", ""], len(table))).to_csv("all.csv", index=False)
    assert command("batch", "all.csv", "--by", "area", *FLAGS) == 0
    assert redone(capsys) == ["NA", "(no value)"]


@pytest.mark.parametrize("by", [[], ["--by", "area"]])
def test_a_later_run_reads_percentages_as_the_first_runs_shares(by):
    table = customers(0, n=60).assign(area="north")
    table["rate"] = np.random.default_rng(0).uniform(0.1, 0.6, len(table)).round(2)
    written = table.assign(rate=table["rate"].map("{:.0%}".format))
    for date, month in {"2024-01-31": table, "2024-02-29": written}.items():
        month.to_csv("north.csv", index=False)
        assert command("batch", "north.csv", *by, "--history", "runs", "--date", date, *FLAGS) == 0
    later = ValidationSession.load("runs/north/2024-02-29.clusterreport")
    assert later.dataset.table["rate"].tolist() == pytest.approx(table["rate"].tolist())
