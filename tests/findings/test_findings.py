import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import clusterreport
from clusterreport._util.text import short
from clusterreport.analyses.verdict.verdict import decide
from clusterreport.data.columns.roles import Role
from clusterreport.figures import CHARTS, View
from clusterreport.findings import cards, findings, methods_text, overview, references
from clusterreport.findings.remarks import WORDS
from clusterreport.findings.wording import listed, percent
from tests.findings import made


def by_code(results, candidate=None):
    found = findings(results, candidate)
    assert len({finding.code for finding in found}) == len(found)
    return {finding.code: finding for finding in found}


def page_text(results):
    page = overview(results)
    parts = [page.headline, page.explanation, *page.next_steps]
    parts += [f"{answer.answer} {answer.detail}" for answer in page.answers]
    return " ".join(parts + [f"{one.statement} {one.meaning}" for one in page.caveats])


def with_runners_up(results, names):
    parts = results.candidates, results.structure, replace(results.recommendation, runners_up=names)
    return replace(results, verdict=decide(*parts, results.stability, results.hard, lambda _: False))


def with_notes(results, **notes):
    return replace(results, dataset=replace(results.dataset, notes=replace(results.dataset.notes, **notes)))


def test_clear_clusters_are_announced_with_their_evidence():
    results = made.clustered()
    found, page = by_code(results), overview(results)
    assert page.headline == "The data falls into 3 clusters."
    assert [answer.answer for answer in page.answers] == ["Yes", "3", "High"]
    assert {found[code].status for code in ("structure", "support", "stability", "silhouette")} == {"passed"}
    assert found["structure"].number == results.verdict.p_value
    assert found["truth"].number == pytest.approx(1) and "closely" in found["truth"].statement
    assert "-3" in found["identical"].statement
    assert "range_edge" not in found and "override" not in found


def test_noise_gets_no_language_of_discovery():
    results = made.noise()
    page = overview(results)
    assert page.headline == "No clusters were found."
    assert "a convenience, not a discovery" in page.explanation
    assert page.noun == "group" and not re.search(r"\d+ clusters", page_text(results))
    assert "passed" not in {finding.status for finding in findings(results)}
    assert "passed" not in {
        grade.status for card in cards(results) for grade in (card.silhouette, card.stability)
    }


@pytest.mark.parametrize("make", [made.clustered, made.noise, made.hostile])
def test_page_one_has_no_index_jargon(make):
    assert not re.search(
        r"silhouette|hartigan|jaccard|rand\b|\brho|\bnull|\bnan\b", page_text(make()), re.IGNORECASE
    )


def test_a_withheld_verdict_never_looks_like_a_pass():
    results = made.session(made.blobs()[0], n_null=5, k=[2, 3]).run().results()
    page = overview(results)
    assert page.status == "not_checked" and results.verdict.withheld in page.explanation
    assert [answer.answer for answer in page.answers] == ["Not checked", "3, unconfirmed", "Not checked"]
    assert "passed" not in {finding.status for finding in findings(results)}


def test_a_session_is_described_at_every_stage():
    session = made.session(made.blobs()[0], k=[2, 3])
    assert overview(session.results()).status == "not_checked" and cards(session.results()) == []
    session.soft()
    assert by_code(session.results(), "kmeans-3")["silhouette"].status == "note"
    assert cards(session.results(), "kmeans-3")[0].stability.word == "not checked"
    session.verdict()
    assert "ML ranking" in by_code(session.results())["not_run"].statement
    assert "Frigau" not in " ".join(methods_text(session.results()))


def test_clusters_in_the_data_are_told_from_labels_that_miss_them():
    table, labels = made.blobs()
    results = made.session(table, partitions={"shuffled": np.random.default_rng(0).permutation(labels)})
    results = results.run().results()
    found = by_code(results)
    assert (found["structure"].status, found["support"].status) == ("passed", "failed")
    assert (
        overview(results).headline == "The data has clusters, but these labels are not shown to capture them."
    )
    assert found["stability"].status == "caution" and overview(results).answers[2].answer == "Low"


def test_an_override_comes_first_and_looking_is_no_override():
    chosen = made.choosing(made.clustered(), candidate="kmeans-5")
    assert overview(chosen).caveats[0].statement.startswith("The analyst overrode the recommendation")
    assert "analyst chose kmeans-5" in " ".join(methods_text(chosen))
    assert "analyst" not in by_code(made.clustered(), "kmeans-5")["override"].statement
    twin = made.clustered().candidates.agreeing(made.clustered().verdict.best)[0]
    assert "override" not in by_code(made.choosing(made.clustered(), candidate=twin))


