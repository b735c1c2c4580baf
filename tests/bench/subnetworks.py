#!/usr/bin/python3
"""How well `subnetworks` finds planted modules, how often it calls one where there is none, and how fast.

Run it in the build folder:    subnetworks.py [planted|nulls|passengers|speed]... [NETWORK]... [runs=N]
"""

import gzip
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import numpy as np

import datasets
import null_cohorts
from datasets import ONCOWALK, REAL

NETWORKS = {
    "ppi": REAL / "cancers/ppi.tsv",
    "biogrid-4071": REAL / "tumors/biogrid-4071.tsv.gz",
    "string-11302": REAL / "tumors/string-11302.tsv.gz",
}
SHIFTS = (1.5, 2, 3)
LONE_GENES = 90


def open_text(path: Path) -> TextIO:
    return gzip.open(path, "rt") if path.suffix == ".gz" else path.open()


class Network:
    def __init__(self, path: Path) -> None:
        partners: dict[str, set[str]] = defaultdict(set)
        with open_text(path) as lines:
            next(lines)
            for line in lines:
                a, b = line.rstrip("\n").split("\t")[:2]
                if a != b:
                    partners[a].add(b)
                    partners[b].add(a)
        self.path = path
        self.genes = sorted(partners)
        self.partners = {gene: sorted(others) for gene, others in partners.items()}
        self.degrees = np.array([len(partners[gene]) for gene in self.genes])

    def pathway_around(self, centre: str, size: int, dice: random.Random) -> set[str]:
        """Short walks out from one gene, which pass through hubs as signalling does."""
        module = {centre}
        for _ in range(100 * size):
            gene = dice.choice(self.partners[centre])
            while len(module) < size:
                module.add(gene)
                if dice.random() < 0.3:
                    break
                gene = dice.choice(self.partners[gene])
            if len(module) == size:
                break
        return module

    def complex_around(self, centre: str, size: int, dice: random.Random) -> set[str]:
        """Takes in the genes that have many edges into it and few others."""
        module = {centre}
        ties = Counter(self.partners[centre])
        while len(module) < size and (outside := [gene for gene in ties if gene not in module]):
            odds = [ties[gene] ** 3 / len(self.partners[gene]) for gene in outside]
            (gene,) = dice.choices(outside, odds)
            module.add(gene)
            ties.update(self.partners[gene])
        return module

    def three_modules(self, as_complexes: bool, dice: random.Random) -> set[str]:
        grow = self.complex_around if as_complexes else self.pathway_around
        centres = [gene for gene in self.genes if len(self.partners[gene]) >= 3]
        planted: set[str] = set()
        count = 0
        while count < 3:
            size = dice.randint(10, 50)
            module = grow(dice.choice(centres), size, dice)
            if len(module) == size and not module & planted:
                planted |= module
                count += 1
        return planted

    def null_shifts(self, kind: str, noise: np.random.Generator) -> np.ndarray:
        shifts = np.zeros(len(self.genes))
        if kind == "trend":
            return 0.3 * (np.log(self.degrees) - np.log(self.degrees).mean())
        if kind != "noise":
            odds = self.degrees / self.degrees.sum() if kind == "hubs" else None
            shifts[noise.choice(len(shifts), LONE_GENES, replace=False, p=odds)] = 3
        return shifts


def significant_genes(arguments: list[str | Path], commands: list[str]) -> list[set[str]]:
    """Each command prints one table of subnetworks."""
    script = "\n".join(commands) + "\n"
    output = subprocess.run([ONCOWALK, *arguments, "-f", "-"], input=script, text=True, capture_output=True, check=True)
    calls: list[set[str]] = []
    for row in (line.split("\t") for line in output.stdout.splitlines()):
        if row[0] == "subnetwork":
            calls.append(set())
        elif "significant" in row:
            calls[-1].update(row[3].split(","))
    assert len(calls) == len(commands)
    return calls


def calls_on_scores(network: Network, runs: Iterable[np.ndarray]) -> list[set[str]]:
    with tempfile.TemporaryDirectory() as folder:
        commands = []
        for number, scores in enumerate(runs):
            path = Path(folder, f"{number}.tsv")
            rows = (f"{gene}\t{z:.3f}\n" for gene, z in zip(network.genes, scores.tolist()))
            path.write_text("gene\tz\n" + "".join(rows))
            commands.append(f"subnetworks file={path}")
        return significant_genes(["--no-builtin", network.path], commands)


def f_measure(called: set[str], planted: set[str]) -> float:
    return 2 * len(called & planted) / (len(called) + len(planted))


def planted(name: str, runs: int) -> None:
    network, dice, noise = Network(NETWORKS[name]), random.Random(1), np.random.default_rng(1)
    for shift in SHIFTS:
        truths = [network.three_modules(run % 2 == 1, dice) for run in range(runs or 60)]
        scores = [noise.normal([shift * (gene in truth) for gene in network.genes]) for truth in truths]
        found = map(f_measure, calls_on_scores(network, scores), truths)
        high = ({gene for gene, z in zip(network.genes, run) if z > 2.6} for run in scores)
        alone = map(f_measure, high, truths)
        print(name, f"shift {shift}", f"F {statistics.mean(found):.3f}", f"z > 2.6 alone {statistics.mean(alone):.3f}", sep="\t")


def print_rate(name: str, kind: str, calls: list[set[str]]) -> None:
    print(name, kind, f"{sum(map(bool, calls))} of {len(calls)} runs have a call", sep="\t", flush=True)


def nulls(name: str, runs: int) -> None:
    network, noise = Network(NETWORKS[name]), np.random.default_rng(2)
    for kind in "noise", "scattered", "hubs", "trend":
        scores = (noise.normal(network.null_shifts(kind, noise)) for _ in range(runs or 200))
        print_rate(name, kind, calls_on_scores(network, scores))


def passengers(name: str, runs: int) -> None:
    """Real silent mutations, which keep their genes' lengths and rates, given the classes of coding ones."""
    dice = random.Random(3)
    with tempfile.TemporaryDirectory() as folder:
        commands = []
        for source in sorted(REAL.glob("mafs/*.maf.gz")):
            with open_text(source) as lines:
                header = next(lines).rstrip("\n").split("\t")
                maf = [dict(zip(header, line.rstrip("\n").split("\t"))) for line in lines]
            for _ in range(runs or 5):
                path = Path(folder, f"null{len(commands)}.maf")
                rows = ("\t".join(row.values()) + "\n" for row in null_cohorts.reclassed_silent(maf, dice))
                path.write_text("\t".join(header) + "\n" + "".join(rows))
                commands.append(f"load {path}; subnetworks; undo")
        print_rate(name, "passengers", significant_genes([NETWORKS[name]], commands))


def speed(name: str, runs: int) -> None:
    """1000 shuffles, with the loading."""
    network = NETWORKS.get(name) or datasets.dense_network()
    command = f"subnetworks file={REAL}/native/scores/mutsig_LAML_sig_genes.txt.gz"
    timing = datasets.run(ONCOWALK, network, "-c", command, repeats=runs or 5)
    print(name, f"{timing.seconds:.2f} s", f"{timing.megabytes:.0f} MB", sep="\t")


def main(words: list[str]) -> None:
    runs = next((int(word.removeprefix("runs=")) for word in words if word.startswith("runs=")), 0)
    parts = [planted, nulls, passengers, speed]
    for part in [part for part in parts if part.__name__ in words] or parts:
        names = [*NETWORKS, "dense"] if part is speed else list(NETWORKS)
        for name in [name for name in names if name in words] or names:
            part(name, runs)


if __name__ == "__main__":
    main(sys.argv[1:])
