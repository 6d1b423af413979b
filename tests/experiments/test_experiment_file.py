import random
import re

import pytest

from cmpwb.evaluation.experiments.experiment_file import experiment_text, parse_experiment, presets
from cmpwb_store.errors import CmpwbError

SNK = '[systems.S]\nkernel = "snk"\n'
FUZZED = 5_000


def test_each_table_of_the_paper_is_a_preset_that_runs_only_its_systems():
    parsed = {name: parse_experiment(text, name) for name, text in presets().items()}
    assert list(parsed["table5"].systems) == ["SNK", "STK", "SSTK", "PTK"]
    assert parsed["table5"].systems["SNK"] == parsed["tables"].systems["SNK"]
    assert [parsed[f"table{n}"].tables[0] for n in range(3, 8)] == parsed["tables"].tables
    assert (parsed["tables"].seeds, parsed["tables"].test_share) == (list(range(10)), 0.2)


def test_a_grid_is_the_product_of_its_lists():
    text = SNK + "size = [2, 3, 3]\ndistance = [1, 2]\nC = 1"
    system = parse_experiment(text, "x.toml").systems["S"]
    assert [tuple(point.values()) for point in system.spaces()] == [(2, 1), (2, 2), (3, 1), (3, 2)]
    assert system.fits() == [{"learns": "pairs", "balanced": True, "C": 1}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("splits = ", "not valid TOML"),
        ("a = " + "[" * 20_000, "not valid TOML"),
        ("", "has no system"),
        ("split = 3\n" + SNK, "'split' is no key here. The keys are: title"),
        ("splits = true\n" + SNK, "splits must be a whole number from 1 to 100"),
        ("test_share = nan\n" + SNK, "test_share must be a number"),
        ("folds = 5\nsplits = 2\n" + SNK, "either folds, or splits"),
        ("task = []", 'task must be "pairs" or'),
        ('[systems.S]\nkernel = "svm"', "[systems.S]: There is no kernel 'svm'"),
        ('[systems.S]\nkernel = "default"\nC = 1', "'C' is no key here"),
        ('[systems."\\u001b[2J"]\nkernel = "snk"', "plain names"),
        (SNK + "mu = 0.4", "[systems.S]: 'mu' is no key here"),
        (SNK + 'learns = "sentences"', "'learns' is no key here"),
        (SNK + 'view = "tree"', "There is no view 'tree'"),
        (SNK + "size = []", "size must be a whole number from 1 to 16, or a list"),
        (SNK + f"distance = {list(range(1, 101))}\nsize = [1, 2, 3]", "1,500 points is past"),
        (SNK + '[tables.t]\nsystems = ["X"]', "[tables.t]: there is no system 'X'"),
        ('only = ["t"]\n' + SNK, "there is no table 't'"),
        ('task = "timing"\n' + SNK, "nothing to plot"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(CmpwbError, match=rf"^x\.toml.*{re.escape(message)}"):
        parse_experiment(text, "x.toml")


@pytest.mark.parametrize(
    ("content", "message"), [(b"#" * 100_001, "100,000 bytes"), (b"\xff\xfe", "UTF-8")], ids=[0, 1]
)
def test_an_unreadable_file_is_refused(tmp_path, content, message):
    (tmp_path / "x.toml").write_bytes(content)
    with pytest.raises(CmpwbError, match=message):
        experiment_text(str(tmp_path / "x.toml"))


def test_a_mutated_preset_is_either_usable_or_refused_by_name():
    chance = random.Random(0)
    files = [text.splitlines() for text in presets().values()]
    lines = [line for file in files for line in file]
    keys = [*sorted({line.split(" = ")[0] for line in lines if " = " in line}), "also_train"]
    values = [
        *(line.split(" = ", 1)[1] for line in lines if " = " in line),
        *"""nan inf -1 0 1e400 true [] [[]] {} [{}] {a=1} {a={}} "" "+" "*" "nan*snk" "-1*pt" "snk+"
        "given-0" "given-1" "\\u0000" 1979-05-27 [1,"a"] [1,true] "timing" "default" """.split(),
        "9" * 5_000,
        "9" * 400,
    ]
    accepted = 0
    for _ in range(FUZZED):
        file = list(chance.choice(files))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(file))
            line, cut = file[at], chance.randint(0, len(file[at]))
            file[at] = chance.choice(
                [
                    "",
                    chance.choice(lines),
                    f"{chance.choice(keys)} = {chance.choice(values)}",
                    f"{line.split(' = ')[0]} = {chance.choice(values)}",
                    line[:cut] + chr(chance.randrange(200)) + line[cut + 1 :],
                ]
            )
        try:
            experiment = parse_experiment("\n".join(file), "x.toml")
        except CmpwbError as error:
            assert str(error).startswith("x.toml")
            continue
        accepted += 1
        for system in experiment.systems.values():
            if system.kernel != "csr":
                assert system.recipe(system.spaces()[-1], int("given" in (system.view or ""))).parts
        assert all(set(table.systems) <= set(experiment.systems) for table in experiment.tables)
    assert 0.05 < accepted / FUZZED < 0.95
