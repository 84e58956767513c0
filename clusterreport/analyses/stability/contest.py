"""The contest on each resample: does the recommendation still beat its nearest rivals?"""

from dataclasses import dataclass

from clusterreport._util.numeric import Integers
from clusterreport.analyses.verdict.judge import Judge, Judges
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.clustering.constants import RIGHT
from clusterreport.clustering.evidence.panel import as_members
from clusterreport.clustering.procedure import Fits
from clusterreport.clustering.sizes import min_cluster_size, placed_share
from clusterreport.geometry.space import Space
from clusterreport.indices.agreement import adjusted_rand


@dataclass(frozen=True, eq=False)
class Contest:
    contenders: list[Candidate]  # of the rows that are resampled
    judge: Judge | None  # a lone contender needs none
    aim: str
    n_rows: int  # of the whole table
    fewest: int | None  # the user's min_cluster_size

    @classmethod
    def of(
        cls, judges: Judges, rows: Integers, candidates: Candidates, names: tuple[str, ...], aim: str
    ) -> Contest:
        contenders, judge = [candidates[name].take(rows) for name in names], None
        if len(contenders) > 1:
            known = as_members([one.take(rows) for one in candidates], candidates.methods)
            judge = judges.of(rows, known)
            judge.weigh(contenders)  # the panel is fitted here, once for all resamples
        return cls(contenders, judge, aim, len(judges.dataset.space), candidates.min_cluster_size)

    def winner(self, rows: Integers, space: Space, refitted: Fits) -> Candidate | None:
        """Of one resample, with its `rows` in `space`."""
        entered = {
            one.name: refitted.candidates[one.name] if one.algorithm else one.take(rows)
            for one in self.contenders
            if one.name not in refitted.failures
        }
        own = list(entered.values())
        if self.judge is None or len(own) < 2:
            return next(iter(own), None)
        placed = [self._placed_share(one) for one in own]
        return entered[self.judge.on(rows, space).ranked(own, self.aim, placed).index[0]]

    def _placed_share(self, candidate: Candidate) -> float:
        n = len(candidate.labels)
        fewest = (self.fewest or min_cluster_size(self.n_rows, candidate.k)) * n / self.n_rows
        return placed_share(candidate.sizes, candidate.sizes < round(fewest), n)


def is_winner(candidate: Candidate, rows: Integers, winner: Candidate | None) -> bool:
    # Among many clusters, one more or less is still the same answer.
    if winner is None or abs(winner.k - candidate.k) > candidate.k // 8:
        return False
    return adjusted_rand(candidate.labels[rows], winner.labels) >= RIGHT
