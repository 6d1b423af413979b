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


def ask_mention(bench: Bench, sentence: Sentence, then: Callable[[Edit], object]) -> None:
    text, mentions = sentence.text, sentence.mentions or ()

    def chosen(choice: tuple[str, int | None] | None) -> None:
        if choice is None:
            return
        action, position = choice
        old = Mention(None) if position is None else mentions[position]
        if action == "delete" and position is not None:
            then(lambda store: delete_mentions(store, sentence, [position]))
        else:
            question = (
                f"{text[:600]} — Copy its words, or give START-END. Leave it empty if unsaid."
            )
            ask = Ask("The mention's words", question, old.span.of(text) if old.span else "")
            bench.push_screen(ask, partial(worded, position, old))

    def worded(position: int | None, old: Mention, words: str | None) -> None:
        if words is None:
            return
        try:
            span = find_words(text, words, old.span) if words else None
        except CmpwbError as error:
            bench.tell(str(error), error=True)
        else:
            question = "Its name, or nothing if the words are the name." if span else "Its name."
            ask = Ask("The product that it names", question, old.entity or "")
            bench.push_screen(ask, partial(named, position, span))

    def named(position: int | None, span: Span | None, entity: str | None) -> None:
        if entity is not None:
            then(
                lambda store: put_mention(store, sentence, Mention(span, entity or None), position)
            )

    choices: dict[tuple[str, int | None], str] = {("add", None): "add a mention"}
    for action in ("change", "delete"):
        for position, (span, entity) in enumerate(mentions):
            words = f"{span.of(text)} ({span.start}-{span.end})" if span else f"{entity} (unsaid)"
            choices[action, position] = f"{action} {words}"
    bench.push_screen(Pick("Fix a mention", choices), chosen)
