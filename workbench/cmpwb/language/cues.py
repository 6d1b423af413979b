"""The closed classes of English that comparisons are built from.

Stored structure models have features that ask whether a word is in one of these lists, so a word
that joins or leaves one changes their scores.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Operators that take an adjective or adverb as their scale, and the type that each usually has.
OPERATORS = {
    "more": "greater",
    "less": "less",
    "fewer": "less",
    "most": "superlative",
    "least": "superlative",
    "as": "at_least",
    "too": "excessive",
    "lesser": "less",
    "so": "at_least",
    "equally": "at_least",
    "enough": "assetive",
    "sufficiently": "assetive",
}
QUANTIFIERS = _words("much many few little")
LATINATE = _words("superior inferior preferable")
SURPASSING = _words(
    "beat beaten outperform exceed surpass outdo outshine outclass outsell outlast overtake trump"
)
ORDERING = _words("ahead behind before after above below")
DEFEATING = _words("beat defeat")
EQUALLING = _words("equal match rival")
COMPARING = _words("compared comparison versus vs vs. relative")
# What follows these verbs is said of their subject, and not of what it does.
BEING = _words("be seem appear become get remain stay prove")
BECOMING = _words("become get grow")
# To sound better is not to be better.
LINKING = BEING | _words("feel look sound taste smell")
# These only name a scale: to cost more is to have a higher price.
MEASURING = _words("cost weigh last take hold stand measure earn date priced")
PRO_VERBS = _words("be do have can could will would")
RELATIVES = _words("which that who")
ARTICLES = _words("a an the")
PERSONS = tuple(
    tuple(forms.split())
    for forms in (
        *("I me my mine", "we us our ours", "you you your yours", "he him his his"),
        *("she her her hers", "it it its its", "they them their theirs"),
    )
)
AUXILIARIES = {
    word: forms.split()[0]
    for forms in (
        *("be am is are was were been being 's 're 'm", "have has had 've"),
        *("do does did", "can ca cannot", "will wo 'll"),
    )
    for word in forms.split()
}
PREPOSITIONS = _words(
    "of in on at to from for with by per during after before since into onto through across "
    "against among between near around about under over above below behind along without within "
    "beyond inside outside beside toward towards"
)
CONNECTIVES = _words(
    "and or but nor yet while whereas although though because if unless when whenever until which "
    "who where whether however"
)
# These leave a statement as true or as false as it was.
FILLERS = _words(
    "also even still just only really actually now currently then there both already indeed any "
    "else up down out off back away here worth itself exactly overall altogether definitely "
    "certainly"
)
BOOSTERS = _words("very so extremely really incredibly super quite fairly pretty rather")
COLOURS = ("adj.chromatic", "adj.achromatic")
# These deny a clause and add nothing else.
PLAIN_NEGATORS = _words("not n't n’t nt never")
NEGATORS = PLAIN_NEGATORS | _words("no hardly nowhere cannot neither nor scarcely")
NEGATIVE_SUBJECTS = _words("nothing nobody none no neither")
DENIALS = NEGATORS | NEGATIVE_SUBJECTS | _words("without barely")
# "Not only faster" and "no doubt better" deny nothing.
AFFIRMING = _words("only just merely doubt wonder surprisingly mention")
BELIEVING = _words("think believe say find feel seem look call consider sound appear imagine want")
# Verbs whose denial reaches into their object: "it does not have a better lens".
HAVING = _words("have get make give offer take produce provide see find use cost ask want expect")
REFERENCES = _words(
    "it they he she him her them this that these those one ones mine yours theirs ours others "
    "other itself which both"
)
FACTORS = _words("twice thrice half times x double")
INTENSIFIERS = _words("so very whole tiny ever")

DEGREES = {
    word: amount
    for amount, words in {
        "amount_very_low": "marginally barely fractionally hair touch tad",
        "amount_low": "slightly somewhat bit little",
        "amount_high": "much lot lots alot significantly considerably substantially noticeably",
        "amount_very_high": "far way vastly infinitely massively dramatically hugely tons",
    }.items()
    for word in words.split()
}
BOUND_PHRASES = {
    tuple(phrase.split()): bound
    for bound, phrases in {
        "bound_lower": "no less than,at least,more than,upwards of,over",
        "bound_higher": "no more than,at most,up to,less than,fewer than,under",
        "bound_approximate": "close to,about,around,approximately,roughly,nearly,almost,~",
        "bound_exact": "exactly,precisely",
    }.items()
    for phrase in phrases.split(",")
}
# Only those that the structure models know. `reasoning.quantities` reads and converts more.
UNITS = {
    unit: dimension
    for dimension, units in {
        "length": "foot feet ft inch inches mm cm m km metre meter mile yard",
        "weight": "g gram kg kilo kilogram lb lbs pound oz ounce ton tonne",
        "price": "$ € £ dollar euro cent buck",
        "speed": "mph kph knot fps",
        "duration": "second minute hour day week month year",
        "temperature": "degree",
        "capacity": "kb mb gb tb megabyte gigabyte litre liter gallon",
        "resolution": "mp megapixel pixel dpi",
    }.items()
    for unit in units.split()
}
