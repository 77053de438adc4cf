"""Notes set-up mistakes in a Godot scene: missing shapes, stray shapes, and hit signals that cannot fire."""

import re
from collections.abc import Container

from scalesling_tools.model.level import SetupKind
from scalesling_tools.readers.godot.properties import BODIES
from scalesling_tools.readers.godot.scripts import GodotScripts
from scalesling_tools.readers.godot.shapes import SHAPE_NODES, region_of_shapes
from scalesling_tools.readers.godot.tree import SceneNode
from scalesling_tools.readers.scenes.contents import SceneContents

_OWNERS = (*BODIES, "Area2D")
_HIT_SIGNALS = {"body_entered", "body_shape_entered"}
_CONTACT_COUNTS = {3: ("contacts_reported", "Contacts Reported"), 4: ("max_contacts_reported", "Max Contacts Reported")}
_SETS_MONITORING = re.compile("contact_?monitor|contacts_?reported", re.IGNORECASE)
_DRAWN = ("Polygon2D", "ColorRect", "TextureRect", *SHAPE_NODES)


def note_shapeless(contents: SceneContents, body: SceneNode, has_script: bool, has_gravity: bool) -> None:
    """Note a body that has no shape, unless it looks like a mere anchor or marker."""
    shapes = [node for node in body.walk() if node.kind in SHAPE_NODES]
    is_told = any(body in nodes for _, _, nodes in contents.unread) or any(
        shape.parent and shape.parent.kind not in _OWNERS for shape in shapes
    )
    is_meant = has_script and any(shape.flag("disabled") or shape.parent is not body for shape in shapes)
    is_drawn = any("Sprite" in node.kind or node.kind in _DRAWN for node in body.walk())
    if is_drawn and has_gravity and body.number("gravity_scale", 1) and not (is_told or is_meant):
        what, cure = (
            "has no solid shape, so it falls for ever",
            "give it a CollisionShape2D that has a Shape, and is not Disabled",
        )
        contents.note_mistake(SetupKind.NO_COLLIDER, body.path, what, cure, body.home or body.span, is_lost=True)


def note_stray_shape(contents: SceneContents, node: SceneNode, solid: Container[SceneNode], version: int) -> None:
    assert node.parent
    body, span = (
        next((ancestor for ancestor in node.ancestors() if ancestor.kind in _OWNERS), None),
        node.home or node.span,
    )
    what = f"is under {node.parent.name}, which is not a body, so it collides with nothing"
    cure = (
        f"make it a direct child of {body.name}" if body else f"change the type of {node.parent.name} to StaticBody2D"
    )
    if body and body.kind == "RigidBody2D" and body not in solid:
        is_falling = bool(body.number("gravity_scale", 1)) and not (body.flag("freeze") or body.number("mode") % 2)
        contents.note_mistake(SetupKind.NO_COLLIDER, node.path, what, cure, span, body, is_lost=is_falling)
    else:
        contents.note_not_solid(node.path, what, cure, span, region_of_shapes([node], version))


def note_silent_hit(contents: SceneContents, body: SceneNode, scripts: GodotScripts, version: int) -> None:
    """Note a body whose contact signal is connected, but that monitors no contacts."""
    count_key, count_label = _CONTACT_COUNTS[version]
    is_monitoring, reports_some = body.flag("contact_monitor"), body.number(count_key) > 0
    if (is_monitoring and reports_some) or not (body.signals & _HIT_SIGNALS or scripts.listens_for_hits_on(body)):
        return
    words = (scripts.words_of(node) for node in scripts.on)
    if any(known is None or any(map(_SETS_MONITORING.search, known)) for known in words):
        return
    if is_monitoring:
        why, cure, span = f"its {count_label} is 0", "set that to 1 or more", body.span_of("contact_monitor")
    else:
        why, span = "its Contact Monitor is off", body.home or body.span
        cure = "tick that" if reports_some else f"tick that, and set its {count_label} to 1 or more"
    what = f"has a contact signal that is connected and never fires, since {why}"
    contents.note_mistake(SetupKind.SILENT_HIT, body.path, what, cure, span)
