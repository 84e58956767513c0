"""The methods, in paragraphs fit to paste into a paper."""

from collections.abc import Iterator

from clusterreport._util.text import short
from clusterreport.clustering.registry import BUILT_IN
from clusterreport.findings.coverage import transform_name
from clusterreport.findings.wording import count, listed
from clusterreport.state import Results

_ALL = 12  # names to list before the rest are counted
_SOURCES = {
    "Cardoso and de Carvalho": "Cardoso, M. G. M. S. and de Carvalho, A. P. L. F. (2009). Quality indices "
    "for (practical) clustering evaluation. Intelligent Data Analysis 13(5), 725–740.",
    "Frigau": "Frigau, L., Contu, G., Ortu, M. and Carta, A. A method to validate clustering partitions.",
    "Hennig": "Hennig, C. (2007). Cluster-wise assessment of cluster stability. Computational Statistics and "
    "Data Analysis 52.",
    "Kaufman and Rousseeuw": "Kaufman, L. and Rousseeuw, P. J. (1990). Finding Groups in Data. Wiley.",
    "Tibshirani": "Tibshirani, R., Walther, G. and Hastie, T. (2001). Estimating the number of clusters in a "
    "data set via the gap statistic. Journal of the Royal Statistical Society B 63.",
}


def methods_text(results: Results) -> list[str]:
    """Paragraphs that describe only what was run."""
    parts = (_data, _test, _evidence)
    return [text for part in parts if (text := " ".join(part(results)))]


def references(paragraphs: list[str]) -> list[str]:
    return [source for authors, source in _SOURCES.items() if any(authors in text for text in paragraphs)]


def _data(results: Results) -> Iterator[str]:
    notes, candidates = results.dataset.notes, results.candidates
    columns = f" on {count(len(notes.features), 'column')}" if notes.features else ""
    yield f"We analysed {count(notes.n_rows, 'row')}{columns}, using {notes.space}."
    if lost := notes.n_input_rows - notes.n_rows:
        yield f"Of the {notes.n_input_rows:,} rows given, {lost:,} could not be used and were set aside."
    if notes.imputed:
        yield "Gaps were filled with the column's median or commonest level, or zero in a sparse matrix."
    if notes.from_donors:
        yield "Each row with gaps was completed from a near neighbour on the answers it had (hot deck)."
    if notes.transformed:
        transform = transform_name(results)
        yield f"A {transform} transform was applied to {count(len(notes.transformed), 'column')}."
    if results.dataset.relative_weights is not None:
        yield (
            "Fits, profiles and values were weighted. Tests and resamples used rows drawn by weight, at most "
            "Kish's effective number. Quality indices, the ML ranking and the map were not weighted."
        )
    if candidates is None:
        return
    algorithms = dict.fromkeys(candidate.algorithm for candidate in candidates if candidate.algorithm)
    if algorithms:
        ks = candidates.k_range if any(candidate.asked_k for candidate in candidates) else ()
        is_run = len(ks) > 2 and ks[-1] - ks[0] == len(ks) - 1
        span = f"{ks[0]} to {ks[-1]}" if is_run else listed(map(str, ks), len(ks))
        titles = {name: BUILT_IN[method].title for name, method in candidates.methods.items()}
        names = listed((titles.get(name, short(name)) for name in algorithms), _ALL)
        yield f"Candidate partitions came from {names}{f', for k = {span}' if ks else ''}."
    if candidates.searched_to:
        yield f"The search went on to k = {candidates.searched_to}, keeping only promising candidates."
    if supplied := [short(candidate.name) for candidate in candidates.supplied]:
        yield f"Labels made elsewhere were supplied as {listed(supplied, _ALL)}."
    if candidates.fitted_rows:
        yield f"Built-in algorithms were fitted to {candidates.fitted_rows:,} rows and extended to the rest."
    if candidates.same_as:
        yield f"Of the {len(candidates)} candidates, {len(candidates.distinct)} were distinct."


def _test(results: Results) -> Iterator[str]:
    structure, verdict = results.structure, results.verdict
    if structure is not None and not structure.draws:
        yield f"The presence of clusters was not tested. {structure.withheld}"
    elif structure is not None:
        draws = max(map(len, structure.draws.values()))
        yield (
            "The presence of clusters was tested by Monte Carlo. The statistic was the deepest valley "
            f"between dense groups, and it was sought in the same way in up to {count(draws, 'draw')} of "
            f"{structure.n_rows:,} rows from each cluster-free null model ({', '.join(structure.draws)}). "
            f"The largest p-value over the models, {structure.p_value:.3g}, was compared with "
            f"α = {structure.alpha:g}. {structure.withheld or ''}".rstrip()
        )
    if verdict is not None and results.candidates is not None and len(results.candidates.distinct) > 1:
        yield f"The recommended partition was {short(verdict.best)}. {verdict.rule}"
        if results.is_overridden:
            yield f"The analyst chose {short(results.selected.name)} instead."
    if verdict is not None and verdict.kind:
        yield "Following Dolnicar and Leisch, segments were classed as natural, reproducible or constructive."
    if verdict is not None and verdict.has_structure is not False and results.of("boundaries"):
        yield "Each pair of neighbouring groups was tested for a thinning of the rows between them."


def _evidence(results: Results) -> Iterator[str]:
    if soft := results.soft:
        yield (
            f"Candidates were scored with {count(len(soft.indices), 'internal index', 'internal indices')} "
            f"({'; '.join(soft.indices['title'])}), and Silhouette widths were read on the bands of "
            "Kaufman and Rousseeuw (1990)."
        )
    if (hard := results.hard) and not hard.table.empty:
        draws = max(len(values) for by_name in hard.draws.values() for values in by_name.values())
        yield (
            "Following Cardoso and de Carvalho (2009), index values were compared with those from "
            f"{count(draws, 'draw')} per null model ({', '.join(hard.nulls)}), with "
            "p = (1 + draws at least as good) / (draws + 1)."
        )
        yield from hard.notes
    if gap := results.gap:
        yield f"The Gap statistic (Tibshirani et al., 2001) used {count(gap.n_draws, 'draw')} per box."
    if stability := results.stability:
        yield (
            f"Stability was assessed on {stability.n_resamples} resamples, per cluster by the mean Jaccard "
            "similarity (Hennig, 2007)."
        )
    if ml := results.ml:
        yield (
            f"Following Frigau et al., a classifier ({ml.classifier}) learnt each partition and was scored "
            f"by {ml.score} in {ml.n_folds}-fold cross-validation. The rank used a class-balanced, "
            "chance-corrected score, set against its value on cluster-free data."
        )
    if results.dataset.truth is not None:
        yield "Known classes were compared by the adjusted Rand index, and played no part in any choice."
    version, seed = results.versions["clusterreport"], results.settings["random_state"]
    yield f"All was computed with clusterreport {version} and random seed {seed}."
