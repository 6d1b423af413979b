"""Every kernel against known values, plain enumeration, and the laws of kernels."""

import json
import random
from collections import Counter
from functools import partial
from itertools import combinations, pairwise, product
from math import hypot, prod
from pathlib import Path

import numpy as np
import pytest

import cmpwb_kernels
from cmpwb_kernels import KernelError, KernelSum, Tree, all_pairs
from cmpwb_kernels.kernel import NAMES
from cmpwb_kernels.settings import SMOOTHED
from cmpwb_kernels.shared import nearest, shared_fragments
from cmpwb_kernels.sums import Part
from cmpwb_kernels.support_model import SupportModel

every_kernel = pytest.mark.parametrize("name", NAMES)
# "a" and "c" point apart, and "d" has no vector.
VECTORS = {"a": (2, 0), "b": (3, 4), "c": (-1, 2), "e": (1, 1)}
make_kernel = partial(cmpwb_kernels.make_kernel, vectors=VECTORS)


def similarity(x, y):
    if x not in VECTORS or y not in VECTORS:
        return x == y
    cosine = np.dot(VECTORS[x], VECTORS[y]) / hypot(*VECTORS[x]) / hypot(*VECTORS[y])
    return (cosine + cosine**2) / 2


def random_tree(chance, most=8, labels="ab"):
    parents, path = [-1], [0]
    for node in range(1, chance.randint(1, most)):
        path = path[: chance.randint(1, len(path))]
        parents.append(path[-1])
        path.append(node)
    return Tree(tuple(chance.choices(labels, k=len(parents))), tuple(parents))


def pi(tree, i, j):
    up = down = 0
    while i != j:
        if i > j:
            i, up = tree.parents[i], up + 1
        else:
            j, down = tree.parents[j], down + 1
    return up, down


def subsets(items, most):
    return [subset for n in range(1, most + 1) for subset in combinations(items, n)]


def connected(items, joined):
    reached = {items[0]}
    for _ in items:
        reached |= {x for x in items for y in reached if joined(*sorted((x, y)))}
    return len(reached) == len(items)


def slow_features(name, tree, size, distance):
    """Counts by (power of the decay, identity)."""
    children = tree.children()

    def whole(node):
        below = [whole(child) for child in children[node]]
        return bool(below) + sum(n for n, _ in below), (tree.labels[node], *below)

    def joined(i, j):
        path = pi(tree, i, j)
        return sum(path) <= distance and not (name == "snk-linear" and path[0])

    def backwards(node):
        return [node, *(n for child in children[node][::-1] for n in backwards(child))]

    def counted(nodes):
        if name in ("snk", "snk-smoothed"):
            return connected(nodes, joined)
        walk = [n for n in backwards(0) if n in nodes] if name.endswith("rtl") else nodes
        return all(joined(*p) for p in pairwise(walk))

    if name == "bow":
        return Counter((0, label) for label in tree.labels)
    if name == "st":
        return Counter((max(1, n), key) for n, key in map(whole, range(len(tree))))
    return Counter(
        (len(s), (*(tree.labels[i] for i in s), *(pi(tree, *p) for p in pairwise(s))))
        for s in subsets(range(len(tree)), size)
        if counted(s)
    )


def slow_kernel(name, a, b, size, distance, decay, mu, leaf_weight):
    left, right = a.children(), b.children()
    pairs = [p for p in product(range(len(a)), range(len(b))) if a.labels[p[0]] == b.labels[p[1]]]

    def sst(u, v):
        if [a.labels[x] for x in left[u]] != [b.labels[y] for y in right[v]]:
            return 0
        return decay * prod(
            1 + sst(x, y) for x, y in zip(left[u], right[v], strict=True) if left[x]
        )

    def pt(u, v):
        alike = similarity(a.labels[u], b.labels[v]) if name == "spt" else (u, v) in pairs
        if not alike:
            return 0
        choices = product(*(subsets(range(len(row)), len(row)) for row in (left[u], right[v])))
        below = sum(
            decay ** (xs[-1] - xs[0] + ys[-1] - ys[0] + 2 - 2 * len(xs))
            * prod(pt(left[u][x], right[v][y]) for x, y in zip(xs, ys, strict=True))
            for xs, ys in choices
            if len(xs) == len(ys)
        )
        leaves = (not left[u]) + (not right[v])
        return mu * alike * (decay**2 * leaf_weight ** (leaves / 2) + below)

    def aligned(p, q):
        path = pi(a, p[0], q[0])
        return p[0] < q[0] and p[1] < q[1] and path == pi(b, p[1], q[1]) and sum(path) <= distance

    if name == "sst":
        return sum(sst(*pair) for pair in pairs)
    if name in ("pt", "spt"):
        return sum(pt(*pair) for pair in product(range(len(a)), range(len(b))))
    if name == "snk-graph":
        return sum(decay ** len(s) for s in subsets(pairs, size) if connected(s, aligned))
    mine, theirs = (slow_features(name, tree, size, distance) for tree in (a, b))
    if name == "snk-smoothed":
        return sum(
            decay**n * mine[n, x] * theirs[m, y] * prod(map(similarity, x[:n], y[:n]))
            for (n, x), (m, y) in product(mine, theirs)
            if x[n:] == y[m:]
        )
    return sum(decay ** key[0] * count * theirs[key] for key, count in mine.items())


