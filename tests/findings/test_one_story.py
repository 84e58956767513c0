"""Whatever the data, no page says anything that the verdict does not."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from clusterreport import ValidationSession
from clusterreport.figures import CHARTS
from clusterreport.findings import cards, findings, overview
from tests.findings import made
from tests.report.exporting import Page, export

GAPS = {"noise": 0.0, "weak": 3.2, "strong": 12.0}  # between centres, in standard deviations
CASES = [
    (kind, extra, seed) for seed, extra in enumerate(["plain", "supplied", "history"]) for kind in GAPS
] + [("noise", "vanished", 3), ("weak", "plain", 4), ("weak", "supplied", 5)]
DISCOVERY = re.compile(
    r"worth adding|are firmer|sets (it|each \w+) apart|then and now|\b(grew|shrank|split into|appeared)\b|"
    r"real structure|(reasonable|strong) structure|falls into|"
    r"recommended one|\b(each|every|own) cluster(?!-free)\b",
    re.IGNORECASE,
)
JARGON = re.compile(r"partition|\bindex\b|\bindices\b", re.IGNORECASE)


def table(rng, gap, shift=0.0):
    k, width, n = rng.integers(2, 4), 3, rng.integers(100, 160)
    labels = rng.integers(k, size=n)
    values = rng.normal(size=(n, width)) + gap / 2**0.5 * np.eye(width)[labels] + [shift, 0, 0]
    return pd.DataFrame(values, columns=["spend", "visits", "age"]), labels


@cache
def generated(kind, extra, seed):
    rng = np.random.default_rng([seed, list(GAPS).index(kind)])
    rows, labels = table(rng, GAPS[kind], shift=1.5 * (extra == "history"))
    settings = {"algorithms": ["kmeans", "spectral"], "k": range(2, 5), "indices": ["silhouette", "dunn"]}
    if extra == "supplied":
        settings["partitions"] = {"mine": labels, "sliced": rows["age"].to_numpy() > 0}
    session = made.session(rows, **settings).run()
    for name in session.candidates().names:
        session.boundaries(name), session.resolutions(name)
    if extra in ("history", "vanished"):
        before = made.session(table(rng, GAPS["strong" if extra == "vanished" else kind])[0], **settings)
        session.compare(before)
        session.trend({"May": before}, "June")
    return session.results()


def said(found):
    return " ".join(f"{one.statement} {one.meaning} {one.next_step}" for one in found)


@pytest.mark.parametrize(
    ("sureness", "status", "words"),
    [
        ("high", "passed", "data falls into"),
        ("moderate", "caution", "probably falls"),
        ("low", "caution", "uncertain"),
    ],
)
def test_sureness_sets_the_headlines_words_and_colour(sureness, status, words):
    results = made.clustered()
    verdict = replace(results.verdict, table=results.verdict.table.assign(sureness=sureness))
    page = overview(replace(results, verdict=verdict))
    assert page.status == status and words in page.headline


def test_the_cases_reach_every_answer():
    tables = [generated(*case).verdict for case in CASES]
    assert {True, False} <= {verdict.has_structure for verdict in tables}
    surenesses = {word for one in tables if one.has_structure for word in one.table["sureness"]}
    assert {"low", "high"} <= surenesses


@pytest.mark.parametrize("case", CASES, ids=str)
def test_no_finding_on_any_candidate_contradicts_the_verdict(case):
    results = generated(*case)
    verdict = results.verdict
    for name, own in verdict.table.iterrows():
        page, found = overview(results, name), findings(results, name)
        is_backed = bool(verdict.has_structure and own["supported"])
        is_sure = is_backed and own["sureness"] == "high" and own["noun"] == "cluster"
        assert (page.status == "passed") == is_sure, name
        assert is_sure or not re.match(
            r"The data (falls|has clusters, and these [\w ]+(?<!probably) reflect)", page.headline
        )
        assert page.sureness == (own["sureness"] if verdict.has_structure else None)
        if not is_backed:
            passed = {one.code for one in found if one.status == "passed"}
            assert passed <= {"change", *(["structure", "win_rate"] if verdict.has_structure else [])}, name
            assert "are firmer" not in said(found)
            assert "passed" not in {card.stability.status for card in cards(results, name)}
        if verdict.has_structure is False:
            assert page.headline.startswith("No clusters were found") and page.noun == "group"
            assert not DISCOVERY.findall(said(found)), name
            assert not any(card.boundary for card in cards(results, name))
        if "dense_boundary" in verdict.doubts[name]:
            assert [one.status for one in found if one.code == "boundaries"] == ["caution"], name
        first = [page.headline, page.explanation, *page.next_steps, *(one.detail for one in page.answers)]
        first = " ".join([*first, said([*page.caveats, *filter(None, [page.change])])])
        assert not JARGON.findall(first), name
        assert not [one.name for one in results.candidates if one.algorithm and one.name in first]


@pytest.mark.parametrize("gap", GAPS)
def test_no_page_on_segments_contradicts_their_kind_or_the_test(gap, tmp_path):
    rows, _ = table(np.random.default_rng(0), GAPS[gap])
    session = made.session(rows, aim="segments", algorithms=None, k=range(2, 6), value="spend").run().cover()
    results, verdict = session.results(), session.verdict()
    assert (verdict.kind == "natural") == (gap == "strong") or gap == "weak"
    for name, own in verdict.table.iterrows():
        page = overview(results, name)
        is_natural, is_stable = own["kind"] == "natural", own["kind"] != "constructive"
        assert not is_natural or (verdict.has_structure and own["supported"] and own["separated"])
        assert ("natural groups" in page.headline) == is_natural != ("practical" in page.headline)
        assert (page.status == "passed") == (is_natural and own["sureness"] == "high")
        assert (page.answers[-1].status == "passed") == is_stable == (page.status != "caution")
        assert (page.answers[1].answer == "Yes") == bool(verdict.has_structure)
        assert "failed" not in {one.status for one in (*page.answers, *page.caveats)}
        first = [page.headline, page.explanation, *page.next_steps, *(one.detail for one in page.answers)]
        first = " ".join([*first, said(page.caveats)])
        assert not JARGON.findall(first) and (is_natural or "Merge" not in first), name
    if gap == "noise":
        page = Page(export(results, tmp_path / "report.html").read_text("utf-8"))
        assert not DISCOVERY.findall(page.text.replace("recommended one", ""))
        assert "One mass" not in page.text and "No natural clusters were found" in page.text


@pytest.mark.parametrize("case", [case for case in CASES if case[0] == "noise"][1:3], ids=str)
def test_a_whole_report_on_noise_reads_as_no_discovery(case, tmp_path):
    results = generated(*case)
    assert results.verdict.has_structure is False
    page = Page(export(results, tmp_path / "report.html").read_text("utf-8"))
    assert not DISCOVERY.findall(" ".join([page.text, *page.values("aria-label", "svg")]))


def test_a_change_in_one_cloud_is_a_shift():
    rng = np.random.default_rng(0)
    before, after = (
        made.session(pd.DataFrame({"spend": mean + 40 * noise(rng), "visits": noise(rng)}), k=[2, 3])
        for mean in (200, 240)
    )
    after.compare(before)
    after.trend({"May": before}, "June")
    results = after.results()
    assert "The data shifted: spend 200 to 240" in overview(results).change.statement
    assert results.comparison.events == [] and results.trend.table["change"].iloc[-1] == "shifted"
    assert not any(CHARTS[name].applies(results) for name in ("changes", "migration", "trend"))


def noise(rng):
    values = rng.normal(size=200)
    return values - values.mean()


def test_few_cuts_of_one_cloud_are_firmer_than_a_cloud():
    clouds = [np.random.default_rng(seed).normal(size=(500, 3)) for seed in range(4)]
    ranked = pd.concat(
        ValidationSession(cloud, algorithms="spectral", k=range(2, 11), **made.QUICK).ml().table
        for cloud in clouds
    )
    assert (ranked["advantage"] > 2 * ranked["advantage_se"]).mean() <= 0.05
