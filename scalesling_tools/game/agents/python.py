"""The agent for a Python game. It runs in the game's own interpreter, and starts the game's script.

It decides nothing: see "The running game" in docs/development.md. It imports nothing of scalesling's, and keeps to
what Python 3.8 has. Its arguments are the script, the copy of the project, and the real project.
"""

from __future__ import annotations

import ast
import base64
import ctypes
import gc
import importlib
import inspect
import io
import itertools
import json
import math
import os
import random
import re
import sys
import time
import traceback
from pathlib import Path
from typing import Any, Callable, NoReturn

SCRIPT, COPY, PROJECT = sys.argv[1:4]
MAILBOX = Path(os.environ["SCALESLING_MAILBOX"])
PIN = json.loads(os.environ["SCALESLING_PIN"])
PAINTS = json.loads(os.environ["SCALESLING_PAINTS"])
MOST_SCREENSHOTS, MOST_DRAWN = 200, 400
FRAME = 1 / 60
START = 1893456000
# A game that reads its clock this often without a frame is waiting for the time to pass.
SPINS = 2000
SCORE = re.compile(r"(?!.*(?:high|best|max|target)).*score", re.IGNORECASE)
HEALTH = re.compile(r"_?(?:current_)?(?:health|hp|life|hit_points)", re.IGNORECASE)
real_sleep = time.sleep


class AgentState:
    """The game's clock, frame count and input, as the agent sets them."""

    clock = 0.0
    frames = 0
    frames_left = 0
    spins = 0
    answered = 0
    is_answer_due = False
    is_serving = False
    draws = False
    has_pinned = False
    pointer = (0, 0)
    is_pressed = False
    lost = 0.0
    """How much longer than usual the frame under way takes."""
    to_paint: tuple[dict[str, Any], int] | None = None
    """A world that has just gained bodies, and the frame in which it did."""
    screenshots = 0


SCOPE: dict[str, Any] = {"__name__": "__main__", "__file__": SCRIPT}
STACKS: dict[Any, Any] = {}
"""By body or shape. Each is kept alive, so that no other can take its identity."""
WORLDS: dict[int, dict[str, Any]] = {}
TICKS: list[Any] = []
ERRORS: list[Any] = []
SCREENSHOTS: list[Any] = []
DRAWN: list[Any] = []
"""The middle of each thing that pygame has drawn in this frame."""
IDS = map(str, itertools.count(1))


def answer(result: dict[str, Any]) -> None:
    AgentState.answered, AgentState.is_answer_due = AgentState.answered + 1, False
    part = MAILBOX / f"{AgentState.answered}.part"
    whole = {**result, "ticks": TICKS, "errors": ERRORS, "made": len(STACKS), "pinned": AgentState.has_pinned}
    part.write_text(json.dumps({**whole, "screenshots": SCREENSHOTS}), encoding="utf-8")
    part.rename(part.with_suffix(".answer"))
    for sent in (TICKS, ERRORS, SCREENSHOTS):
        sent.clear()


def ended(message: str, stack: object = ()) -> NoReturn:
    ERRORS.append({"kind": "exit", "message": message, "stack": stack})
    answer({})
    os._exit(0)


def wait_for_command(letter: Path) -> Any:
    """Wait for the next command file, and parse it.

    Windows refuses to open a file while it is being renamed into place.
    """
    while True:
        try:
            return json.loads(letter.read_bytes())
        except (FileNotFoundError, PermissionError):
            real_sleep(0.0005)


def next_frame(seconds: float = FRAME) -> None:
    """Advance the clock by a frame, and serve commands until another step is asked for."""
    AgentState.frames, AgentState.frames_left, AgentState.spins = AgentState.frames + 1, AgentState.frames_left - 1, 0
    AgentState.clock, AgentState.lost = AgentState.clock + seconds, 0
    while AgentState.frames_left <= 0 and not AgentState.is_serving:
        if AgentState.is_answer_due:
            answer({})
        letter = MAILBOX / f"{AgentState.answered + 1}.command"
        command = wait_for_command(letter)
        if command["do"] == "step":
            AgentState.frames_left, AgentState.is_answer_due = command["frames"], True
            AgentState.lost = max(command["seconds"] - FRAME, 0)
            AgentState.clock += AgentState.lost
        else:
            AgentState.is_serving = True
            answer(COMMANDS[command["do"]](command) or {})
            AgentState.is_serving = False