def test_known_values():
    for line in Path(__file__).with_name("kernel-values.jsonl").read_text().splitlines():
        case = json.loads(line)
        a, b, values = Tree.parse(case.pop("a")), Tree.parse(case.pop("b")), case.pop("values")
        for name, value in values.items():
            kernel = make_kernel(name, normalize=False, **case)
            assert kernel.gram([a], [b])[0, 0] == pytest.approx(value)


@pytest.fixture(params=["indexed", "all pairs"])
def either_way(request, monkeypatch):
    """The smoothed kernels have two algorithms. Here the second has tiny panels and blocks."""
    monkeypatch.setattr(all_pairs, "_MATCHING", int(request.param == "indexed"))
    monkeypatch.setattr(all_pairs, "_PANEL_LABELS", 5)
    monkeypatch.setattr(all_pairs, "_BLOCK_NODES", 40)


@pytest.mark.parametrize("name", SMOOTHED)
@pytest.mark.parametrize("kind", [np.int8, float])
def test_smoothed_matrices_agree_with_enumeration(name, kind, either_way):
    chance = random.Random(5)
    trees = [random_tree(chance, 9, "abcde") for _ in range(11)]
    texts = "(a)", "(f (a (b) (c)) (e (a (b))) (b) (d))", "(a (b (c (e (a) (b)))))", "(g (e) (b))"
    trees += map(Tree.parse, texts)
    settings = {"size": 3, "distance": 2, "decay": 0.7, "mu": 0.6, "leaf_weight": 3}
    expected = np.array([[slow_kernel(name, a, b, **settings) for b in trees] for a in trees])
    vectors = {word: np.array(vector, kind) for word, vector in VECTORS.items()}
    raw = make_kernel(name, normalize=False, vectors=vectors, **settings)
    close = partial(np.testing.assert_allclose, rtol=1e-11, atol=1e-14)
    close(raw.gram(trees), expected)
    close(raw.diagonal(trees), expected.diagonal())
    kernel, scales = make_kernel(name, vectors=vectors, **settings), expected.diagonal() ** -0.5
    expected *= np.outer(scales, scales)
    close(kernel.gram(trees, jobs=2), expected)
    close(kernel.gram(trees[3:], trees[::-1]), expected[3:, ::-1])


@pytest.mark.parametrize("name", SMOOTHED)
def test_the_two_algorithms_agree_on_many_words(name, monkeypatch):
    chance, words = random.Random(6), [f"w{n}" for n in range(300)]
    table = np.random.default_rng(6).integers(-128, 128, (len(words), 20), np.int8)
    kernel = make_kernel(name, vectors=dict(zip(words, table, strict=True)))
    labels = [*words, *(f"{word}^" for word in words[:20]), *"#?!"]
    trees = [random_tree(chance, 40, labels) for _ in range(120)]
    assert all_pairs.suits(kernel, trees, ())
    monkeypatch.setattr(all_pairs, "_PANEL_LABELS", 290)
    gram = kernel.gram(trees)
    monkeypatch.setattr(all_pairs, "_MATCHING", 1)
    np.testing.assert_allclose(gram, kernel.gram(trees), rtol=1e-9, atol=1e-14)


@pytest.mark.parametrize("name", ["sst", "pt"])
def test_wide_columns_give_the_values_of_narrow_ones(name):
    chance, kernel = random.Random(7), make_kernel(name)
    trees = [random_tree(chance, 300, "abcdefghijklmnopqrstuvwxyz") for _ in range(480)]
    gram = kernel.gram(trees, jobs=2)
    assert (gram == gram.T).all()
    np.testing.assert_allclose(gram[::40, ::40], kernel.gram(trees[::40]))
    np.testing.assert_allclose(gram[::40], kernel.gram(trees[::40], trees))


