"""Prints run.sh's results as Markdown tables, each figure beside its target.

usage: report.py RESULTS
"""

import csv
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


class Result(NamedTuple):
    machine: str
    section: str
    who: str
    work: str
    unit: str
    turns: str  # each turn's figure, with spaces between


class Row(NamedTuple):
    work: str
    ours: str
    peers: str
    ratio: float | None
    target: str
    judged: float | None  # the ratio, or without peers Heddle's figure
    is_rate: bool = True

    def is_missed(self):
        if self.target == "-" or self.judged is None:
            return False
        bound = float(self.target[2:])
        return self.judged < bound if self.target[0] == ">" else self.judged > bound


def read_results(path):
    """Lines that differ only in their figures are joined."""
    turns = defaultdict(list)
    with open(path, newline="") as lines:
        for *key, figures in csv.reader(lines, delimiter="\t"):
            turns[tuple(key)].append(figures)
    return [Result(*key, " ".join(figures)) for key, figures in turns.items()]


def read_targets():
    lines = (HERE / "targets.txt").read_text().splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def figures_of(result):
    return [float(each) for each in result.turns.split()]


def rounded(value):
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def compare(found, work, names, target):
    ours = found["heddle", work]
    figure, is_rate = statistics.median(figures_of(ours)), ours.unit.endswith(("/s", "%"))
    shown = f"{rounded(figure)} {ours.unit}"
    if figure and len(figures_of(ours)) > 1:
        shown += f" ({(max(figures_of(ours)) - min(figures_of(ours))) / figure:.0%})"
    if names == "-":
        return Row(work, shown, "", None, target, figure, is_rate)
    keys = {
        name.removeprefix("work:"): ("heddle", name[5:]) if ":" in name else (name, work) for name in names.split(",")
    }
    peers = {name: statistics.median(figures_of(found[key])) for name, key in keys.items() if key in found}
    ratio = figure / (max if is_rate else min)(peers.values()) if peers else None
    listed = ", ".join(f"{name} {rounded(peers[name]) if name in peers else 'not run'}" for name in keys)
    return Row(work, shown, listed, ratio, target, ratio, is_rate)


def list_rows(results, machine, section):
    found = {(each.who, each.work): each for each in results if (each.machine, each.section) == (machine, section)}
    rows, since_mean = [], []
    for _, work, names, target in (line for line in read_targets() if line[0] == section):
        if work == "geometric_mean":
            mean = statistics.geometric_mean(since_mean) if all(since_mean) else None
            rows += [Row("geometric mean", "", "", mean, target, mean)] if mean else []
            since_mean = []
        elif ("heddle", work) in found:
            rows.append(compare(found, work, names, target))
            since_mean.append(rows[-1].ratio)
        else:
            since_mean.append(None)
    return rows


def format_row(row):
    target = "" if row.target == "-" else row.target.replace(">=", "≥ ").replace("<=", "≤ ")
    if target and row.judged is not None:
        target += " **missed**" if row.is_missed() else " met"
    work = f"`{row.work}`" if row.ours else row.work
    return f"| {work} | {row.ours} | {row.peers} | {f'{row.ratio:.3f}' if row.ratio else ''} | {target} |"


def format_section(results, section):
    """A table for each machine that ran it."""
    tables = []
    for machine in sorted({each.machine for each in results if each.section == section}):
        counts = [len(figures_of(each)) for each in results if (each.machine, each.section) == (machine, section)]
        turns = " to ".join(map(str, sorted({min(counts), max(counts)}))) + (" turns" if max(counts) > 1 else " turn")
        heading = f"| {machine}, {turns} | Heddle | peer | ratio | target |\n|---|--:|---|--:|---|"
        tables.append("\n".join([heading, *map(format_row, list_rows(results, machine, section))]))
    return "\n\n".join(tables)


if __name__ == "__main__":
    given = read_results(sys.argv[1])
    for name in dict.fromkeys(each.section for each in given):
        print(f"\n{name}\n\n{format_section(given, name)}")
