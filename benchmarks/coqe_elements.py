"""Subject, object, aspect, opinion and winner against Camera-COQE's labelled tuples.

    python benchmarks/coqe_elements.py coqe-dev.txt

The bundled model reads each sentence with no mentions given. Only gradable tuples (preference 1
or -1) count. An element is right if it shares a word with a labelled one of the same sentence.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from workbench.pairs.direction import aspect_span
from workbench.pairs.wordings import find_cues

from store.records import Record, Sentence, Span
from workbench.catalogue.mentions import MentionFinder
from workbench.formats.coqe import ELEMENTS
from workbench.formats.readers import read
from workbench.formats.source import ReadOptions
from workbench.pairs.layout import Layout
from workbench.pipeline.models import bundled_model
from workbench.pipeline.prediction import predict_records


def main(path: str) -> None:
    model = bundled_model()
    records = [r for r in read(Path(path), ReadOptions(format="coqe")) if isinstance(r, Record)]
    unseen = [record for record in records if not model.seen([record.text])]
    print(f"{len(unseen)} of {len(records)} sentences: no part of the model was trained on them.")
    bare = [Record(id=r.id, text=r.text, tokens=r.tokens, meta=r.meta) for r in unseen]
    tally: Counter[tuple[str, str]] = Counter()
    for sentence, parse, analysis in predict_records(bare, model, MentionFinder(None)):
        layout = Layout(sentence, parse, analysis.structures, implicit=False)
        gold, found = labelled(sentence), extracted(layout)
        for name in ELEMENTS:
            tally[name, "gold"] += len(gold[name])
            tally[name, "found"] += len(found[name])
            tally[name, "recalled"] += sum(any(map(g.overlaps, found[name])) for g in gold[name])
            tally[name, "right"] += sum(any(map(f.overlaps, gold[name])) for f in found[name])
    print(f"{'':8} precision recall   F1 gold")
    for name in ELEMENTS:
        precision = tally[name, "right"] / tally[name, "found"]
        recall = tally[name, "recalled"] / tally[name, "gold"]
        f1 = 2 * precision * recall / (precision + recall)
        print(f"{name:8} {precision:9.2f} {recall:6.2f} {f1:4.2f} {tally[name, 'gold']:4}")

    winners = [
        (pair.winner, prediction.winner)
        for sentence, _, analysis in predict_records(unseen, model, MentionFinder(None))
        for pair, prediction in zip(sentence.all_pairs(), analysis.predictions, strict=True)
        if pair.winner
    ]
    named = [gold == guess for gold, guess in winners if guess]
    print(f"Given the mentions: {len(winners)} wins, {len(named)} named, {sum(named)} rightly.")


def labelled(sentence: Sentence) -> dict[str, set[Span]]:
    tokens = [match.span() for match in re.finditer(r"\S+", sentence.text)]
    tuples = [t for t in sentence.meta.get("comparisons", ()) if t["preference"] in ("1", "-1")]
    return {
        name: {Span(tokens[min(t[name])][0], tokens[max(t[name])][1]) for t in tuples if t[name]}
        for name in ELEMENTS
    }


def extracted(layout: Layout) -> dict[str, set[Span]]:
    """From each cue that favours a side: its mentions, or else its structure's ground."""
    found: dict[str, set[Span]] = {name: set() for name in ELEMENTS}
    structures = {layout.head_of(s.predicate): s for s in layout.structures}
    for cue in find_cues(layout):
        if cue.sign and not cue.level and cue.kind != "plain":
            found["opinion"].add(cue.opinion)
            found["subject"] |= {layout.words[node].span for node in cue.figure}
            found["object"] |= {layout.words[node].span for node in cue.ground}
            ground = structures[cue.node].role("ground") if cue.node in structures else None
            if (
                ground
                and ground.head
                and not cue.ground
                and ground.argument in ("individual", "reference")
            ):
                found["object"].add(ground.head)
            if cue.aspect is not None:
                found["aspect"].add(aspect_span(layout, cue.aspect))
    return found


if __name__ == "__main__":
    main(*sys.argv[1:])
