"""The stored `mentions` layer: search each stored sentence once for each product list."""

from cmpwb.catalogue.arguments import in_order
from cmpwb.catalogue.mentions import MentionFinder
from cmpwb.language.entities import Entities
from cmpwb.pipeline.progress import Progress, silent
from cmpwb_store import corpora, documents
from cmpwb_store.corrections import corrected_mentions
from cmpwb_store.database import Store
from cmpwb_store.encoding import digest
from cmpwb_store.records import Corpus, Mention, Sentence
from cmpwb_store.sentences import load_mentions

BATCH = 10_000


def find_mentions(store: Store, corpus: Corpus, progress: Progress = silent) -> None:
    """Search the sentences that this list has not searched; only changed ones are rewritten."""
    done, finder, subjects, seen = 0, None, list[str](), None
    while True:
        # Another process may change the reviews and their subjects between two batches.
        if seen != (seen := documents.changes(store, corpus)):
            finder, subjects = None, corpora.subjects(store, corpus)
        key = digest(corpus.entities, subjects)
        through = documents.found_through(store, corpus, key)
        if not (rows := documents.texts_to_search(store, corpus, after=through, limit=BATCH)):
            return
        finder = finder or MentionFinder(corpus.entities, subjects)
        before = load_mentions(store, [number for number, _, _ in rows])
        fixed = corrected_mentions(store, corpus)
        now = [(n, text, fixed[n] if n in fixed else finder.find(text, s)) for n, text, s in rows]
        if corpus.entities is None:
            kept = before.keys() - fixed.keys()
            now = [(n, text, _kept(m, before[n]) if n in kept else m) for n, text, m in now]
        changed = [
            Sentence(id="", text=text, number=number, mentions=mentions)
            for number, text, mentions in now
            if mentions != before.get(number, ())
        ]
        with store.writing():
            if seen == documents.changes(store, corpus):
                documents.replace_mentions(store, corpus, changed, finder=key, through=rows[-1][0])
                done += len(rows)
        progress("Finding mentions", done, None)


def _kept(found: tuple[Mention, ...], before: tuple[Mention, ...]) -> tuple[Mention, ...]:
    """Mentions that came from a structure stay, since a search cannot find them again."""
    taken = [mention.span for mention in found if mention.span]
    free = (m for m in before if m.span and not m.entity and not any(map(m.span.overlaps, taken)))
    return in_order([*found, *free])


def ready_corpus(store: Store, name: str, progress: Progress = silent) -> Corpus:
    """The named corpus, with whatever an interrupted ingest left undone now finished."""
    corpus = corpora.settle_columns(store, corpora.get_corpus(store, name))
    find_mentions(store, corpus, progress)
    return corpus


def set_entities(
    store: Store, corpus: Corpus, entities: Entities | None, progress: Progress
) -> Corpus:
    corpus = corpus._replace(entities=entities)
    corpora.update_corpus(store, corpus)
    find_mentions(store, corpus, progress)
    return corpus
