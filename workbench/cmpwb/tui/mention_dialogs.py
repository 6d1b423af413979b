"""The questions that fix a mention: which one, its words, and the product that it names."""

from collections.abc import Callable
from functools import partial

from cmpwb.corrections.mention_edits import delete_mentions, find_words, put_mention
from cmpwb.tui.bench import Bench
from cmpwb.tui.dialogs import Ask, Pick
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Mention, Sentence, Span

Edit = Callable[[Store], Sentence]
_WORDS_HINT = "Copy its words, or give START-END. Leave it empty if unsaid."


def ask_mention(bench: Bench, sentence: Sentence, then: Callable[[Edit], object]) -> None:
    text, mentions = sentence.text, sentence.mentions or ()

    def chosen(choice: tuple[str, int | None]) -> None:
        action, position = choice
        old = Mention(None) if position is None else mentions[position]
        if action == "delete" and position is not None:
            then(lambda store: delete_mentions(store, sentence, [position]))
        else:
            question = f"{text[:600]} — {_WORDS_HINT}"
            words = old.span.of(text) if old.span else ""
            ask = Ask("The mention's words", question, words, optional=True)
            bench.ask(ask, partial(worded, position, old))

    def worded(position: int | None, old: Mention, words: str) -> None:
        try:
            span = find_words(text, words, old.span) if words else None
        except CmpwbError as error:
            bench.tell(str(error), error=True)
        else:
            question = "Its name, or nothing if the words are the name." if span else "Its name."
            ask = Ask("The product that it names", question, old.entity or "", optional=True)
            bench.ask(ask, partial(named, position, span))

    def named(position: int | None, span: Span | None, entity: str) -> None:
        then(lambda store: put_mention(store, sentence, Mention(span, entity or None), position))

    choices: dict[tuple[str, int | None], str] = {("add", None): "add a mention"}
    for action in ("change", "delete"):
        for position, (span, entity) in enumerate(mentions):
            words = f"{span.of(text)} ({span.start}-{span.end})" if span else f"{entity} (unsaid)"
            choices[action, position] = f"{action} {words}"
    bench.ask(Pick("Fix a mention", choices), chosen)
