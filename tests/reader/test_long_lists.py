import cmpwb

NAMES = [f"{'KRZXQ'[n % 5]}{n + 200}" for n in range(300)]


def test_every_name_of_a_long_list_is_compared():
    text = f"Tried them all. The V7 is sharper than the {', '.join(NAMES[:-1])} and {NAMES[-1]}."
    claims = cmpwb.load()(text).claims
    found = {(c.first.entity, c.relation, c.second.entity) for c in claims}
    assert found == {("V7", "beats", name) for name in NAMES}
    for claim in claims:
        assert claim.quote_span.of(text) == claim.quote and claim.cue_span.of(text) == claim.cue
        assert claim.second.span.of(text) == claim.second.entity