def seed(command: object = None) -> None:
    random.seed(0)
    AgentState.screenshots = 0
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)


def evaluate(command: dict[str, Any]) -> dict[str, Any]:
    """Run code among the script's globals, and the locals of its main loop."""
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe()) if frame.f_globals is SCOPE]
    frame = next((found for found in frames[::-1] if found.f_locals is not SCOPE), None)
    own, shared = dict(frame.f_locals) if frame else {}, dict(SCOPE)
    lent = {name: value for name, value in within_reach().items() if name not in own and name not in SCOPE}
    SCOPE.update(lent, **own)
    try:
        value = eval(compile(command["code"], "<command>", "exec" if command["statement"] else "eval"), SCOPE)
        return {"value": value if isinstance(value, (int, float, str, type(None))) else bool(value)}
    except BaseException as error:
        return {"failure": described(error)}
    finally:
        own = {key: SCOPE.pop(key) for key in own if key in SCOPE}
        for name in lent:
            SCOPE.pop(name, None)
        SCOPE.update({key: shared[key] for key in own.keys() & shared.keys()})
        if frame:
            frame.f_locals.update(own)
            if sys.version_info < (3, 13):
                ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), 0)


def is_the_games(thing: Any) -> bool:
    module = sys.modules.get(getattr(thing, "__module__", None) or "")
    return str(getattr(module, "__file__", "")).startswith(COPY)


def within_reach() -> dict[str, Any]:
    """The game's classes and functions, and the one object of each of its classes: `game` for a `Game`."""
    modules = [module for module in list(sys.modules.values()) if str(getattr(module, "__file__", "")).startswith(COPY)]
    found = {
        name: value
        for module in modules
        for name, value in vars(module).items()
        if callable(value) and is_the_games(value)
    }
    kinds = {kind for kind in found.values() if isinstance(kind, type)}
    objects: dict[str, list[Any]] = {}
    for thing in gc.get_objects() if kinds else ():
        if type(thing) in kinds:
            objects.setdefault(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(thing).__name__).lower(), []).append(thing)
    return {**found, **{name: things[0] for name, things in objects.items() if len(things) == 1}}


def takes_one(function: Any) -> bool:
    try:
        inspect.signature(function).bind(1)
    except (TypeError, ValueError):
        return False
    return True


def survey(command: object) -> dict[str, Any]:
    reach, functions, buttons = within_reach(), [], []
    pygame = sys.modules.get("pygame")
    for name, thing in reach.items():
        if inspect.isfunction(thing):
            functions += [name] if takes_one(thing) else []
        elif not isinstance(thing, type):
            methods = (key for key, value in inspect.getmembers(type(thing), inspect.isfunction) if is_the_games(value))
            functions += [f"{name}.{key}" for key in methods if takes_one(getattr(thing, key))]
            # A pygame button is a rectangle that some object keeps.
            for key, value in getattr(thing, "__dict__", {}).items() if pygame else ():
                for rank, box in enumerate(value if isinstance(value, list) else [value], 1):
                    if pygame and isinstance(box, pygame.Rect):
                        label = f"{key} {rank}" if isinstance(value, list) else key
                        buttons.append({"id": label, "x": box.centerx, "y": box.centery})
    surface = pygame.display.get_surface() if pygame and pygame.display.get_init() else None
    sizes = [surface.get_size()] if surface else [window.get_size() for window in pyglet_windows()]
    calls = (
        frame.f_code.co_name
        for frame, _ in traceback.walk_stack(sys._getframe())
        if frame.f_code.co_filename.startswith(COPY)
    )
    screen = str([sorted(name for name, thing in reach.items() if not callable(thing)), *calls])
    return {"functions": functions, "buttons": buttons, "window": sizes[0] if sizes else None, "screen": screen}


