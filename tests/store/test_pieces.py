"""However a corpus is put together, and whoever reads it meanwhile, its report is the same."""

import json
import re
from random import Random

import pytest

from cmpwb.pipeline import ingest
from cmpwb.reader import decoding

OPTIONS = ("--subject-column", "product", "--entities", "full.csv")
NAMES = ["Acme X2", "Bolt Z5", "Corvo Q3"]
HEADER = "id product stars date text"


@pytest.fixture
def meanwhile(shop, monkeypatch):
    """A list of jobs. The reader runs the next one before it answers, on another connection."""
    jobs, reading = [], decoding.read_review

    def interrupted(*arguments):
        if jobs:
            jobs.pop()()
        return reading(*arguments)

    monkeypatch.setattr(decoding, "read_review", interrupted)
    return jobs


def test_a_subject_that_comes_during_a_read_is_read_too(shop, meanwhile):
    table = "id product text", [("R1", "Acme X2", "Much sharper than the Z5.")]
    shop.ingest(*table)
    meanwhile.append(lambda: shop.ingest(*table, *OPTIONS[:2]))
    assert shop.wins() == shop.wins() == {"Acme X2": 1}


def test_a_report_counts_no_review_that_it_has_not_read(shop, meanwhile):
    def add(n):
        return lambda: shop.ingest("id text", [(f"r{n}", f"The X{n} is sharper than the Z5.")])

    add(9)()
    meanwhile.extend(map(add, range(3)))
    report = shop.report()
    assert (report["reviews"], report["games"], report["unread"]) == (3, 3, 1)
    assert "1 review came too late" in shop.run.stderr


@pytest.mark.parametrize("seed", range(4))
def test_random_pieces_end_as_one_clean_ingest(shop, meanwhile, monkeypatch, seed):
    monkeypatch.setattr(ingest, "BATCH", 3)
    rng = Random(seed)

    def verdict(own):
        one, other = rng.sample([name for name in NAMES if name != own], 2)
        word = rng.choice(["sharper", "lighter", "cheaper", "slower"])
        return f"{rng.choice([f'The {one} is', 'This camera is'])} {word} than the {other[-2:]}."

    def review(name, source):
        own = rng.choice(NAMES)
        text = f"Day {rng.random():.6f} of {source}. {verdict(own)}"
        return [name, own, rng.randint(1, 5), f"2024-03-{rng.randint(1, 28):02}", text]

    sources = {name: [review(n, name) for n in range(1, 7)] for name in ("north", "south")}
    sources["market"] = [review(f"{rng.getrandbits(40):x}z", "market") for _ in range(6)]
    sources["app"] = [review("", "app") for _ in range(3)]
    sources["app"] += [["", "Acme X2", 5, "2024-03-02", "Much finer than the Q3."] for _ in "abc"]
    variants = {row[0] for row in sources["market"][:2]}

    def export(source, rows):
        shown = [[r[0], f"{r[1]} Kit", *r[2:]] for r in rows if r[0] in variants] + rows
        return (HEADER[3:], [r[1:] for r in shown]) if source == "app" else (HEADER, shown)

    def correct(corpus, opening, answer):
        claims = corpus.claims()
        corpus.run("label", next(c["id"] for c in claims if opening in c["quote"]), *answer)

    # These stay through every edit, so that their corrections must.
    corrections = {}
    for n, rows in enumerate(sources.values()):
        rows[0][4] += f" The Z5 is odd{n} than the Q3."
    for month, source in enumerate([*sources, *rng.choices(list(sources), k=5)], 4):
        rows = sources[source]
        if month > 7:
            row = rng.choice(rows[:3])
            row[2] = rng.randint(1, 5)
            if source == "app":
                row[4] += " Still so."
                rows.insert(1, review("", source))
            elif row is rows[0] or rng.random() < 0.3:
                row[4] += " Still so."
            else:
                row[3:] = f"2024-{month:02}-01", f"Thinking again. {verdict(row[1])}"
        piece = rows if source == "app" else rows[: rng.randint(4, 6)]
        options = rng.choice([(), OPTIONS[:2]]) + rng.choice([(), ("--update",)])

        def job(table=export(source, piece), options=options):  # noqa: B008
            shop.ingest(*table, *options)

        if month > 4:
            meanwhile.append(job)
            shop("entities", "set", rng.choice(["full.csv", "short.txt", "other.txt"]))
            shop.report()
        if month == 4 or meanwhile:
            meanwhile.clear()
            job()
        if month < 8:
            answer = corrections[f"odd{month - 4}"] = rng.choice([("--reject",), ("--winner", "b")])
            correct(shop, f"odd{month - 4}", answer)
    clean = type(shop)(shop.run, "clean")
    for source in rng.sample(list(sources), 4):
        shop.ingest(*export(source, sources[source]), *OPTIONS[:2])
    shop("entities", "set", "full.csv")
    for source, rows in sources.items():
        clean.ingest(*export(source, rows), *OPTIONS)
    uncorrected = clean.wins()
    for correction in corrections.items():
        correct(clean, *correction)
    assert clean.wins() != uncorrected
    assert shop.report()["reviews"] == sum(map(len, sources.values()))
    for options in (("--by", "stars"), ("--where", "date>=2024-03-10")):
        ours, theirs = (json.dumps(corpus.report(*options)) for corpus in (shop, clean))
        # A review with no id is cited by its row in the first file that had it.
        ours, theirs = (re.sub(r'"source": "\d+"', "", each) for each in (ours, theirs))
        assert ours == theirs.replace('"clean"', '"c"')
