"""The tables that the family commands print above a level's findings."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from scalesling_tools.model.numbers import in_full, shown
from scalesling_tools.model.report import DriftRow, Report
from scalesling_tools.model.shapes import described
from scalesling_tools.output.escaping import inert

_NOTHING = "-"
# A heading that ends with this is a column of numbers, and is set to the right.
_NUMERIC = ">"

Grid = tuple[Sequence[str], Sequence[Sequence[str]]]


def table_lines(report: Report) -> Iterator[Text]:
    grids = [(headings, rows) for headings, rows in _grids(report) if rows]
    if grids:
        yield Text.assemble((inert(report.path), "bold"), f"  {inert(report.name)}" if report.name else "")
    if report.tables.supports and report.tilt_margin is not None:
        yield Text(f"  tilt margin {report.tilt_margin:.1f}°: {inert(report.called(report.tilt_object))} goes first")
    for headings, rows in grids:
        yield from aligned(headings, rows)
        yield Text()


def _grids(report: Report) -> Iterator[Grid]:
    tables, unit, called = report.tables, report.unit, report.called
    yield (
        ("object", "other", f"depth ({unit})>", "verdict"),
        [(called(row.first), called(row.second), shown(row.depth), row.verdict) for row in tables.overlaps or ()],
    )
    yield (
        ("object", "type", "rests on", f"drop ({unit})>", "verdict"),
        [
            (
                called(row.object),
                row.type,
                ", ".join(map(called, row.rests_on)) or _NOTHING,
                _optional(row.drop),
                row.verdict,
            )
            for row in tables.supports or ()
        ],
    )
    engines = [report.engine] if report.engine and not report.from_game else []
    yield (
        (
            "object",
            "type",
            f"drift ({unit})>",
            *(f"in {result.name} ({unit})>" for result in engines),
            "turn (deg)>",
            "how",
        ),
        [
            (
                called(row.object),
                row.type,
                drift_text(row.drift, unit),
                *(drift_text(result.drift[row.object], unit) for result in engines),
                f"{row.turn:z.1f}",
                motion_text(row, unit),
            )
            for row in tables.settling or ()
        ],
    )
    if points := tables.points:
        total = ("total", str(sum(row.objects for row in points)), _optional(report.total_points))
        yield (
            ("type", "objects>", "points>"),
            [*((row.type, str(row.objects), in_full(row.points)) for row in points), total],
        )
    yield (
        ("star>", "threshold>", "expected>"),
        [(str(row.star), _optional(row.threshold), _optional(row.expected)) for row in tables.stars or ()],
    )
    yield (
        ("object", "type", "x>", "y>", "angle>", f"shape ({unit})", "mass>"),
        [
            (
                called(row.id),
                row.type,
                *map(_optional, (row.x, row.y, row.angle)),
                described(row.shape, _optional),
                "sensor" if row.sensor else "static" if row.mass is None else shown(row.mass),
            )
            for row in tables.bodies or ()
        ],
    )


def drift_text(drift: float, unit: str | None) -> str:
    return f"{drift:.{2 if unit == 'px' else 3}f}"


def motion_text(row: DriftRow, unit: str | None) -> str:
    return row.motion if row.peak is None else f"{row.motion}, as far as {drift_text(row.peak, unit)}"


def _optional(value: float | None) -> str:
    return _NOTHING if value is None else in_full(round(value, 4))


def aligned(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[Text]:
    """Yield a table's lines, with columns as wide as their cells. Rich's own table would cut names in a pipe."""
    cells = [[inert(cell) for cell in row] for row in ([name.removesuffix(_NUMERIC) for name in headings], *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for rank, row in enumerate(cells):
        line = ""
        for heading, cell, width in zip(headings, row, widths, strict=True):
            padding = " " * (width - cell_len(cell))
            line += f"  {padding}{cell}" if heading.endswith(_NUMERIC) else f"  {cell}{padding}"
        yield Text(line.rstrip(), "" if rank else "dim")
