"""A corpus's products and brands, and which of them a name means."""

from collections.abc import Iterable

from workbench.text.entities import Entities, EntityList, name_key, roll_up


class Catalogue:
    def __init__(self, names: Iterable[str], entities: Entities | None) -> None:
        self._listed = EntityList(entities or {})
        self._names = {name_key(name): full for name, full in roll_up(names).items()}

    def resolve(self, typed: str) -> str | None:
        """The catalogue's name for what someone typed."""
        return self._listed.subject(typed) or self._names.get(name_key(typed))

    def brand(self, name: str) -> str | None:
        return None

    def is_brand(self, name: str) -> bool:
        return False

    def successor(self, name: str) -> str | None:
        """The product of which this is an earlier generation."""
        return None
