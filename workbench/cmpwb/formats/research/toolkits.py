"""A parse made elsewhere, as records: CoNLL-U text, a Stanza `Document` or a spaCy `Doc`."""

from collections.abc import Iterator
from typing import Any

from cmpwb.formats.checks import check_record
from cmpwb.formats.research.conllu import read_conllu
from cmpwb.formats.source import ReadOptions, Rejected, RowError
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Record, Word

# spaCy's English models use ClearNLP's relations, which mostly differ from ours only in name.
_RELATIONS = {
    "ROOT": "root",
    "dobj": "obj",
    "dative": "iobj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "poss": "nmod:poss",
    "neg": "advmod",
    "quantmod": "advmod",
    "npadvmod": "obl:unmarked",
    "relcl": "acl:relcl",
    "prt": "compound:prt",
    "predet": "det:predet",
    "preconj": "cc:preconj",
    "intj": "discourse",
    "acomp": "xcomp",
    "attr": "xcomp",
    "oprd": "xcomp",
}


def parsed_records(parsed: Any) -> list[Record]:
    """One for each sentence."""
    if hasattr(parsed, "has_annotation"):
        if not parsed.has_annotation("DEP"):
            raise CmpwbError("This spaCy Doc has no parse. Use a spaCy pipeline with a parser.")
        return list(_spacy_records(parsed))
    if hasattr(parsed, "sentences"):
        parsed = f"{parsed:C}\n"
    if not isinstance(parsed, str):
        raise CmpwbError("A parse is CoNLL-U text, a Stanza Document or a spaCy Doc.")
    records = []
    for item in read_conllu(iter(parsed.splitlines(keepends=True)), ReadOptions()):
        if isinstance(item, Rejected):
            raise CmpwbError(f"The parse, line {item.line}: {item.reason}.")
        records.append(_checked(item[1]))
    return records


def _checked(record: Record) -> Record:
    try:
        check_record(record)
    except RowError as error:
        raise CmpwbError(f"The parse, sentence {record.id}: {error}.") from error
    return record


def _spacy_records(doc: Any) -> Iterator[Record]:
    for number, sentence in enumerate(doc.sents, 1):
        tokens = [token for token in sentence if not token.is_space]
        if not tokens:
            continue
        place, start = {token.i: n for n, token in enumerate(tokens)}, tokens[0].idx
        heads = [
            next((place[above.i] for above in token.ancestors if above.i in place), -1)
            for token in tokens
        ]
        relations = [token.dep_ for token in tokens]
        _promote_content_words(tokens, heads, relations)
        words = tuple(
            Word(
                token.idx - start,
                token.idx - start + len(token),
                token.text,
                token.lemma_ or token.text,
                token.pos_ or "X",
                token.tag_ or "_",
                str(token.morph) or "_",
                head,
                _RELATIONS.get(relation, relation),
            )
            for token, head, relation in zip(tokens, heads, relations, strict=True)
        )
        text = doc.text[start : start + words[-1].end]
        yield _checked(Record(id=str(number), text=text, parse=words))


def _promote_content_words(tokens: list[Any], heads: list[int], relations: list[str]) -> None:
    """In Universal Dependencies a preposition hangs on its noun, and a copula on its predicate."""
    for node in range(len(tokens)):
        old = heads[node]
        if relations[node] in ("pobj", "pcomp") and old >= 0 and relations[old] != "case":
            nominal = heads[old] >= 0 and tokens[heads[old]].pos_ in ("NOUN", "PROPN", "NUM")
            relations[node], relations[old] = "nmod" if nominal else "obl", "case"
        elif relations[node] in ("acomp", "attr") and tokens[old].lemma_ == "be":
            relations[node], relations[old] = relations[old], "cop"
        else:
            continue
        above = heads[old]
        heads[:] = [node if head == old else head for head in heads]
        heads[node], heads[old] = above, node
        if above < 0:
            relations[node] = "root"
