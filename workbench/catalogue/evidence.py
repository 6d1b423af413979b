"""What the pipeline hands to a report."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from store.audits import Audit
from store.claims import Claimed
from workbench.catalogue.catalogue import Catalogue


class Evidence(NamedTuple):
    """A corpus's claims of `min_probability` or more, linked to its catalogue at one `level`."""

    model: str
    claims: Sequence[Claimed]
    catalogue: Catalogue
    level: Literal["product", "brand"]
    min_probability: float
    audit: Audit
