"""Findings on what the run covered: what was set aside or reshaped, failed, was sampled or has not run."""

from collections.abc import Iterator
from typing import Any

from clusterreport._util.text import short
from clusterreport.findings.finding import Finding
from clusterreport.findings.wording import count, listed, percent, quoted, sentence
from clusterreport.state import ANALYSES, Results

_NOTABLE_LOSS = 0.05
_COUNTED_COLUMNS = 8
_LONGEST_ERROR = 200


def reading(results: Results) -> Iterator[Finding]:
    if remarks := results.dataset.notes.reading:
        statement = " ".join(sentence(str(remark)) for remark in remarks)
        yield Finding("reading", "note", statement, number=len(remarks))


def gaps(results: Results) -> Iterator[Finding]:
    notes = results.dataset.notes
    worst = sorted(notes.gaps, key=notes.gaps.__getitem__, reverse=True)
    per_column = listed((f"{short(name, 32)} ({notes.gaps[name]:,})" for name in worst), _COUNTED_COLUMNS)
    lost = notes.n_input_rows - notes.n_rows - notes.n_zero_rows
    if notes.imputed:
        cells = sum(notes.gaps.values())
        yield Finding(
            "imputed",
            "caution" if max(notes.gaps.values()) > _NOTABLE_LOSS * notes.n_rows else "note",
            f"{count(cells, 'gap was', 'gaps were')} filled with a typical value: {per_column}.",
            "Many rows with the same filled value can look like a cluster.",
            number=cells,
        )
    if (absent := results.dataset.absent) is not None and notes.from_donors:
        rows = int(absent.any(axis=1).sum())
        yield Finding(
            "gaps_bridged",
            "caution" if absent.mean() > _NOTABLE_LOSS else "note",
            f"{count(rows, 'row has', 'rows have')} gaps, and {'was' if rows == 1 else 'were'} placed by "
            f"the other answers. The gaps are in {per_column}.",
            "For the distances, each gap takes the answer of a similar row. Descriptions use real answers.",
            number=rows,
        )
    if lost and not notes.imputed:
        share = lost / notes.n_input_rows
        is_notable = share > _NOTABLE_LOSS
        yield Finding(
            "rows_set_aside",
            "caution" if is_notable else "note",
            f"{lost:,} of {notes.n_input_rows:,} rows ({percent(share)}) {'was' if lost == 1 else 'were'} "
            f"set aside for gaps in {'over half of the columns' if notes.from_donors else per_column}.",
            "The results hold for complete rows only." if is_notable else "",
            "Check why values are missing, or run again with the gaps filled in." if is_notable else "",
            lost,
            option="missing='impute'" if is_notable else "",
        )


def gap_codes(results: Results) -> Iterator[Finding]:
    if codes := results.dataset.notes.coded_gaps:
        cells, were_found = sum(code.facts[2] for code in codes), results.settings["missing_values"] is None
        yield Finding(
            "gap_codes",
            "caution" if were_found else "note",
            f"{count(cells, 'cell was', 'cells were')} read as missing: "
            f"{listed(map(str, codes), _COUNTED_COLUMNS)}.",
            "Such a value, far outside its column, is usually a code for no answer." if were_found else "",
            number=cells,
            option="missing_values=[]" if were_found else "",
        )


def noise_label(results: Results) -> Iterator[Finding]:
    if names := results.dataset.notes.scattered_zeros:
        yield Finding(
            "noise_label",
            "caution",
            f"In {listed(map(quoted, names), 3)}, the rows labelled 0 are scattered like noise.",
            "They were scored as a cluster, which makes the labels look worse than they may be.",
            "If 0 means that a row is in no cluster, run again with 0 as the label of noise.",
            len(names),
            option="noise_label=0",
        )


def set_aside_columns(results: Results) -> Iterator[Finding]:
    """The columns that a reader may have expected among the features."""
    notes = results.dataset.notes

    def having(*codes: str) -> dict[str, str]:
        found = {name: why for name, why in notes.left_out.items() if why.code in codes}
        return {name: f"{quoted(name)} ({str(why).partition(';')[0]})" for name, why in found.items()}

    if results.settings["features"] is not None:
        return
    if unusable := having("unreadable", "gappy"):
        yield Finding(
            "columns_unusable",
            "caution",
            f"{count(len(unusable), 'column was', 'columns were')} set aside: {listed(unusable.values())}.",
            "Name such a column as a feature to learn what stands in the way.",
            number=len(unusable),
            option="features=[...]",
        )
    if doubted := having("class", "weight", "doubtful"):
        yield Finding(
            "columns_in_doubt",
            "note",
            f"In doubt, and so not clustered on: {listed(doubted.values())}.",
            "If one is a measurement, name it among the features.",
            number=len(doubted),
            option="features=[...]",
        )


def private_index(results: Results) -> Iterator[Finding]:
    if results.dataset.notes.private_index and results.dataset.ids is None:
        yield Finding(
            "private_index",
            "note",
            "The rows' names may be people's, so files number the rows from 0 instead.",
            technical=True,
            option="id_column=...",
        )


def zero_rows(results: Results) -> Iterator[Finding]:
    notes = results.dataset.notes
    if notes.n_zero_rows:
        yield Finding(
            "zero_rows",
            "caution" if notes.n_zero_rows > _NOTABLE_LOSS * notes.n_input_rows else "note",
            f"{count(notes.n_zero_rows, 'row was', 'rows were')} set aside for being all zero or flat.",
            "The chosen distance is not defined for such rows.",
            number=notes.n_zero_rows,
        )


