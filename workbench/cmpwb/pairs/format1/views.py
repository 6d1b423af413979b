"""The views as format-1 models saw them, where that differs from today's."""

from functools import lru_cache

from cmpwb.pairs.format1.cues import is_comparative
from cmpwb.pairs.format1.direction import read_pair
from cmpwb.pairs.format1.preference import welcome
from cmpwb.pairs.format1.scope import clause_around, mood
from cmpwb.pairs.format1.wordings import find_cues
from cmpwb.pairs.pair_tree import PairTree
from cmpwb.pairs.views import Viewer, star

# A sentence's pairs share its cues.
_cues = lru_cache(8)(find_cues)


class Format1Viewer(Viewer):
    @staticmethod
    def sign(quality: str) -> int:
        return welcome(quality, [], whole=True)

    def is_comparative(self, node: int) -> bool:
        return is_comparative(self.layout, node)

    def verdict(self) -> PairTree:
        layout, facts = self.layout, self.placing()
        reading = read_pair(self.case, _cues(layout))
        facts += [
            (f"mood-{s}={mood(layout, clause_around(layout, n))}", None) for s, n in self.sides
        ]
        if cue := reading.cue:
            facts += [(f"cue={cue.kind}", cue.opinion)]
            facts += [(f"favours={reading.winner or 'neither'}", cue.opinion)]
            facts += [("negated", cue.opinion)] * cue.negated
        if reading.veto:
            facts.append((reading.veto.replace(" ", "-"), None))
        return star(reading.link, facts + self.same_name())
