"""Records' parts as the JSON that both the store and JSON Lines files hold."""

import hashlib
import json
from typing import Any

from cmpwb_store.records import Bound, Json, Mention, Parse, Role, Span, Structure, Word

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
dumps = _ENCODER.encode


def digest(*parts: Any) -> bytes:
    return hashlib.blake2b(dumps(parts).encode(), digest_size=12).digest()


def present(**fields: Any) -> Json:
    """The fields that have something to say."""
    return {
        name: value
        for name, value in fields.items()
        if value is not None and value is not False and value not in ((), [], {})
    }


def load_parse(text: str) -> Parse:
    return tuple(map(Word._make, json.loads(text)))


def mention_json(mention: Mention) -> Json:
    offsets = mention.span._asdict() if mention.span else {}
    return offsets | present(entity=mention.entity, implicit=mention.span is None)


def structure_json(structure: Structure) -> Json:
    return {
        "predicate": structure.predicate._asdict(),
        "type": structure.type,
        "roles": [_role_json(role) for role in structure.roles],
        **present(
            scale=structure.scale,
            direction=structure.direction,
            counterpart=structure.counterpart and structure.counterpart._asdict(),
            about=[span._asdict() for span in structure.about],
        ),
        **present(negated=structure.negated, logical_form=structure.logical_form),
        **present(form=structure.form and json.loads(structure.form)),
    }


def structure_from(data: Json) -> Structure:
    return Structure(
        _span(data["predicate"]),
        data["type"],
        tuple(map(_role_from, data.get("roles") or ())),
        bool(data.get("negated")),
        data.get("logical_form"),
        dumps(data["form"]) if data.get("form") else None,
        data.get("scale"),
        data.get("direction"),
        _span(data["counterpart"]) if data.get("counterpart") else None,
        tuple(map(_span, data.get("about") or ())),
    )


def dump_structures(structures: tuple[Structure, ...]) -> str:
    return dumps([structure_json(structure) for structure in structures])


def load_structures(text: str) -> tuple[Structure, ...]:
    return tuple(map(structure_from, json.loads(text)))


def _span(data: Json) -> Span:
    return Span(data["start"], data["end"])


def _role_json(role: Role) -> Json:
    return {
        "role": role.role,
        **(role.head._asdict() if role.head else {"implicit": True}),
        **present(
            argument=role.argument,
            phrase=role.phrase._asdict() if role.phrase else None,
            conjuncts=[span._asdict() for span in role.conjuncts],
            bound=role.bound and {**role.bound.span._asdict(), "argument": role.bound.argument},
        ),
    }


def _role_from(data: Json) -> Role:
    bound = data.get("bound")
    return Role(
        data["role"],
        _span(data) if "start" in data or "end" in data else None,
        data.get("argument"),
        _span(data["phrase"]) if data.get("phrase") else None,
        tuple(map(_span, data.get("conjuncts") or ())),
        Bound(_span(bound), bound["argument"]) if bound else None,
    )
