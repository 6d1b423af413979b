"""The user's changes to a catalogue and to topics. Each function adds to `edits`, or raises."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from cmpwb.catalogue.catalogue import Catalogue, Entry, Kind
from cmpwb.catalogue.generations import split_generation
from cmpwb.catalogue.spelling import spelling_key
from cmpwb.catalogue.topics import OTHER, Topics, aspect_key, defined_topic
from cmpwb.formats.exports.catalogue_table import TableRow
from cmpwb.limits import MAX_NAME_CHARS
from cmpwb_store.catalogue import Edits
from cmpwb_store.claims import OVERALL
from cmpwb_store.errors import CmpwbError


def find_entry(catalogue: Catalogue, typed: str) -> Entry:
    name = catalogue.exactly(typed) or catalogue.resolve(typed)
    # Only a claim's words may make a generation, as in "my last Camry".
    if name and split_generation(name)[1]:
        return catalogue.entries.get(name, Entry(name))
    if name is None or name not in catalogue.entries:
        raise CmpwbError(f"The catalogue has no {typed!r}.{_near(typed, catalogue.entries)}")
    return catalogue.entries[name]


def merge_names(edits: Edits, catalogue: Catalogue, names: Sequence[str], into: str) -> str:
    """Gives the name that they now have, which is `into` as it is if the catalogue lacks it."""
    merged = [find_entry(catalogue, name) for name in names]
    target = find_entry(catalogue, into) if catalogue.exactly(into) else None
    # Merging an entry into one of its own spellings renames it.
    if target is None or merged == [target]:
        target = merged[0]._replace(name=_checked(into))
        if target.kind == "brand":
            edits.kinds[target.name] = "brand"
        elif target.brand:
            edits.brands[target.name] = target.brand
    for entry in merged:
        if split_generation(target.name)[0] == entry.name != target.name:
            raise CmpwbError(f"{target.name!r} follows {entry.name!r}. Merge them the other way.")
        for spelling in entry.aliases:
            edits.names[spelling_key(spelling)] = target.name
        _rename(edits, entry.name, target.name)
    _keep(edits, target)
    return target.name


def split_name_off(edits: Edits, catalogue: Catalogue, spelling: str, name: str | None) -> str:
    """Make one of an entry's spellings a product of its own, and give that product's name."""
    if not (owner := catalogue.exactly(spelling)):
        aliases = (alias for entry in catalogue.entries.values() for alias in entry.aliases)
        raise CmpwbError(f"No product is spelled {spelling!r}.{_near(spelling, aliases)}")
    if spelling_key(owner) == spelling_key(spelling):
        raise CmpwbError(
            f"{owner!r} is an entry of its own already. `cmpwb entities show` lists its other "
            "spellings, and `cmpwb entities merge` renames it."
        )
    name = _checked(name or spelling)
    other = catalogue.exactly(name)
    if other == owner and spelling_key(name) == spelling_key(owner):
        raise CmpwbError(f"{spelling!r} means {owner!r} already. Choose another name for it.")
    if other and other != owner:
        name = other
        _keep(edits, catalogue.entries.get(other, Entry(other)))
    edits.names |= {spelling_key(spelling): name, spelling_key(name): name}
    return name


def table_of(catalogue: Catalogue) -> Iterator[list[object]]:
    """A row's first alias is its name, so that it is still known once the name is changed."""
    for entry in catalogue.entries.values():
        if not split_generation(entry.name)[1]:
            aliases = " | ".join(alias.replace("|", "/") for alias in (entry.name, *entry.aliases))
            yield [*(cell or "" for cell in entry[:4]), entry.reviews, entry.mentions, aliases]


def take_table(edits: Edits, catalogue: Catalogue, rows: Sequence[TableRow]) -> int:
    """Keep only what differs from the catalogue, and say how many rows did."""
    owners: dict[str, TableRow] = {}
    changed = 0
    for row in rows:
        try:
            name = owners.get(spelling_key(_checked(row.name)), row).name
            for spelling in (row.name, *row.aliases):
                owner = owners.setdefault(spelling_key(spelling), row)
                if spelling_key(spelling) and spelling_key(owner.name) != spelling_key(row.name):
                    raise CmpwbError(
                        f"{spelling!r} would name both {owner.name!r} (line {owner.line}) and "
                        f"{row.name!r}. Keep it for one."
                    )
            changed += _take_row(edits, catalogue, row._replace(name=name))
        except CmpwbError as error:
            raise CmpwbError(f"line {row.line}: {error}") from error
    for name in edits.successors:
        seen = set()
        while name and name not in seen:
            seen.add(name)
            name = edits.successors.get(name, "")
        if name:
            raise CmpwbError(f"{name!r} would be its own successor. Empty one of those cells.")
    return changed


def _take_row(edits: Edits, catalogue: Catalogue, row: TableRow) -> bool:
    name, kind = row.name, (row.kind or "").lower()
    if kind and kind not in get_args(Kind):
        raise CmpwbError(f"the kind is {row.kind!r}, and must be product, brand or junk.")
    own = catalogue.entries.get(name)
    moved = [s for s in (name, *row.aliases) if spelling_key(s) and not (own and _has(own, s))]
    former = [catalogue.entries[s] for s in moved if s in catalogue.entries]
    # A row that was merged into another entry by its name still has its own old fields.
    before = former[0] if former and row.aliases[:1] == [former[0].name] else own
    for entry in former:
        _rename(edits, entry.name, name)
    edits.names |= {spelling_key(spelling): name for spelling in moved}
    changed = bool(moved)
    for said, was, table in (
        (kind or None, before and before.kind, edits.kinds),
        (row.brand, before and before.brand, edits.brands),
        (row.successor, before and before.successor, edits.successors),
    ):
        if said is not None and (said != (was or "") or (said and not own)):
            table[name], changed = said and _checked(said), True
    if changed:
        _keep(edits, own or Entry(name))
    return changed


