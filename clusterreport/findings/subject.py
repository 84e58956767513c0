"""The results, seen from the one candidate that is being reported."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from clusterreport._util.text import short, told_apart
from clusterreport.analyses.boundaries.boundaries import BoundariesResult
from clusterreport.clustering.candidates import Candidate, Candidates, is_name
from clusterreport.findings.wording import count, listed
from clusterreport.state import Results


@dataclass(frozen=True, eq=False)
class Subject:
    results: Results
    candidates: Candidates
    candidate: Candidate

    @classmethod
    def of(cls, results: Results, name: str | None) -> Subject | None:
        """None while there is no candidate to speak of."""
        name = results.name_of(name)
        if results.candidates is None or name is None:
            return None
        return cls(results, results.candidates, results.candidates[name])

    @property
    def has_structure(self) -> bool | None:
        return self.results.verdict.has_structure if self.results.verdict else None

    @property
    def has_rivals(self) -> bool:
        return len(self.candidates.distinct) > 1

    @property
    def had_contest(self) -> bool:
        return len(self.candidates.competitors) > 1

    @property
    def is_supplied(self) -> bool:
        return self.candidate.is_supplied

    @property
    def is_recommended(self) -> bool:
        return self.results.verdict is not None and self.is_same_as(self.results.verdict.best)

    @property
    def is_supported(self) -> bool:
        return bool(self.has_structure and self.value(self.results.verdict, "supported"))

    @property
    def doubts(self) -> tuple[str, ...]:
        return self.results.verdict.doubts[self.candidate.name] if self.results.verdict else ()

    @property
    def boundaries(self) -> BoundariesResult | None:
        """None where they were not tested, or where there are no clusters or boundaries to speak of."""
        tested = self.results.of("boundaries", self.candidate.name)
        return None if tested is None or tested.table.empty or self.has_structure is False else tested

    @cached_property
    def ineligible(self) -> list[str]:
        return self.results.verdict.ineligible if self.results.verdict else []

    @property
    def noun(self) -> str:
        return self.value(self.results.verdict, "noun") or "group"

    @property
    def kind(self) -> str | None:
        """Of segments: natural, reproducible or constructive. None unless segments were asked for."""
        verdict = self.results.verdict
        return self.value(verdict, "kind") if verdict and verdict.kind else None

    @property
    def sureness(self) -> str | None:
        """None where there are no clusters to be sure of."""
        return self.value(self.results.verdict, "sureness") if self.has_structure else None

    @property
    def parts(self) -> str:
        return count(self.candidate.k, self.noun)

    @cached_property
    def roles(self) -> dict[str, str]:
        """What the verdict says of its leading candidates."""
        verdict = self.results.verdict
        if verdict is None:
            return {}
        best = "most reproducible" if verdict.has_structure is False and not verdict.kind else "recommended"
        return {verdict.best: best} | dict.fromkeys(verdict.runners_up, "runner-up")

    @cached_property
    def standing(self) -> list[str]:
        """The distinct candidates: the verdict's leaders, each analysis' pick, then by Silhouette width."""
        soft, rest = self.results.soft, self.candidates.names
        if soft is not None:
            rest = list(
                soft.overview.sort_values(["competes", "silhouette"], ascending=False, kind="stable").index
            )
        picks = [names[0] for names in self.results.opinions.values() if names]
        return list(dict.fromkeys(map(self.candidates.original, [*self.roles, *picks, *rest])))

    @cached_property
    def names(self) -> list[str]:
        return self.results.cluster_names(self.candidate)

    @cached_property
    def brief_names(self) -> list[str]:
        """A descriptive name stays whole: the columns in it are cut already."""
        profiles = self.results.profiles.get(self.candidate.name)
        described = set(profiles.names if profiles else ())
        forms = told_apart(self.names, lambda name: name if name in described else short(name))
        return [forms[name] for name in self.names]

    @property
    def is_named(self) -> bool:
        """Whether a person named every cluster, here or in the labels."""
        given = self.results.given_names(self.candidate.name)
        return all(given.get(code) or is_name(one) for code, one in enumerate(self.candidate.values))

    def cited(self, codes: Iterable[int], most: int = 3) -> str:
        return listed((f"“{self.brief_names[code]}”" for code in codes), most)

    def marked(self, name: str) -> str:
        return f"{short(name)} (not eligible)" if name in self.ineligible else short(name)

    def some(self, number: int) -> str:
        """Such as "2 of the 5 clusters", to open a sentence."""
        if number == self.candidate.k > 1:
            return f"Both {self.noun}s" if number == 2 else f"All {self.parts}"
        return f"{number} of the {self.parts}"

    def is_same_as(self, name: str) -> bool:
        return self.candidates.original(name) == self.candidates.original(self.candidate.name)

    def value(self, result: Any, column: str, table: str = "table") -> Any:
        """This candidate's cell in a result's table; None if that was not run or holds no value."""
        frame = getattr(result, table, None)
        if frame is None or self.candidate.name not in frame.index:
            return None
        cell = frame.at[self.candidate.name, column]
        return None if pd.isna(cell) else cell

    def per_cluster(self, result: Any, column: str) -> dict[int, Any]:
        """A column of a result's `clusters` table, by cluster code, where it has a value."""
        if result is None:
            return {}
        own = result.clusters[result.clusters["candidate"] == self.candidate.name]
        return own.set_index("cluster")[column].dropna().to_dict()
