"""What the pipeline hands to a report."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cmpwb.catalogue.catalogue import Catalogue
from cmpwb_store.audits import Audit
from cmpwb_store.claims import Claimed


class Evidence(NamedTuple):
    """A corpus's claims of `min_probability` or more, linked to its catalogue at one `level`."""

    model: str
    claims: Sequence[Claimed]
    catalogue: Catalogue
    level: Literal["product", "brand"]
    min_probability: float
    audit: Audit
