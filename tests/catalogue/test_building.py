import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cmpwb.catalogue.building import build_catalogue
from cmpwb.catalogue.catalogue import Catalogue
from cmpwb.catalogue.found import Found
from cmpwb.catalogue.generations import unnamed_age
from cmpwb.catalogue.keys import Name
from cmpwb.catalogue.matching import Matcher
from cmpwb.catalogue.spelling import spelling_key
from cmpwb.catalogue.titles import short_names
from cmpwb_store.catalogue import Edits, Subject

CARS = {
    "Toyota Camry": "Toyota",
    "Toyota Camry Hybrid": "Toyota",
    "Honda Accord": "Honda",
    "Honda CR-V": "Honda",
    "Chevrolet Tahoe": "Chevrolet",
    "Chevrolet Malibu": "Chevrolet",
    "Mazda Mazda3": "Mazda",
}
PHONES = dict.fromkeys(("Orva Lumo 7", "Orva Lumo 6S", "Orva Lumo 7 Plus", "Orva Lumo X"), "Orva")
HOTELS = dict.fromkeys(
    (
        "Bellavista Reno Hotel",
        "Stratoview Hotel Reno",
        "The Marlow Hotel Tulsa",
        "Four Winds Hotel Reno",
        "Four Winds Hotel Tulsa",
        "Signet At Marlow Tulsa",
    )
)


def build(subjects, names, subject=None, *, entities=None, everyday=()):
    """`everyday` are words that the corpus uses a lot, outside names."""
    found = Found(
        {title: Subject(20, brand) for title, brand in subjects.items()},
        {(name, subject): names.count(name) for name in names},
        {"acceleration": 9},
        lambda words, most: most if words in everyday else 1,
    )
    catalogue = build_catalogue(found, entities, Edits())
    assert Catalogue.from_json(catalogue.json()) == catalogue
    return catalogue


def links(subjects, wanted, subject=None, **options):
    catalogue = build(subjects, list(wanted), subject, **options)
    return {name: catalogue.link(name, subject) for name in wanted}


def test_with_no_brand_column_the_subjects_give_the_brands():
    subjects = dict.fromkeys((*CARS, "Chevrolet Aveo"))
    names = ["Chevrolet", "Chevy", "Chevy Tahoe", "Chevy Malibu", "Chevy Vega"]
    catalogue = build(subjects, names, "Honda Accord")
    assert [catalogue.brand(catalogue.resolve(name)) for name in names] == ["Chevrolet"] * 5
    assert catalogue.resolve("Chevy Tahoe") == "Chevrolet Tahoe"


def test_spellings_of_one_product():
    camry = ("camry", "Camry's", "the Toyota Camry LE", "Camery", "'02 Camry", "Camrys")
    wanted = dict.fromkeys(camry, "Toyota Camry") | {
        "camry hybrid": "Toyota Camry Hybrid",
        "CRV": "Honda CR-V",
        "cr v": "Honda CR-V",
        "Mazda 3": "Mazda Mazda3",
        "Chevy Tahoe": "Chevrolet Tahoe",
        "Chevy Malibu": "Chevrolet Malibu",
        "Chevy": "Chevrolet",
        "Toyotas": "Toyota",
        "Toyota sedan": "Toyota",
        "Toyota Tercel": "Toyota Tercel",
        "tercel": "Toyota Tercel",
    }
    assert links(CARS, wanted, "Honda Accord", everyday={"sedan"}) == wanted


def test_a_year_or_an_old_model_is_an_earlier_generation_of_the_subject():
    names = ["2006", "'06", "old model", "2002 Camry", "2nd gen Camry"]
    catalogue = build(CARS, names, "Toyota Camry")
    assert {catalogue.link(name, "Toyota Camry") for name in names} == {"Toyota Camry (earlier)"}
    assert catalogue.successor("Toyota Camry (earlier)") == "Toyota Camry"
    assert catalogue.brand("Toyota Camry (earlier)") == "Toyota"
    assert catalogue.successor("Toyota Camry") is None
    said = ["the old model", "its predecessor", "the next generation", "my old car", "last year"]
    assert list(map(unnamed_age, said)) == ["earlier", "earlier", "later", None, None]


def test_subjects_that_have_years_of_their_own():
    subjects = dict.fromkeys(("2007 Honda Accord", "2008 Honda Accord", "2008 Honda Fit"), "Honda")
    wanted = {
        "'07 Accord": "2007 Honda Accord",
        "2007": "2007 Honda Accord",
        "2003": "2008 Honda Accord (earlier)",
        "Fit": "2008 Honda Fit",
    }
    assert links(subjects, wanted, "2008 Honda Accord") == wanted


