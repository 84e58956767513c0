"""The row of tabs. Each is made when first needed, since every control costs the page several messages."""

from collections.abc import Callable

import ipywidgets as w

from clusterreport.findings.subject import Subject
from clusterreport.widgets.pages import Tab


class Folder(w.Tab):
    def __init__(self, makers: dict[str, Callable[[], Tab]]) -> None:
        self._makers = makers
        self._made: dict[str, Tab] = {}
        super().__init__([w.VBox() for _ in makers], titles=list(makers))

    def tab(self, title: str) -> Tab:
        if title not in self._made:
            self._made[title] = self._makers[title]()
            self.children[self.titles.index(title)].children = [self._made[title]]
        return self._made[title]

    def make_all(self) -> None:
        for title in self.titles:
            self.tab(title)

    def draw(self, subject: Subject) -> None:
        self.tab(self.titles[self.selected_index or 0]).draw(subject)