def gauges(command: object) -> dict[str, Any]:
    def numbers_in(owner: Any, pattern: re.Pattern[str]) -> list[dict[str, Any]]:
        own = owner if isinstance(owner, dict) else getattr(owner, "__dict__", {})
        named = ((name, value) for name, value in own.items() if isinstance(name, str) and pattern.fullmatch(name))
        return [{"name": name, "value": value} for name, value in named if type(value) in (int, float)]

    kinds = {kind for kind in within_reach().values() if isinstance(kind, type)}
    things = [thing for thing in gc.get_objects() if type(thing) in kinds] if kinds else []
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()) if frame.f_code.co_filename.startswith(COPY))
    scopes = [scope for frame in frames for scope in (frame.f_globals, dict(frame.f_locals))]
    found = [gauge for owner in (*things, *scopes) for gauge in numbers_in(owner, SCORE)]
    holders = {id(value): thing for thing in things for value in getattr(thing, "__dict__", {}).values()}
    for known in WORLDS.values():
        for seen in known["bodies"].values() if known.get("frame", 0) >= AgentState.frames - 1 else ():
            own = known["engine"].parts(seen["body"]) if known["engine"].is_alive(seen["identity"]) else []
            owners = [*own, *(holders.get(id(part)) for part in own)]
            found += [{**gauge, "body": seen["id"]} for owner in owners for gauge in numbers_in(owner, HEALTH)]
    return {"gauges": found}


def launch(shot: dict[str, Any]) -> None:
    known = max(WORLDS.values(), key=lambda own: own.get("frame", 0))
    known["engine"].launch(
        known["world"], (shot["x"], shot["y"]), (shot["across"], shot["down"]), shot["radius"], shot["density"]
    )


class Pinner(ast.NodeTransformer):
    """Gives the level's number to a function's first parameter, a list's lookups, or the variables of one name."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        name, value, kind = PIN
        self.generic_visit(node)
        names = [found.arg for found in (*node.args.args, *node.args.kwonlyargs) if found.arg not in ("self", "cls")]
        if kind == "call" and node.name == name and names:
            name = names[0]
        elif kind != "variable" or name not in names:
            return node
        node.body.insert(0, ast.increment_lineno(ast.parse(f"{name} = {value}").body[0], node.lineno - 1))
        AgentState.has_pinned = True
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        is_number = isinstance(node.value, ast.Constant) and type(node.value.value) is int
        if PIN[2] == "variable" and is_number and any(map(is_pinned_name, node.targets)):
            node.value = pinned_value(node)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if PIN[2] == "index" and is_pinned_name(node.value) and isinstance(node.ctx, ast.Load):
            # Python 3.8 wraps an index in a node of its own.
            pinned: Any = ast.parse(f"_[{PIN[1]}]", mode="eval").body
            node.slice, AgentState.has_pinned = ast.increment_lineno(pinned, node.lineno - 1).slice, True
        return self.generic_visit(node)


def is_pinned_name(node: ast.AST) -> bool:
    return bool(getattr(node, "id", getattr(node, "attr", "")) == PIN[0])


def pinned_value(node: ast.stmt) -> ast.expr:
    AgentState.has_pinned = True
    value: ast.expr = ast.parse(str(PIN[1]), mode="eval").body
    return ast.increment_lineno(value, node.lineno - 1)


def compiled(source: bytes, path: str, **_: Any) -> Any:
    return compile(Pinner().visit(ast.parse(source, path)) if PIN else source, path, "exec", dont_inherit=True)


def pointer(command: dict[str, Any]) -> None:
    action, (x, y), (last_x, last_y) = command["action"], (round(command["x"]), round(command["y"])), AgentState.pointer
    AgentState.pointer, AgentState.is_pressed = (x, y), {"down": True, "up": False}.get(action, AgentState.is_pressed)
    pygame = sys.modules.get("pygame")
    if pygame and pygame.display.get_init():
        kind = {"move": pygame.MOUSEMOTION, "down": pygame.MOUSEBUTTONDOWN, "up": pygame.MOUSEBUTTONUP}[action]
        moved = {"rel": (x - last_x, y - last_y), "buttons": (int(AgentState.is_pressed), 0, 0)}
        pygame.event.post(pygame.event.Event(kind, pos=(x, y), **(moved if action == "move" else {"button": 1})))
    for window in pyglet_windows():
        if action != "move":
            window.dispatch_event(
                "on_mouse_press" if action == "down" else "on_mouse_release", x, window.height - y, 1, 0
            )
        elif AgentState.is_pressed:
            window.dispatch_event("on_mouse_drag", x, window.height - y, x - last_x, last_y - y, 1, 0)
        else:
            window.dispatch_event("on_mouse_motion", x, window.height - y, x - last_x, last_y - y)


def key(command: dict[str, Any]) -> None:
    name, is_down = command["name"], command["action"] == "down"
    pygame = sys.modules.get("pygame")
    if pygame and pygame.display.get_init():
        code = {"Enter": 13, "Space": 32, "Escape": 27}.get(name) or ord(name.lower())
        pygame.event.post(
            pygame.event.Event(pygame.KEYDOWN if is_down else pygame.KEYUP, key=code, mod=0, unicode=chr(code))
        )
    for window in pyglet_windows():
        symbol = getattr(sys.modules["pyglet.window.key"], f"_{name}" if name.isdigit() else name.upper())
        window.dispatch_event("on_key_press" if is_down else "on_key_release", symbol, 0)


def pyglet_windows() -> list[Any]:
    return list(getattr(sys.modules.get("pyglet.app"), "windows", ()))


COMMANDS: dict[str, Callable[[Any], Any]] = {
    "seed": seed,
    "evaluate": evaluate,
    "pointer": pointer,
    "key": key,
    "survey": survey,
    "launch": launch,
    "gauges": gauges,
}


def described(error: BaseException) -> dict[str, Any]:
    stack = stack_of(traceback.walk_tb(error.__traceback__))[::-1]
    if isinstance(error, SyntaxError) and error.lineno and (error.filename or "").startswith(COPY):
        stack.insert(0, {"file": os.path.relpath(error.filename or "", COPY), "line": error.lineno})
    message = f"{type(error).__name__}: {error}".replace(COPY + os.sep, "").replace(COPY, ".")
    if isinstance(error, ModuleNotFoundError):
        message += "; name the Python that has it under `run: {program: …}`"
    return {"message": message, "stack": stack}


def stack_of(frames: Any) -> list[dict[str, Any]]:
    found = []
    for frame, line in frames:
        path, own = frame.f_code.co_filename, frame.f_locals.get("self") if frame.f_code.co_name == "__init__" else None
        if path.startswith(COPY):
            name = frame.f_code.co_name if own is None else type(own).__name__
            found.append(
                {
                    "file": os.path.relpath(path, COPY).replace(os.sep, "/"),
                    "line": line,
                    "in": None if "<" in name else name,
                }
            )
    return found


def stack_here() -> list[dict[str, Any]]:
    """The game's own calls that are under way, back to any command of ours."""
    frames = traceback.walk_stack(sys._getframe(1))
    return stack_of(itertools.takewhile(lambda call: call[0].f_code.co_filename != "<command>", frames))


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    own = getattr(owner, name)
    setattr(owner, name, lambda *values, **more: wrapper(own, *values, **more))


