"""The names that a structure may use: predicate types, roles and argument types."""

COMPARATIVES = ("greater", "less", "at_least", "at_most")
EXTREMES = ("excessive", "assetive")
PLAIN = ("positive", "negative")
MEASUREMENTS = ("measurement_explicit", "measurement_implicit")
PREDICATE_TYPES = (*COMPARATIVES, "superlative", *EXTREMES, *PLAIN, *MEASUREMENTS, "change")

ROLES = ("figure", "ground", "plus", "times", "domain", "reason", "measurement", "scale")

THINGS = ("individual", "reference", "phrase_value")
AMOUNTS = ("amount_value", "amount_very_low", "amount_low", "amount_high", "amount_very_high")
SCALES = ("scale_explicit", "scale_implicit")
# A bound hangs on an amount and takes no role.
BOUNDS = ("bound_exact", "bound_approximate", "bound_lower", "bound_higher")
ARGUMENT_TYPES = (*THINGS, *AMOUNTS, *BOUNDS, *SCALES)

# What a structure measures. A word that is on none of the others is its `own` scale.
SCALE_NAMES = tuple(
    "own number amount size height length width depth thickness distance weight capacity "
    "resolution speed duration age time frequency price wealth temperature loudness brightness "
    "sharpness strength hardness smoothness wetness spiciness cleanliness quality ease safety "
    "comfort reliability beauty intelligence happiness likelihood rank".split()
)
