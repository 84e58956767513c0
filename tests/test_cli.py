import os
import signal
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from clusterreport import ValidationSession
from clusterreport.cli.flags import overrides, parse
from clusterreport.errors import Status
from clusterreport.report.options import ReportOptions
from clusterreport.settings import Settings
from tests.recurring.conftest import folder  # noqa: F401
from tests.recurring.months import QUICK, command, customers, read_json

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def no_analysis(monkeypatch):
    monkeypatch.setattr(ValidationSession, "candidates", lambda _: pytest.fail("the analysis started"))


def given(*words):
    return overrides(parse(["run", *words]))


def test_run_prints_the_verdict_and_writes_every_output(capsys):
    outputs = ["r.html", "r.pdf", "r.json", "r.xlsx", "r.clusterreport"]
    flags = [word for name in outputs for word in ("-o", name)]
    assert command("run", "data.csv", *QUICK, "--summary", "--title", "{name} {braces}", *flags) == 0
    assert "The data has clusters" in capsys.readouterr().out
    assert "<h1>data {braces}</h1>" in Path("r.html").read_text(encoding="utf-8")
    assert Path("r.pdf").read_bytes().startswith(b"%PDF") and Path("r.xlsx").read_bytes().startswith(b"PK")
    assert read_json("r.json")["verdict"]["k"] == ValidationSession.load("r.clusterreport").verdict().k == 3


def test_the_verdict_is_printed_once_and_before_the_slower_analyses(monkeypatch, capsys):
    ml = ValidationSession.ml
    monkeypatch.setattr(ValidationSession, "ml", lambda session: print("ML") or ml(session))
    assert command("run", "data.csv", *QUICK) == 0
    first, *rest = capsys.readouterr().out.splitlines()
    assert "The data has clusters" in first and "ML" in rest and first not in rest


def test_demo_needs_no_file():
    assert command("demo", *QUICK, "--sections", "summary") == 0
    assert "178 rows" in Path("clusterreport-demo.html").read_text(encoding="utf-8")


def test_every_setting_and_report_option_is_a_flag(capsys):
    with pytest.raises(SystemExit):
        command("run", "--help")
    shown = capsys.readouterr().out
    for key in (*fields(Settings), *fields(ReportOptions)):
        assert f"--{key.name.replace('_', '-')}" in shown


@pytest.mark.parametrize(
    ("words", "settings"),
    [
        (["--k", "2-4"], {"k": [2, 3, 4]}),
        (["--k", "2..4"], {"k": [2, 3, 4]}),
        (["--k=2,3,5"], {"k": [2, 3, 5]}),
        (["--n_null", "9", "--n-jobs", "-1"], {"n_null": 9, "n_jobs": -1}),
        (["--id_column=my_id", "--no_header"], {"id_column": "my_id", "header": False}),
        (["--features", 'a, "b,c"', "--features", "d"], {"features": ["a", "b,c", "d"]}),
        (["--ordinal", "size=S,M", "--alpha", ".1"], {"ordinal": {"size": ["S", "M"]}, "alpha": 0.1}),
        (["--scheduler", "tcp://127.0.0.1:8786"], {"scheduler": "tcp://127.0.0.1:8786"}),
    ],
)
def test_spellings_of_flags(words, settings):
    assert given(*words)["settings"] == settings


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "COMMAND"),
        ("rum data.csv", "Did you mean 'run'"),
        ("run", "No data was given"),
        ("run absent.csv", "no such file"),
        ("run data.csv data.csv", "use batch"),
        ("run data.csv --algoritms ward", "Did you mean '--algorithms'"),
        ("run data.csv --k 5-2", "2-10"),
        ("run data.csv --k 2-999999999", "limit"),
        ("run data.csv --alpha nan", "alpha"),
        ("run data.csv --n-null many", "whole number"),
        ("run data.csv --truth spemd", "Did you mean 'spend'"),
        ("run data.csv --date 2027-02-30", "YYYY-MM-DD"),
        ("run data.csv --check structur", "Did you mean 'structure'"),
        ("run data.csv --check silhouette", "needs a bound"),
        ("run data.csv --check agreement=0.8", "history or previous"),
        ("run data.csv --previous data.csv", "not a saved session"),
        ("run data.csv -o r.html -o absent/r.pdf", "does not exist"),
        ("run data.csv -o r.html -o r.htm", "Did you mean '.html'"),
        ("run data.csv -o data.csv", "Cannot write"),
        ("run data.csv -o r.html -o ./R.html", "another output"),
        ("run data.csv -o {nmae}.html", "Did you mean '{name}'"),
        ("run data.csv -o r.html --logo absent.png", "absent.png"),
        ("run data.csv --history data.csv", "Cannot make the folder"),
    ],
)
@pytest.mark.usefixtures("no_analysis")
def test_bad_input_is_one_line_before_the_analysis(words, cause, capsys):
    assert command(*words.split()) == 2
    printed = capsys.readouterr()
    assert cause in printed.err and printed.err.count("\n") == 1 and not printed.out
    assert [file.name for file in Path().iterdir()] == ["data.csv"]


