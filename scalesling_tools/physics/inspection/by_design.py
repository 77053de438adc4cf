"""Finds the bodies that move because they were built to: those that a motor turns, and those that bounce for ever."""

from scalesling_tools.geometry.broad_phase import connected_groups
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.links import Link
from scalesling_tools.physics.simulation.results import Run, Track

# A body bounces by design if it comes back up with this share of the height or the speed that it went down with.
_KEPT_HEIGHT, _KEPT_SPEED = 0.85, 0.92


def moving_by_design(layout: Layout, run: Run, with_bouncers: bool) -> dict[int, str]:
    """Each body that is built to move, with the reason."""
    reasons = {}
    if with_bouncers and any(body.item and body.item.bounce for body in layout.bodies):
        reasons = {
            index: "it bounces" for index, track in run.tracks.items() if _bounces_in_place(layout, index, track)
        }
    for group in connected_groups(layout.driven & run.tracks.keys(), (link.ends for link in layout.links)):
        motors = (link for link in layout.links if link.joint.is_driven and link.first in group)
        if all(_motor_is_in_control(layout, run, link) for link in motors):
            reasons |= dict.fromkeys(group, "a motor turns it")
    return reasons


def _bounces_in_place(layout: Layout, index: int, track: Track) -> bool:
    figure, limits = layout.bodies[index].solid.figure, layout.limits
    xs, ys = track.frames[:, 0], track.frames[:, 1]
    strays = abs(xs - xs[0]).max() > max(limits.drift, figure.size / 2)
    topples = track.peak_turn > limits.turn and not figure.is_round
    if track.peak_drop <= layout.tolerances.visible_move or strays or topples or index in layout.jointed:
        return False
    lowest, steps = int(ys.argmax()), ys[1:] - ys[:-1]
    # Its deepest frame may be in its last bounce, so the rise is also measured from its first.
    first_low = int((ys >= ys[lowest] - steps.max()).argmax())
    comes_back = ys[lowest] - ys[first_low:].min() >= _KEPT_HEIGHT * (ys[lowest] - ys[0])
    keeps_its_speed = -steps.min() >= _KEPT_SPEED * steps.max()
    return bool(track.peak_drop > 2 * steps.max() and (comes_back or keeps_its_speed))


def _motor_is_in_control(layout: Layout, run: Run, link: Link) -> bool:
    """False if the load turns the hinge against its motor, or runs ahead of it."""
    assert link.joint.motor
    turns = run.tracks[link.first].frames[:, 2]
    if link.second in run.tracks:
        turns = turns - run.tracks[link.second].frames[:, 2]
    speed, frame = link.joint.motor.speed, run.seconds / (len(turns) - 1)
    forwards = (turns - turns[0]) * (1 if speed > 0 else -1)
    slack = layout.limits.turn
    return all(-slack <= turn <= abs(speed) * frame * rank + slack for rank, turn in enumerate(forwards.tolist()))
