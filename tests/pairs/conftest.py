import pytest

from cmpwb.pairs.instances import viewers
from cmpwb_store.records import Mention, Pair, Sentence, Span, Word


@pytest.fixture
def written():
    """A viewer on a parse written as `word/TAG/head/relation`, with heads counted from 1."""

    def make(parse, mentions, pair=(0, 1), lemmas=None):
        words, start = [], 0
        for item in parse.split():
            text, upos, head, relation = item.split("/")
            lemma = (lemmas or {}).get(text, text)
            words.append(
                Word(start, start + len(text), text, lemma, upos, "_", "_", int(head) - 1, relation)
            )
            start += len(text) + 1
        text = " ".join(word.text for word in words)
        found = tuple(Mention(Span(at := text.index(name), at + len(name))) for name in mentions)
        sentence = Sentence(id="1", text=text, mentions=found)
        return viewers(sentence, tuple(words), (), [Pair(*pair)])[0]

    return make