@pytest.mark.usefixtures("no_analysis")
def test_no_output_replaces_an_input(capsys):
    customers(0).to_excel("data.xlsx", index=False)
    Path("ours.html").write_text("{{ title }}")
    Path("link.json").hardlink_to("data.csv")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert command("run", "data.xlsx", "-o", "data.xlsx") == 2
    assert command("run", "data.csv", "-o", "link.json") == 2
    assert command("run", "data.csv", "--template", "ours.html", "-o", "ours.html") == 2
    assert capsys.readouterr().err.count("an input") == 3
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_failed_check_is_1_and_a_crash_is_not(monkeypatch, capsys):
    assert command("run", "data.csv", *QUICK, "--check", "k=4-5", "-o", "r.json") == 1
    assert "[failed]" in capsys.readouterr().out and Path("r.json").exists()
    monkeypatch.setattr(ValidationSession, "run", lambda *_: 1 / 0)
    assert command("run", "data.csv") == 3
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_names_cannot_steer_the_terminal(capsys):
    name = "\x1b[2J\x07\nWrote nothing\u202e"
    table = customers(0)
    table[name] = (table["visits"] > 20).map({True: "a", False: "b"})
    table.to_parquet("odd.parquet")
    assert (
        command(
            "run", "odd.parquet", "--partitions", f'"{name}"', "--n-null", "19", "--k", "2", "--no-progress"
        )
        == 0
    )
    assert command("run", "odd.parquet", "--truth", "absent") == 2
    printed = "".join(capsys.readouterr())
    assert printed.count(r"\x1b[2J\x07\nWrote nothing\u202e") >= 2
    assert all(line.isprintable() for line in printed.split("\n"))


def test_help_imports_nothing_heavy():
    words = [sys.executable, "-X", "importtime", "-m", "clusterreport", "batch", "--help"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--by" in done.stdout and "argparse" in imported
    assert not imported & {"numpy", "pandas", "jinja2", "numba", "matplotlib", "tomlkit", "sklearn"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT to send")
def test_an_interrupt_stops_cleanly_and_keeps_the_earlier_report():
    Path("r.html").write_text("earlier")
    words = [sys.executable, "-m", "clusterreport", "run", "data.csv", "--n-null", "10000", "-o", "r.html"]
    # A process that runs in the background hands an ignored SIGINT on to its children.
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(words, stderr=subprocess.PIPE, **heeding) as process:
        try:
            process.stderr.read(1)  # the progress bar
            process.send_signal(signal.SIGINT)
            printed = process.communicate(timeout=120)[1].decode(errors="replace")
        finally:
            process.kill()
    assert process.returncode == 130 and "stopped" in printed and "Traceback" not in printed
    assert Path("r.html").read_text() == "earlier" and len(list(Path().iterdir())) == 2


def test_labels_that_lost_are_named_and_fail_their_check(capsys):
    customers(0).assign(segment=["a", "b"] * 75).to_csv("data.csv", index=False)
    assert command("run", "data.csv", *QUICK, "--partitions", "segment", "--check", "supported") == 1
    printed = capsys.readouterr().out
    assert "“segment” are not shown to capture" in printed and "on kmeans-3 instead" in printed


def test_a_template_that_fails_costs_only_its_own_output(capsys):
    Path("ours.html").write_text("{{ cards[3].name }}")
    assert command("run", "data.csv", *QUICK, "--template", "ours.html", "-o", "a.html", "-o", "a.json") == 2
    printed = capsys.readouterr().err
    assert "Could not write a.html" in printed and "Wrote a.json" in printed
    assert read_json("a.json")["verdict"]["k"] == 3 and not Path("a.html").exists()


@pytest.mark.usefixtures("no_analysis")
def test_a_file_of_another_kind_is_not_saved_over(capsys):
    Path("r.clusterreport").write_text("mine")
    assert command("run", "data.csv", "-o", "r.clusterreport") == 2
    assert "not a saved session" in capsys.readouterr().err


def test_the_command_and_the_report_agree_on_labels_that_halve_a_cluster(capsys):
    rows = customers(0)
    halves = np.where(rows["visits"] > 20, 2 + (rows["spend"] > 300), rows["spend"] > 300)
    rows.assign(cut=halves).to_csv("data.csv", index=False)
    assert command("run", "data.csv", *QUICK, "--partitions", "cut", "-o", "r.json") == 0
    printed, report = capsys.readouterr().out, read_json("r.json")
    told = next(one["statement"] for one in report["findings"] if one["code"] == "supplied")
    assert "cut through a dense stretch" in told and told.removeprefix("The supplied labels") in printed
    assert f"Sureness: {report['verdict']['sureness']}." in printed
    assert report["summary"]["answers"][2]["answer"].lower() == report["verdict"]["sureness"]


def test_an_error_that_an_interrupt_caused_counts_as_a_stop():
    error = RuntimeError()
    assert Status.of(error) == Status.ERROR
    error.__cause__ = KeyboardInterrupt()
    assert Status.of(error) == Status.STOPPED
