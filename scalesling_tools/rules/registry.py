"""Every rule, with causes before their effects: findings sort in this order."""

from scalesling_tools.rules import (
    body_mismatch,
    breaks_at_load,
    collider_mismatch,
    drift,
    engine_drift,
    engine_stand_in,
    floating,
    fragile,
    hurt_at_load,
    idle_joint,
    invalid_level,
    joint_overload,
    mass_ratio,
    no_collider,
    no_target,
    nonstandard_file,
    not_at_rest,
    not_checked,
    out_of_bounds,
    out_of_reach,
    overlap,
    partly_read,
    settles,
    sometimes_falls,
    stars_stale,
    stars_unearned,
    stars_unreachable,
    tunnelling,
    unsupported,
    win_lost,
)
from scalesling_tools.rules.rule import Concern

RULES = {
    rule.name: rule
    for rule in (
        invalid_level.RULE,
        nonstandard_file.RULE,
        partly_read.RULE,
        not_checked.RULE,
        no_collider.RULE,
        collider_mismatch.RULE,
        idle_joint.RULE,
        body_mismatch.RULE,
        out_of_bounds.RULE,
        overlap.RULE,
        floating.RULE,
        unsupported.RULE,
        joint_overload.RULE,
        breaks_at_load.RULE,
        hurt_at_load.RULE,
        drift.RULE,
        settles.RULE,
        not_at_rest.RULE,
        sometimes_falls.RULE,
        engine_stand_in.RULE,
        engine_drift.RULE,
        fragile.RULE,
        mass_ratio.RULE,
        tunnelling.RULE,
        no_target.RULE,
        out_of_reach.RULE,
        stars_unreachable.RULE,
        stars_stale.RULE,
        stars_unearned.RULE,
        win_lost.RULE,
    )
}
RANKS = {name: rank for rank, name in enumerate(RULES)}
RULE_NAMES = {name: rule.concern is not Concern.CHECKING for name, rule in RULES.items()}
"""For the readers: each name, and whether it can be waived."""
