"""`topics`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option, Typer

from cmpwb.cli import options as o
from cmpwb.cli.read_corpus import read_corpus
from cmpwb.cli.session import confirm, counted, opened, say, show, show_json, show_result

if TYPE_CHECKING:
    from cmpwb.pipeline.corpus_layers import CorpusLayers

app = Typer(help="See and correct the groups of a corpus's aspects.", no_args_is_help=True)


@app.command("show")
def show_(
    corpus: o.CorpusName,
    topic: Annotated[str | None, Argument(help="One topic, to see all its aspects.")] = None,
    model: o.ModelName = None,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """List the topics, each with its number of claims and its aspects."""
    from cmpwb.corrections.catalogue_edits import find_topic
    from cmpwb_store.claims import OVERALL

    with read_corpus(corpus, model, jobs) as layers:
        if topic and topic != OVERALL:
            topic = find_topic(layers.topics, topic)
        _show_topics(layers, topic, as_json=as_json)


@app.command()
def add(
    name: Annotated[str, Argument(help="A new topic, or one to give more words.")],
    words: Annotated[
        list[str], Argument(help="Words or phrases. A last * stands for any ending: 'refund*'.")
    ],
    corpus: o.CorpusName,
    as_json: o.AsJson = False,
) -> None:
    """Define a topic by its words. Reports count the reviews that mention it."""
    from cmpwb.catalogue.topics import word_forms
    from cmpwb.corrections.catalogue_edits import define_topic
    from cmpwb.display.text import table
    from cmpwb_store.catalogue import documents_with, editing
    from cmpwb_store.corpora import get_corpus
    from cmpwb_store.reviews import counted_documents, document_numbers

    with opened() as store:
        target = get_corpus(store, corpus)
        with editing(store, target) as edits:
            name = define_topic(edits, name, words)
        reviews = set(counted_documents(store, target, set(document_numbers(store, target))))
        found = {
            word: reviews.intersection(documents_with(store, target, word_forms(word)))
            for word in edits.defined[name]
        }
    mentions = len(set[int]().union(*found.values()))
    if as_json:
        counts = {word: len(documents) for word, documents in found.items()}
        show_json({"topic": name, "reviews": len(reviews), "mentions": mentions, "words": counts})
    else:
        title = f"{name}: in {mentions:,} of {counted(len(reviews), 'review')}"
        rows = ([word, f"{len(documents):,}"] for word, documents in found.items())
        show(title, table(None, ["word", "reviews"], rows))


@app.command()
def remove(
    name: Annotated[str, Argument(help="A topic that you added.")],
    corpus: o.CorpusName,
    as_json: o.AsJson = False,
) -> None:
    """Forget a topic that you added."""
    from cmpwb.corrections.catalogue_edits import forget_topic
    from cmpwb_store.catalogue import editing
    from cmpwb_store.corpora import get_corpus

    with opened() as store, editing(store, get_corpus(store, corpus)) as edits:
        name = forget_topic(edits, name)
    show_result({"removed": name}, f"{corpus}: forgot the topic {name}.", as_json=as_json)


@app.command()
def rename(
    topic: Annotated[str, Argument(help="A topic.")],
    name: Annotated[str, Argument(help="Its new name.")],
    corpus: o.CorpusName,
    model: o.ModelName = None,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Give a topic another name."""
    merge([topic], corpus, name, model, jobs, as_json)


@app.command()
def merge(
    topics: Annotated[list[str], Argument(help="Topics.")],
    corpus: o.CorpusName,
    into: Annotated[
        str | None, Option(metavar="NAME", help="A topic or a new name.  [default: the last topic]")
    ] = None,
    model: o.ModelName = None,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Make several topics one."""
    if into is None and len(topics) < 2:
        raise BadParameter("Give two topics, or one and --into NAME.")
    from cmpwb.corrections.catalogue_edits import find_topic, merge_topics

    with read_corpus(corpus, model, jobs) as layers:
        known = layers.topics
        with layers.editing() as edits:
            into = find_topic(known, topics[-1]) if into is None else into
            name = merge_topics(edits, known, topics, into)
        _show_topics(layers, name, as_json=as_json)


@app.command()
def move(
    aspects: Annotated[list[str], Argument(help="Aspects, as reviews write them.")],
    corpus: o.CorpusName,
    to: Annotated[str, Option(metavar="NAME", help="A topic or a new name.")],
    model: o.ModelName = None,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Put aspects in another topic."""
    from cmpwb.corrections.catalogue_edits import move_aspects
    from cmpwb.corrections.claims import linked_claims

    with read_corpus(corpus, model, jobs) as layers:
        claims = linked_claims(layers.store, layers.corpus, layers.model)
        known = layers.topics.including(each for each in claims if each.labelled)
        with layers.editing() as edits:
            name = move_aspects(edits, known, aspects, to)
        _show_topics(layers, name, as_json=as_json)


@app.command()
def reset(corpus: o.CorpusName, yes: o.Yes = False, as_json: o.AsJson = False) -> None:
    """Forget your changes to the topics, and those that you added."""
    from cmpwb_store.catalogue import editing
    from cmpwb_store.corpora import get_corpus

    with opened() as store:
        target = get_corpus(store, corpus)
        confirm(f"Forget your changes to the topics of {corpus}?", yes=yes)
        with editing(store, target) as edits:
            count, removed = len(edits.topics), list(edits.defined)
            edits.topics, edits.defined = {}, {}
    added = f" and {counted(len(removed), 'added topic')}" if removed else ""
    words = f"{corpus}: forgot what you said of {counted(count, 'aspect')}{added}."
    show_result({"forgotten": count, "removed": removed}, words, as_json=as_json)


def _show_topics(layers: CorpusLayers, only: str | None, *, as_json: bool) -> None:
    from cmpwb.catalogue.topics import aspects_by_topic
    from cmpwb.corrections.claims import linked_claims
    from cmpwb.display.text import table

    claims = linked_claims(layers.store, layers.corpus, layers.model)
    found, defined = aspects_by_topic(claims), layers.topics.defined
    found |= {topic: Counter() for topic in defined if topic not in found}
    found = {topic: aspects for topic, aspects in found.items() if only in (None, topic)}
    if as_json:
        show_json(
            [
                {"topic": topic, "claims": aspects.total(), "aspects": dict(aspects.most_common())}
                | ({"words": defined[topic]} if topic in defined else {})
                for topic, aspects in found.items()
            ]
        )
    elif found:
        rows = (
            [
                f"{topic} ({', '.join(defined[topic])})" if topic in defined else topic,
                f"{aspects.total():,}",
                ", ".join(f"{a} ({n:,})" for a, n in aspects.most_common(None if only else 6)),
            ]
            for topic, aspects in found.items()
        )
        show(table(None, ["topic", "claims", "aspects"], rows))
    else:
        say("No claim found.")