def _has(entry: Entry, spelling: str) -> bool:
    spellings = (entry.name, *entry.aliases)
    return spelling in spellings or spelling_key(spelling) in map(spelling_key, spellings)


def _keep(edits: Edits, entry: Entry) -> None:
    """An entry that the user has touched keeps its name, whatever is read later."""
    edits.names[spelling_key(entry.name)] = entry.name
    if entry.kind == "brand":
        edits.kinds.setdefault(entry.name, "brand")
    elif entry.brand:
        edits.brands.setdefault(entry.name, entry.brand)


def _rename(edits: Edits, old: str, new: str) -> None:
    for table in (edits.names, edits.brands, edits.successors):
        table.update({key: new for key, name in table.items() if name == old})
    for table in (edits.kinds, edits.brands, edits.successors) if old != new else ():
        table.pop(old, None)
    if edits.successors.get(new) == new:
        del edits.successors[new]
    edits.names[spelling_key(old)] = new


def find_topic(topics: Topics, typed: str) -> str:
    names = dict.fromkeys([*topics.defined, *topics.topics.values()])
    for name in names:
        if name.casefold() == typed.strip().casefold():
            return name
    if typed.strip().casefold() == OVERALL:
        raise CmpwbError(f"{OVERALL!r} holds the claims that name no aspect, and stays as it is.")
    raise CmpwbError(f"There is no topic {typed!r}. The topics are: {', '.join(names) or 'none'}.")


def merge_topics(edits: Edits, topics: Topics, names: Sequence[str], into: str) -> str:
    merged = {find_topic(topics, name) for name in names}
    target = _topic_name(topics, into, merged)
    merged.add(target)
    words = [w for name in list(edits.defined) if name in merged for w in edits.defined.pop(name)]
    if words:
        edits.defined[target] = list(dict.fromkeys(words))
    edits.topics |= {key: target for key, topic in topics.topics.items() if topic in merged}
    return target


def define_topic(edits: Edits, typed: str, words: Sequence[str]) -> str:
    """Adds the words to the topic, which is made if it is new."""
    name = _checked(typed)
    if name.casefold() in (OVERALL, OTHER):
        raise CmpwbError(f"{name!r} holds the claims that fit no topic. Choose another name.")
    known = {topic.casefold(): topic for topic in (*edits.topics.values(), *edits.defined)}
    name = known.get(name.casefold(), name)
    added = [" ".join(part.lower().split()) for word in words for part in word.split(",")]
    added = [word for word in added if word]
    for word in added or [""]:
        if not re.fullmatch(r"[^*]*[^\W_](?:\*|[^*]*)", word) or not word.isprintable():
            raise CmpwbError(
                f"{word[:60]!r} is no word to look for: it needs a letter or digit, and a * may "
                "only follow its last letter."
            )
    edits.defined[name] = list(dict.fromkeys([*edits.defined.get(name, ()), *added]))
    edits.topics = {k: t for k, t in edits.topics.items() if not defined_topic(k, {name: added})}
    return name


def forget_topic(edits: Edits, typed: str) -> str:
    for name in edits.defined:
        if name.casefold() == typed.strip().casefold():
            del edits.defined[name]
            edits.topics = {key: topic for key, topic in edits.topics.items() if topic != name}
            return name
    added = ", ".join(edits.defined) or "none"
    raise CmpwbError(f"You have added no topic {typed!r}. You have added: {added}.")


def move_aspects(edits: Edits, topics: Topics, aspects: Sequence[str], to: str) -> str:
    for aspect in aspects:
        if aspect_key(aspect) not in topics.topics:
            raise CmpwbError(f"No claim has the aspect {aspect!r}.{_near(aspect, topics.topics)}")
    # Both topics are held as they are, or the rest of the first would follow its main aspect.
    target = _topic_name(topics, to, set())
    held = {target, *(topics.topics[aspect_key(aspect)] for aspect in aspects)}
    edits.topics |= {key: topic for key, topic in topics.topics.items() if topic in held}
    edits.topics |= dict.fromkeys(map(aspect_key, aspects), target)
    return target


def _topic_name(topics: Topics, typed: str, leaving: set[str]) -> str:
    name = _checked(typed)
    known = {OVERALL, *topics.defined, *topics.topics.values()}
    others = {topic.casefold(): topic for topic in known - leaving}
    return others.get(name.casefold(), name)


def _checked(typed: str) -> str:
    name = " ".join(typed.split())
    if not spelling_key(name) or len(name) > MAX_NAME_CHARS or not name.isprintable():
        raise CmpwbError(
            f"{name[:60]!r} is no name: it needs a letter or digit, and at most {MAX_NAME_CHARS} "
            "printable characters."
        )
    return name


def _near(typed: str, names: Iterable[str]) -> str:
    from rapidfuzz.process import extract

    near = extract(typed, list(names), processor=str.casefold, limit=3, score_cutoff=60)
    return f" Did you mean {' or '.join(repr(name) for name, *_ in near)}?" if near else ""
