"""Works out everything that `fix` would do to one level, and why it leaves the rest."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from scalesling_tools.fixes.edits import edits_for
from scalesling_tools.fixes.plan import Plan
from scalesling_tools.fixes.planner import THOROUGH, Declined, Effort, Planner
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.fixes.settlement import settlement
from scalesling_tools.geometry.links import WORLD
from scalesling_tools.geometry.poses import is_upright
from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.moves import Move, UnwritableError
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.physics.inspection.scoring import expected_stars, pasted_twice
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Remedy
from scalesling_tools.verdict.causes import mistakes_behind, perhaps_held
from scalesling_tools.verdict.downgrades import Omissions
from scalesling_tools.verdict.hints import hint_for
from scalesling_tools.verdict.policy import UNSETTLED_RULES, findings_of

_STAR_RULES = [rule for rule in RULES.values() if rule.remedy is Remedy.STARS]
_MOVING_RULES = [rule for rule in RULES.values() if rule.remedy not in (None, Remedy.STARS)]


@dataclass
class Proposal:
    """The planned repairs of one level, with the reasons for those declined.

    Objects go by their index in the level as it was read.
    """

    inspection: Inspection
    scope: RepairScope
    plan: Plan
    declined: Declined = field(default_factory=dict)
    left_alone: dict[int, str] = field(default_factory=dict)
    """Why nothing at all is done to an object's structure."""
    not_settled: dict[int, str] = field(default_factory=dict)
    """Why an object's structure is not put at rest."""

    def structures(self) -> list[set[int]]:
        """The objects of each structure that the plan changes, in the file's order."""
        layout, touched = self.inspection.layout, self.plan.touched
        try:
            groups = [{layout.item(index).index for index in island} for island in self.inspection.aftermath.islands]
        except UndecidedError:
            groups = [touched]
        return sorted((group for group in groups if group & touched), key=min)

    def only_for(self, members: Iterable[int], stars: bool = True) -> Plan:
        """The part of the plan that is for these objects, with the stars that then follow."""
        plan = self.plan.only_for(set(members))
        if not (stars and (self.scope.stars or plan.posts)):
            return plan
        try:
            return _with_stars(plan)
        except UnwritableError as failure:
            self.declined[Remedy.STARS, frozenset()] = str(failure)
        # A post scores too, so it is not added if it would leave the stars stale.
        had_fault = findings_of(self.inspection, _STAR_RULES)
        return plan if had_fault else plan.only_for(plan.touched - {post.beam for post in plan.posts})


def propose(inspection: Inspection, scope: RepairScope, effort: Effort = THOROUGH) -> Proposal:
    level = inspection.level
    proposal = Proposal(inspection, scope, Plan(level))
    if hint_for(inspection, bool(findings_of(inspection, _MOVING_RULES))):
        proposal.left_alone = dict.fromkeys(range(len(level.objects)), "nothing is changed while the hint above stands")
        proposal.declined[Remedy.STARS, frozenset()] = "nothing is changed while the hint above stands"
        proposal.scope = replace(scope, stars=False)
        return proposal
    proposal.left_alone = _objects_near_unread(inspection)
    leaning = _settle(proposal, effort) if scope.settle else []
    if len(proposal.left_alone) < len(inspection.layout.movable):
        if scope.overlaps or scope.posts or scope.lower or scope.gaps:
            planner = Planner(proposal.plan, scope, effort)
            planner.run(Inspection(proposal.plan.level) if proposal.plan.moves else inspection)
            proposal.plan, proposal.declined = planner.plan, planner.declined
        for members, moves in leaning:
            if proposal.plan.touched.isdisjoint(members):
                proposal.plan = proposal.plan.with_moves(moves)
    proposal.plan = proposal.only_for(proposal.plan.touched - proposal.left_alone.keys())
    return proposal


