"""Seeded Godot scenes over the properties that are modelled, with nesting, instancing and inheritance."""

import cmath
import math
import random
from pathlib import Path

Keys = dict[str, object]


def _text(value: object) -> str:
    if isinstance(value, complex):
        return f"Vector2({value.real:.5f}, {value.imag:.5f})"
    return str(value).lower() if isinstance(value, bool) else f"{value:.6f}" if isinstance(value, float) else str(value)


class File:
    def __init__(self, version: int) -> None:
        self.version, self.external, self.resources, self.nodes = version, list[str](), list[str](), list[str]()

    def _section(self, heading: str, keys: Keys) -> str:
        return f"[{heading}]\n" + "".join(f"{key} = {_text(value)}\n" for key, value in keys.items())

    def resource(self, kind: str, **keys: object) -> str:
        self.resources.append(self._section(f'sub_resource type="{kind}" id={len(self.resources) + 1}', keys))
        return f"SubResource({len(self.resources)})"

    def node(self, name: str, kind: str, parent: str | None, keys: Keys) -> None:
        """A `kind` that ends in .tscn is instanced, and an empty one overrides."""
        what = f' type="{kind}"' if kind else ""
        if kind.endswith(".tscn"):
            self.external.append(f'[ext_resource path="res://{kind}" type="PackedScene" id={len(self.external) + 1}]\n')
            what = f" instance=ExtResource({len(self.external)})"
        self.nodes.append(self._section(f'node name="{name}"' + (f' parent="{parent}"' if parent else "") + what, keys))

    def save(self, path: Path) -> None:
        path.write_text(
            "\n".join([f"[gd_scene format={self.version - 1}]\n", *self.external, *self.resources, *self.nodes])
        )

    def box(self, w: float, h: float) -> str:
        size = {"extents": complex(w, h) / 2} if self.version == 3 else {"size": complex(w, h)}
        return self.resource("RectangleShape2D", **size)

    def points(self, points: list[complex]) -> str:
        numbers = ", ".join(f"{point.real:.4f}, {point.imag:.4f}" for point in points)
        return f"{'Pool' if self.version == 3 else 'Packed'}Vector2Array({numbers})"


