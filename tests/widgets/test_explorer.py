"""The widget, worked from Python."""

import re
import threading
from copy import copy
from html import escape, unescape

import ipywidgets as w
import matplotlib
import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from clusterreport import InputError, ValidationSession, figures
from clusterreport.state import ANALYSES

POINTS, GROUPS = make_blobs(90, centers=[[0, 0, 0], [8, 0, 0], [4, 7, 0]], random_state=0)
QUICK = {"n_null": 19, "n_resamples": 4, "n_jobs": 1, "progress": False}


def new_session(data=POINTS, **settings):
    usual = {"algorithms": ["kmeans", "ward"], "k": [2, 3, 4], "scale": "none"}
    return ValidationSession(data, **usual | QUICK | settings)


def computed(session):
    return {name for name in ANALYSES if getattr(session.results(), name)}


@pytest.fixture(scope="module")
def finished():
    return new_session(truth=GROUPS).run()


@pytest.fixture
def session(finished):
    return copy(finished)  # its state is never changed in place


@pytest.fixture
def drawn(monkeypatch):
    """The names of the charts drawn so far."""
    names, png = [], figures.png
    monkeypatch.setattr(figures, "png", lambda name, *rest: names.append(name) or png(name, *rest))
    return names


def visible(widget):
    if widget.layout.display == "none" or widget.layout.visibility == "hidden":
        return []
    children = (
        [widget.children[widget.selected_index]]
        if isinstance(widget, w.Tab)
        else getattr(widget, "children", ())
    )
    return [widget, *(found for child in children for found in visible(child))]


def html(view):
    return "".join(widget.value for widget in visible(view) if isinstance(widget, w.HTML))


def words(view):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html(view))).split())


def picture(view):
    return re.search(r'src="(data:image/png[^"]+)"', html(view))[1]


def every_page(view):
    for title in view.controls["tab"].titles:
        for page in view.controls[f"{title.lower()}_page"].options:
            view.go(title, page)
            assert "Error" not in words(view)
            yield page


def test_before_a_run_it_describes_the_data_and_computes_nothing():
    table = pd.DataFrame(POINTS, columns=["a", "b", "c"]).assign(constant=1)
    table["c"] = np.exp(3 * table["c"])
    session = new_session(table)
    view = session.widget()
    assert computed(session) == set()
    assert "Not run yet" in words(view) and "a, b and c" in words(view) and "constant" in words(view)
    assert "skewed" in words(view) and view.controls["run"] in visible(view)


def test_a_partial_run_shows_what_is_known_and_starts_nothing_slow():
    session = new_session()
    session.soft()
    view = session.widget()
    pages = {page: words(view) for page in every_page(view)}
    assert "Not shown" not in pages["Silhouette"]
    assert "Not run yet" in pages["Ranking"] and "Not checked" in pages["Against the null"]
    assert computed(session) == {"candidates", "soft", "profiles", "segments"}
    view.press("run").wait()
    assert view.controls["candidate"].value == session.verdict().best
    assert view.controls["run"] not in visible(view)


def test_every_page_draws_without_long_work_or_a_change_to_matplotlib(session, drawn, monkeypatch):
    steps, before = [], dict(matplotlib.rcParams)
    monkeypatch.setattr(session.runner, "progress", lambda *step: steps.append(step))
    view = session.widget().set(candidate="ward-4")
    for page in every_page(view):
        assert ("Not shown " in words(view)) == (page == "Noise curve"), page
    assert steps == [] and dict(matplotlib.rcParams) == before
    assert {"projection", "silhouette", "null_distribution", "ml_ranking", "stability", "flow"} < set(drawn)


def test_only_the_open_page_is_drawn_and_only_once(session, drawn):
    view = session.widget()
    view.go("Soft", "Hartigan").go("Verdict").set(candidate="ward-2").set(candidate=session.verdict().best)
    view.go("Soft")
    assert drawn == ["projection", "hartigan", "projection"]


