"""Ways of walking a dependency parse."""

from bisect import bisect_right

from cmpwb_store.records import Parse, Span


class Syntax:
    """A parse with its children and depths worked out. Nodes are positions in the parse."""

    def __init__(self, words: Parse) -> None:
        self.words = words
        self.children: list[list[int]] = [[] for _ in words]
        self.root = 0
        for node, word in enumerate(words):
            if word.head < 0:
                self.root = node
            else:
                self.children[word.head].append(node)
        self.depth = [0] * len(words)
        for node in self.subtree(self.root)[1:]:
            self.depth[node] = self.depth[words[node].head] + 1
        self._ends = [word.end for word in words]

    def subtree(self, node: int) -> list[int]:
        """The node and its descendants, parents first."""
        nodes = [node]
        for parent in nodes:
            nodes.extend(self.children[parent])
        return nodes

    def ancestors(self, node: int) -> list[int]:
        """The node and everything above it, ending with the root."""
        nodes = [node]
        while self.words[nodes[-1]].head >= 0:
            nodes.append(self.words[nodes[-1]].head)
        return nodes

    def path(self, source: int, target: int) -> tuple[list[int], int, list[int]]:
        """The nodes climbed from `source`, the common ancestor, and those down to `target`."""
        up, down = [], []
        while source != target:
            if self.depth[source] >= self.depth[target]:
                up.append(source)
                source = self.words[source].head
            else:
                down.append(target)
                target = self.words[target].head
        return up, source, down[::-1]

    def dependents(self, node: int, *relations: str) -> list[int]:
        """Children with one of these relations; "nsubj" also matches "nsubj:pass"."""
        return [
            child
            for child in self.children[node]
            if (relation := self.words[child].relation) in relations
            or relation.partition(":")[0] in relations
        ]

    def covering(self, span: Span) -> list[int]:
        """The words that a span touches."""
        first = last = bisect_right(self._ends, span.start)
        while last < len(self.words) and self.words[last].start < span.end:
            last += 1
        return list(range(first, last))

    def head_of(self, span: Span) -> int | None:
        """The highest word that a span touches, the last of equals."""
        return min(reversed(self.covering(span)), key=self.depth.__getitem__, default=None)
