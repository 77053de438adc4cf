"""Runs inside a Python game, in its own interpreter: starts its script, and writes the recording of one level.

It imports nothing of scalesling's, and keeps to what Python 3.8 has.
"""

from __future__ import annotations

import ctypes
import importlib
import json
import math
import os
import random
import sys
import time
import traceback
from pathlib import Path
from typing import Any, Callable, NoReturn

ASKED = json.loads(os.environ["SCALESLING_REQUEST"])
SCRIPT = sys.argv[1]
FRAME = 1 / 60


class State:
    clock = 0.0
    frames = 0
    draws = False
    entered = not (ASKED["enter"] or ASKED["ready"])
    recording: Any = None
    world: Any = None
    time = 0.0


SCOPE: dict[str, Any] = {"__name__": "__main__", "__file__": SCRIPT}
STACKS: dict[Any, Any] = {}
"""By body or shape. Each is kept alive, so that no other can take its identity."""
STALE: set[Any] = set()
TAKEN: list[Any] = []


def finish(result: object) -> NoReturn:
    Path(os.environ["SCALESLING_RECORDING"]).write_text(json.dumps(result), encoding="utf-8")
    os._exit(0)


def fail(message: str, stack: object = ()) -> NoReturn:
    finish({"error": {"message": message[:400], "stack": stack}})


def stack_of(frames: Any) -> list[dict[str, Any]]:
    found = []
    for frame, line in frames:
        path, own = frame.f_code.co_filename, frame.f_locals.get("self") if frame.f_code.co_name == "__init__" else None
        if path.startswith(ASKED["folder"]):
            name = frame.f_code.co_name if own is None else type(own).__name__
            found.append(
                {"file": os.path.relpath(path, ASKED["folder"]), "line": line, "in": None if "<" in name else name}
            )
    return found


def stack_here() -> list[dict[str, Any]]:
    return stack_of(traceback.walk_stack(sys._getframe(1)))


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    own = getattr(owner, name)
    setattr(owner, name, lambda *values, **more: wrapper(own, *values, **more))


def seed() -> None:
    random.seed(0)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)


def next_frame(seconds: float = FRAME) -> None:
    """The game is between two frames, where it can be told to enter a level."""
    State.frames += 1
    State.clock += seconds
    if not State.entered:
        # A game whose loop is in `main()` has its state there.
        frames = [frame for frame, _ in traceback.walk_stack(sys._getframe()) if frame.f_globals is SCOPE]
        frame = next((each for each in frames[::-1] if each.f_locals is not SCOPE), None)
        own = dict(frame.f_locals) if frame else {}
        shared = dict(SCOPE)
        SCOPE.update(own)
        if not ASKED["ready"] or eval(ASKED["ready"], SCOPE):
            State.entered = True
            seed()
            exec(ASKED["enter"], SCOPE)
        own = {key: SCOPE.pop(key) for key in own}
        SCOPE.update({key: shared[key] for key in own.keys() & shared.keys()})
        if frame:
            frame.f_locals.update(own)
            if sys.version_info < (3, 13):
                ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), 0)
    if State.frames * FRAME > ASKED["patience"] + 10 * ASKED["seconds"] * bool(State.recording):
        fail(why_no_level())


def why_no_level() -> str:
    if not State.entered:
        return "`ready` never came true"
    if State.recording:
        return f"the game stopped stepping its physics after {State.time:.2f} s"
    if not STACKS:
        return "the game made no body in pymunk or Box2D" + "; if it opens on a menu, give `enter`" * (
            not ASKED["enter"]
        )
    return (
        "after `enter`, no new loose body was stepped; does the game wait for a click?"
        if ASKED["enter"]
        else "the game never stepped a loose body; if it opens on a menu, give `enter`"
    )


def stepped(engine: Any, world: Any, seconds: float, step: Callable[[], Any]) -> Any:
    loose = engine.loose(world)
    fresh = loose.keys() - STALE
    STALE.update(fresh if State.entered or ASKED["enter"] else ())
    # The fort may come a moment after its bird.
    is_fort = State.recording and len(fresh) > 1 and len([*filter(None, TAKEN)]) < 2 and State.time < 1
    if State.entered and fresh and (is_fort or not State.recording):
        State.world, State.time, (keys, State.recording) = world, 0.0, engine.take(world)
        State.recording["frames"], TAKEN[:] = [], [key if key in loose else None for key in keys]
    result = step()
    if State.recording and world is State.world:
        State.time += seconds
        frames, loose, is_over = State.recording["frames"], engine.loose(world), State.time >= ASKED["seconds"] - 1e-6
        if is_over or State.time - (frames[-1]["time"] if frames else 0) > 0.033:
            poses = [[*loose[key].position, loose[key].angle] if key in loose else None for key in TAKEN]
            if not all(abs(number) < 1e9 for pose in poses for number in pose or ()):
                fail("the game's physics became unstable")
            frames.append({"time": State.time, "poses": poses})
        if is_over:
            finish(State.recording)
    if not State.draws:
        next_frame(0)
    return result


