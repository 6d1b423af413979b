"""What a corpus keeps from one ingest to the next: the columns that were named, and its list."""

from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from cmpwb.formats.inputs import read
from cmpwb.formats.source import Input, ReadOptions, display
from cmpwb.language.entities import Entities, name_key
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

# A file has all of a group's columns, or is read without the group.
_GROUPS = (
    ("text_column",),
    ("id_column",),
    ("subject_column",),
    ("a_column", "b_column", "label_column", "class_column"),
)


def columns_to_remember(options: ReadOptions, before: Json) -> Json:
    """A column that is named takes the place of the one before, and an empty name forgets it."""
    named = dict(before)
    for group in _GROUPS:
        if any(getattr(options, flag) is not None for flag in group):
            named |= {flag: getattr(options, flag) for flag in group}
    return {flag: name for flag, name in named.items() if name and any(name)}


def with_remembered(source: Input, options: ReadOptions, remembered: Json) -> ReadOptions:
    """The options, and the remembered columns that they leave unsaid and the file has."""
    groups = [
        named
        for group in _GROUPS
        if all(getattr(options, flag) is None for flag in group)
        if (named := {flag: remembered[flag] for flag in group if flag in remembered})
    ]
    whole = replace(options, **{flag: name for named in groups for flag, name in named.items()})
    piped = isinstance(source, Path) and not source.is_file()
    if not groups or piped or _reads(source, whole):
        return whole
    for named in groups:
        if _reads(source, tried := replace(options, **named)):
            options = tried
        elif "subject_column" in named and options.warn and _reads(source, options):
            options.warn(
                f"{display(source)} has no column {named['subject_column']!r}, so its new reviews "
                "have no subject. To give them one, ingest it again with --subject-column."
            )
    return options


def _reads(source: Input, options: ReadOptions) -> bool:
    try:
        with closing(read(source, replace(options, warn=None))) as records:  # type: ignore[type-var]
            list(islice(records, 1))
    except CmpwbError:
        return False
    return True


def joined_lists(old: Entities, new: Entities) -> dict[str, list[str]]:
    """The new list, and whatever the old one says of names that the new one does not use."""
    used = {name_key(each) for name, aliases in new.items() for each in (name, *aliases)}
    joined = {name: list(aliases) for name, aliases in new.items()}
    for name, aliases in old.items():
        left = [alias for alias in aliases if name_key(alias) not in used]
        if name in joined or name_key(name) not in used:
            joined[name] = joined.get(name, []) + left
    return joined
