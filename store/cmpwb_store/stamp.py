"""How a current store is known. `schema.py` loads pandas, so only a migration imports it."""

APPLICATION_ID = 0x636D7077  # "cmpw"
# How many `schema.py` has.
MIGRATIONS = 6
