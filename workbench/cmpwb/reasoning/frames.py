"""The parts of a clause: its subject, its tense, its denial and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cmpwb.language.cues import PLAIN_NEGATORS
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.nouns import NounReader

# These change nothing that is true or false.
IDLE = frozenset(
    "also really actually definitely certainly clearly still even just simply indeed truly "
    "absolutely obviously honestly overall however though too".split()
)


@dataclass
class Frame:
    """A predicate's dependents, sorted by what they do."""

    head: int
    subject: int | None = None
    time: f.Time = ""
    modal: str = ""
    copular: bool = False
    existential: bool = False
    denied: bool = False
    others: list[int] = field(default_factory=list)
    # Those that belong to the clause and not to a noun that heads it.
    clausal: list[int] = field(default_factory=list)
    conjuncts: list[int] = field(default_factory=list)


def frame_of(
    reader: NounReader, head: int, without: Sequence[int] = (), shared: Frame | None = None
) -> Frame:
    """A conjunct has the subject and the tense of the frame that it has `shared`."""
    p, frame = reader.p, Frame(head)
    if shared and not p.dependents(head, "cop", "aux"):
        frame.time, frame.modal = shared.time, shared.modal
        frame.copular = shared.copular and p.tags[head] != "VERB"
    if p.words[head].xpos == "VBD":
        frame.time = "past"
    # The "not" of "not every boy" is the subject's.
    without = [*without, *(n for c in p.dependents(head, "nsubj") for n in reader.not_before(c))]
    for child in p.dependents(head):
        word, relation = p.lower[child], p.relations[child]
        if child in without or relation == "cc":
            if word == "nor" and not shared:
                raise reader.unread(child)
        elif word in ("neither", "both", "either") and p.dependents(head, "conj"):
            pass
        elif relation == "nsubj" and frame.subject is None:
            frame.subject = child
        elif relation == "expl" and word == "there":
            frame.existential = True
        elif relation in ("cop", "aux"):
            _auxiliary(reader, frame, child)
        elif word in PLAIN_NEGATORS and not p.dependents(child) and not frame.denied:
            frame.denied = True
        elif relation == "conj":
            frame.conjuncts.append(child)
        elif word not in IDLE or p.dependents(child) or p.form(child - 1) in PLAIN_NEGATORS:
            frame.others.append(child)
            continue
        frame.clausal.append(child)
    frame.clausal += [c for c in without if c not in frame.clausal]
    return frame


def _auxiliary(reader: NounReader, frame: Frame, node: int) -> None:
    p, word = reader.p, reader.p.lower[node]
    frame.copular |= p.relations[node] == "cop"
    if word in ("will", "'ll", "wo"):
        frame.time = "future"
    elif word in ("can", "ca") and p.tags[frame.head] == "VERB":
        frame.modal = "can "
    elif p.lemma(node) not in ("be", "do", "have") or p.dependents(node):
        raise reader.unread(node, "what is only possible or supposed is not represented")
    elif p.words[node].xpos == "VBD" or p.lemma(node) == "have":
        frame.time = frame.time or "past"
