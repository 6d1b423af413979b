import subprocess
import sys
import time

import pytest

from cmpwb.language.cleaning import clean_text
from cmpwb.language.sentences import split_sentences


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("It isnâ€™t a cafÃ©", "It isn’t a café"),
        ("It isn\x92t", "It isn’t"),
        ("Cafe\u0301", "Café"),
        ("B&amp;amp;O isn&amp;#39;t", "B&O isn't"),
        (r"One.\r\nTwo\u2019s \ud83d\ude0d in C:\new", "One.\nTwo’s 😍 in C:\\new"),
        ("**not** _as_ __good__, ***very* bad**, ***so***", "not as good, very bad, so"),
        ("It is ~~better~~ worse", "It is worse"),
        ("## Verdict\nSee [the X2](https://example.com/x_(2)).", "Verdict\n\nSee the X2."),
        ("[h1]Verdict[/h1][b]X2[/b] [url=http://example.com]wins[/url]", "\n\nVerdict\n\nX2 wins"),
        ("&gt; Z5 wins.\n&gt;&gt;It does.\n\nNo way.", "No way."),
        ('[quote="Al"]Z5 [quote]wins[/quote] here[/quote]No way.', "No way."),
        ("Hm.<blockquote>Z5 wins.</blockquote>No way.", "Hm.\n\nNo way."),
    ],
)
def test_damage_markup_and_quoted_replies_go(typed, clean):
    assert clean_text(typed) == clean


@pytest.mark.parametrize(
    "text",
    [
        "“It isn’t” and isn´t and isn`t, naïve ½ ＡＢ 👨‍👩‍👧",
        "cut&copy, R&D, 2*3*4, 5* or 4*, f**k and s**t, snake_case_name, a * b * c",
        "X2 > Z5\n>50% lighter [in my view] [1] #1 pick",
        "Pros:\n> light\n> sharper than the Z5\nI like it.",
        "> light\n> sharper than the Z5",
    ],
)
def test_the_writers_own_text_stays(text):
    assert clean_text(text) == text


def test_a_quote_that_is_never_closed_loses_no_words():
    assert clean_text("Hm. [quote]Z5 wins. No way.").split() == "Hm. Z5 wins. No way.".split()


def test_plain_text_does_not_load_the_repairer():
    code = (
        "import sys; from cmpwb.language.cleaning import clean_text;"
        "clean_text('It’s R&D 👍'); sys.exit('ftfy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("piece", ["amp;", " *a", "[", "[quote]", "> ", "\n", "😡 ", "a\n", "~~a "])
def test_a_long_run_of_marks_is_quick(piece):
    started = time.process_time()
    assert list(split_sentences(clean_text(f"Word &{piece * 50_000}")))
    assert time.process_time() - started < 2
