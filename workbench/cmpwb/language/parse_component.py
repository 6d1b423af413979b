"""The `parses` layer."""

from collections.abc import Sequence
from dataclasses import dataclass

from cmpwb.language.doc import Doc, layer_of
from cmpwb.language.parser import Unparsed, load_parser
from cmpwb.language.parser_folder import parser_key
from cmpwb.language.tokens import fit_parse
from cmpwb_store.records import Parse, Sentence


@dataclass(frozen=True)
class SentenceParser:
    """A sentence that brings a parse keeps it, and a line of trees needs none."""

    parser: str
    gpu: bool = False
    layer, needs, settings = "parses", ("mentions",), None

    @property
    def weights(self) -> str:
        return parser_key(self.parser)

    def __call__(self, docs: Sequence[Doc]) -> list[list[Parse]]:
        groups: list[list[Sentence]] = [layer_of(doc, "mentions") for doc in docs]
        lacking = [
            Unparsed(s.text, s.tokens, s.spans)
            for group in groups
            for s in group
            if not s.parse and not s.trees
        ]
        made = iter(load_parser(self.parser, self.gpu).parse(lacking) if lacking else ())
        return [
            [fit_parse(s.text, s.parse or (() if s.trees else next(made)), s.spans) for s in group]
            for group in groups
        ]
