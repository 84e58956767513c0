"""Fits the weights of the verdict's evidence to generated tables, and shows what each kind of evidence earns.

python benchmarks/fit_weights.py fit --folder DIR        writes the package's weights
python benchmarks/fit_weights.py ablation --folder DIR   fits one network without each kind in turn

DIR keeps the tables' signals, which are slow to make. Empty it when a signal or an algorithm changes.
"""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
from generated_wide import TABLES
from joblib import Parallel, delayed
from scipy.special import expit

from clusterreport.analyses.nulls.sample import NullSample, _ordered_categories
from clusterreport.clustering.constants import RIGHT
from clusterreport.clustering.crosstab import cross_counts
from clusterreport.clustering.evidence.panel import STRETCHES, Panel, panel_work
from clusterreport.clustering.evidence.signals import Landscape
from clusterreport.clustering.evidence.weighing import WEIGHTS_FILE, Weights
from clusterreport.indices.agreement import adjusted_rand

KEPT_ASIDE = 7  # every seventh table checks the fit
LOST_GROUPS = 0.3  # the part of a partition's worth that counts each lost or spare group, however small
NETWORKS, UNITS = 6, (128, 64)
LAYERS = ("first", "first_bias", "second", "second_bias", "last", "last_bias")
NOISE = 0.1  # standard deviations of a signal
TABLES_PER_STEP, EPOCHS, RATE, DECAY = 16, 90, 0.004, 0.1
SHARPNESS, RANKING = 25, 0.5  # of the contest between one table's partitions, and its weight in the loss


def example(seed):
    """The signals of one generated table's partitions, and how right each is."""
    rng, family = np.random.default_rng([1, seed]), TABLES[seed]
    values, truth, geometry = family(rng)
    space, known = geometry.space(values), truth >= 0
    panel = Panel(panel_work(space, seed))
    # The search looks a stretch too far about half of the time.
    needed = sum(stretch[0] <= 1.2 * (truth.max() + 1) for stretch in STRETCHES)
    for stretch in STRETCHES[: needed + (rng.random() < 0.5)]:
        panel.add_stretch(stretch)
    if values.shape[1] > space.coordinates.shape[1]:
        sample = NullSample(space.coordinates, type(geometry)())
    else:
        sample = NullSample(
            _ordered_categories(values.copy(), geometry) if geometry.kinds else values, geometry
        )
    distinct = list({one.labels.tobytes(): one for one in panel.members if one.k > 1}.values())
    table = Landscape(sample.smooth(sample.values, rng)).signals(distinct, panel.members).astype(np.float32)
    labelings = [one.labels[known] for one in distinct]
    rand = np.array([adjusted_rand(truth[known], labels) for labels in labelings])
    found = np.array([_groups_found(truth[known], labels) for labels in labelings])
    worth = (1 - LOST_GROUPS) * rand.clip(0) + LOST_GROUPS * found
    return table.assign(seed=seed, family=family.__name__, rand=rand, worth=worth)


def _groups_found(truth, labels):
    counts = cross_counts(truth, labels, (truth.max() + 1, labels.max() + 1))
    jaccards = counts / (counts.sum(axis=0) + counts.sum(axis=1, keepdims=True) - counts).clip(1)
    return jaccards.max(axis=1).sum() / max(jaccards.shape)


def kept_example(folder, seed):
    path = folder / f"{seed}.parquet"
    if not path.exists():
        example(seed).to_parquet(path)
    return pd.read_parquet(path)


def fit(examples, names):
    fits = Parallel(-1)(delayed(fit_network)(examples, names, seed) for seed in range(NETWORKS))
    layers = {name: np.concatenate([getattr(one, name) for one in fits]) for name in LAYERS}
    return replace(fits[0], **layers)


