"""Says in words what a mean was taken over, how many values it holds, and which trials it lacks."""

from collections.abc import Iterable, Sequence

from site_builder.content.rows import Rows
from site_builder.content.wording import Wording, is_short
from site_builder.data.rows import FAILED, Row, failure_of, grouped
from site_builder.data.selection import EXPERIMENT
from site_builder.data.statistics import Uncertainty

Groups = Sequence[Sequence[Row]]


def note(
    records: Rows,
    groups: Iterable[Sequence[Row]],
    metrics: Sequence[str],
    words: Wording,
    uncertainty: Uncertainty | None,
) -> str:
    """The sentences under a table or figure whose values are each the mean of a group of rows.

    `uncertainty` is None where no ± is shown. Empty if nothing was averaged and no trial failed.
    """
    counted = ([row for row in rows if any(name in row for name in metrics)] for rows in groups)
    filled = [rows for rows in counted if rows]
    sentences = []
    if any(len(rows) > 1 for rows in filled):
        subject = f"Mean ± {uncertainty}" if uncertainty else "Mean"
        sentences.append(f"{subject} {_extent(filled, records.parameters, metrics, words)}.")
    if records.results is not None and records.results.failed:
        sentences.append(f"{failures_text(records.results.failed)}.")
    return " ".join(sentences)


def pooled_text(groups: Groups, parameters: Sequence[str], metrics: Sequence[str], words: Wording) -> str:
    """What varies within the groups, such as "3 seeds and 2 values of lr". Empty if nothing does."""
    return _counts_text(_pooled_counts(groups, parameters, metrics), words)


def failures_text(failed: Sequence[Row]) -> str:
    names = _joined(sorted({failure.name for row in failed if (failure := failure_of(row))}))
    if len(failed) == 1:
        return f"1 trial failed with {names} and is left out"
    return f"{len(failed):,} trials failed with {names} and are left out"


def _extent(groups: Groups, parameters: Sequence[str], metrics: Sequence[str], words: Wording) -> str:
    """Such as "over 3 seeds", or "of 6 values, over 3 seeds and 2 values of lr"."""
    sizes = [len(rows) for rows in groups]
    counts = _pooled_counts(groups, parameters, metrics)
    if list(counts.values()) == [sizes]:
        return f"over {_counts_text(counts, words)}"
    total = f"of {_span(sizes, words)} values"
    return f"{total}, over {_counts_text(counts, words)}" if counts else total


def _counts_text(counts: dict[str, list[int]], words: Wording) -> str:
    return _joined([f"{_span(own, words)} {_plural(name, words)}" for name, own in counts.items()])


def _pooled_counts(groups: Groups, parameters: Sequence[str], metrics: Sequence[str]) -> dict[str, list[int]]:
    """For each column that is averaged over, how many values it has in each group."""
    names = _pooled(groups, parameters, metrics)
    return {name: [len(grouped(rows, [name])) for rows in groups] for name in names}


def _pooled(groups: Groups, parameters: Sequence[str], metrics: Sequence[str]) -> list[str]:
    """The columns that tell apart the rows within a group: parameters, and then such as a curve's epoch."""
    names = [name for name in parameters if any(len(grouped(rows, [name])) > 1 for rows in groups)]
    alike = _still_alike(groups, names)
    if names[:1] == [EXPERIMENT] and len(names) > 1 and _still_alike(groups, names[1:]) == alike:
        del names[0]  # one experiment only adds seeds to the other
    columns = dict.fromkeys(name for rows in alike for row in rows for name in row)
    for name in columns:
        if not alike:
            break
        if name in (*parameters, *metrics, FAILED) or _is_measured(name, alike):
            continue
        if any(len(grouped(rows, [name])) > 1 for rows in alike):
            names.append(name)
            alike = _still_alike(alike, [name])
    return names


def _still_alike(groups: Iterable[Sequence[Row]], names: Sequence[str]) -> list[list[Row]]:
    return [part for rows in groups for part in grouped(rows, names).values() if len(part) > 1]


def _is_measured(name: str, groups: Iterable[Sequence[Row]]) -> bool:
    values = (row.get(name) for rows in groups for row in rows)
    return any(isinstance(value, float) and not is_short(value) for value in values)


def _span(counts: Sequence[int], words: Wording) -> str:
    return " to ".join(map(words.show, sorted({min(counts), max(counts)})))


def _plural(name: str, words: Wording) -> str:
    label = words.name(name)
    return f"{label.lower()}s" if label.lower() in ("seed", "epoch", "step", "fold") else f"values of {label}"


def _joined(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)
