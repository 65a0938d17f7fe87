"""Adds run.sh's results to results.tsv, and makes from that the tables and the chart of docs/performance.md.

usage: publish.py [RESULTS...]    A machine's earlier figures for the same work give way.
       publish.py --check         Fails if the tables are not those of results.tsv.
"""

import re
import sys

from report import HERE, format_section, list_rows, read_results

DATA, PAGE, CHART = HERE / "results.tsv", HERE.parent / "docs/performance.md", HERE.parent / "docs/performance.svg"

CHARTED = {
    "gpu": "streams and launches, to nvcc",
    "gpu_groups": "work-groups, to nvcc and CUB",
    "gpu_math": "math, to CUDA's",
    "gpu_algorithms": "sums, scans and sorts, to CUB",
    "gpu_applications": "applications, to nvcc",
    "gpu_arrays": "arrays, to CuPy and PyTorch",
    "gpu_linalg": "linear algebra and FFT, to CuPy",
    "cpu": "streams and launches, to OpenMP",
    "cpu_groups": "work-groups, to PoCL and Intel",
    "cpu_math": "math, to SLEEF",
    "cpu_algorithms": "sums, scans and sorts, to OpenMP",
    "cpu_applications": "applications, to OpenMP",
    "cpu_arrays": "arrays, to NumPy",
    "cpu_linalg": "linear algebra and FFT, to NumPy",
}


def merge(kept, new):
    measured = {(each.machine, each.section, each.work) for each in new}
    return [each for each in kept if (each.machine, each.section, each.work) not in measured] + new


def fill_tables(page, results):
    between_marks = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return between_marks.sub(lambda found: f"{found[1]}\n{format_section(results, found[2])}\n\n{found[3]}", page)


def list_speedups(results, machine, section):
    """For each work, to the first of its peers that is not Heddle's own."""
    works = {each.work for each in results if (each.machine, each.section) == (machine, section)}
    speedups = {}
    for row in list_rows(results, machine, section):
        if row.ratio and row.work in works and row.peers.split()[0] not in works:
            speedups.setdefault(row.work, row.ratio if row.is_rate else 1 / row.ratio)
    return list(speedups.values())


def draw_chart(results):
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "heddle", "font.size": 9})
    lines = {}
    for machine in sorted({each.machine for each in results}, reverse=True):
        for section, title in CHARTED.items():
            if speedups := list_speedups(results, machine, section):
                lines[f"{machine}: {title}"] = speedups
    figure, axes = plt.subplots(figsize=(10, 0.3 * len(lines) + 1), layout="constrained")
    for place, speedups in enumerate(lines.values()):
        colours = ["tab:blue" if each >= 1 else "tab:orange" for each in speedups]
        axes.scatter(speedups, [place] * len(speedups), s=16, c=colours, alpha=0.6, linewidths=0)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlabel="Heddle's speed over the fastest peer's; a dot for each work")
    axes.set_xticks([0.5, 1, 2, 4, 10, 30, 100], ["0.5", "1", "2", "4", "10", "30", "100"])
    axes.set_yticks(range(len(lines)), list(lines))
    axes.invert_yaxis()
    axes.grid(axis="y", linewidth=0.3)
    figure.savefig(CHART, metadata={"Date": None, "Creator": None})


def main(*words):
    results = read_results(DATA)
    if words == ("--check",):
        if fill_tables(PAGE.read_text(), results) != PAGE.read_text():
            sys.exit(f"the tables of {PAGE} are not those of {DATA}; run ./dev publish")
        return
    for path in words:
        results = merge(results, read_results(path))
    results.sort(key=lambda each: (each.machine, each.section, each.work, each.who))
    DATA.write_text("".join("\t".join(each) + "\n" for each in results))
    PAGE.write_text(fill_tables(PAGE.read_text(), results))
    draw_chart(results)


main(*sys.argv[1:])