_WORDS = (
    "Orva orva Lumo 7 6s 7+ '06 2004 old the of X - & ? ( ) 相机 é ² Hotel 64GB s I.T (earlier)"
)
_NAMES = st.lists(st.sampled_from(_WORDS.split()), min_size=1, max_size=4).map(" ".join)


@settings(max_examples=150)
@given(st.dictionaries(_NAMES, st.none() | _NAMES, max_size=6), st.lists(_NAMES, max_size=12))
def test_any_names_make_a_catalogue_that_holds_together(subjects, names):
    catalogue = build(subjects, names, next(iter(subjects), None))
    assert set(catalogue.subjects) == set(subjects)
    assert {*catalogue.subjects.values(), *catalogue.links.values()} <= set(catalogue.entries)
    aliases = [alias for entry in catalogue.entries.values() for alias in entry.aliases]
    assert len(set(map(spelling_key, aliases))) == len(aliases)


def test_models_that_differ_by_a_number_or_a_variant_stay_apart():
    wanted = {
        "Lumo 6": "Orva Lumo 6",
        "lumo 6s": "Orva Lumo 6S",
        "6s": "Orva Lumo 6S",
        "Lumo 7+": "Orva Lumo 7 Plus",
        "LumoX": "Orva Lumo X",
        "Lumo 5": "Orva Lumo 5",
        "Lumo": "Orva Lumo",
        "Lumo 6 Plus": "Orva Lumo 6 Plus",
        "Zent Nova S7": "Zent Nova S7",
        "Zent Nova S7 Edge": "Zent Nova S7 Edge",
    }
    assert links(PHONES, wanted, "Orva Lumo 7") == wanted


def test_a_brand_that_no_review_is_about_is_found_from_its_names():
    names = ["Zent", "Zent", "Zent Nova S7", "Zent S7", "S7", "Zent Flip", "Zent Nova S8"]
    catalogue = build(PHONES, names, "Orva Lumo 7")
    assert [catalogue.entries[name].kind for name in ("Zent", "Zent Flip")] == ["brand", "product"]
    assert {catalogue.link(name, "Orva Lumo 7") for name in names[2:5]} == {"Zent Nova S7"}
    assert catalogue.brand("Zent Nova S7") == "Zent"


@pytest.mark.parametrize(
    ("subject", "city"), [("Bellavista Reno Hotel", "Reno"), ("The Marlow Hotel Tulsa", "Tulsa")]
)
def test_the_subject_settles_a_short_form(subject, city):
    wanted = {
        "Four Winds": f"Four Winds Hotel {city}",
        "Belavista": "Bellavista Reno Hotel",
        "Strat": "Stratoview Hotel Reno",
        "Marlow": "The Marlow Hotel Tulsa",
    }
    assert links(HOTELS, wanted, subject) == wanted


def test_initials_and_short_forms_of_names_that_no_review_is_about():
    wanted = {
        "The Last of Them 2": "The Last of Them 2",
        "TLOT2": "The Last of Them 2",
        "the last of them": "The Last of Them",
        "Cathay": "Cathay Pacific",
        "Cathay Pacific": "Cathay Pacific",
        "regular Cathay Pacific": "Cathay Pacific",
        "far cry 3": "Far Cry 3",
    }
    assert links({"Sekiro": None}, wanted, "Sekiro", everyday={"far", "last"}) == wanted


def test_junk_is_dropped_and_a_rare_name_is_kept():
    names = ["Acceleration", "Sirius", "Borgward"]
    catalogue = build(CARS, names, "Honda Accord", everyday={"Sirius"})
    assert [catalogue.resolve(name) for name in names] == [None, None, "Borgward"]


def test_the_list_wins():
    entities = {"Our sedan": ["Toyota Camry", "the blue one"], "Sirius": [], "Accord EX": []}
    catalogue = build(
        CARS, ["the blue one", "Sirius", "accord ex"], entities=entities, everyday={"Sirius"}
    )
    assert catalogue.subjects["Toyota Camry"] == "Our sedan"
    assert [catalogue.resolve(name) for name in ("the blue one", "Sirius", "accord ex")] == [
        *entities
    ]


def test_what_a_user_types():
    catalogue = build(CARS | PHONES, [])
    typed = {
        "accord": "Honda Accord",
        "honda acord": "Honda Accord",
        "HONDA": "Honda",
        "accord (earlier)": "Honda Accord (earlier)",
        "Orva Lumo 8": None,
        "Orva Lumo 6": None,
        "?": None,
    }
    assert {name: catalogue.resolve(name) for name in typed} == typed