@every_kernel
def test_agrees_with_enumeration(name, monkeypatch):
    monkeypatch.setattr(all_pairs, "_MATCHING", 1)
    chance = random.Random(1)
    for _ in range(40):
        labels = "abcd" if name in SMOOTHED else "ab"
        a, b = (random_tree(chance, 6 if name == "snk-graph" else 9, labels) for _ in "ab")
        settings = {"size": chance.randint(1, 4), "distance": chance.randint(1, 4)}
        settings |= {"decay": chance.uniform(0.1, 1), "mu": chance.uniform(0.1, 1)}
        settings["leaf_weight"] = chance.choice([1, 0.5, 7])
        kernel = make_kernel(name, normalize=False, **settings)
        expected = pytest.approx(slow_kernel(name, a, b, **settings))
        assert kernel.gram([a, b])[0, 1] == expected
        shared = shared_fragments(make_kernel(name, **settings), a, b)
        assert sum(each.weight for each in shared) == expected
        for each in shared if name not in SMOOTHED else ():
            assert {a.labels[n] for n in each.nodes_a} == {b.labels[n] for n in each.nodes_b}


@pytest.mark.parametrize("name", ["sst", "pt", "spt"])
def test_wide_trees_with_repeated_children_agree_with_enumeration(name, either_way):
    chance = random.Random(4)

    def child():
        return chance.choice(["(a)", "(b)", "(d)", "(a (b))", "(a (b) (b))"])

    rows = [" ".join(child() for _ in range(chance.randint(4, 6))) for _ in range(5)]
    trees = [Tree.parse(f"(d {row})") for row in rows]
    settings = {"size": 1, "distance": 1, "decay": 0.7, "mu": 0.6, "leaf_weight": 3}
    expected = [[slow_kernel(name, a, b, **settings) for b in trees] for a in trees]
    kernel = make_kernel(name, normalize=False, **settings)
    np.testing.assert_allclose(kernel.gram(trees, trees), expected)
    np.testing.assert_allclose(kernel.diagonal(trees), np.diag(expected))


@every_kernel
def test_laws_hold_across_chunks_and_threads(name):
    chance = random.Random(2)
    trees = [random_tree(chance, 30, "abcdefgh") for _ in range(300)]
    kernel, raw = make_kernel(name), make_kernel(name, normalize=False)
    gram, scales = kernel.gram(trees), np.sqrt(raw.diagonal(trees))
    assert (gram == gram.T).all()
    assert (gram == kernel.gram(trees, jobs=2)).all()
    np.testing.assert_allclose(gram[250:], kernel.gram(trees[250:], trees))
    np.testing.assert_allclose(gram, raw.gram(trees) / np.outer(scales, scales))
    assert name == "snk-graph" or np.linalg.eigvalsh(gram).min() > -1e-9
    model = SupportModel(np.arange(300), np.random.default_rng(2).random((300, 2)), [trees])
    for rows in (slice(250, 300), slice(3)):
        scores = np.zeros((len(trees[rows]), 2))
        model.add_scores([Part(kernel, 2)], [trees[rows]], scores)
        np.testing.assert_allclose(scores, 2 * gram[rows] @ model.coefficients)
    assert kernel.gram([], trees).shape == (0, 300)
    assert make_kernel(**kernel.settings()) == kernel
    assert nearest(kernel, trees[7], trees, count=1)[0][1] == pytest.approx(gram[7].max())
    np.testing.assert_allclose(
        KernelSum([(kernel, 2), (kernel, 1)]).gram(trees[:9]), 3 * gram[:9, :9]
    )


def common(name, a, b, **settings):
    shared = shared_fragments(make_kernel(name, **settings), Tree.parse(a), Tree.parse(b))
    return {each.text for each in shared}


def test_the_papers_spaces():
    a, b = (
        "[better [#camera] [is] [than [#camera]]]",
        "[better [#camera] [is] [far] [than [#camera]]]",
    )
    assert common("sst", a, b) == {"[#camera]", "[is]", "[than [#camera]]"}
    assert a in common("pt", a, b)
    context = "[#camera] [is] [twice] [as] [as [#camera]]"
    a, b = f"[expensive {context}]", f"[good {context}]"
    assert common("pt", a, b) == {"[#camera]", "[is]", "[twice]", "[as]", "[as [#camera]]"}
    assert f"[* {context}]" in common("snk", a, b, size=6)


