#!/usr/bin/env python3
"""Redoes the figures on the default rankings in docs/findings.md.

Usage: defaults.py ONCOWALK [cancers|lists|sites|tumors]... [KEY=VALUE...]
The real data is taken from $ONCOWALK_SHARED. Settings change the row "default".
"""

import csv
import gzip
import io
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

Table = list[dict[str, str]]
Lists = dict[str, list[str]]

DATA = Path(os.environ.get("ONCOWALK_SHARED", Path(__file__).resolve().parents[3] / "shared")).resolve() / "data"
NETWORKS = {"built-in": [], "without text mining": [DATA / "tumors/string12-no-textmining.tsv.gz"]}
CENSUS = set((DATA / "genesets/census-99.txt").read_text().split())
PLAIN = "set damping=0 evidence=0"
DEFAULT = "; ".join(["reset", *(f"set {word}" for word in sys.argv[2:] if "=" in word)])

# TCGA's codes that differ from IntOGen's; model-labelled.
INTOGEN_TYPES = {"CHOL": "CH", "COAD": "COREAD", "DLBC": "DLBCL", "KICH": "RCH", "KIRP": "RPC", "LAML": "AML",
                 "SARC": "S", "TGCT": "MGCT"}


def ask(files: list[Path], commands: list[str], setup: str = "") -> list[Table]:
    with tempfile.TemporaryDirectory() as folder:
        script = "\n".join([setup] + [f"{command} > {folder}/{i}.tsv" for i, command in enumerate(commands)])
        done = subprocess.run([sys.argv[1], *files, "-f", "-"], input=script, text=True, capture_output=True)
        if done.returncode:
            raise SystemExit(done.stderr)
        return [parse(Path(f"{folder}/{i}.tsv").read_text()) for i in range(len(commands))]


def parse(text: str) -> Table:
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def lists_of(table: Table, subject: str) -> Lists:
    lists: Lists = defaultdict(list)
    for row in table:
        lists[row[subject]].append(row["gene"])
    return lists


def census_share(lists: Lists) -> float:
    return statistics.mean(gene in CENSUS for genes in lists.values() for gene in genes)


def mean_shared(lists: Lists) -> float:
    return statistics.mean(len(set(a) & set(b)) for a, b in itertools.combinations(lists.values(), 2))


def genes_of(table: Table) -> list[str]:
    return [row["gene"] for row in table]


def drivers_by_type() -> dict[str, set[str]]:
    drivers: dict[str, set[str]] = defaultdict(set)
    for row in parse(gzip.decompress((DATA / "open/intogen-2020.tsv.gz").read_bytes()).decode()):
        drivers[row["CANCER_TYPE"]].add(row["SYMBOL"])
    return drivers


def describe_cancers(files: list[Path], setup: str) -> str:
    measured, predicted, listed = ask(files, ["eval", "predict top=10", "cancer"], f"model trwr; {setup}")
    largest = [row["cancer"] for row in sorted(listed, key=lambda row: -int(row["genes"]))[:10]]
    lists = lists_of(predicted, "cancer")
    reasons = ask(files, [f"cancer {cancer}; why {gene} top=1" for cancer in largest for gene in lists[cancer][:3]],
                  f"model trwr; {setup}")
    return (f"auc {measured[0]['auc']} (degree {measured[1]['auc']})\tshared {mean_shared(lists):.2f}\t"
            f"Census {census_share(lists):.0%}\t"
            f"one seed {sum(float(why[0]['share']) > 0.8 for why in reasons)} of {len(reasons)}")


def cancers() -> None:
    """One seed: how many of the ten largest cancers' first three candidates owe over 80% to it."""
    for name, files in {"the paper's layers": sorted((DATA / "cancers").iterdir()), **NETWORKS}.items():
        for label, setup in ("undamped", PLAIN), ("default", DEFAULT):
            print(name, label, describe_cancers(files, setup), sep="\t")


def lists() -> None:
    """From a random half of each cancer type's drivers, how many of the others are among the first 20."""
    for name, files in {**NETWORKS, "CPDB": [DATA / "benchmark/cpdb.tsv.gz"]}.items():
        [by_degree] = ask(files, ["cancer breast cancer; model degree; rank top=all known=yes"])
        linked = [row["gene"] for row in by_degree if float(row["score"]) > 0]
        types = [sorted(own & set(linked)) for _, own in sorted(drivers_by_type().items())]
        draw = random.Random(1)
        trials = [(own, draw.sample(own, len(own) // 2)) for _ in range(5) for own in types if len(own) >= 8]
        found = {"degree": [[gene for gene in linked[:200] if gene not in half][:20] for _, half in trials]}
        for label, setup in ("undamped", PLAIN), ("default", DEFAULT):
            commands = [f"seeds {' '.join(half)}; rank top=20" for _, half in trials]
            found[label] = [genes_of(table) for table in ask(files, commands, setup)]
        print(name, *(f"{label} {sum(len(set(own) & set(top)) for (own, _), top in zip(trials, tops)) / 5:.0f}"
                      for label, tops in found.items()), sep="\t")


def cohorts(folder: str) -> dict[Path, str]:
    """Each MAF with its cancer type in IntOGen."""
    types = INTOGEN_TYPES | {row["name"]: row["intogen_type"]
                             for row in parse((DATA / "outside/index.tsv").read_text())}
    names = {maf: maf.name.split(".")[0] for maf in sorted((DATA / folder).glob("*.maf.gz"))}
    return {maf: types.get(name, name) for maf, name in names.items()}


def sites() -> None:
    """How many of the type's drivers are among the first 20 genes that are no seeds, summed over the cohorts."""
    drivers = drivers_by_type()
    setups = {"plain": PLAIN, "damped": f"{DEFAULT}; set evidence=0", "evidence alone": f"{DEFAULT}; set gamma=0",
              "default": DEFAULT}
    for (name, files), folder in itertools.product(NETWORKS.items(), ("mafs", "outside")):
        found: Counter[str] = Counter()
        for maf, cancer_type in cohorts(folder).items():
            seeds, *tables = ask([*files, maf], ["seeds", *(f"{setup}; rank top=20 known=no"
                                                            for setup in setups.values())], "site all")
            shares = " ".join(f"{row['gene']}={float(row['weight']) ** 2}" for row in seeds)
            tables += ask([*files, maf], ["rank top=20"], f"{PLAIN}; seeds {shares}")
            found.update({label: len(drivers[cancer_type] & set(genes_of(table)))
                          for label, table in zip([*setups, "plain, by shares"], tables)})
        print(name, folder, *(f"{label} {count}" for label, count in found.items()), sep="\t")


def tumors() -> None:
    """Means over the cohorts, for the first ten candidates of each tumor."""
    setups = {"plain": PLAIN, "default": DEFAULT}
    for (name, files), folder in itertools.product(NETWORKS.items(), ("mafs", "outside")):
        tables = [ask([*files, maf], [f"{setup}; predict top=10" for setup in setups.values()], "model heat")
                  for maf in cohorts(folder)]
        for label, column in zip(setups, zip(*tables)):
            by_cohort = [lists_of(table, "sample") for table in column]
            print(name, folder, label, f"Census {statistics.mean(map(census_share, by_cohort)):.0%}",
                  f"shared {statistics.mean(map(mean_shared, by_cohort)):.1f}", sep="\t")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cancers, lists, sites, tumors)}
    for part_name in [word for word in sys.argv[2:] if "=" not in word] or parts:
        parts[part_name]()
