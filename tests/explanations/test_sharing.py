"""What two pairs share: folded, counted and ranked."""

import random

import pytest

from cmpwb.display.trees import draw_shared
from cmpwb.explanations.sharing import compare_trees, leading
from cmpwb.pairs.pair_tree import PairTree
from cmpwb.pairs.recipe import named_kernel
from cmpwb_kernels import Tree
from cmpwb_kernels.kernel import NAMES


def compared(name, *trees):
    return compare_trees(named_kernel(name), *(PairTree(t, (None,) * len(t)) for t in trees))


def random_tree(rng, depth=3):
    below = (random_tree(rng, depth - 1) for _ in range(rng.randint(depth > 1, 2) * (depth > 0)))
    return f"({rng.choice(['good', 'great', 'the', 'a|b'])} {' '.join(below)})"


@pytest.mark.parametrize("name", NAMES)
def test_every_shared_fragment_leads_or_lies_inside_one_that_does(name):
    rng = random.Random(5)
    sample = [random_tree(rng) for _ in range(12)]
    for one, other in zip(sample[:4], sample[4:], strict=False):
        both = compared(name, Tree.parse(one), Tree.parse(other))
        leads = leading(both, sample, "given-1")
        assert {x for lead in leads for x in (lead.fragment, *lead.inside)} == set(both.shared)
        assert all(lead.holders for lead in leads)
        if name == "snk":
            texts = [{f.text for f in both.kernel.fragments(Tree.parse(t))} for t in sample]
            for lead in leads:
                text = lead.fragment.text
                within = {f.text for f in both.kernel.fragments(Tree.parse(text))}
                # Read as a tree, a skipped node is a label, which is written so.
                within = {each for each in within if each != text and r"\x2a" not in each}
                assert {each.text for each in lead.inside} == within
                assert not within & {each.fragment.text for each in leads}
                assert lead.holders == sum(text in own for own in texts)


def test_the_largest_and_rarest_come_first():
    one = Tree.parse("(be (x (twice (as (dear)))) (y (of (the (a)))) (z (shop)))")
    other = Tree.parse("(go (p (of (the (a)))) (q (shop)) (r (twice (as (dear)))))")
    sample = ["(of (the (a)))"] * 20 + [str(one), str(other)]
    leads = leading(compared("snk", one, other), sample, "given-1")
    assert [(lead.fragment.text, lead.holders) for lead in leads] == [
        ("[twice [as [dear]]]", 2),
        ("[shop]", 2),
        ("[of [the [a]]]", 22),
    ]


def test_what_the_model_weighs_comes_before_what_it_does_not(cmpwb, tmp_path):
    lines = [f"+1 (a{n} (x{n} (than (it))) (y{n} (b{n} (of (us)))))" for n in range(6)]
    lines += [f"-1 (c{n} (x{n} (and (it))) (y{n} (d{n} (of (us)))))" for n in range(6)]
    (tmp_path / "a.trees").write_text("\n".join(lines))
    cmpwb("ingest", "a.trees", "--corpus", "t", "--format", "trees")
    cmpwb("train", "t", "--name", "m")
    options = ("explain", "1:tree", "--with", "2:tree", "--model", "m")
    result = cmpwb.json(*options)
    first, second = result["leading"]
    given = {each["fragment"]: each["contribution"] for each in result["fragments"]}
    assert (first["fragment"], first["holders"], result["sampled"]) == ("[than [it]]", 6, 12)
    own = sum(given.get(text, 0) for text in (first["fragment"], *first["inside"]))
    assert first["contribution"] == pytest.approx(own) and own > 10 * abs(second["contribution"])
    assert f"label +1, model yes {result['score']:+.2f}" in cmpwb(*options)
    assert "[than]" in cmpwb(*options, "--all") and "[than]" not in cmpwb(*options)


def test_hiding_keeps_the_way_to_what_is_shared_and_counts_the_rest():
    tree = Tree.parse("(a (b (c) (d)) (e (f) (g)))")
    lines = draw_shared(tree, {5}, lit={5}, skipped=(), hide=True)
    assert {n: line.plain for n, line in lines.items()} == {0: "a +3", 4: "└─ e +1", 5: "   └─ f ◀"}
    assert list(draw_shared(tree, {5}, lit=(), skipped=(), hide=False)) == list(range(7))
