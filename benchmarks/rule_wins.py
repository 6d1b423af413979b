"""Two rules for who beats whom, as baselines. Both are given the names that the reader finds.

    python benchmarks/rule_wins.py SCORE_CLAIMS LABELS...

SCORE_CLAIMS is the script that scores `cmpwb claims --json` against LABELS. By the first rule, the
product under review beats every name. By the second, the name after "than" loses to the name before
it, or else to the subject, unless the last comparative before "than" is an unwelcome one.
"""

import re
import runpy
import sys
from collections.abc import Iterator

import cmpwb
from cmpwb.language.lexicon import is_graded, polarity
from cmpwb.language.sentences import split_sentences

SUBJECT = cmpwb.Party(None, True)
Win = tuple[cmpwb.Party, cmpwb.Party]


def by_home(doc: cmpwb.Doc) -> Iterator[Win]:
    return ((SUBJECT, name) for name in doc.names if doc.subject)


def by_than(doc: cmpwb.Doc) -> Iterator[Win]:
    for start, end in split_sentences(doc.text):
        for than in re.compile(r"\bthan\b", re.I).finditer(doc.text, start, end):
            before = [name for name in doc.names if start <= name.start < than.start()]
            after = [name for name in doc.names if than.start() < name.start < end]
            sides = [*(before[-1:] or [SUBJECT]), *(after[:1] or [SUBJECT])]
            graded = list(filter(is_graded, re.findall(r"\w+", doc.text[start : than.start()])))
            unwelcome = bool(graded) and (graded[-1].lower() == "less" or polarity(graded[-1]) < 0)
            if sides[0] != sides[1] and (doc.subject or SUBJECT not in sides):
                yield (sides[1], sides[0]) if unwelcome else (sides[0], sides[1])


def main(scorer: str, *paths: str) -> None:
    tools, nlp = runpy.run_path(scorer), cmpwb.load()
    files = {path: tools["read"](path) for path in paths}
    files["all"] = [review for reviews in files.values() for review in reviews]
    docs = {each["id"]: nlp(each["text"], each.get("product") or None) for each in files["all"]}
    for rule in (by_home, by_than):
        claims = [
            {"source": name, "relation": "beats", "first": one._asdict(), "second": other._asdict()}
            for name, doc in docs.items()
            for one, other in rule(doc)
        ]
        for path, labels in files.items():
            print(rule.__name__, path, tools["score"](claims, labels)["f1"])


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
