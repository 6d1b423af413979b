import random
from itertools import permutations

import pytest

from cmpwb.explanations.fragment_words import spelled
from cmpwb.explanations.patterns import Pattern, literal
from cmpwb_kernels import Tree, make_kernel
from cmpwb_store.errors import CmpwbError

TREE = Tree.parse("(be (it) (better (far) (than (one (that)))) (f*n) (|))")


def random_tree(rng, size, labels):
    parents, path = [-1], [0]
    for node in range(1, size):
        path = path[: rng.randint(1, len(path))]
        parents.append(path[-1])
        path.append(node)
    return Tree(tuple(rng.choices(labels, k=size)), tuple(parents))


@pytest.mark.parametrize(
    ("pattern", "words", "skipped"),
    [
        ("[better [than]]", "better than", ""),
        ("(better than)", "better than", ""),
        ("[be [* [than]]]", "be than", "better"),
        ("[*er [as|than]]", "better than", ""),
        ("[be [** [that]]]", "be that", "better than one"),
        ("[be [** [it] [far]]]", "be it far", "better"),
        ("[** [be]]", "be", ""),
        (r"[be [f\x2an] [|]]", "be f*n |", ""),
        ("[be [than]]", None, None),
        ("[better [than] [far]]", None, None),
        ("[be [** [than] [that]]]", None, None),
        ("[b?]", None, None),
    ],
)
def test_a_pattern_lights_its_words_and_what_it_passes_over(pattern, words, skipped):
    match = Pattern(pattern).find(TREE)
    said = match and tuple(" ".join(TREE.labels[n] for n in sorted(nodes)) for nodes in match)
    assert said == (words and (words, skipped))


@pytest.mark.parametrize("name", ["snk", "snk-lookahead", "snk-linear", "st"])
def test_a_fragment_is_found_exactly_where_the_kernel_has_it(name):
    rng, kernel = random.Random(0), make_kernel(name)
    trees = [random_tree(rng, rng.randint(2, 7), ["a", "*", "a*", "a|b", "é ("]) for _ in range(20)]
    held = [{each.text for each in kernel.fragments(tree)} for tree in trees]
    for text in sorted(set().union(*held))[::2]:
        pattern = Pattern(literal(text))
        found = [bool(pattern.find(tree, whole=name == "st")) for tree in trees]
        assert found == [text in own for own in held], text
        for tree in (tree for tree, has in zip(trees, found, strict=True) if has):
            assert all(any(n in str(tree) for n in group) for group in pattern.needles())


def test_any_depth_agrees_with_trying_every_placing():
    rng = random.Random(1)

    def above(tree, node):
        return [] if node <= 0 else [tree.parents[node], *above(tree, tree.parents[node])]

    for _ in range(300):
        tree, labels = random_tree(rng, 7, "ab"), rng.choices("ab", k=3)
        deep = [rng.random() < 0.5 for _ in "xy"]
        parts = (f"[** [{x}]]" if d else f"[{x}]" for x, d in zip(labels[1:], deep, strict=True))
        expected = any(
            [tree.labels[n] for n in (top, x, y)] == labels
            and x < y
            and x not in above(tree, y)
            and all(
                top in above(tree, n)[: 9 if d else 1] for n, d in zip((x, y), deep, strict=True)
            )
            for top, x, y in permutations(range(7), 3)
        )
        assert bool(Pattern(f"[{labels[0]} {' '.join(parts)}]").find(tree)) == expected


@pytest.mark.parametrize(
    ("text", "cause"), [("[a [b]", "never closed"), ("a b", "brackets"), ("[a]" * 999, "limit")]
)
def test_a_bad_pattern_is_refused_with_its_cause(text, cause):
    with pytest.raises(CmpwbError, match=cause):
        Pattern(text)


@pytest.mark.parametrize(
    ("view", "fragment", "words", "size", "skips"),
    [
        ("zones", "[<if]", '"if" before A', 1, False),
        (
            "skeleton",
            "[ER+ [* [#b]]]",
            "a comparative of praise, any word, B (in the outline)",
            2,
            True,
        ),
        ("path-relations", "[* [nsubj#a]]", "any word over A as a subject", 1, True),
        (
            "setting",
            "[* [a=model] [b<than]]",
            'A has letters and digits, as a model number does, and "than" is just before B',
            2,
            False,
        ),
        (
            "verdict",
            "[less:a=figure,b=none]",
            'in the grammar, a word of type "less" describes A, but not against B',
            1,
            False,
        ),
        (
            "verdict",
            "[less:a=ground,b=figure]",
            'in the grammar, a word of type "less" sets B against A',
            1,
            False,
        ),
        ("verdict", "[mood-b=-1]", "the clause of B blames", 1, False),
        ("verdict", "[distance=3]", "the two are 3 to 6 words apart", 1, False),
        ("pair-tree", "[be [a [b]] [c]]", '"be" over ("a" over "b") and "c"', 4, False),
    ],
)
def test_a_fragment_in_words(view, fragment, words, size, skips):
    assert spelled(view, fragment) == (words, size, skips)
