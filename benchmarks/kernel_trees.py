"""Real trees for the kernel benchmarks, from a CoNLL-U file."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from pathlib import Path
from typing import Any

from cmpwb_kernels import Tree

LEMMA, TAG, HEAD = 2, 3, 6
Sentence = list[list[str]]


def read_sentences(path: Path) -> list[Sentence]:
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [[row for row in block if row[0].isdigit()] for block in rows]


def dependency_tree(sentence: Sentence, labels: Sequence[str]) -> Tree:
    children: list[list[int]] = [[] for _ in range(len(sentence) + 1)]
    for word, row in enumerate(sentence, 1):
        children[int(row[HEAD])].append(word)
    ordered, parents = [], []
    stack = [(children[0][0], -1)]
    while stack:
        word, parent = stack.pop()
        stack += [(child, len(parents)) for child in reversed(children[word])]
        ordered.append(labels[word - 1])
        parents.append(parent)
    return Tree(tuple(ordered), tuple(parents))


def sample_trees(sentences: list[Sentence], number: int, column: int = LEMMA) -> list[Tree]:
    chosen = random.Random(0).sample(sentences, number)
    return [dependency_tree(s, [row[column].lower() for row in s]) for s in chosen]


def pair_trees(sentences: list[Sentence]) -> Iterator[tuple[str, str]]:
    """Endless (class, tree) lines, up to four a sentence, with two nominals as `#entity`.

    Each pass renames all but the 500 commonest words, so that new fragments keep coming as they
    would in new text. The class says whether the two are close in the tree, with 10% noise.
    """
    chance = random.Random(0)
    lemmas = Counter(row[LEMMA].lower() for sentence in sentences for row in sentence)
    common = {lemma for lemma, _ in lemmas.most_common(500)}
    for turn in count():
        for sentence in chance.sample(sentences, len(sentences)):
            words = [row[LEMMA].lower() for row in sentence]
            words = [word if word in common else f"{word}{turn}" for word in words]
            nominals = [i for i, row in enumerate(sentence) if row[TAG] in ("NOUN", "PROPN")]
            pairs = list(combinations(nominals, 2))
            for a, b in chance.sample(pairs, min(4, len(pairs))):
                labels = ["#entity" if i in (a, b) else word for i, word in enumerate(words)]
                close = {a + 1, int(sentence[a][HEAD])} & {b + 1, int(sentence[b][HEAD])}
                name = "+1" if bool(close) != (chance.random() < 0.1) else "-1"
                yield name, str(dependency_tree(sentence, labels))


class LazyTrees(Sequence[Tree]):
    """Bracket strings that are parsed when asked for."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: Any) -> Any:
        return Tree.parse(self.texts[index])
