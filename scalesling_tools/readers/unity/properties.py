"""Lists every saved property of Unity's 2D physics components, and whether it is modelled."""

from collections.abc import Iterator

from scalesling_tools.readers.unity.assets import UnityObject
from scalesling_tools.syntax.nodes import scalars_in

_COMPONENT = (
    "serializedVersion ObjectHideFlags CorrespondingSourceObject PrefabInstance PrefabAsset PrefabInternal "
    "PrefabParentObject GameObject Enabled"
)
_COLLIDER = (
    "Density Material IncludeLayers ExcludeLayers LayerOverridePriority IsTrigger UsedByEffector UsedByComposite "
    "CompositeOperation Offset ForceSendLayers ForceReceiveLayers"
)
_COLLIDER_IDLE = "CallbackLayers ContactCaptureLayers CompositeOrder UseDelaunayMesh"
_JOINT = (
    "EnableCollision CollideConnected ConnectedRigidBody BreakForce BreakTorque BreakAction "
    "AutoConfigureConnectedAnchor Anchor ConnectedAnchor"
)
# For each component, without `m_`: what is modelled, and what has no effect on how a level settles. The rest is unread.
_COMPONENTS = {
    "Rigidbody2D": (
        "BodyType IsKinematic Simulated UseAutoMass Mass LinearDrag AngularDrag LinearDamping AngularDamping "
        "GravityScale Material IncludeLayers ExcludeLayers SleepingMode Constraints FixedAngle",
        "UseFullKinematicContacts Interpolate CollisionDetection",
    ),
    "BoxCollider2D": (f"{_COLLIDER} Size EdgeRadius AutoTiling SpriteTilingProperty", _COLLIDER_IDLE),
    "CircleCollider2D": (f"{_COLLIDER} Radius", _COLLIDER_IDLE),
    "CapsuleCollider2D": (f"{_COLLIDER} Size Direction", _COLLIDER_IDLE),
    "PolygonCollider2D": (f"{_COLLIDER} Points AutoTiling SpriteTilingProperty", _COLLIDER_IDLE),
    "EdgeCollider2D": (
        f"{_COLLIDER} Points EdgeRadius",
        f"{_COLLIDER_IDLE} AdjacentStartPoint AdjacentEndPoint UseAdjacentStartPoint UseAdjacentEndPoint",
    ),
    "CompositeCollider2D": (
        f"{_COLLIDER} CompositePaths GeometryType EdgeRadius",
        f"{_COLLIDER_IDLE} GenerationType ColliderPaths VertexDistance OffsetDistance CompositeGameObject",
    ),
    "HingeJoint2D": (f"{_JOINT} UseConnectedAnchor UseMotor Motor UseLimits AngleLimits", ""),
    "FixedJoint2D": (f"{_JOINT} Frequency", "DampingRatio"),
    "DistanceJoint2D": (f"{_JOINT} AutoConfigureDistance Distance MaxDistanceOnly", ""),
    "SpringJoint2D": (f"{_JOINT} AutoConfigureDistance Distance DampingRatio Frequency", ""),
    "SliderJoint2D": (f"{_JOINT} Angle UseMotor Motor UseLimits TranslationLimits", "AutoConfigureAngle"),
    "PlatformEffector2D": (
        "UseOneWay SurfaceArc UseColliderMask ColliderMask",
        "UseOneWayGrouping UseSideFriction UseSideBounce SideArc",
    ),
}
_KNOWN = {kind: {*" ".join((_COMPONENT, *groups)).split()} for kind, groups in _COMPONENTS.items()}
_EVERY_LAYER = "4294967295"


def unread_keys(component: UnityObject) -> Iterator[str]:
    """Yield the properties of a component that are set but not modelled, including a newer version's."""
    if component.kind not in _KNOWN:
        return
    for path in dict.fromkeys((*component.document.root.entries, *component.overrides)):
        key = path.partition(".")[0].removeprefix("m_")
        if key in ("ForceSendLayers", "ForceReceiveLayers", "ColliderMask"):
            bits = component.node(f"m_{key}.m_Bits")
            if bits and any(scalar.text != _EVERY_LAYER for scalar in scalars_in(bits)):
                yield f"m_{key}"
        elif key not in _KNOWN[component.kind]:
            node = component.node(path)
            if node and any(scalar.text not in ("0", "") for scalar in scalars_in(node)):
                yield path.partition(".")[0]
