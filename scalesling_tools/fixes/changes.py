"""What a repair did, in words."""

from collections.abc import Iterator

from scalesling_tools.fixes.plan import Plan
from scalesling_tools.model import wording
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import in_full, rounded
from scalesling_tools.model.report import Change
from scalesling_tools.physics.inspection.star_wording import as_list


def changes_of(plan: Plan, result: Level) -> Iterator[Change]:
    """Describe each edit in a plan. `result` is the level after it."""
    yield from _object_changes(plan, result)
    if plan.stars and plan.original.stars and result.stars:
        message = f"set the stars to {as_list(plan.stars)} (were {as_list(plan.original.stars.thresholds)})"
        yield Change(
            "stars", result.line_of(result.stars.span), message, (), {"stars": list(plan.stars)}, result.stars.span.file
        )


def _object_changes(plan: Plan, result: Level) -> Iterator[Change]:
    typed = len(plan.original.objects)
    for item, index in zip(result.objects, plan.file_order, strict=True):
        line = result.line_of(item.origin.span)
        if index >= typed:
            post = plan.posts[index - typed]
            size = f"{in_full(post.shape.w)} x {in_full(post.shape.h)}"
            message = (
                f"added {item.label}, a {size} post, under {result.objects[plan.file_order.index(post.beam)].label}"
            )
            if left_out := plan.original.writer.identities(plan.original.objects[post.model]):
                message += f"; left out {wording.listed(f'`{path}`' for path in left_out)}, which must be its own"
            yield Change("post", line, message, (item.name,), {"x": item.x, "y": item.y}, item.origin.span.file)
        elif index in plan.moves:
            old, (dx, dy, turn) = plan.original.objects[index].origin.values, plan.moves[index]
            values = ", ".join(
                f"{key} {old[key].text if key in old else 'not given'} -> {new.text}"
                for key in ("x", "y", "angle")
                if (new := item.origin.values.get(key)) and (key not in old or old[key].text != new.text)
            )
            steps = [f"moved {item.label} {wording.shift(result, (dx, dy))}"] if dx or dy else []
            steps += [f"turned {'it' if steps else item.label} by {in_full(turn)}°"] if turn else []
            message = " and ".join(steps) + (f" ({values})" if values else "")
            if any(index in (joint.a, joint.b) for joint in plan.original.joints):
                message += ", and its joints' anchors with it"
            data = {"dx": rounded(dx), "dy": rounded(dy)} | ({"turn": rounded(turn)} if turn else {})
            yield Change("move", line, message, (item.name,), data, item.origin.span.file)