def _objects_near_unread(inspection: Inspection) -> dict[int, str]:
    """The objects whose right place cannot be known from what was read."""
    level, layout = inspection.level, inspection.layout
    everything = [layout.item(index).index for index in layout.movable]
    if level.open_question:
        return dict.fromkeys(everything, level.open_question)
    reason, unread = "nothing is changed near what is only partly read", Omissions(inspection)
    try:
        why = dict.fromkeys(filter(unread.near, inspection.aftermath.islands if level.unread else ()), reason)
        why |= {
            island: f"first put this right: {notes[0].message}" for island, notes in mistakes_behind(inspection).items()
        }
        why |= dict.fromkeys(perhaps_held(inspection), "a script may hold it")
        for link in (link for link in layout.links if link.joint.spring or (link.groove and link.second != WORLD)):
            why.setdefault(inspection.island_of[link.first], f"what is on a {link.joint.type} is never moved")
    except UndecidedError:
        return dict.fromkeys(everything, reason)
    of_host = [item.index for item in level.objects if level.host and item.origin.span.file == level.host.path]
    found = {layout.item(index).index: reason for island, reason in why.items() for index in island}
    return dict.fromkeys(set(everything).intersection(of_host), "it is in the host, and not in this level") | found


def _settle(proposal: Proposal, effort: Effort) -> list[tuple[list[int], dict[int, Move]]]:
    """Put each structure at rest. Where that would tilt a square block, return its objects and those moves instead.

    They are made only if the ordinary repairs, which keep blocks square, do nothing for that structure.
    """
    inspection, layout, leaning = proposal.inspection, proposal.inspection.layout, []
    with suppress(UndecidedError):
        for island in _unsettled(inspection):
            members = [layout.item(index).index for index in island]
            if members[0] in proposal.left_alone:
                proposal.not_settled |= dict.fromkeys(members, proposal.left_alone[members[0]])
                continue
            result = settlement(
                proposal.plan,
                inspection,
                island,
                proposal.scope,
                effort.simulate or _needs_simulation(inspection, island),
            )
            if isinstance(result, str):
                proposal.not_settled |= dict.fromkeys(members, result)
            elif _tilts_a_block(result, members):
                leaning.append((members, dict(result.only_for(members).moves)))
            else:
                proposal.plan = result
    return leaning


def _needs_simulation(inspection: Inspection, island: Island) -> bool:
    """True if only a simulation can show that the structure rests.

    Statics cannot tell whether joints let a structure rest, or whether something that rolls has a place to stop.
    """
    layout, tracks = inspection.layout, inspection.settling.run.tracks
    swings = any(tracks[index].peak > layout.limits.drift for index in layout.jointed & island)
    return swings or not island.isdisjoint(inspection.aftermath.falls.keys() - inspection.fallen.keys())


def _tilts_a_block(plan: Plan, members: list[int]) -> bool:
    before, after = plan.original.objects, plan.level.objects
    return any(is_upright(before[index].angle) and not is_upright(after[index].angle) for index in members)


def _unsettled(inspection: Inspection) -> list[Island]:
    """The structures that `--settle` should put at rest: those with a fault or a visible gap."""
    layout, tracks, support = inspection.layout, inspection.settling.run.tracks, inspection.support_if_known
    moving = {index for index, track in tracks.items() if track.peak > layout.tolerances.visible_move}
    faulty = {layout.index_of.get(name) for found in findings_of(inspection, UNSETTLED_RULES) for name in found.objects}
    if faulty:
        faulty |= moving
    elif support:
        staying = (index for index in moving if not inspection.is_meant_to_move(layout.item(index)))
        faulty = {index for index in staying if support.drops.get(index, 0) > layout.tolerances.visible_move}
    return [island for island in inspection.aftermath.islands if not faulty.isdisjoint(island)]


def _with_stars(plan: Plan) -> Plan:
    level = plan.level
    if not (level.stars and findings_of(Inspection(level), _STAR_RULES)):
        return plan
    if any(not omission.objects for omission in level.unread):
        raise UnwritableError("the stars are not changed while the board is only partly read")
    if (expected := expected_stars(level)) is None:
        raise UnwritableError("the game sets its own stars (`stars: null`), so they are never written")
    if pasted := pasted_twice(level):
        raise UnwritableError(f"{wording.located(level, pasted)} looks pasted twice, and the stars would count both")
    edits_for(Plan(plan.original, stars=tuple(expected)))
    return replace(plan, stars=tuple(expected))
