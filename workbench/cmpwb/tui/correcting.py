"""Pages on which the user corrects the model, and retrains it."""

from collections.abc import Callable
from functools import partial
from itertools import chain, count
from typing import ClassVar

from textual.binding import Binding, BindingType

from cmpwb.corpora.browsing import Subject, find_subject
from cmpwb.corrections.pair_edits import Answer, label_pair
from cmpwb.display.findings import verdict
from cmpwb.models.files import find_model
from cmpwb.pipeline.prediction import fill_predictions
from cmpwb.pipeline.workers import Workers
from cmpwb.tui.dialogs import Ask, Pick
from cmpwb.tui.mention_dialogs import ask_mention
from cmpwb.tui.page import Page, opener
from cmpwb_store.browse import corpus_names_with_labels, count_corrections
from cmpwb_store.claims import is_claim_id
from cmpwb_store.corpora import list_corpora
from cmpwb_store.corrections import undo_correction
from cmpwb_store.database import Store
from cmpwb_store.errors import StoreError
from cmpwb_store.models import model_digest
from cmpwb_store.records import Json, Pair, Sentence
from cmpwb_store.sentences import MENTIONS_KEY, STRUCTURES_KEY, get_sentence


class Correcting(Page):
    """`TASK` is what retraining learns."""

    TASK = "pairs"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "undo", "Undo", False, tooltip="Undo your last correction"),
        opener("r", "retrain", "Retrain", "Retrain with your corrections"),
        opener("M", "mention", "Mention", "Add, change or delete a mention of this sentence"),
        Binding("h", "blind", "Hide", False, tooltip="Hide or show what the model and file say"),
    ]

    def write(
        self,
        work: Callable[[Store], str],
        then: Callable[[str], object],
        *,
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        """Make a correction. `work` gives the id of what it changed."""

        def written(changed: str) -> None:
            bench = self.bench
            bench.edits += 1
            if (subject := bench.subject) and subject.sentence.number:
                try:
                    bench.subject = find_subject(bench.store, subject.id, bench.model)
                except StoreError:
                    # Its pair went with a mention.
                    bench.subject = find_subject(bench.store, str(subject.sentence.number))
            number, _, key = changed.partition(":")
            self._relist(int(number)) if key == MENTIONS_KEY else bench.changed()
            then(changed)

        def refused(message: str) -> None:
            self.bench.tell(message, error=True)
            failed()

        self.background(work, written, lane="write", group="write", failed=refused)

    def _relist(self, sentence: int) -> None:
        """List the sentence's new pairs, once the model has scored them."""
        bench, name, blind = self.bench, self.bench.model.name, self.bench.blind

        def predict(store: Store) -> None:
            if not blind:
                fill_predictions(store, [sentence], find_model(store, name), Workers(jobs=1))

        def done(_: object) -> None:
            self.relisting()
            bench.use()

        self.background(predict, done, lane="model", group=f"mentions {sentence}", failed=done)

    def relisting(self) -> None:
        """The page is about to reload because a sentence's pairs have changed."""

    def action_blind(self) -> None:
        bench = self.bench
        bench.blind = not bench.blind
        bench.use()
        hidden = "Browse, Label and Structures now show only your own labels."
        bench.tell(hidden if bench.blind else "The model's answers are shown again.")

    def action_mention(self) -> None:
        bench, subject = self.bench, self.bench.subject
        if subject is None or not subject.sentence.number or not subject.sentence.text:
            bench.tell("Select a stored sentence to fix its mentions.")
            return

        def fix(edit: Callable[[Store], Sentence]) -> None:
            self.write(
                lambda store: f"{edit(store).number}:{MENTIONS_KEY}",
                lambda _: bench.tell("Fixed the mentions. Press u to undo."),
            )

        ask_mention(bench, get_sentence(bench.store, subject.sentence.number), fix)

    def action_undo(self) -> None:
        self.write(undo_correction, self.undone)

    def undone(self, changed: str) -> None:
        number, _, key = changed.partition(":")
        whole = key in (STRUCTURES_KEY, MENTIONS_KEY)
        what = f"the {key} of sentence {number}" if whole else f"pair {changed}"
        what = f"claim {changed}" if is_claim_id(changed) else what
        self.bench.tell(f"Took back your last correction, to {what}.")

    def action_retrain(self) -> None:
        bench = self.bench
        if bench.corpus is None:
            return
        here = bench.corpus.name
        taught = bench.model.card.get("corpora", ())
        kept = [corpus.name for corpus in list_corpora(bench.store) if corpus.name in taught]
        labelled = corpus_names_with_labels(bench.store) if self.TASK == "pairs" else []
        sets = [tuple(sorted({here, *others})) for others in (kept, labelled, ())]
        if kept and self.TASK == "pairs" and not count_corrections(bench.store, bench.corpus):
            # A corpus that is only being looked at may be the model's test set.
            sets.insert(0, tuple(kept))
        choices = {names: ", ".join(names) for names in sets}
        if len(choices) == 1:
            self._name_model(sets[0])
        else:
            bench.ask(Pick(f"Train {self.TASK} on the labels of", choices), self._name_model)

    def _name_model(self, corpora: tuple[str, ...]) -> None:
        model = self.bench.model
        own = model.card["task"] == self.TASK and not model.card.get("bundled")
        question = f"It learns only from the labels in {', '.join(corpora)}, yours included."
        question += f" The name {model.name} would replace that model." * own
        names = chain([f"my-{self.TASK}"], (f"my-{self.TASK}-{n}" for n in count(2)))
        free = next(name for name in names if not model_digest(self.bench.store, name))
        self.bench.ask(Ask("Name the new model", question, free), partial(self._train, corpora))

    def after_training(self, name: str) -> list[str]:
        """The command that applies the new model."""
        return self.bench.prediction_command(name)

    def _train(self, corpora: tuple[str, ...], name: str) -> None:
        bench = self.bench
        if name != bench.model.name and model_digest(bench.store, name):
            bench.tell(f"The model {name!r} exists. Choose another name, or use it (m) first.")
            return
        settings = _kernel_options(bench.model.card) if self.TASK == "pairs" else []
        train = ["train", f"--name={name}", f"--task={self.TASK}", "--force", *settings]
        bench.start_job(
            f"Retraining {name}",
            [*train, "--", *corpora],
            self.after_training(name),
            then=lambda _: bench.use(model=name),
        )


def _kernel_options(card: Json) -> list[str]:
    """The options of `train` that chose a model's kernel. The best recipe needs none."""
    kernels = card.get("kernels", ())
    if len({kernel["view"] for kernel in kernels}) != 1:
        return []
    names = ("view", "size", "distance", "decay", "mu", "leaf_weight", "vectors")
    options = {name: kernel[name] for kernel in kernels for name in names if name in kernel}
    options["kernel"] = "+".join(f"{kernel['weight']}*{kernel['name']}" for kernel in kernels)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    return [*flags, "-C", str(card["C"])]


class Labelling(Correcting):
    """One key labels the selected pair."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "label('accept')", "Accept", False, tooltip="Accept: it is a comparison"),
        Binding("n", "label('reject')", "Reject", False, tooltip="Reject: it is no comparison"),
        Binding("a", "label('a')", "a wins", False, tooltip="Label: mention a wins"),
        Binding("b", "label('b')", "b wins", False, tooltip="Label: mention b wins"),
        Binding("equals_sign", "label('tie')", "Tie", False, tooltip="Label: compared, no winner"),
    ]

    def selected(self) -> Subject | None:
        return self.bench.subject

    def action_label(self, answer: Answer) -> None:
        subject, model = self.selected(), self.bench.model
        if subject is None or subject.pair is None or not subject.sentence.number:
            self.bench.tell("Select a stored pair to label.")
            return
        blind = self.bench.blind

        def label(store: Store) -> str:
            label_pair(store, subject.id, answer, model, blind=blind)
            return subject.id

        self.write(label, self.labelled)

    def labelled(self, pair_id: str) -> None:
        sentence, pair, *_ = find_subject(self.bench.store, pair_id, self.bench.model)
        assert pair
        own = Pair(*pair[:4]) if self.bench.blind else pair._replace(category=None)
        self.bench.tell(f"Labelled: {verdict(sentence, pair, own)}. Press u to undo.")