class Scene:
    """One structure on a floor whose top is at 600."""

    def __init__(self, folder: Path, name: str, version: int) -> None:
        self.folder, self.name, self.version = folder, name, version
        self.chance, self.file = random.Random(name), File(version)
        self.file.node("Level", "Node2D", None, {})
        self.block("Floor", 500 + 620j, 3000, 40, "StaticBody2D")
        self.chance.choice([self.on_post, self.on_post, self.stack, self.slope, self.jointed, self.ledge])()
        self.file.save(folder / f"{name}.tscn")

    def sometimes(self, share: float, **keys: object) -> Keys:
        return keys if self.chance.random() < share else {}

    def block(
        self,
        name: str,
        at: complex,
        w: float,
        h: float,
        kind: str = "RigidBody2D",
        shape: Keys | None = None,
        **keys: object,
    ) -> str:
        self.file.node(name, kind, ".", {"position": at, **keys})
        self.file.node("Shape", "CollisionShape2D", name, {"shape": self.file.box(w, h), **(shape or {})})
        return name

    def material(self, file: File, friction: float) -> Keys:
        return {
            "physics_material_override": file.resource(
                "PhysicsMaterial", friction=friction, **self.sometimes(0.2, rough=True)
            )
        }

    def compound(self, file: File, parent: str) -> None:
        """A flat foot whose bottom is 10 below the origin, with other shapes on it."""
        chance = self.chance
        foot = chance.uniform(-25, 25)
        file.node("Foot", "CollisionShape2D", parent, {"position": complex(foot, 0), "shape": file.box(140, 20)})
        for rank in range(chance.randint(0, 2)):
            size = chance.uniform(12, 24)
            keys: Keys = {
                "position": complex(foot + chance.uniform(-55, 55), -2.2 * size),
                "rotation": chance.uniform(-3, 3),
            }
            keys |= self.sometimes(0.15, disabled=True) | self.sometimes(0.2, scale=complex(0.8, 0.8))
            corners = [cmath.rect(size * (1 - 0.5 * (step % 2)), step * math.tau / 6) for step in range(6)]
            match chance.randrange(5):
                case 0:
                    keys["shape"] = file.box(2 * size, size)
                case 1:
                    keys["shape"] = file.resource("CircleShape2D", radius=size)
                case 2:
                    keys["shape"] = file.resource("CapsuleShape2D", radius=size / 2, height=size * 1.5)
                case 3:
                    keys["shape"] = file.resource("ConvexPolygonShape2D", points=file.points(corners[::2]))
                case _:
                    keys["polygon"] = file.points([corners[0], corners[1] * 1.8, corners[2], corners[4]])
            file.node(f"Part{rank}", "CollisionPolygon2D" if "polygon" in keys else "CollisionShape2D", parent, keys)

    def on_post(self) -> None:
        chance, file = self.chance, self.file
        self.block("Post", 500 + 550j, 40, 100, "StaticBody2D")
        keys = {"mass": chance.uniform(0.5, 5)} | self.sometimes(0.2, gravity_scale=chance.uniform(0.5, 2))
        keys |= self.sometimes(0.1, **({"mode": 2} if self.version == 3 else {"lock_rotation": True}))
        keys |= self.sometimes(0.05, **({"mode": 1} if self.version == 3 else {"freeze": True}))
        keys |= self.sometimes(
            0.2 * (self.version == 4), center_of_mass_mode=1, center_of_mass=complex(chance.uniform(-30, 30), 0)
        )
        keys |= (
            self.sometimes(0.1, sleeping=True)
            | self.sometimes(0.1, can_sleep=False)
            | self.sometimes(0.1, linear_damp=0.5)
        )
        origin, turn, scale = (
            complex(chance.uniform(-200, 200), chance.uniform(-200, 200)),
            chance.uniform(-1, 1),
            chance.choice([1, 1, 2]),
        )
        scale = 1 if "freeze" in keys or keys.get("mode") == 1 else scale
        file.node("Group", "Node2D", ".", {"position": origin, "rotation": turn, "scale": complex(scale, scale)})
        at = complex(500 + chance.uniform(-45, 45), 489.5 - chance.choice([0, 22]))
        place = {"position": (at - origin) / cmath.rect(scale, turn), "rotation": -turn}
        if chance.random() < 0.4:
            file.node("Body", "RigidBody2D", "Group", place | keys)
            self.compound(file, "Group/Body")
            return
        prefab, name = File(self.version), f"{self.name}-prefab.tscn"
        prefab.node("Body", "RigidBody2D", None, {"mass": 9.0})
        self.compound(prefab, ".")
        prefab.save(self.folder / name)
        if chance.random() < 0.5:
            heir = File(self.version)
            heir.node("Body", name, None, keys)
            heir.node("Foot", "", ".", {"shape": heir.box(chance.uniform(110, 170), 20)})
            heir.save(self.folder / (name := f"{self.name}-heir.tscn"))
            keys = {}
        file.node("Body", name, "Group", place | keys)

    def stack(self) -> None:
        chance, x, step = self.chance, 500.0, self.chance.choice([30.2, 30.2, 27])
        for rank in range(chance.randint(2, 3)):
            layers = self.sometimes(0.2, collision_layer=chance.randint(1, 3), collision_mask=chance.randint(1, 3))
            self.block(
                f"Block{rank}",
                complex(x, 584.9 - step * rank),
                80,
                30,
                "RigidBody2D",
                None,
                mass=chance.uniform(0.5, 3),
                **layers,
            )
            x += chance.uniform(-55, 55)

    def slope(self) -> None:
        turn = self.chance.uniform(0.1, 0.6)
        ramp, crate = (self.material(self.file, self.chance.uniform(0.05, 1)) for _ in range(2))
        self.block("Ramp", 500 + 300j, 900, 20, "StaticBody2D", None, rotation=turn, **ramp)
        self.block(
            "Crate", 500 + 300j + cmath.rect(1, turn) * -20.2j, 60, 20, "RigidBody2D", None, rotation=turn, **crate
        )

    def jointed(self) -> None:
        chance, file = self.chance, self.file
        self.block("Hook", 500 + 200j, 20, 20, "StaticBody2D")
        self.block("Plank", 500 + 300j, 160, 20, mass=chance.uniform(0.5, 3))
        ends: Keys = {"node_a": 'NodePath("../Hook")', "node_b": 'NodePath("../Plank")'}
        match chance.randrange(4):
            case 0:
                file.node(
                    "Pin", "PinJoint2D", ".", {"position": complex(500 + chance.choice([0, 0, 40, -60]), 270), **ends}
                )
            case 1:
                for rank, x in enumerate((430, 570)):
                    file.node(
                        f"Pin{rank}",
                        "PinJoint2D",
                        ".",
                        {"position": complex(x, 300), **ends, **self.sometimes(0.2, node_a='NodePath("")')},
                    )
            case 2:
                stiffness = chance.choice([3.0, 200.0, 400.0])
                file.node(
                    "Spring",
                    "DampedSpringJoint2D",
                    ".",
                    {"position": 500 + 200j, "length": 95.0, "stiffness": stiffness, **ends},
                )
            case _:
                groove = {"length": chance.choice([110.0, 400.0]), "initial_offset": 100.0}
                file.node("Groove", "GrooveJoint2D", ".", {"position": 500 + 200j, **groove, **ends})

    def ledge(self) -> None:
        shape = self.sometimes(0.4, one_way_collision=True) | self.sometimes(0.2, disabled=True)
        keys = self.sometimes(0.2, collision_layer=2, collision_mask=self.chance.randint(1, 2))
        keys |= self.sometimes(0.3 * (self.version == 4), process_mode=4, disable_mode=self.chance.randint(0, 2))
        self.block(
            "Ledge", 500 + 300j, 100, 20, "StaticBody2D", shape, scale=complex(self.chance.choice([1, 2]), 1), **keys
        )
        self.block("Crate", complex(500 + self.chance.uniform(0, 110), 269.8), 40, 40)
