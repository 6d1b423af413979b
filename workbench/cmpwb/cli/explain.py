"""`explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from cmpwb.cli import options as o
from cmpwb.cli.session import opened, output_width, show, show_json, workbench

if TYPE_CHECKING:
    from collections.abc import Sequence

    from rich.text import Text

    from cmpwb.corpora.browsing import Subject
    from cmpwb.explanations.explanation import Explanation
    from cmpwb.explanations.sharing import Likeness

_SHOWN = 12
_WIDEST = 100


def explain(
    pair: Annotated[str, Argument(help="A pair's id, a claim's id, or a sentence.")],
    depth: Annotated[
        int,
        Option(
            min=1,
            max=3,
            help="1 is the words and reasons; 2 adds the views; 3 the fragments, in their trees.",
        ),
    ] = 1,
    other: Annotated[
        str | None, Option("--with", metavar="PAIR", help="Show what it shares with this pair.")
    ] = None,
    subject: Annotated[
        str | None, Option(metavar="NAME", help="The product that typed text is about.")
    ] = None,
    claim: Annotated[
        int | None,
        Option(metavar="N", help="Explain this claim of typed text, counting from 1."),
    ] = None,
    model: o.ModelName = None,
    entities: o.EntitiesFile = None,
    everything: Annotated[
        bool, Option("--all", help="List every fragment, as --json does.")
    ] = False,
    nearest: Annotated[bool, Option("--nearest", help="Add the nearest labelled pairs.")] = False,
    kernel: o.KernelName = None,
    view: o.View = None,
    size: o.Size = None,
    distance: o.Distance = None,
    decay: o.Decay = None,
    mu: o.Mu = None,
    leaf_weight: o.LeafWeight = None,
    vectors: o.Vectors = None,
    as_json: o.AsJson = False,
) -> None:
    """Show why a pair or a claim scored as it did: its words, its views and its fragments.

    With --with, draw both trees and list the fragments they share; the kernel options apply there.
    """
    from cmpwb.explanations import fragments as stage
    from cmpwb.explanations import why
    from cmpwb.explanations.sharing import likeness, set_beside
    from cmpwb.formats.exports.entity_file import read_entities
    from cmpwb.models.model import load_model
    from cmpwb.pairs.recipe import KernelChoice
    from cmpwb_store.corpora import corpus_of_sentence

    choice = KernelChoice(
        kernel=kernel,
        view=view,
        size=size,
        distance=distance,
        decay=decay,
        mu=mu,
        leaf_weight=leaf_weight,
        vectors=vectors,
    )
    listed = read_entities(entities) if entities else None
    shown = None if everything else _SHOWN
    if other and why.is_id(pair) and (claim is not None or (subject and why.is_id(other))):
        raise BadParameter(why.NOT_FOR_IDS)

    def find(wanted: str) -> Subject:
        if why.is_id(wanted):
            return why.stored_subject(store, wanted.strip(), chosen)
        if best := why.best_pair(why.typed_doc(wanted, subject, listed, chosen), chosen):
            return best
        raise why.no_pair(wanted)

    with opened() as store, workbench() as bench:
        chosen = load_model(store, model)
        sides = [find(pair), find(other)] if other else []
        explanation = None
        # Two lines of trees can be compared with no model that reads trees.
        if not sides or bool(sides[0].sentence.trees) != bool(chosen.structures):
            explanation = bench.explain(
                sides[0] if sides else pair,
                model=model,
                subject=subject,
                claim=claim,
                entities=listed,
                nearest=nearest or (None if as_json or depth == 3 else False),
            )
            result = explanation.json()
        else:
            result = {"id": sides[0].id, "text": sides[0].sentence.text}
        if sides:
            number = sides[0].sentence.number or sides[1].sentence.number
            corpus = corpus_of_sentence(store, number)
            alike = likeness(set_beside(store, (sides[0], sides[1]), corpus, chosen, choice))
            compared = alike.compared
            result |= {
                "trees": [str(side.tree) for side in compared.trees],
                "kernel": compared.value,
                "similarity": compared.similarity,
                "settings": compared.kernel.settings(),
                "shared": stage.shared_json(compared.shared),
                "leading": [lead.json() for lead in alike.leads],
                "sampled": len(alike.beside.sample),
            }
    if as_json:
        show_json(result)
    elif sides:
        _show_shared(alike, shown)
    elif explanation:
        show_explanation(explanation, 3 if everything else depth, shown)


def show_explanation(explanation: Explanation, depth: int, shown: int | None = _SHOWN) -> None:
    from rich.text import Text

    from cmpwb.display import why

    explained, width = explanation.fragments, min(output_width(), _WIDEST)
    _show_words(explanation, width)
    if depth > 1:
        if explanation.of_pair:
            show("", Text("Its sentence, as the pair model sees it", "bold"))
            _show_words(explanation.of_pair, width)
        if structures := list(why.structure_lines(explanation)):
            show("", Text("Structure", "bold"), *structures)
        show("", Text.assemble(("Views", "bold"), (f"  {why.sum_words(explained)}", "dim")))
        show(*(why.view_line(explained, *total, width) for total in explained.totals()))
    if depth > 2:
        _show_fragments(explanation, shown, width)
    if (near := explanation.nearest) is not None:
        show("", Text("Nearest labelled pairs", "bold"))
        for each in near:
            sentence, label = why.neighbour_lines(each)
            show(sentence, label + Text(f"  {each.id}", "dim"))
        if not near:
            show("None here. Ingest a corpus with labelled pairs, and pass --nearest.")
    if depth == 1:
        show(Text("--depth 2 adds the views, and --depth 3 the fragments in their trees.", "dim"))


def _show_words(explanation: Explanation, width: int) -> None:
    from rich.text import Text

    from cmpwb.display import why

    show(*why.shaded_lines(explanation, width))
    if any(piece.marks for piece in explanation.pieces()):
        show(Text(f"(Under a word, {why.legend(explanation)}.)", "dim"))
    notes = why.note_lines(explanation)
    show(
        "",
        *(x for line in (*why.answer_lines(explanation), *notes) for x in why.hanging(line, width)),
    )
    show("", *(x for line, _ in why.reason_rows(explanation) for x in why.hanging(line, width, 9)))


def _show_fragments(explanation: Explanation, shown: int | None, width: int) -> None:
    from rich.text import Text

    from cmpwb.display import why
    from cmpwb.display.trees import draw_tree

    explained = explanation.fragments
    fragments = explained.contributions
    show("", Text.assemble(("Fragments", "bold"), ("  * is a skipped node", "dim")))
    largest = max((abs(each.value) for each in fragments), default=0)
    show(*(why.fragment_line(explained, each, largest, width) for each in fragments[:shown]))
    if rest := fragments[len(fragments[:shown]) :]:
        total = sum(each.value for each in rest)
        show(why.signed(total, 3) + f" {len(rest):,} more (--all lists them)")
    for each in explained.drawn():
        title = f"The {explained.views[each.part]} tree, with its strongest fragment (◀)"
        tree = explained.trees[each.part].tree
        show("", Text(title, "bold"), draw_tree(tree, lit=each.nodes, skipped=each.skipped))


def _show_shared(alike: Likeness, shown: int | None) -> None:
    from cmpwb.display.findings import sentence_text
    from cmpwb.display.sharing import HEADER, fragment_cells, standing
    from cmpwb.display.text import table
    from cmpwb.display.trees import draw_tree

    beside, compared, leads = alike
    columns = [
        [sentence_text(side.sentence, side.pair) for side in beside.subjects],
        [standing(beside, side) for side in (0, 1)],
        [draw_tree(t.tree) for t in compared.trees],
    ]
    show(table(None, ["first", "second"], columns))
    rows: list[Sequence[str | Text]] = []
    listed: dict[int, float] = {}
    for lead in leads[:shown]:
        for each in (lead.fragment, *(() if shown else lead.inside)):
            if id(each) not in listed:
                listed[id(each)] = each.weight
                own = lead if each is lead.fragment else None
                rows.append(fragment_cells(each, own, len(beside.sample)))
    if rest := len(compared.shared) - len(listed):
        total = compared.value - sum(listed.values())
        rows.append([f"{total:.3f}", "", "", f"{rest:,} more (--all lists them)"])
    rows.append([f"{compared.value:.3f}", "", "", f"kernel; normalised, {compared.similarity:.3f}"])
    settings = {
        k: v for k, v in compared.kernel.settings().items() if k not in ("name", "normalize")
    }
    title = " ".join(
        (f"Shared under {compared.kernel.name}", *(f"{k}={v}" for k, v in settings.items()))
    )
    show(table(title, HEADER, rows))
