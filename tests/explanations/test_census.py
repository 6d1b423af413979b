import random

import numpy as np
import pytest

from cmpwb.formats.output.model_file import pack, unpack
from cmpwb.models.census import effects, weighed
from cmpwb.models.files import model_file
from cmpwb.models.model import load_model, read_model
from cmpwb_kernels import Tree
from cmpwb_store.database import open_store
from cmpwb_store.errors import CmpwbError


def trained(cmpwb, classes, *flags):
    """Random trees, most of which have their class as a leaf, and a model of them."""
    rng, lines = random.Random(0), []
    for number in range(600):
        name = classes[number % len(classes)]
        told = name if rng.random() < 0.8 else rng.choice(classes)
        a, b = rng.choices("pqrs", k=2)
        lines.append((name, Tree.parse(f"(top ({a} (is{told})) ({b} (w{number})))")))
    path = cmpwb.store.with_name("lines.txt")
    path.write_text("".join(f"{name} {tree}\n" for name, tree in lines))
    cmpwb("ingest", path, "--corpus", "lines")
    cmpwb("train", "lines", "--name", "m", "--jobs", "1", *flags)
    with open_store(cmpwb.store) as store:
        return load_model(store, "m"), lines


@pytest.mark.parametrize("classes", ["xy", "xyz"])
def test_a_file_has_each_fragments_counts_as_enumeration_gives_them(cmpwb, classes):
    model, lines = trained(cmpwb, classes)
    (part,), (counted,) = weighed(model.pairs.detector), model.census.parts
    places = {key: place for place, key in enumerate(part.ids.tolist())}
    counts, sums, texts = np.zeros((2, len(places))), np.zeros(len(places)), {}
    for name, tree in lines:
        for fragment in part.kernel.fragments(tree, among=part.ids):
            place = places[fragment.id]
            counts[int(classes[part.about[place]] != name), place] += 1
            sums[place] += fragment.value * part.weights[place]
            texts[place] = fragment.text
    assert counts.max() > 255
    assert counted.counts.tolist() == counts.tolist()
    pushes = sums / counts.sum(axis=0)
    for place, (text, push) in counted.named.items():
        assert (text, push) == (texts[place], pytest.approx(pushes[place], rel=1e-5))
    merits = effects(pushes, counts, part.about, model.census.totals)
    assert "[is" in counted.named[merits.argmax()][0]
    assert all(merits[place] == 0 for place, text in texts.items() if text == "[top]")


def test_counts_that_do_not_fit_the_weights_are_refused(cmpwb):
    description, arrays = unpack(trained(cmpwb, "xy")[0].file.content, "m")
    arrays["census/counts_0"] = arrays["census/counts_0"][:, 1:]
    with pytest.raises(CmpwbError, match="damaged"):
        read_model(model_file("m", pack(description, arrays)))
