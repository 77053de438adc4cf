"""Steps our reference simulation: pymunk, with aids that keep solver error out of the result."""

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model.objects import JointLoad
from scalesling_tools.physics.simulation.reference.request import RunOutput, RunRequest
from scalesling_tools.physics.simulation.reference.space import World


def run(layout: Layout, request: RunRequest) -> RunOutput:
    aids, step = request.aids, request.step
    world = World(layout, request.members, aids.slop_share, primed=aids.priming is not None, rigid_welds=True)
    world.set_states(request.start)
    if request.wants_impacts:
        world.collisions.watch_impacts()
    if aids.priming:
        world.prime(aids.priming, step)
    else:
        world.space.iterations = aids.first_iterations
        world.space.step(step)
    world.space.iterations = request.iterations

    loads: dict[int, list[JointLoad]] = {rank: [] for rank in world.joints}
    advance, steps = world.step, range(request.steps_per_frame)
    for _ in range(request.frames):
        for _ in steps:
            advance(step)
        world.record()
        for rank, joint in world.joints.items():
            loads[rank].append(joint.load(step))
    ends = {index: (world.built[index].velocity, world.built[index].angular_velocity) for index in request.members}
    return RunOutput(world.recording(), loads, world.collisions.impacts, ends)