def test_a_tab_is_made_only_when_it_is_opened_or_its_control_is_named(session):
    def made():
        return [title for title, place in zip(folder.titles, folder.children, strict=True) if place.children]

    view = session.widget()
    folder = view.children[-1]
    assert made() == ["Verdict"]
    view.go("Hard").set(alpha=0.1)
    assert made() == ["Verdict", "Hard"]
    view.set(note="From afar")
    assert session.results().choices.note == "From afar"


def test_a_new_name_redraws_a_kept_picture(session):
    view = session.widget()
    before = picture(view)
    view.go("Clusters").set(cluster=1, name="Middle").go("Verdict")
    assert picture(view) != before and "Middle" in words(view)
    assert picture(view.go("Clusters").set(name="").go("Verdict")) == before


def test_a_name_belongs_to_its_cluster_and_candidate(session):
    view = session.widget().go("Clusters").set(candidate="ward-2", cluster=1, name="Second")
    assert view.set(cluster=0).controls["name"].value == ""
    assert view.set(cluster=1).controls["name"].value == "Second"
    assert view.set(candidate="ward-4").controls["name"].value == ""
    assert session.results().choices.names == {"ward-2": {1: "Second"}}


def test_alpha_rejudges_the_same_draws(session):
    view = session.widget().go("Hard").set(index="calinski_harabasz", null="gaussian")
    draws = session.hard().distribution(session.verdict().best, "calinski_harabasz", "gaussian")
    for alpha, rank in ((0.05, 1), (0.2, 4)):
        numbers = words(view.set(alpha=alpha)).split("The numbers")[1]
        threshold = float(re.search(r"gaussian \S+ \S+ (\S+)", numbers)[1])
        assert threshold == pytest.approx(np.sort(draws)[-rank], abs=0.5)
    assert "The verdict and the report stay at α = 0.05" in words(view)
    assert "too few draws" not in words(view) and "too few draws" in words(view.set(alpha=0.01))


def test_a_new_null_or_index_waits_for_its_button(session):
    view = session.widget().go("Hard").set(null="uniform")
    assert "Not checked" in words(view) and ("uniform", "silhouette") not in session._bench.state.draws
    assert "uniform null" in html(view.press("draw").wait())
    assert "Not checked" not in words(view.set(index="dunn"))
    assert "Not checked" in words(view.set(index="ray_turi"))
    assert "uniform null" in html(view.press("draw").wait())
    assert view.controls["draw"] not in visible(view.set(index="pbm"))


def test_the_vote_follows_switches_and_weights(session):
    view = session.widget().go("Soft", "Vote")
    view.set(**{f"vote_{name}": name == "silhouette" for name in session.soft().indices.index})
    assert re.search(r"kmeans-3 7(\.0+)? ", words(view.set(weight_silhouette=7)))


@pytest.mark.parametrize(
    ("tab", "page", "control", "message"),
    [("Hard", None, "alpha", "alpha is -1"), ("Soft", "Vote", "weight_dunn", "The weight of 'dunn' is -1")],
)
def test_a_bad_value_is_shown_until_it_is_corrected(session, tab, page, control, message):
    view = session.widget().go(tab, page).set(**{control: -1})
    assert message in words(view) and "<img" not in html(view)
    assert "Error" not in words(view.set(**{control: 0.1})) and "<img" in html(view)


def test_the_cross_table_matches_scikit_learn(session):
    view = session.widget().go("Compare").set(candidate="ward-2", other="kmeans-4")
    first, second = session.labels("ward-2"), session.labels("kmeans-4")
    body = html(view).split("<tbody>")[1].split("</tbody>")[0]
    cells = [int(cell.replace("·", "0")) for cell in re.findall(r"<td[^>]*>([^<]+)</td>", body)]
    order = [int(label) for label in re.findall(r'scope="col" title="(\d)', html(view))]
    assert sorted(order) == [0, 1, 2, 3]
    assert cells == contingency_matrix(first, second)[:, order].ravel().tolist()
    assert f"adjusted Rand index is {adjusted_rand_score(first, second):.2f}" in words(view)