def test_page_one_says_how_supplied_labels_fared():
    table, labels = made.blobs()
    partitions = {"merged": labels // 2, "shuffled": np.random.default_rng(0).permutation(labels)}
    session = made.session(table, partitions=partitions, algorithms=["kmeans"], k=[2, 3, 4])
    session.verdict()
    crowded = with_notes(session.results(), skewed={"age": 4.0}, n_outliers=3, transformed=("height",))
    told = overview(crowded).caveats[0]
    assert "“merged” capture real structure" in told.statement
    assert "“shuffled” are not shown to capture" in told.statement
    assert told.meaning == "None of them was the division recommended." and "kmeans-3" in told.detail
    assert "supplied" not in by_code(made.clustered())


def test_the_headline_follows_boundaries_and_an_unfavoured_override():
    results = made.clustered()
    cut = overview(made.choosing(results, candidate="kmeans-5"))
    assert cut.headline == "The data has clusters, but these 5 groups are not all distinct."
    assert cut.status == "caution" and "real structure" not in cut.explanation
    alone = with_runners_up(results, ())
    merged = overview(made.choosing(alone, candidate="ward-2"))
    assert merged.status == "caution" and "favours another division" in merged.headline
    assert merged.answers[2].answer != "High"
    hinted = with_runners_up(results, ("ward-4", "ward-2"))
    assert ["favours another" in overview(hinted, name).headline for name in ("ward-4", "ward-2")] == [
        True,
        False,
    ]


def test_a_more_stable_candidate_that_is_not_eligible_is_explained():
    results = made.noise()
    rival = next(one.name for one in results.candidates.distinct if one.name != results.verdict.best)
    table, scores = results.verdict.table.copy(), results.stability.table.copy()
    table.loc[rival, "eligible"], scores.loc[rival, "stability"] = False, 1.0
    verdict, stability = replace(results.verdict, table=table), replace(results.stability, table=scores)
    results = replace(results, verdict=verdict, stability=stability)
    assert f"why {rival} is not called the most reproducible" in by_code(results)["ineligible"].meaning
    assert "most reproducible usable division" in page_text(results)
    listing = CHARTS["candidates"].table(results, View(rival)).set_index("Candidate")
    assert list(listing.index[~listing["Eligible"]]) == [rival]


@pytest.mark.parametrize(("jaccard", "is_offered"), [(0.5, False), (0.9, True)])
def test_only_a_stable_division_of_noise_is_offered(jaccard, is_offered):
    results = made.noise()
    stability = replace(results.stability, clusters=results.stability.clusters.assign(jaccard=jaccard))
    assert ("use this one" in page_text(replace(results, stability=stability))) == is_offered


def test_next_steps_leave_out_what_is_done():
    session = made.session(made.blobs()[0], k=[2, 3, 4])
    session.verdict()
    assert "name them" in page_text(session.results()) and "Repeat" in page_text(session.results())
    session.rename({0: "A", 1: "B", 2: "C"})
    session.compare(made.session(made.blobs()[0], k=[2, 3, 4]))
    assert not re.search("name them|Repeat", page_text(session.results()))


def test_brief_texts_cut_only_the_columns_name():
    table, labels = made.blobs(columns=[f"a_rather_long_measurement_name_{n}" for n in range(3)])
    session = made.session(table, partitions=labels)
    session.profiles()
    for card in cards(session.results(), session.candidates().names[0]):
        assert re.fullmatch(r"a_rather_lon…\w+: median \S+ against \S+", card.brief_trait)
        assert card.brief_title == card.title


def test_disagreement_names_what_each_analysis_picks():
    found = by_code(made.clustered(), "kmeans-5")
    assert found["opinions"].status == "caution"
    assert f"(soft) picks {made.clustered().opinions['soft'][0]}" in found["opinions"].statement
    assert "favour 3" in found["disagreement"].statement


def test_the_best_k_at_the_edge_of_the_range():
    session = made.session(made.blobs()[0], k=range(4, 11), algorithms=["kmeans"])
    session.verdict()
    edge = by_code(session.results())["range_edge"]
    assert edge.number == 4 and "4 to 10" in edge.statement and "fewer" in edge.next_step


def test_a_trimmed_range_is_on_page_one():
    results = made.session(made.blobs()[0].iloc[::24], k=range(2, 11)).run().results()
    assert "trimmed to at most 4" in page_text(results)


def test_outlier_clusters_and_noise():
    table, labels = made.blobs()
    partitions = {"peeled": np.arange(120) == 0, "noisy": np.where(np.arange(120) % 4, labels, -1)}
    session = made.session(table, partitions={**partitions, "one": np.zeros(120, int)})
    results = session.run().results()
    assert by_code(results, "peeled")["outlier_clusters"].status == "failed"
    assert by_code(results, "noisy")["coverage"].statement.startswith("30 rows (25%)")
    assert by_code(results, "one")["silhouette"].status == "not_checked"
    alone = made.session(table, partitions=np.zeros(120, int)).run().results()
    assert "Cardoso" not in " ".join(methods_text(alone)) and overview(alone).status == "caution"
    assert overview(results, "one").answers[2].answer != "High"


def test_failures_are_shown():
    def fragile(X, k):
        if k == 4:
            raise RuntimeError("no fourth cluster")
        return np.arange(len(X)) % k

    session = made.session(made.blobs()[0], algorithms={"fragile": fragile}, k=[2, 4])
    session.candidates()
    failed = by_code(session.results())["failed_candidates"]
    assert "fragile-4" in failed.detail and "no fourth cluster" in failed.meaning
    hard = replace(made.clustered().hard, failures={"ward-2": "MemoryError"})
    assert "ward-2" in by_code(replace(made.clustered(), hard=hard))["failed_draws"].detail


def test_rows_set_aside_stay_on_a_crowded_page_one():
    crowded = with_notes(made.clustered(), skewed={"age": 4.0}, n_outliers=3, transformed=("height",))
    crowded = made.choosing(crowded, candidate="kmeans-5")
    assert overview(crowded).more_caveats > 0
    assert "2 of 120 rows (2%) were set aside for gaps in weight (2) and age (1)" in page_text(crowded)


@pytest.mark.parametrize(
    ("notes", "code", "words"),
    [
        ({"imputed": True, "n_input_rows": 118}, "imputed", "3 gaps were filled"),
        ({"n_zero_rows": 2}, "zero_rows", "2 rows were set aside"),
        ({"skewed": {"age": 4.0}}, "skew", "transform='log'"),
        ({"skewed": {"age": -4.0}}, "skew", "transform='rank'"),
        ({"n_outliers": 1}, "outliers", "1 row lies"),
        ({"n_rows": 50_000, "n_input_rows": 50_000}, "estimates", "samples of the 50,000 rows"),
        ({}, "columns_left_out", "customer_id"),
    ],
)
def test_notes_on_the_input(notes, code, words):
    finding = by_code(with_notes(made.clustered(), **notes))[code]
    assert words in f"{finding.statement} {finding.option}"
    assert "=" not in finding.next_step
    assert not notes or code not in by_code(made.clustered())


def test_an_analysis_that_cannot_apply_says_why():
    found = by_code(replace(made.clustered(), gap=None, skipped={"gap": "There are no centroids."}))
    assert (found["skipped_gap"].status, found["skipped_gap"].meaning) == (
        "not_checked",
        "There are no centroids.",
    )
    assert "not_run" not in found


def test_cards_follow_the_analysts_names():
    best = made.clustered().verdict.best
    shown = cards(made.choosing(made.clustered(), names={best: {1: "Heavy"}}))
    assert shown[1].name == "Heavy" and sorted(card.size for card in shown) == [39, 39, 40]
    assert all(card.conditions and "100%" in card.rule_accuracy for card in shown)


def test_methods_quote_the_run():
    text = methods_text(made.clustered())
    for words in ("118 rows on 3 columns", "k = 2 to 5", "19 draws", "5 resamples", "random seed 0"):
        assert words in " ".join(text)
    assert len(references(text)) == 5


def test_wording():
    assert [percent(share) for share in (0, 1e-5, 0.004, 0.5, 0.996, 0.99999, 1)] == [
        "0%", "under 0.1%", "0.4%", "50%", "99.6%", "over 99.9%", "100%",
    ]  # fmt: skip
    assert [listed("abcde"[:n]) for n in (1, 2, 5)] == ["a", "a and b", "a, b, c and 2 more"]
    assert short("a" * 100 + "z", 10) == "aaaaa…aaaz"


def test_labels_that_hide_a_gap_or_divide_nothing_say_so():
    table, labels = made.blobs()
    merged = made.session(table, partitions=labels == 0).run().results()
    assert by_code(merged)["gap_inside"].status == "caution"
    assert "gap_inside" not in by_code(made.clustered())
    single = made.session(table, partitions=np.zeros(len(table), int)).run().results()
    assert overview(single).headline.endswith("does not divide the rows.")


@pytest.mark.parametrize(("size", "is_cluster"), [(15, False), (20, True)])
def test_one_rule_says_what_is_too_small(size, is_cluster):
    labels = np.arange(1_000) < size
    points = np.random.default_rng(0).normal(size=(1_000, 2)) + 15 * labels[:, None]
    session = made.session(points, partitions={"mine": labels, "halves": points[:, 0] > 0})
    assert session.soft().overview.at["mine", "competes"] == is_cluster
    assert session.verdict().table.at["mine", "eligible"] == is_cluster
    assert ("outlier_clusters" not in by_code(session.results(), "mine")) == is_cluster


def test_every_remark_that_the_package_makes_has_words():
    source = "".join(path.read_text("utf-8") for path in Path(clusterreport.__file__).parent.rglob("*.py"))
    codes = {*re.findall(r'Remark\("(\w+)"', source), *(role.value for role in Role)}
    assert len(codes) > 40 and codes <= set(WORDS)
