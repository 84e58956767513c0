"""What is tried for aim="segments" where the user names no algorithms."""

from functools import partial

from clusterreport._util.numeric import Floats, Integers
from clusterreport.clustering.algorithms.segment_centres import segment_centres
from clusterreport.clustering.registry import BUILT_IN, Algorithm, Fit, Workspace
from clusterreport.geometry.distances import nearest_rows


def _centres(work: Workspace) -> dict[int, Floats]:
    return segment_centres(work.space.coordinates, work.ks, work.rng("cmeans"))


def _nearest(centres: Floats, coordinates: Floats) -> Integers:
    return nearest_rows(centres, coordinates)[0]


def _cmeans(work: Workspace, k: int) -> Fit:
    centres = work.once(_centres)[k]
    return Fit(
        _nearest(centres, work.space.coordinates), {"centres": centres}, allocate=partial(_nearest, centres)
    )


CMEANS = Algorithm("cmeans", _cmeans, title="fuzzy c-means", shares="centroids")
# Both give compact segments, and copies of a row weigh in them exactly as a weight would.
BY_CENTRES = (CMEANS, BUILT_IN["kmeans"])