def test_borderline_rows_are_listed_and_returned(session):
    view = session.widget().go("Stability", "Borderline rows").set(candidate="kmeans-4")
    rows = view.borderline()
    pd.testing.assert_frame_equal(rows, session.borderline("kmeans-4"))
    assert f"{len(rows)} of 90 rows" in words(view) and f">{rows.index[0]}</td>" in html(view)


def test_export_reports_the_choice_and_not_the_view(session, tmp_path):
    path = tmp_path / "out.html"
    view = session.widget().go("Report").set(candidate="ward-2", path=str(path), note="Two will do.")
    assert "Not the one on show" in words(view) and session.results().choices.candidate is None
    assert "overrides" in words(view.press("choose"))
    view.press("export").wait()
    assert 'data-code="override"' in path.read_text("utf-8") and "Two will do." in path.read_text()
    view.set(candidate=session.verdict().best).press("choose")
    assert session.results().choices.candidate is None


def test_export_asks_before_replacing_what_it_did_not_write(session, tmp_path):
    path, other = tmp_path / "out.json", tmp_path / "other.json"
    for file in (path, other):
        file.write_text("mine")
    view = session.widget().go("Report").set(path=str(path)).press("export").wait()
    assert path.read_text("utf-8") == "mine" and "already exists" in words(view)
    view.set(path=str(other)).press("replace").wait()
    assert path.read_text("utf-8") == other.read_text() == "mine"

    view.set(path=str(path)).press("export").press("replace").wait()
    view.set(note="Second thoughts").press("export").wait()
    assert "Second thoughts" in path.read_text("utf-8")
    path.write_text("edited since")
    assert (
        "already exists" in words(view.press("export").wait()) and path.read_text("utf-8") == "edited since"
    )


@pytest.mark.parametrize(
    ("name", "message"), [("out.doc", "ends in one of"), ("no/out.pdf", "does not exist")]
)
def test_a_bad_path_is_shown(session, tmp_path, name, message):
    view = session.widget().go("Report").set(path=str(tmp_path / name)).press("export")
    with pytest.raises(InputError, match=message):
        view.wait()
    assert message in view.wait().message
    assert message in words(view) and not list(tmp_path.iterdir())


def test_cancel_stops_the_work_and_leaves_the_session_usable():
    entered, release = threading.Event(), threading.Event()

    def gated(X, k):
        entered.set()
        release.wait()
        return KMeans(k, n_init=1, random_state=0).fit_predict(X)

    session = new_session(algorithms={"gated": gated}, k=[2, 3])
    session.runner.progress = usual = lambda *step: None
    view, second = session.widget().press("run"), session.widget()
    assert entered.wait(120)
    assert "Clustering" in words(second) and "Not run yet" not in words(second)
    second.press("cancel")
    release.set()
    assert "Cancelled" in words(view.wait()) and "Cancelled" in words(second)
    assert session.results().verdict is None
    assert session.runner.progress is usual and not session.runner.cancel.is_set()
    assert view.controls["cancel"] not in visible(view)
    view.press("cancel")  # too late to matter
    assert len(session.candidates()) == 2


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_an_unforeseen_error_is_shown_too(monkeypatch):
    session = new_session()
    monkeypatch.setattr(session, "soft", lambda: 1 / 0)
    view = session.widget().press("run")
    with pytest.raises(ZeroDivisionError):
        view.wait()
    assert "ZeroDivisionError" in words(view) and not view.controls["run"].disabled


