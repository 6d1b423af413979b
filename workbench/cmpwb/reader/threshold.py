"""How likely a claim must be to count."""

# Claims less likely than this are left out unless asked for. It gave the best F1 in tuning.
MIN_PROBABILITY = 0.45
