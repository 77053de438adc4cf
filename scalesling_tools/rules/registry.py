"""Every rule, and the families that the commands run."""

from enum import StrEnum

from scalesling_tools.rules import (
    body_mismatch,
    drift,
    floating,
    fragile,
    invalid_level,
    joint_overload,
    mass_ratio,
    nonstandard_file,
    not_at_rest,
    not_checked,
    overlap,
    stars_stale,
    stars_unreachable,
    tunnelling,
    unsupported,
)
from scalesling_tools.rules.rule import Rule

RULES = {
    rule.name: rule
    for rule in (
        invalid_level.RULE,
        not_checked.RULE,
        nonstandard_file.RULE,
        body_mismatch.RULE,
        overlap.RULE,
        floating.RULE,
        unsupported.RULE,
        joint_overload.RULE,
        drift.RULE,
        not_at_rest.RULE,
        fragile.RULE,
        mass_ratio.RULE,
        tunnelling.RULE,
        stars_unreachable.RULE,
        stars_stale.RULE,
    )
}


class Family(StrEnum):
    ALL = "check"
    OVERLAPS = "overlaps"
    SUPPORTS = "supports"
    SETTLE = "settle"
    STARS = "stars"
    BODIES = "bodies"


FAMILIES: dict[Family, tuple[Rule, ...]] = {
    Family.ALL: tuple(RULES.values()),
    Family.OVERLAPS: (not_checked.RULE, nonstandard_file.RULE, overlap.RULE),
    Family.SUPPORTS: (
        not_checked.RULE,
        nonstandard_file.RULE,
        overlap.UNDER_SUPPORTS,
        floating.RULE,
        unsupported.RULE,
        joint_overload.RULE,
        fragile.RULE,
        mass_ratio.RULE,
    ),
    Family.SETTLE: (not_checked.RULE, nonstandard_file.RULE, drift.RULE, not_at_rest.RULE),
    Family.STARS: (nonstandard_file.RULE, stars_unreachable.RULE, stars_stale.RULE),
    Family.BODIES: (nonstandard_file.RULE, body_mismatch.RULE),
}
