"""Finds Unity setup mistakes: objects that look solid and are not, and hit handlers that can never run."""

import re

from scalesling_tools.geometry.transforms import transformed
from scalesling_tools.model.level import SetupKind
from scalesling_tools.model.roles import looks_like_target
from scalesling_tools.model.shapes import Box, Part
from scalesling_tools.model.source import Span
from scalesling_tools.readers.scenes.contents import SceneContents
from scalesling_tools.readers.scenes.outlines import region_of
from scalesling_tools.readers.scenes.scripts import effect_of
from scalesling_tools.readers.unity.assets import UnityObject
from scalesling_tools.readers.unity.colliders import region_of_colliders
from scalesling_tools.readers.unity.hierarchy import GameObject
from scalesling_tools.readers.unity.scripts import UnityScripts

_FROZEN_HEIGHT = 2
_HIT_HANDLER = re.compile(r"OnColl?ision(?:Enter|Stay)(?:2D)?", re.IGNORECASE)
_2D_HANDLERS = ("OnCollisionEnter2D", "OnCollisionStay2D")


def note_not_solid(contents: SceneContents, node: GameObject, scripts: UnityScripts, has_gravity: bool) -> None:
    """Note an object that makes no body but looks as if it should. Raises MissingError."""
    rigid = node.component("Rigidbody2D")
    is_loose = rigid and not rigid.number("m_BodyType")
    flat, deep = (
        next((thing for thing in node.components if thing.kind.endswith(end)), None)
        for end in ("Collider2D", "Collider")
    )
    if rigid and is_loose and not flat:
        if has_gravity and _is_seen_to_fall(node, rigid, scripts):
            what, cure = "has a Rigidbody 2D and no 2D collider, so it falls for ever", "add a Collider 2D to it"
            contents.note_mistake(SetupKind.NO_COLLIDER, node.path, what, cure, rigid.document.heading, is_lost=True)
    elif deep and node.is_active:
        (x, y), size = deep.pair("m_Center"), deep.pair("m_Size", 2 * deep.number("m_Radius", 0.5))
        region = region_of([transformed(Part(Box(*map(abs, size)), x, -y), node.world)])
        what, cure = "has a 3D collider, which 2D bodies ignore", f"replace its {deep.kind} with a Collider 2D"
        contents.note_not_solid(node.path, what, cure, deep.document.heading, region)
    elif flat and not is_loose and (found := _why_not_solid(node, flat)):
        contents.note_not_solid(node.path, *found, region_of_colliders(node, [flat]))


def _is_seen_to_fall(node: GameObject, rigid: UnityObject, scripts: UnityScripts) -> bool:
    is_free = (
        rigid.number("m_Simulated", 1)
        and rigid.number("m_GravityScale", 1)
        and not rigid.bits("m_Constraints") & _FROZEN_HEIGHT
    )
    is_held = effect_of(scripts.changes.get(node, ())).hold or any(
        thing.kind.endswith("Joint2D") for thing in node.components
    )
    may_get_one = any("AddComponent" in behaviour.words for script in scripts.of(node) for behaviour in script.classes)
    return bool(node.is_active and node.component("SpriteRenderer") and is_free and not (is_held or may_get_one))


def _why_not_solid(node: GameObject, collider: UnityObject) -> tuple[str, str, Span] | None:
    if not node.is_active:
        return "is inactive", "tick the box beside its name", node.thing.span_of("m_IsActive")
    if collider.number("m_IsTrigger"):
        return "is a trigger, which holds nothing up", "untick Is Trigger", collider.span_of("m_IsTrigger")
    if not collider.number("m_Enabled", 1):
        return "has its collider disabled", "tick the box beside the collider", collider.span_of("m_Enabled")
    return None


def note_silent_hit(contents: SceneContents, node: GameObject, scripts: UnityScripts) -> None:
    """Note an object with 2D colliders whose hit handler can never be called."""
    colliders = [component for component in node.components if component.kind.endswith("Collider2D")]
    if not colliders or any(component.kind.endswith("Collider") for component in node.components):
        return
    for thing, script in ((thing, scripts.on[thing][1]) for thing in node.components if thing in scripts.on):
        handlers = [name for own in script.classes for name in own.functions if _HIT_HANDLER.fullmatch(name)]
        if not handlers:
            continue
        if not any(name in _2D_HANDLERS for name in handlers):
            what = f"has a script, {script.classes[0].name}, whose {handlers[0]} is never called for a 2D body"
            cure = "name it OnCollisionEnter2D, with a Collision2D as its parameter"
            contents.note_mistake(SetupKind.SILENT_HIT, node.path, what, cure, thing.document.heading)
        elif (
            looks_like_target(node.path[-1])
            and all(collider.number("m_IsTrigger") for collider in colliders)
            and not (script.has_function("OnTriggerEnter2D") or "isTrigger" in script.names)
            and not any(node in body.node.ancestors() or body.node is node for body in contents.bodies)
        ):
            what = "has an OnCollisionEnter2D that is never called, since its collider is a trigger"
            span = colliders[0].span_of("m_IsTrigger")
            contents.note_mistake(SetupKind.SILENT_HIT, node.path, what, "untick Is Trigger", span)