def observe(engine: Any, world: Any, known: dict[str, Any]) -> None:
    """Tells what has changed, just before a world's first step in a frame."""
    tick = {"world": known["id"], "time": known["time"], "bodies": {}, "poses": {}, "pushes": {}}
    bodies, before = engine.bodies(world), known["bodies"]
    known["bodies"] = {identity: before.pop(identity, None) or {"id": next(IDS)} for identity in bodies}
    tick["gone"] = [seen["id"] for seen in before.values()]
    for identity, body in bodies.items():
        seen, stamp, (x, y, angle, speed) = known["bodies"][identity], engine.stamp(body), engine.motion(body)
        if stamp != seen.get("stamp"):
            tick["bodies"][seen["id"]] = {**engine.describe(world, body), "stack": STACKS.get(identity)}
        if (x, y, angle) != seen.get("pose"):
            tick["poses"][seen["id"]] = x, y, angle
        last_x, last_y, _, last_speed = seen.get("stepped", (x, y, angle, speed))
        if (x, y, speed) != (last_x, last_y, last_speed):
            tick["pushes"][seen["id"]] = x - last_x, y - last_y, last_speed, speed
        seen.update(stamp=stamp, pose=(x, y, angle), body=body, identity=identity)
    joints = engine.joints(world)
    if tick["bodies"] or len(joints) != known.get("joints"):
        tick["settings"] = engine.settings(
            world, joints, {identity: seen["id"] for identity, seen in known["bodies"].items()}
        )
    known.update(engine=engine, joints=len(joints), frame=AgentState.frames, observed=known["time"])
    TICKS.append(tick)
    if tick["bodies"] and not AgentState.to_paint:
        AgentState.to_paint = known, AgentState.frames