class Pymunk:
    def __init__(self, module: Any) -> None:
        self.pymunk = module
        for kind in (module.Body, module.Circle, module.Poly, module.Segment):
            wrap(kind, "__init__", self.made)
        wrap(module.Space, "step", lambda own, space, dt: stepped(self, space, dt, lambda: own(space, dt)))

    def made(self, own: Any, thing: Any, *values: Any, **more: Any) -> None:
        own(thing, *values, **more)
        STACKS[thing] = stack_here()

    def loose(self, space: Any) -> dict[Any, Any]:
        return {body: body for body in space.bodies if body.body_type == body.DYNAMIC or body in TAKEN}

    def take(self, space: Any) -> tuple[list[Any], dict[str, Any]]:
        shapes: dict[Any, list[Any]] = {}
        for shape in space.shapes:
            shapes.setdefault(shape if shape.body is space.static_body else shape.body, []).append(shape)
        keys, bodies = list(shapes), []
        for key, own in shapes.items():
            body = own[0].body
            is_static = body.body_type != body.DYNAMIC or body not in space.bodies or body.mass == math.inf
            motion = {"mass": body.mass, "centre": [*body.center_of_gravity], "fixed_rotation": body.moment == math.inf}
            drag = -math.log(min(max(space.damping, 1e-9), 1))
            place = {"x": body.position.x, "y": body.position.y, "angle": body.angle, "stack": STACKS.get(key)}
            more = {"static": True} if is_static else {**motion, "linear_drag": drag, "angular_drag": drag}
            bodies.append({**place, **more, "shapes": [self.shape(each) for each in own]})
        joints = [joint for each in space.constraints if (joint := self.joint(each, keys))]
        head = {
            "engine": "pymunk",
            "version": self.pymunk.version,
            "gravity": [*space.gravity],
            "friction_mix": "product",
        }
        return keys, {**head, "bodies": bodies, "joints": joints}

    def shape(self, shape: Any) -> dict[str, Any]:
        points = (
            shape.get_vertices()
            if hasattr(shape, "get_vertices")
            else [shape.a, shape.b]
            if hasattr(shape, "a")
            else [shape.offset]
        )
        group, category, mask = shape.filter
        surface = {"friction": shape.friction, "bounce": shape.elasticity, "sensor": bool(shape.sensor)}
        return {
            "points": points,
            "radius": shape.radius,
            **surface,
            "category": category,
            "mask": mask,
            "group": -(group % 2**31),
        }

    def joint(self, joint: Any, keys: list[Any]) -> dict[str, Any] | None:
        kind = {"PivotJoint": "hinge", "PinJoint": "rod", "SlideJoint": "rope", "DampedSpring": "spring"}.get(
            type(joint).__name__
        )
        ends = [
            (keys.index(body) if body in keys else None, body.local_to_world(getattr(joint, f"anchor_{side}", (0, 0))))
            for side, body in (("a", joint.a), ("b", joint.b))
        ]
        (a, start), (b, end) = sorted(ends, key=lambda each: each[0] is None)
        more = {
            "length": getattr(joint, "rest_length", getattr(joint, "max", None)),
            "stiffness": getattr(joint, "stiffness", None),
        }
        return (
            {"type": kind, "a": a, "b": b, "from": start, "to": end, "collide": bool(joint.collide_bodies), **more}
            if kind and a is not None
            else None
        )


