"""Our time beside scikit-learn's for the same work: warm, on all cores, with each side's peak memory.

python benchmarks/speed.py [procedure] [indices] [run] [wide] [embeddings] [million] [first]

`embeddings` needs umap-learn.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from joblib import Parallel, delayed
from joblib.externals.loky import get_reusable_executor
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score, silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale

from clusterreport import ValidationSession

KS = range(2, 11)
DRAWS = 20
THREE = ["calinski_harabasz", "davies_bouldin", "silhouette"]
SEVEN = [*THREE, "dunn", "pbm", "hubert_gamma", "hartigan"]


def table(n, width):
    return make_blobs(n, width, centers=4, cluster_std=2.5, random_state=n + width)[0]


def peer_partitions(points):
    tree = linkage(points, "ward")
    for k in KS:
        yield KMeans(k, n_init=10, random_state=0).fit_predict(points)
        yield GaussianMixture(k, covariance_type="full", random_state=0).fit_predict(points)
        yield fcluster(tree, k, "maxclust")


def peer_scores(points, partitions):
    scores = (calinski_harabasz_score, davies_bouldin_score, silhouette_score)
    return [[score(points, labels) for score in scores] for labels in partitions]


def peer_draw(points, number):
    """Number 0 is the data itself."""
    if number:
        points = np.random.default_rng(number).normal(points.mean(axis=0), points.std(axis=0), points.shape)
    points = scale(points)
    return peer_scores(points, peer_partitions(points))


def peer_procedure(points):
    return Parallel(-1)(delayed(peer_draw)(points, number) for number in range(DRAWS + 1))


def our_procedure(points):
    algorithms = ["kmeans", "gmm_full", "ward"]
    settings = {"k": KS, "indices": THREE, "null": "independent", "n_null": DRAWS, "progress": False}
    return ValidationSession(points, algorithms=algorithms, **settings).hard().table


def our_indices(points, partitions):
    named = {f"partition {number}": labels for number, labels in enumerate(partitions)}
    return (
        ValidationSession(points, partitions=named, indices=SEVEN, scale="none", progress=False).soft().table
    )


def our_run(points, **settings):
    with tempfile.TemporaryDirectory() as folder:
        ValidationSession(points, progress=False, **settings).export(Path(folder, "report.html"))


def our_verdict(points, **settings):
    return ValidationSession(points, progress=False, **settings).verdict().headline


def embedded(n, width, topics):
    rng = np.random.default_rng(n + width)
    return np.float32(
        rng.normal(size=(topics, width))[rng.integers(topics, size=n)] + rng.normal(0, 2, (n, width))
    )


def tf_idf(n, words, topics):
    rng = np.random.default_rng(n + words)
    uses = rng.gamma(0.4, size=(topics, words)) / np.arange(1, words + 1)
    counts = rng.multinomial(80, (uses / uses.sum(axis=1, keepdims=True))[rng.integers(topics, size=n)])
    return TfidfTransformer().fit_transform(sparse.csr_array(counts))


def peer_topics(points):
    from umap import UMAP

    return HDBSCAN(15, copy=True).fit_predict(
        UMAP(n_components=5, min_dist=0, metric="cosine").fit_transform(points)
    )


def measured(work, repeats):
    """Median seconds, and the peak resident gigabytes of this process and its workers."""
    process, peak, finished = psutil.Process(), [0], threading.Event()

    def watch():
        while not finished.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                peak.append(sum(member.memory_info().rss for member in [process, *process.children()]))

    watcher, seconds = threading.Thread(target=watch), []
    watcher.start()
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    finished.set()
    watcher.join()
    return float(np.median(seconds)), max(*peak, process.memory_info().rss) / 1e9


def compare(title, ours, peer, repeats=3):
    our_seconds, our_memory = measured(ours, repeats)
    peer_procedure(table(60, 2))  # starts the peer's workers, which are stopped again before our next turn
    peer_seconds, peer_memory = measured(peer, repeats)
    get_reusable_executor().shutdown()
    ratio = peer_seconds / our_seconds
    verdict = f"{ratio:.1f}x faster" if ratio >= 1 else f"{1 / ratio:.1f}x its time"
    print(
        f"{title:36} ours {our_seconds:6.2f} s {our_memory:.2f} GB   "
        f"peer {peer_seconds:6.2f} s {peer_memory:.2f} GB   {verdict}",
        flush=True,
    )


def procedure():
    for shape in ((150, 4), (1_000, 8), (2_000, 20)):
        points = table(*shape)
        compare(
            f"paper's procedure {shape}",
            lambda p=points: our_procedure(p),
            lambda p=points: peer_procedure(p),
        )


def indices():
    for shape in ((5_000, 10), (5_000, 100)):
        points = table(*shape)
        given = points, list(peer_partitions(points))
        compare(f"seven indices {shape}", lambda g=given: our_indices(*g), lambda g=given: peer_scores(*g))


def run():
    points = table(1_000, 8)
    compare("default run with HTML (1000, 8)", lambda: our_run(points), lambda: peer_procedure(points))
    compare("verdict alone (1000, 8)", lambda: our_verdict(points), lambda: peer_procedure(points))


def wide():
    narrow, _ = measured(lambda: our_run(table(1_000, 8)), 3)
    for title, points in (
        ("(1000, 768)", embedded(1_000, 768, 6)),
        ("TF-IDF (1000, 8000)", tf_idf(1_000, 8_000, 5)),
    ):
        seconds, _ = measured(lambda p=points: our_run(p, metric="cosine"), 3)
        print(
            f"default run with HTML, {title}: {seconds:.2f} s, {seconds / narrow:.1f}x the narrow run's time"
        )


def embeddings():
    points = embedded(20_000, 384, 25)
    peer_topics(points[:5_000])  # compiles its kernels
    ours = lambda: our_verdict(points, metric="cosine")  # noqa: E731
    compare("verdict alone (20000, 384)", ours, lambda: peer_topics(points), repeats=1)


def first():
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "clusterreport", "demo", "--no-progress"]
        environment = os.environ | {"NUMBA_CACHE_DIR": folder}
        for title in ("the first demo", "a later one"):
            start = time.perf_counter()
            with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as demo:
                assert b"has clusters" in demo.stdout.readline()
                verdict = time.perf_counter() - start
                demo.communicate()
            assert demo.returncode == 0
            print(
                f"{title}: the verdict at {verdict:.1f} s, the report at {time.perf_counter() - start:.1f} s"
            )


def million():
    points = table(1_000_000, 20)
    fits = lambda: [KMeans(k, n_init=1, random_state=0).fit(points) for k in KS]  # noqa: E731
    compare("default run with HTML (1000000, 20)", lambda: our_run(points), fits, repeats=1)


if __name__ == "__main__":
    our_run(table(200, 3))
    parts = {part.__name__: part for part in (million, procedure, indices, run, wide, embeddings, first)}
    for name in sys.argv[1:] or parts:
        parts[name]()