def left_out(results: Results) -> Iterator[Finding]:
    if columns := results.dataset.notes.left_out:
        yield Finding(
            "columns_left_out",
            "note",
            f"{count(len(columns), 'column was', 'columns were')} not clustered on: "
            f"{listed((short(name, 32) for name in columns), 6)}.",
            number=len(columns),
        )


def tails(results: Results) -> Iterator[Finding]:
    notes = results.dataset.notes
    if notes.transformed:
        yield Finding(
            "transformed",
            "note",
            f"{count(len(notes.transformed), 'column was', 'columns were')} put on a "
            f"{transform_name(results)} scale: {listed(map(quoted, notes.transformed), 3)}.",
            "The descriptions still use the original units.",
            number=len(notes.transformed),
        )
    skewed = [name for name in notes.skewed if name not in notes.transformed]
    # A small, distant cluster skews a principal component, and evening that out would hide it.
    if skewed and "components" not in notes.space.facts:
        skewed.sort(key=lambda name: -abs(notes.skewed[name]))
        remedy = "log" if all(notes.skewed[name] > 0 for name in skewed) else "rank"
        yield Finding(
            "skew",
            "caution",
            f"{count(len(skewed), 'column is', 'columns are')} heavily skewed: "
            f"{listed(map(quoted, skewed), 3)}.",
            "A few extreme values then dominate the distances, and can hide clusters among the rest.",
            f"Run again with the skewed columns evened out on a {remedy} scale, and compare.",
            len(skewed),
            option=f"transform='{remedy}'",
        )
    if notes.n_outliers:
        yield Finding(
            "outliers",
            "caution",
            f"{count(notes.n_outliers, 'row lies', 'rows lie')} very far out in at least one column.",
            "Such rows can bend the result.",
            "" if skewed else "Check the far-out rows for errors, or run again on a rank scale.",
            notes.n_outliers,
            option="" if skewed else "transform='rank'",
        )


def trimmed_range(results: Results) -> Iterator[Finding]:
    candidates = results.candidates
    if candidates is not None and candidates.k_note:
        top = max(candidates.k_range, default=None)
        yield Finding("range_trimmed", "note", candidates.k_note, "More clusters were not tried.", number=top)


def failures(results: Results) -> Iterator[Finding]:
    kinds = (
        (
            "failed_candidates",
            results.candidates,
            "could not be made",
            "The rest were compared without them.",
        ),
        (
            "failed_draws",
            results.hard,
            "failed on some null draws",
            "A failed draw counts against a candidate.",
        ),
        ("failed_resamples", results.stability, "failed on some resamples", ""),
    )
    for code, result, what, meaning in kinds:
        if result is not None and result.failures:
            error = next(iter(result.failures.values()))
            yield Finding(
                code,
                "caution",
                f"{count(len(result.failures), 'candidate')} {what}.",
                f"{meaning} The first error: {sentence(short(error, _LONGEST_ERROR))}".strip(),
                detail=f"Failed: {listed(map(short, result.failures))}.",
                number=len(result.failures),
                technical=code != "failed_candidates",
            )


def samples(results: Results) -> Iterator[Finding]:
    n_rows, soft = results.dataset.notes.n_rows, results.soft
    used: dict[str, Any] = {
        "fitting the built-in algorithms": results.candidates and results.candidates.fitted_rows,
        "the test for clusters": results.structure and results.structure.n_rows,
        "some indices": soft is not None and not soft.estimates.empty and soft.estimates["rows"].min(),
        ANALYSES["hard"].title: results.hard and results.hard.n_rows,
        "stability": results.stability and len(results.stability.rows),
        ANALYSES["ml"].title: results.ml and results.ml.sampled and results.ml.n_rows,
    }
    sampled = {what: rows for what, rows in used.items() if rows and rows < n_rows}
    if not sampled:
        return
    fewest = int(min(sampled.values()))
    yield Finding(
        "estimates",
        "note",
        f"Some figures are estimates from samples of the {n_rows:,} rows.",
        "Every row has a label, and the sizes are exact.",
        number=fewest,
    )
    parts = listed((f"{what} ({rows:,} rows)" for what, rows in sampled.items()), len(sampled))
    yield Finding("samples", "note", f"A sample served for {parts}.", number=fewest, technical=True)


def not_checked(results: Results) -> Iterator[Finding]:
    for name, why in results.skipped.items():
        statement = f"Not checked, as it cannot apply here: {ANALYSES[name].title}."
        is_technical = name not in ("stability", "comparison")
        yield Finding(f"skipped_{name}", "not_checked", statement, why, technical=is_technical)
    for null, why in results.hard.skipped.items() if results.hard else ():
        statement = f"The null model “{null}” cannot apply here."
        yield Finding(f"skipped_null_{null}", "not_checked", statement, why, technical=True)
    waiting = [ANALYSES[name].title for name in results.pending]
    if waiting and results.verdict is not None:
        statement = f"Not run yet: {listed(waiting, len(waiting))}."
        step = "Run the rest, unless it is under way."
        yield Finding("not_run", "not_checked", statement, next_step=step, number=len(waiting))


def transform_name(results: Results) -> str:
    return "rank" if results.settings["transform"] == "rank" else "log"