def fit_network(examples, names, seed=0):
    rng, signals = np.random.default_rng(seed), examples[names]
    shapes = zip((len(names), *UNITS), (*UNITS, 2), strict=True)
    arrays = [
        array.astype(np.float32)
        for rows, columns in shapes
        for array in (rng.normal(0, rows**-0.5, (1, rows, columns)), np.zeros((1, 1, columns)))
    ]
    weights = Weights(np.array(names), signals.mean().to_numpy(), signals.std().to_numpy(), *arrays)
    inputs, worth = weights.inputs(signals), examples["worth"].to_numpy(np.float32)
    targets = np.column_stack([worth, examples["rand"] >= RIGHT])
    tables = list(examples.groupby("seed").indices.values())
    means, squares = ([np.zeros_like(array) for array in arrays] for _ in range(2))
    steps = EPOCHS * len(tables) // TABLES_PER_STEP
    for step in range(1, steps + 1):  # AdamW (Loshchilov and Hutter 2019)
        batch = [tables[place] for place in rng.integers(len(tables), size=TABLES_PER_STEP)]
        rows, rate = np.concatenate(batch), RATE * (1 - step / steps)
        # Noise keeps the networks from leaning on exact values, which real tables will not repeat.
        noisy = inputs[rows] + NOISE * rng.standard_normal((len(rows), len(names)), np.float32)
        slopes = _slopes(weights, noisy, targets[rows], np.array([len(one) for one in batch]))
        for array, slope, mean, square in zip(arrays, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            array -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * array)
    return weights


def _slopes(weights, inputs, targets, lengths):
    """Of the cross-entropies of both outputs, and of the contest that the best partition should win."""
    first, second, outputs = weights.layers(inputs)
    starts, chances = np.cumsum(lengths) - lengths, expit(outputs)

    def contest(merits):
        odds = np.exp(SHARPNESS * (merits - 1))
        return odds / np.repeat(np.add.reduceat(odds, starts, axis=-1), lengths, axis=-1)

    merits = chances[..., 0]
    winning = contest(merits)
    # Likely winners count most, since theirs is the chance that is reported.
    errors = (chances - targets) * (np.repeat(1 / lengths, lengths) * 4 + winning)[..., None]
    errors[..., 0] += RANKING * SHARPNESS * (winning - contest(targets[:, 0])) * merits * (1 - merits)
    errors, slopes = errors.astype(np.float32), []
    for below, layer in ((second, weights.last), (first, weights.second), (inputs, None)):
        slopes = [below.swapaxes(-1, -2) @ errors, errors.sum(axis=1, keepdims=True), *slopes]
        if layer is not None:
            errors = errors @ layer.swapaxes(1, 2) * (below > 0)
    return slopes


def chosen(weights, examples):
    merits, chances = weights.weigh(examples)
    weighed = examples.assign(
        merit=merits, chance=chances, best=examples.groupby("seed")["rand"].transform("max")
    )
    return weighed.loc[weighed.groupby("seed")["merit"].idxmax()]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=["fit", "ablation"])
    parser.add_argument("--folder", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    tasks = (delayed(kept_example)(arguments.folder, seed) for seed in range(len(TABLES)))
    examples = pd.concat(Parallel(-1)(tasks), ignore_index=True)
    is_aside, names = examples["seed"] % KEPT_ASIDE == 0, [name for name in examples if ": " in name]
    fitted, aside = examples[~is_aside].reset_index(), examples[is_aside]
    if arguments.task == "fit":
        weights = fit(fitted, names)
        np.savez_compressed(WEIGHTS_FILE, **asdict(weights))
        picks = chosen(weights, aside)
        print(
            picks.groupby("family")[["rand", "best"]].mean().round(3), picks["rand"].mean().round(3), sep="\n"
        )
        bands = pd.cut(picks["chance"], [0, 0.3, 0.6, 0.8, 0.9, 1])
        print((picks["rand"] >= RIGHT).groupby(bands, observed=True).agg(["mean", "size"]).round(2))
        return
    kinds = ("nothing", *dict.fromkeys(name.split(":")[0] for name in names))
    fits = Parallel(-1)(
        delayed(fit_network)(fitted, [name for name in names if not name.startswith(kind)]) for kind in kinds
    )
    for kind, weights in zip(kinds, fits, strict=True):
        print(f"without {kind}: {chosen(weights, aside)['rand'].mean():.3f}")


if __name__ == "__main__":
    main()