def stepped(engine: Any, world: Any, seconds: float, step: Callable[[], Any]) -> Any:
    known = WORLDS.setdefault(id(world), {"id": str(len(WORLDS)), "time": 0.0, "bodies": {}, "world": world})
    if known.get("frame") != AgentState.frames and known.get("observed") != known["time"]:
        observe(engine, world, known)
    result = step()
    known["time"] += seconds
    for identity, seen in known["bodies"].items():
        if engine.is_alive(identity):
            seen["stepped"] = engine.motion(seen["body"])
    # A game that draws nothing has a frame whenever it has stepped for as long as one.
    if not AgentState.draws and (not seconds or known["time"] - known["observed"] > FRAME - 1e-6):
        next_frame(known["time"] - known["observed"] or FRAME)
    return result


class Pymunk:
    """Watches pymunk.

    Each body is a pymunk body with its shapes. A shape of the space's static body is a body of its own.
    """

    def __init__(self, module: Any) -> None:
        self.pymunk = module
        for kind in (module.Body, module.Circle, module.Poly, module.Segment):
            wrap(kind, "__init__", self.made)
        wrap(module.Space, "step", lambda own, space, dt: stepped(self, space, dt, lambda: own(space, dt)))

    def made(self, own: Any, thing: Any, *values: Any, **more: Any) -> None:
        own(thing, *values, **more)
        STACKS[thing] = stack_here()

    def is_alive(self, identity: Any) -> bool:
        return True

    def bodies(self, space: Any) -> dict[Any, Any]:
        shapes: dict[Any, list[Any]] = {}
        for shape in space.shapes:
            shapes.setdefault(shape if shape.body is space.static_body else shape.body, []).append(shape)
        added = dict.fromkeys(space.bodies)
        for body in added:
            shapes.setdefault(body, [])
        bodies = {identity: own[0].body if own else identity for identity, own in shapes.items()}
        return {
            identity: (
                body,
                shapes[identity],
                body.body_type != body.DYNAMIC or body not in added or body.mass == math.inf,
            )
            for identity, body in bodies.items()
        }

    def launch(self, space: Any, at: Any, velocity: Any, radius: float, density: float) -> None:
        body = self.pymunk.Body()
        shape = self.pymunk.Circle(body, radius)
        body.position, body.velocity, shape.density, shape.friction = at, velocity, density, 0.6
        space.add(body, shape)

    def parts(self, found: Any) -> list[Any]:
        return [found[0], *found[1]]

    def stamp(self, found: Any) -> Any:
        return tuple(found[1]), found[2]

    def motion(self, found: Any) -> tuple[float, float, float, float]:
        (x, y), body = found[0].position, found[0]
        return x, y, body.angle, body.velocity[0]

    def describe(self, space: Any, found: Any) -> dict[str, Any]:
        body, shapes, is_static = found
        drag = -math.log(min(max(space.damping, 1e-9), 1))
        loose = {"mass": body.mass, "centre": [*body.center_of_gravity], "fixed_rotation": body.moment == math.inf}
        loose.update(linear_drag=drag, angular_drag=drag, asleep=body.is_sleeping)
        return {**({"static": True} if is_static else loose), "shapes": [self.shape(shape) for shape in shapes]}

    def shape(self, shape: Any) -> dict[str, Any]:
        if hasattr(shape, "get_vertices"):
            points = shape.get_vertices()
        else:
            points = [shape.a, shape.b] if hasattr(shape, "a") else [shape.offset]
        group, category, mask = shape.filter
        surface = {"friction": shape.friction, "bounce": shape.elasticity, "sensor": bool(shape.sensor)}
        bits = {"category": category, "mask": mask, "group": -(group % 2**31)}
        return {"points": points, "radius": shape.radius, **surface, **bits}

    def joints(self, space: Any) -> list[Any]:
        return list(space.constraints)

    def settings(self, space: Any, joints: list[Any], ids: dict[Any, str]) -> dict[str, Any]:
        kinds = {"PivotJoint": "hinge", "PinJoint": "rod", "SlideJoint": "rope", "DampedSpring": "spring"}
        described = []
        for joint in (joint for joint in joints if type(joint).__name__ in kinds):
            anchors = ((joint.a, joint.anchor_a), (joint.b, joint.anchor_b))
            ends = [(ids.get(body), body.local_to_world(anchor)) for body, anchor in anchors]
            (a, start), (b, end) = sorted(ends, key=lambda found: found[0] is None)
            length = getattr(joint, "rest_length", getattr(joint, "max", None))
            more = {
                "length": length,
                "stiffness": getattr(joint, "stiffness", None),
                "collide": bool(joint.collide_bodies),
            }
            described.append({"type": kinds[type(joint).__name__], "a": a, "b": b, "from": start, "to": end, **more})
        head = {"engine": "pymunk", "version": self.pymunk.version, "friction_mix": "product"}
        return {**head, "gravity": [*space.gravity], "joints": described}


