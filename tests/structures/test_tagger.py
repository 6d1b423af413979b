"""What the bundled model says beyond head words: scales, phrases and changes."""

import pytest

from cmpwb.formats.output import model_file
from cmpwb.models.files import BUNDLED_FILES, bundled_file
from cmpwb.models.files import model_file as named_file
from cmpwb.models.model import exported, read_model, structures_digest
from cmpwb.structures.editing import with_role
from cmpwb.structures.model import bundled_structure_model
from cmpwb_store.encoding import structure_from, structure_json
from cmpwb_store.records import Span


@pytest.fixture
def found(parse_text):
    def analyse(text):
        [structure] = bundled_structure_model().analyse(text, *parse_text(text))
        assert structure_from(structure_json(structure)) == structure
        return structure, {r.role: r.phrase.of(text) for r in structure.roles if r.phrase}

    return analyse


@pytest.mark.parametrize(
    ("text", "scale", "direction"),
    [
        ("The velvet stool is pricier than the bench.", "price", 1),
        ("The velvet stool is cheaper than the bench.", "price", -1),
        ("The velvet stool costs more than the bench.", "price", 1),
        ("The green hose is longer than the ladder.", "length", 1),
        ("The concert lasted longer than the match.", "duration", 1),
        ("The goose outweighs the duck.", "weight", 1),
    ],
)
def test_the_scale_goes_by_what_is_measured(found, text, scale, direction):
    structure, _ = found(text)
    assert (structure.scale, structure.direction) == (scale, direction)


def test_a_change_has_its_start_and_its_end(found):
    structure, phrases = found("The ferry fare fell from 12 euros to 9 euros.")
    assert (structure.type, structure.direction) == ("change", -1)
    assert phrases == {"figure": "The ferry fare", "ground": "12 euros", "measurement": "9 euros"}


def test_an_edit_keeps_the_scale_and_the_other_phrases(found, parse_text):
    text = "The blue tent has a wider door than my old one."
    structure, phrases = found(text)
    assert (structure.counterpart.of(text), phrases["ground"]) == ("The blue tent", "my old one")
    edited = with_role(text, *parse_text(text), structure, "figure", Span(9, 13))
    assert (edited.scale, edited.counterpart) == ("width", None)
    assert edited.role("ground") == structure.role("ground")


@pytest.mark.parametrize("name", BUNDLED_FILES)
def test_an_exported_pair_model_carries_the_structure_model_that_it_was_built_with(name):
    content = exported(bundled_file(name))
    assert "structures" in model_file.unpack(content, name)[0]["parts"]
    model = read_model(named_file("copy", content))
    assert structures_digest(model.structures) == bundled_file(name).card["structures_digest"]
    assert model.structures.tagger and model.census
