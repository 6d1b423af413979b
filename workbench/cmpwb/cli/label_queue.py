"""`label --corpus`: the pairs that the user has not labelled, one key each."""

from cmpwb.cli.session import counted, next_key, say, show_aside
from cmpwb.corrections.pair_edits import Answer, label_pair
from cmpwb.display.marking import headline, sides
from cmpwb.models.files import find_model
from cmpwb.pipeline.mentions import ready_corpus
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store.browse import Query, list_places, load_rows
from cmpwb_store.corpora import holds_trees
from cmpwb_store.corrections import undo_correction
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

_ANSWERS: dict[str, Answer] = {"a": "a", "b": "b", "=": "tie", "y": "accept", "n": "reject"}
_HELP = "a or b wins, = no winner, n no comparison, s skip, u undo, q stop"


def label_queue(store: Store, name: str, model: str | None, *, blind: bool) -> tuple[Json, str]:
    """The least certain come first. A `blind` order is the corpus's, the same for any labeller."""
    corpus, chosen = ready_corpus(store, name), find_model(store, model)
    if holds_trees(store, corpus):
        raise CmpwbError("A line of trees takes its class from its file. Change it there.")
    keys = Pipeline(chosen).keys
    places = (
        [] if blind else list_places(store, corpus, keys, Query(order="uncertain", unreviewed=True))
    )
    places = [*dict.fromkeys(places + list_places(store, corpus, keys, Query(unreviewed=True)))]
    answered: list[int] = []
    at = 0
    while at < len(places):
        row = load_rows(store, [places[at]], keys, blind=blind).get(places[at])
        if row is None or row.pair is None:
            at += 1
            continue
        show_aside("", headline(row.sentence, row.pair, row.prediction))
        say(sides(row.sentence, row.pair))
        say(f"{at + 1:,} of {len(places):,}, pair {row.id}. {_HELP}")
        if (key := next_key("".join(_ANSWERS) + "sq" + "u" * bool(answered))) == "q":
            break
        if key == "u":
            undo_correction(store)
            at = answered.pop()
            continue
        if key != "s":
            label_pair(store, row.id, _ANSWERS[key], chosen, blind=blind)
            answered.append(at)
        at += 1
    left = len(places) - len(answered)
    words = f"Labelled {counted(len(answered), 'pair')}, with {left:,} left."
    return {"labelled": len(answered), "left": left}, words
