"""Why a pair or a claim scored as it did, in words. docs/explanations.md is the guide."""
