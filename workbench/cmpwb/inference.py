"""`entails`: from English to structures, and from there to the reasoner."""

from collections.abc import Sequence

from cmpwb.reasoning.agreement import Analysed
from cmpwb.reasoning.entailment import TIME_LIMIT, Entailment, checked_sentences, entailment


def entails(
    premises: str | Sequence[str], hypothesis: str, *, time_limit: float = TIME_LIMIT
) -> Entailment:
    """Whether the hypothesis, a statement or a yes/no question, follows from the premises.

    A premise of several sentences counts as several premises. `time_limit` is the solver's, in
    seconds.

    >>> result = entails("Ann is taller than Bo. Cy is shorter than Bo.", "Is Cy taller than Ann?")
    >>> result.answer, result.used
    ('no', (0, 1))
    """
    texts = checked_sentences(premises, hypothesis, time_limit)
    from cmpwb.language.parser import Unparsed, load_parser
    from cmpwb.language.parser_folder import BUNDLED
    from cmpwb.structures.model import bundled_structure_model

    model = bundled_structure_model()
    parses = load_parser(BUNDLED).parse([Unparsed(text) for text in texts])
    analysed = [
        Analysed(text, parse, model.analyse(text, parse))
        for text, parse in zip(texts, parses, strict=True)
    ]
    return entailment(analysed, time_limit)