class Box2D:
    """Watches Box2D. Its bodies are new objects each time that they are listed, so each is known by a serial number."""

    def __init__(self, module: Any) -> None:
        self.version = module.__version__
        self.serials: dict[int, int] = {}
        self.destroyed: set[Any] = set()
        wrap(module.b2World, "CreateBody", self.made)
        wrap(module.b2World, "DestroyBody", self.destroy)
        wrap(
            module.b2World,
            "Step",
            lambda own, world, dt, *rest: stepped(self, world, dt, lambda: own(world, dt, *rest)),
        )

    def made(self, own: Any, *values: Any, **more: Any) -> Any:
        """Create a body, and give it a serial number. A new body may have the address of one that was destroyed."""
        body = own(*values, **more)
        self.serials[int(body.this)] = serial = len(STACKS) + 1
        STACKS[serial] = stack_here()
        return body

    def destroy(self, own: Any, world: Any, body: Any) -> Any:
        self.destroyed.add(self.serial(body))
        return own(world, body)

    def is_alive(self, serial: Any) -> bool:
        return serial not in self.destroyed

    def serial(self, body: Any) -> Any:
        return self.serials.get(int(body.this))

    def bodies(self, world: Any) -> dict[Any, Any]:
        return {self.serial(body): body for body in world.bodies if body.active}

    def launch(self, world: Any, at: Any, velocity: Any, radius: float, density: float) -> None:
        body = world.CreateDynamicBody(position=at, linearVelocity=velocity, bullet=True)
        body.CreateCircleFixture(radius=radius, density=density, friction=0.6)

    def parts(self, body: Any) -> list[Any]:
        return [body.userData] if body.userData is not None else []

    def stamp(self, body: Any) -> Any:
        return body.type, body.mass, len(body.fixtures)

    def motion(self, body: Any) -> tuple[float, float, float, float]:
        return body.position.x, body.position.y, body.angle, body.linearVelocity.x

    def describe(self, world: Any, body: Any) -> dict[str, Any]:
        return {
            "static": body.type != 2,
            "asleep": not body.awake,
            "mass": body.mass,
            "centre": [*body.localCenter],
            "fixed_rotation": body.fixedRotation,
            "gravity_scale": body.gravityScale,
            "linear_drag": body.linearDamping,
            "angular_drag": body.angularDamping,
            "shapes": [shape for fixture in body.fixtures for shape in self.shapes(fixture)],
        }

    def shapes(self, fixture: Any) -> list[dict[str, Any]]:
        shape, bits = fixture.shape, fixture.filterData
        shared = {"friction": fixture.friction, "bounce": fixture.restitution, "sensor": fixture.sensor}
        shared.update(category=bits.categoryBits, mask=bits.maskBits, group=bits.groupIndex)
        if shape.type == 0:
            return [{"points": [[*shape.pos]], "radius": shape.radius, **shared}]
        points = [[*point] for point in shape.vertices]
        return [{"points": part, **shared} for part in ([points] if shape.type == 2 else zip(points, points[1:]))]

    def joints(self, world: Any) -> list[Any]:
        return list(world.joints)

    def settings(self, world: Any, joints: list[Any], ids: dict[Any, str]) -> dict[str, Any]:
        described = []
        for joint in joints:
            kinds = {1: "hinge", 3: "spring" if getattr(joint, "frequency", 0) else "rod", 8: "weld", 10: "rope"}
            a, b = (ids.get(self.serial(body)) for body in (joint.bodyA, joint.bodyB))
            if joint.type in kinds and a and b:
                more = {"length": getattr(joint, "maxLength", None), "collide": joint.collideConnected}
                anchors = {"from": [*joint.anchorA], "to": [*joint.anchorB]}
                described.append({"type": kinds[joint.type], "a": a, "b": b, **anchors, **more})
        head = {"engine": "box2d", "version": self.version, "resting_gap": 0.015}
        return {**head, "gravity": [*world.gravity], "joints": described}