def test_users_text_stays_text_on_every_page():
    nasty = "</script><b>x"
    table = pd.DataFrame(POINTS, columns=[nasty, "spend_$_to_$", "收入" * 100]).set_axis(
        [f"{nasty}{row}" for row in range(90)]
    )
    labels = np.array([nasty, "=1+1", "_x"])[np.where(np.arange(90) < 5, 0, GROUPS)]
    partitions = {nasty: labels, "noisy": np.where(np.arange(90) < 9, -1, GROUPS)}
    session = ValidationSession(table, partitions=partitions, truth=labels, **QUICK).run()
    session.annotate(nasty)
    view = session.widget().set(candidate=nasty)
    pages = {page: html(view) for page in every_page(view)}
    assert not [page for page, shown in pages.items() if nasty in shown]
    assert all(escape(nasty) in pages[page] for page in ("Summary", "Cards", "Compare", "Borderline rows"))


def test_distances_and_a_single_candidate_have_every_page():
    distances = np.linalg.norm(POINTS[:, None] - POINTS, axis=2)
    session = ValidationSession(distances, metric="precomputed", partitions=GROUPS, **QUICK).run()
    view = session.widget()
    pages = {page: words(view) for page in every_page(view)}
    assert "no other candidate" in pages["Compare"] and "Not shown" in pages["Dendrogram"]


def test_a_loaded_session_has_every_page(session, tmp_path):
    session.choose("ward-4")
    view = ValidationSession.load(session.save(tmp_path / "saved.clusterreport")).widget()
    assert view.controls["candidate"].value == "ward-4" and view.controls["run"] not in visible(view)
    assert "Dendrogram" in list(every_page(view))


def test_unknown_names_are_refused(session):
    view = session.widget()
    with pytest.raises(InputError, match="Did you mean 'Hard'"):
        view.go("hard")
    with pytest.raises(InputError, match="Did you mean 'Vote'"):
        view.go("Soft", "Votes")
    with pytest.raises(InputError, match="Unknown candidate"):
        view.set(candidate="kmeans-9")
    with pytest.raises(InputError, match="Unknown button"):
        view.press("alpha")


def test_a_loaded_session_shows_the_draws_of_an_index_of_ones_own(tmp_path):
    made = new_session(indices={"mine": (lambda X, labels: float(labels.max()), "max")}).run()
    view = ValidationSession.load(made.save(tmp_path / "saved")).widget().go("Hard").wait()
    assert view.controls["index"].value == "mine" and "Not checked" not in words(view)
    with pytest.raises(InputError, match="keeps no code"):
        view.set(null="uniform").press("draw").wait()


def test_the_columns_page_shows_what_python_computed(session, tmp_path):
    found = session.column_dependence()
    view = ValidationSession.load(session.save(tmp_path / "saved")).widget().go("Stability", "Columns")
    assert found.headline in words(view) and view.controls["leave_out"] not in visible(view)


def test_a_compared_session_has_a_tab_for_its_changes(session):
    with pytest.raises(InputError, match="Unknown tab"):
        session.widget().go("Changes")
    session.compare(new_session(POINTS + [9, 0, 0]))
    shown = words(session.widget().go("Changes"))
    assert "The clusters then and now" in shown and "The data has changed" in shown


def test_every_page_gives_the_verdict_on_noise():
    view = new_session(np.random.default_rng(1).normal(size=(200, 3))).run().widget()
    for page in every_page(view):
        assert "No clusters were found" in words(view) and "How sure is that?" in words(view), page


def test_a_repeat_shows_its_own_hartigan_value():
    def by_height(X, k):
        return GROUPS if k == 3 else np.argsort(np.argsort(X[:, 2])) * k // len(X)

    session = new_session(algorithms={"kmeans": "kmeans", "odd": by_height}, indices=["hartigan"])
    values = session.soft().overview["hartigan"]
    assert session.candidates().same_as["odd-3"] == "kmeans-3" and values["odd-3"] < 0 < values["kmeans-3"]
    assert re.search(r"odd-3 −\d", words(session.widget().go("Soft", "All values").set(candidate="odd-3")))


def test_an_extra_index_goes_by_its_title(session):
    view = session.widget().go("Hard").set(index="ray_turi").press("draw").wait()
    assert "ray_turi" not in words(view) + words(view.go("Hard", "Over k"))