class Box2D:
    def __init__(self, module: Any) -> None:
        self.version, self.serials = module.__version__, {}  # type: ignore[var-annotated]
        wrap(module.b2World, "CreateBody", self.made)
        wrap(
            module.b2World,
            "Step",
            lambda own, world, dt, *rest: stepped(self, world, dt, lambda: own(world, dt, *rest)),
        )

    def made(self, own: Any, *values: Any, **more: Any) -> Any:
        """A new body may have the address of one that was destroyed."""
        body = own(*values, **more)
        self.serials[int(body.this)] = serial = len(STACKS) + 1
        STACKS[serial] = stack_here()
        return body

    def key(self, body: Any) -> Any:
        return self.serials.get(int(body.this))

    def loose(self, world: Any) -> dict[Any, Any]:
        return {
            self.key(body): body for body in world.bodies if body.active and (body.type == 2 or self.key(body) in TAKEN)
        }

    def take(self, world: Any) -> tuple[list[Any], dict[str, Any]]:
        found = [body for body in world.bodies if body.active]
        keys, joints = [self.key(body) for body in found], []
        bodies = [
            {
                **{"x": body.position.x, "y": body.position.y, "angle": body.angle, "static": body.type != 2},
                **{"mass": body.mass, "centre": [*body.localCenter], "fixed_rotation": body.fixedRotation},
                **{
                    "gravity_scale": body.gravityScale,
                    "linear_drag": body.linearDamping,
                    "angular_drag": body.angularDamping,
                },
                "shapes": [shape for fixture in body.fixtures for shape in self.shapes(fixture)],
                "stack": STACKS.get(key),
            }
            for key, body in zip(keys, found)
        ]
        for joint in world.joints:
            kind = {1: "hinge", 3: "spring" if getattr(joint, "frequency", 0) else "rod", 8: "weld", 10: "rope"}.get(
                joint.type
            )
            if kind and joint.bodyA.active and joint.bodyB.active:
                a, b = (keys.index(self.key(body)) for body in (joint.bodyA, joint.bodyB))
                more = {"length": getattr(joint, "maxLength", None), "collide": joint.collideConnected}
                joints.append({"type": kind, "a": a, "b": b, "from": [*joint.anchorA], "to": [*joint.anchorB], **more})
        head = {"engine": "box2d", "version": self.version, "gravity": [*world.gravity], "resting_gap": 0.015}
        return keys, {**head, "bodies": bodies, "joints": joints}

    def shapes(self, fixture: Any) -> list[dict[str, Any]]:
        shape, bits = fixture.shape, fixture.filterData
        shared = {"friction": fixture.friction, "bounce": fixture.restitution, "sensor": fixture.sensor}
        shared.update(category=bits.categoryBits, mask=bits.maskBits, group=bits.groupIndex)
        if shape.type == 0:
            return [{"points": [[*shape.pos]], "radius": shape.radius, **shared}]
        points = [[*point] for point in shape.vertices]
        return [{"points": each, **shared} for each in ([points] if shape.type == 2 else zip(points, points[1:]))]


def take_over_pygame(pygame: Any) -> None:
    """A frame takes exactly as long as the game asks for, and no real time."""

    class Clock:
        last = 1000 * FRAME

        def tick(self, framerate: float = 0) -> int:
            self.last = 1000 / (framerate or 60)
            return round(self.last)

        tick_busy_loop = tick

        def get_time(self) -> int:
            return round(self.last)

        get_rawtime = get_time

        def get_fps(self) -> float:
            return 1000 / self.last

    def shown(*_: Any) -> None:
        State.draws = True
        # Nobody sees the game, and painting it would take most of the time.
        pygame.display.get_surface().set_clip(0, 0, 0, 0)
        next_frame()

    pygame.time.Clock, pygame.time.get_ticks = Clock, lambda: round(1000 * State.clock)
    pygame.time.wait = pygame.time.delay = lambda milliseconds: wait(milliseconds / 1000)
    pygame.display.flip = pygame.display.update = shown


def wait(seconds: float) -> None:
    State.clock += seconds


def main() -> None:
    sys.argv, sys.path[0] = [SCRIPT], str(Path(SCRIPT).parent)
    for name, take_over in (("pymunk", Pymunk), ("Box2D", Box2D), ("pygame", take_over_pygame)):
        try:
            module = importlib.import_module(name)
        except ImportError:
            continue
        take_over(module)
    start = time.time()
    for name, clock in (("time", lambda: start + State.clock), ("perf_counter", lambda: State.clock), ("sleep", wait)):
        setattr(time, name, clock)
    wrap(random, "seed", lambda own, value=None, *rest: own(0 if value is None else value, *rest))
    seed()
    module = sys.modules["__main__"] = type(sys)("__main__")
    vars(module).update(SCOPE)
    globals()["SCOPE"] = vars(module)
    try:
        exec(compile(Path(SCRIPT).read_bytes(), SCRIPT, "exec", dont_inherit=True), SCOPE)
        next_frame()
    except SystemExit:
        pass
    except BaseException as error:
        stack = stack_of(traceback.walk_tb(error.__traceback__))[::-1]
        if isinstance(error, SyntaxError) and error.lineno and (error.filename or "").startswith(ASKED["folder"]):
            stack.insert(0, {"file": os.path.relpath(error.filename or "", ASKED["folder"]), "line": error.lineno})
        cure = "; name the Python that has it under `run: {program: …}`" * isinstance(error, ModuleNotFoundError)
        fail(
            f"the game threw: {type(error).__name__}: {error}{cure}".replace(ASKED["folder"] + os.sep, "").replace(
                ASKED["folder"], "."
            ),
            stack,
        )
    fail(f"the game ended: {why_no_level()}")


if __name__ == "__main__":
    # The game takes this module's name, which would let it be collected.
    sys.modules["scalesling_recorder"] = sys.modules[__name__]
    main()