def test_a_shops_title_becomes_a_short_name():
    titles = {
        "Orva Lumo 7, 64GB, Unlocked - Red (Renewed)": "Orva Lumo 7",
        "Orva Lumo 7 128GB Factory Unlocked Phone": "Orva Lumo 7",
        'Dell Inspiron 15.6" Touch-Screen Laptop': "Dell Inspiron",
        "Orva Tab Air MF529LL": "Orva Tab Air",
        "Canon PowerShot SX530HS": "Canon PowerShot SX530HS",
        "Garden Inn - Boston": "Garden Inn - Boston",
        "Garden Inn - Reno": "Garden Inn - Reno",
    }
    assert short_names(titles) == titles


def test_time_grows_in_step_with_the_names():
    def seconds(count):
        names = {(f"Orva Lumo {n} Case{n % 97}", None): 1 for n in range(count)}
        subjects = {f"Orva Lumo Q{n}": Subject(1, "Orva") for n in range(count // 4)}
        start = time.process_time()
        build_catalogue(Found(subjects, names, {}, lambda *_: 0), None, Edits())
        return time.process_time() - start

    assert seconds(3200) < 24 * seconds(400)


def test_a_subject_may_be_a_brand_alone():
    subjects = {"Iams": "Iams", "Iams Kitten Feast": "Iams", "Feast Iams Senior": "Orva"}
    matcher = Matcher({Name(("iams",), ()): 5, Name(("iams",), (("kitten",),)): 5}, {})
    keys = list(matcher.names)
    assert matcher._pick(Name((), (("iams",),)), keys, None) in keys
    assert build(subjects, ["Iams", "iams feast", "Kitten"], "Iams").subjects["Iams"] == "Iams"


def test_a_shop_before_a_model_is_not_its_line():
    names = ["Partmart"] * 9 + ["Partmart 450Q"] + ["450Q"] * 6 + ["Nova 620Q", "620Q", "620Q"]
    catalogue = build({}, names)
    assert [catalogue.link(name, None) for name in ("450Q", "620Q")] == ["450Q", "Nova 620Q"]


def test_one_writers_longer_name_does_not_take_a_branded_model():
    catalogue = build(PHONES, ["Orva 8.1", "Orva Portal 8.1", "Orva Portal Tab"], "Orva Lumo 7")
    assert catalogue.link("Orva 8.1", "Orva Lumo 7") == "Orva 8.1"


@pytest.mark.parametrize(("full", "meant"), [(20, "Orva Ridge"), (2, "Orva Great Ridge")])
def test_a_name_without_a_first_word_that_most_writers_keep_is_another_product(full, meant):
    names = ["Orva Great Ridge"] * full + ["Orva Ridge"] * 6 + ["Ridge"] * 4
    catalogue = build({"Orva Great Ridge": "Orva", "Honda Accord": "Honda"}, names, "Honda Accord")
    assert {catalogue.link(name, "Honda Accord") for name in ("Orva Ridge", "Ridge")} == {meant}


def test_a_chain_is_none_of_its_branches():
    branches = ("Hotel", "Lakeside", "Old Mill", "Express Harbour", "Express Fairground")
    subjects = HOTELS | dict.fromkeys((f"Orva Lodge {branch}" for branch in branches), "Orva")
    catalogue = build(subjects, ["Orva Lodge", "Orva Lodge Express"], "Bellavista Reno Hotel")
    assert catalogue.link("Orva Lodge", "Bellavista Reno Hotel") == "Orva Lodge"


def test_a_word_that_follows_many_brands_or_says_new_names_no_model():
    brands = ("Toyota", "Honda", "Chevrolet", "Mazda")
    wanted = {name: brand for brand in brands for name in (brand, f"{brand} SUV")}
    wanted |= {"Hondas new": "Honda", "New Comet": "Orva New Comet"}
    subjects = CARS | {"Orva New Comet": "Orva"}
    assert links(subjects, wanted, "Toyota Camry") == wanted
    assert build(subjects, ["new"], "Toyota Camry").is_junk("new")


def test_two_rivals_run_together_do_not_make_one_the_others_brand():
    names = ["Zent"] * 30 + ["Zent Lounge", "Zent Club"] + ["Zent Korvia"] * 2 + ["Korvia"] * 60
    catalogue = build({"Orva Air": None}, names, "Orva Air")
    assert catalogue.brand("Korvia") is None
    assert "Zent" not in catalogue.makers