def drawn(*_: Any) -> None:
    AgentState.draws = True
    next_frame()


def note_what_is_drawn(pygame: Any) -> None:
    """Give the game a screen that notes where each thing is drawn, which tells where its world lies on it."""

    def noted(surface: Any, box: Any) -> Any:
        if surface is pygame.display.get_surface() and box.w and box.h:
            DRAWN.append((box.x + box.w / 2, box.y + box.h / 2))
        return box

    def blit(screen: Any, *values: Any, **more: Any) -> Any:
        return noted(screen, pygame.Surface.blit(screen, *values, **more))

    def blits(screen: Any, blit_sequence: Any, *_: Any, **__: Any) -> list[Any]:
        return [blit(screen, *values) for values in blit_sequence]

    def set_mode(own: Any, *values: Any, **more: Any) -> Any:
        screen = type("Screen", (pygame.Surface,), {"blit": blit, "blits": blits})(own(*values, **more).get_size())
        pygame.display.get_surface = lambda: screen
        return screen

    wrap(pygame.display, "set_mode", set_mode)
    for name in ("rect", "circle", "ellipse", "polygon", "lines"):
        wrap(pygame.draw, name, lambda own, surface, *values, **more: noted(surface, own(surface, *values, **more)))


def take_screenshot(pygame: Any) -> None:
    """Save the screen, one frame after new bodies came. A game may draw before it steps."""
    if AgentState.to_paint and AgentState.to_paint[1] < AgentState.frames and AgentState.screenshots < MOST_SCREENSHOTS:
        known, screen, file = AgentState.to_paint[0], pygame.display.get_surface(), io.BytesIO()
        pygame.image.save(screen, file, "jpg")
        image = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
        place = {"world": known["id"], "time": known["observed"], "size": screen.get_size()}
        SCREENSHOTS.append({**place, "image": image, "drawn": DRAWN[:MOST_DRAWN]})
        AgentState.to_paint, AgentState.screenshots = None, AgentState.screenshots + 1
    DRAWN.clear()


def take_over_pygame(pygame: Any) -> None:
    """Replace pygame's clock, display and mouse, so that frames take no real time."""

    class Clock:
        last = 1000 * FRAME

        def tick(self, framerate: float = 0) -> int:
            self.last = 1000 / (framerate or 60) + 1000 * AgentState.lost
            return round(self.last)

        tick_busy_loop = tick

        def get_time(self) -> int:
            return round(self.last)

        get_rawtime = get_time

        def get_fps(self) -> float:
            return 1000 / self.last

    def shown(*_: Any) -> None:
        if PAINTS:
            take_screenshot(pygame)
        else:
            # Nobody sees the game, and painting it would take most of the time.
            pygame.display.get_surface().set_clip(0, 0, 0, 0)
        drawn()

    if PAINTS:
        note_what_is_drawn(pygame)
    pygame.time.Clock, pygame.time.get_ticks = Clock, lambda: round(1000 * AgentState.clock)
    pygame.time.wait = pygame.time.delay = lambda milliseconds: wait(milliseconds / 1000)
    pygame.display.flip = pygame.display.update = shown
    pygame.mouse.get_pos = lambda *_, **__: AgentState.pointer
    pygame.mouse.get_pressed = lambda *_, **__: (AgentState.is_pressed, False, False)


def take_over_pyglet(app: Any) -> None:
    """Replace pyglet's event loop, which arcade uses too, with one that needs no display."""

    def run(*_: Any, **__: Any) -> None:
        # As pyglet's own loop does, so that events reach their handlers at once.
        for window in pyglet_windows():
            window._enable_event_queue = False
        while True:
            sys.modules["pyglet.clock"].tick()
            drawn()

    app.run = run