def test_right_to_left_finds_what_lookahead_misses():
    tree, missed = "[a [b [c]] [d]]", "[* [b [c]] [d]]"
    assert missed not in common("snk-lookahead", tree, tree)
    assert missed in common("snk-lookahead-rtl", tree, tree) & common("snk", tree, tree)


def test_a_leaf_weight_keeps_the_kernel_valid():
    trees = [Tree.parse(text) for text in ("(a)", "(a (b))", "(c (a))")]
    gram = make_kernel("pt", decay=1, mu=1, leaf_weight=100, normalize=False).gram(trees)
    assert gram[0].tolist() == [100, 10, 100]
    assert np.linalg.eigvalsh(gram).min() > 0


@pytest.mark.parametrize(("smoothed", "plain"), [("spt", "pt"), ("snk-smoothed", "snk")])
def test_unrelated_words_give_the_plain_kernel(smoothed, plain):
    chance = random.Random(3)
    trees = [random_tree(chance, 25, "abcdefgh") for _ in range(400)]
    settings = {"decay": 0.5, "mu": 0.5, "leaf_weight": 2}
    kernel = make_kernel(smoothed, vectors=dict(zip("abcdef", np.eye(6), strict=True)), **settings)
    np.testing.assert_allclose(
        kernel.gram(trees), make_kernel(plain, **settings).gram(trees), atol=1e-12
    )


@pytest.mark.parametrize("name", SMOOTHED)
@pytest.mark.parametrize(
    ("a", "b", "alike"),
    [
        ("LEX##good::j", "LEX##great::j", True),
        ("LEX##good::j", "LEX##great::n", False),
        ("POS##good", "POS##great", False),
        ("good^", "great^", True),
        ("good^", "great", False),
        ("Good", "great", True),
        ("GOOD", "great", False),
        ("nothing", "great", False),
    ],
)
def test_which_labels_are_words(name, a, b, alike):
    kernel = make_kernel(name, vectors={"good": (1, 0), "great": (3, 4), "nothing": (0, 0)})
    gram = kernel.gram([Tree.parse(f"({label})") for label in (a, b)])
    assert gram[0, 1] == pytest.approx(0.48 * alike)


@pytest.mark.parametrize("name", SMOOTHED)
def test_similar_words_are_shown_side_by_side(name):
    assert "[a≈e [d]]" in common(name, "[a [d]]", "[e [d]]")


@pytest.mark.parametrize(
    "bad", [None, "a.txt", {}, {"a": [1], "b": [1, 2]}, {"a": [np.nan]}, {"a": ["x"]}, {1: [1]}]
)
def test_bad_vectors(bad):
    with pytest.raises(KernelError, match="vectors"):
        make_kernel("spt", vectors=bad)


def test_a_star_label_is_no_skip():
    fragments = make_kernel("snk").fragments(Tree.parse("(a (* (b)))"))
    covered = {each.text: (each.nodes, each.skipped) for each in fragments}
    assert covered["[a [* [b]]]"] == ((0, 2), (1,))
    assert covered[r"[a [\x2a [b]]]"] == ((0, 1, 2), ())


def test_ids_never_change():
    ids = {each.text: each.id for each in make_kernel("snk").fragments(Tree.parse("(a (b))"))}
    assert (ids["[a]"], ids["[a [b]]"]) == (198367012849983736, 10502345988384276255)
    assert make_kernel("st").features([Tree.parse("(a (é))")]).ids[0] == 17743893341953336352


@every_kernel
@pytest.mark.parametrize("parents", [tuple(range(-1, 4999)), (-1, *[0] * 1000)], ids=len)
def test_chains_and_stars_work_or_name_a_limit(name, parents):
    tree = Tree(("a",) * len(parents), parents)
    try:
        assert make_kernel(name).gram([tree], [tree])[0, 0] == pytest.approx(1)
    except KernelError as error:
        assert "limit" in str(error)


@pytest.mark.parametrize("bad", [{"size": 99}, {"size": 2.5}, {"distance": 0}, {"decay": np.nan}])
def test_bad_settings(bad):
    with pytest.raises(KernelError, match=next(iter(bad))):
        make_kernel("snk", **bad)


@pytest.mark.parametrize("parents", [(0, 0, 0, 0), (-1, 0, 0, 1), (-1, 9, 0, 0), (-1, -1, 0, 0)])
def test_bad_parents(parents):
    with pytest.raises(KernelError, match="preorder"):
        make_kernel("snk").gram([Tree(tuple("abcd"), parents)])
