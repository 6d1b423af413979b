"""From Universal Dependencies to the Stanford basic dependencies of the paper's figures."""

from cmpwb.language.dependencies import Syntax
from cmpwb_store.records import Parse

_OF_THE_CLAUSE = ("nsubj", "csubj", "cop", "aux", "mark", "expl", "advcl", "parataxis")


def basic_dependencies(syntax: Syntax) -> Parse:
    """Prepositions and "than" head their objects, and "and" hangs on the first conjunct."""
    words = syntax.words
    heads = [word.head for word in words]
    relations = [word.relation for word in words]
    for node in syntax.subtree(syntax.root):
        if relations[node] == "conj" and words[node].head >= 0:
            for conjunction in syntax.dependents(node, "cc"):
                heads[conjunction] = words[node].head
        markers = [
            child
            for child in syntax.dependents(node, "case", "mark")
            if child < node and (words[child].relation == "case" or words[child].lemma == "than")
        ]
        for marker in markers:
            heads[marker], relations[marker] = heads[node], relations[node]
            heads[node], relations[node] = marker, "pobj"
        if markers and words[markers[0]].relation == "case" and syntax.dependents(node, "cop"):
            # In "it is in the box" the subject belongs to the whole phrase, not to the box.
            for child in syntax.dependents(node, *_OF_THE_CLAUSE):
                if child not in markers:
                    heads[child] = markers[0]
    return tuple(
        word._replace(head=head, relation=relation)
        for word, head, relation in zip(words, heads, relations, strict=True)
    )