def take_over_arcade(arcade: Any) -> None:
    def run(*view: Any, **__: Any) -> None:
        if view and view[-1] is not arcade.get_window() and view[-1] is not None:
            arcade.get_window().show_view(view[-1])
        importlib.import_module("pyglet.app").run()

    arcade.run = arcade.Window.run = run


TAKE_OVER: dict[str, Callable[[Any], Any]] = {
    "pymunk": Pymunk,
    "Box2D": Box2D,
    "pygame": take_over_pygame,
    "numpy.random": lambda module: module.seed(0),
    "pyglet.app": take_over_pyglet,
    "arcade": take_over_arcade,
}


class Importer:
    """Takes each library over as it is imported, and gives the game its copy of whatever is in the real project."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> Any:
        finders = (finder for finder in sys.meta_path if finder is not Importer and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec and spec.origin and in_copy(spec.origin) != spec.origin:
            spec = importlib.import_module("importlib.util").spec_from_file_location(name, in_copy(spec.origin))
        elif spec and not spec.origin and spec.submodule_search_locations:
            spec.submodule_search_locations = [in_copy(folder) for folder in spec.submodule_search_locations]
        if PIN and spec and str(spec.origin).startswith(COPY) and hasattr(spec.loader, "source_to_code"):
            spec.loader.source_to_code = compiled  # type: ignore[union-attr]
        if spec and spec.loader and name in TAKE_OVER:
            wrap(spec.loader, "exec_module", lambda own, module: (own(module), TAKE_OVER[name](module)))
        return spec


def in_copy(path: str) -> str:
    """The same path in the game's copy, if it leads into the real project, as an editable install does."""
    real = Path(os.path.realpath(path))
    if PROJECT in map(str, (real, *real.parents)) and Path(COPY, real.relative_to(PROJECT)).exists():
        return str(Path(COPY, real.relative_to(PROJECT)))
    return path


def guard_project(event: str, values: tuple[Any, ...]) -> None:
    """An audit hook that refuses any write to the real project."""
    if event == "open":
        paths = values[:1] if values[2] & (os.O_WRONLY | os.O_RDWR) else ()
    else:
        paths = values[
            : {"os.rename": 2, "os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "shutil.rmtree": 1}.get(event, 0)
        ]
    for path in paths:
        if isinstance(path, (str, bytes, os.PathLike)):
            real = Path(os.path.realpath(os.fsdecode(path)))
            above = set(map(str, real.parents))
            if PROJECT in above and above.isdisjoint((COPY, str(MAILBOX))):
                raise PermissionError(f"scalesling does not let the game change {real}")


def wait(seconds: float) -> None:
    AgentState.clock += seconds


def read_clock() -> float:
    AgentState.spins += 1
    if AgentState.spins > SPINS and not AgentState.is_serving:
        AgentState.spins = 0
        AgentState.clock += FRAME
    return AgentState.clock


def main() -> None:
    package = Path(SCRIPT).parent
    while (package / "__init__.py").exists() and package != Path(COPY):
        package = package.parent
    sys.argv, sys.path[:] = [SCRIPT], [str(Path(SCRIPT).parent), str(package), *map(in_copy, sys.path[1:])]
    sys.meta_path.insert(0, Importer)
    sys.addaudithook(guard_project)
    if sys.platform == "linux":
        os.environ.update(PYGLET_HEADLESS="true", ARCADE_HEADLESS="true")
    clocks = {"time": lambda: START + read_clock(), "perf_counter": read_clock, "sleep": wait}
    for name, clock in clocks.items():
        setattr(time, name, clock)
    wrap(random, "seed", lambda own, value=None, *rest: own(0 if value is None else value, *rest))
    seed()
    module = sys.modules["__main__"] = type(sys)("__main__")
    vars(module).update(SCOPE)
    globals()["SCOPE"] = vars(module)
    try:
        exec(compiled(Path(SCRIPT).read_bytes(), SCRIPT), SCOPE)
    except SystemExit:
        pass
    except BaseException as error:
        found = described(error)
        ended(f"the game threw: {found['message']}", found["stack"])
    ended(
        "the game ended before it had recorded the level"
        if STACKS
        else "the game ended, and made no body in pymunk or Box2D"
    )


if __name__ == "__main__":
    # The game takes this module's name, which would let it be collected.
    sys.modules["scalesling_agent"] = sys.modules[__name__]
    main()
