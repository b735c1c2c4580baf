#!/usr/bin/env python3
"""Redoes the figures on the defaults in docs/findings.md.

Usage: defaults.py ONCOWALK [choose|cancers|tumors|sites]...
The real data is taken from $ONCOWALK_SHARED.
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
LINKS = DATA / "cancers/cancer-gene.tsv"
LAYERS = sorted(path for path in (DATA / "cancers").iterdir() if path != LINKS)
STRING = DATA / "tumors/string-11302.tsv.gz"
BIOGRID = DATA / "tumors/biogrid-22622.tsv.gz"
COHORT = DATA / "tumors/mutations-9011.tsv.gz"
CENSUS = set((DATA / "genesets/census-99.txt").read_text().split())

# IntOGen's cancer types as OMIM numbers; model-labelled.
INTOGEN_TYPES = {
    "ACC": 202300, "AML": 601626, "BLCA": 109800, "BLY": 113970, "BRCA": 114480, "CESC": 603956, "CM": 155601,
    "COREAD": 114500, "ESCA": 133239, "GBM": 137800, "HC": 114550, "HNSC": 275355, "LUAD": 211980,
    "MBL": 155255, "MGCT": 273300, "MM": 254500, "NB": 256700, "NHLY": 605027, "OS": 259500, "OV": 604370,
    "PAAD": 260350, "PCPG": 171300, "PRAD": 176807, "RCCC": 144700, "RPC": 605074, "SBCC": 605462,
    "ST": 137215, "THCA": 188550, "WT": 194070,
}
GENES_PER_CANCER = 6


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


def commonest_outsider(lists: Lists) -> tuple[str, float]:
    outsiders = Counter(gene for genes in lists.values() for gene in genes if gene not in CENSUS)
    gene, count = outsiders.most_common(1)[0] if outsiders else ("none", 0)
    return gene, count / len(lists)


def describe_cancers(files: list[Path], setup: str) -> str:
    measured, predicted = ask(files, ["eval", "predict top=10"], setup)
    lists = lists_of(predicted, "cancer")
    gene, share = commonest_outsider(lists)
    return (f"auc {measured[0]['auc']}\tshared {mean_shared(lists):.2f}\tCensus {census_share(lists):.0%}\t"
            f"{gene} in {share:.0%} of {len(lists)}")


def write_intogen_links(path: Path, seed: int) -> None:
    """A few drivers of each cancer, as OMIM has, with none of the links that the defaults are tested on."""
    tested = {(row["cancer"], row["gene"]) for row in parse(LINKS.read_text())}
    genes: dict[str, set[str]] = defaultdict(set)
    for row in parse(gzip.decompress((DATA / "genesets/intogen-2020-compendium.tsv.gz").read_bytes()).decode()):
        cancer = f"OMIM:{INTOGEN_TYPES.get(row['CANCER_TYPE'])}"
        if row["CANCER_TYPE"] in INTOGEN_TYPES and (cancer, row["SYMBOL"]) not in tested:
            genes[cancer].add(row["SYMBOL"])
    draw = random.Random(seed)
    rows = [f"{cancer}\t{gene}\n" for cancer, own in sorted(genes.items())
            for gene in draw.sample(sorted(own), min(len(own), GENES_PER_CANCER))]
    path.write_text("cancer\tgene\n" + "".join(rows))


def choose() -> None:
    """The settings among which the defaults were chosen, on three draws of IntOGen's links."""
    settings = [f"alpha={alpha} eta={eta}" for alpha in (0.1, 0.2, 0.3, 0.4, 0.5, 0.9)
                for eta in ("0.25,0.25,0.25,0.25", "0.6,0.1,0.05,0.25", "0.7,0.05,0.05,0.2", "0.85,0.05,0,0.1")]
    settings.sort(key=lambda setting: setting.split()[1])
    figures: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    for seed in range(3):
        with tempfile.TemporaryDirectory() as folder:
            links = Path(folder) / "intogen.tsv"
            write_intogen_links(links, seed)
            linked = {row["cancer"] for row in parse(links.read_text())}
            commands = [command for setting in settings for command in (f"set {setting}; eval", "predict top=10")]
            tables = ask([*LAYERS, links], commands, "model trwr")
        for setting, measured, predicted in zip(settings, tables[::2], tables[1::2]):
            lists = lists_of([row for row in predicted if row["cancer"] in linked], "cancer")
            figures[setting].append((float(measured[0]["auc"]), mean_shared(lists), commonest_outsider(lists)[1],
                                     census_share(lists)))
    print("setting\tauc\tshared\tcommonest gene outside the Census\tCensus")
    for setting, draws in figures.items():
        print(setting, *(f"{statistics.mean(column):.3f}" for column in zip(*draws)), sep="\t")


def cancers() -> None:
    others = [path for path in LAYERS if path.name not in ("ppi.tsv", "pathway.tsv")]
    for name, layers in ("HPRD and pathways", LAYERS), ("STRING", [*others, STRING]), ("BioGRID", [*others, BIOGRID]):
        for label, setup in ("paper", "reset paper"), ("default", "model trwr"):
            print(name, label, describe_cancers([*layers, LINKS], setup), sep="\t")


def describe_tumors(by_site: dict[str, Lists]) -> str:
    leads = {site: Counter(genes[0] for genes in lists.values()).most_common(1)[0] for site, lists in by_site.items()}
    shares = {site: leads[site][1] / len(lists) for site, lists in by_site.items()}
    over = [f"{site} {leads[site][0]} {share:.0%}" for site, share in shares.items() if share > 0.25]
    everyone = {sample: genes for lists in by_site.values() for sample, genes in lists.items()}
    return (f"Census {census_share(everyone):.1%}\tmedian lead {statistics.median(shares.values()):.0%}\t"
            f"one gene leads over a quarter in {len(over)} of {len(shares)}: {', '.join(over)}")


def tumors() -> None:
    for network in STRING, BIOGRID:
        for weights in "equal", "drivers":
            command = f"predict top=10 weights={weights}"
            [table] = ask([network, COHORT], [command])
            by_site = {site: lists_of([row for row in table if row["site"] == site], "sample")
                       for site in sorted({row["site"] for row in table})}
            print(network.name, "pairs", weights, describe_tumors(by_site), sep="\t")
            by_site = {maf.name.split(".")[0]: lists_of(ask([network, maf], [command])[0], "sample")
                       for maf in sorted((DATA / "mafs").iterdir())}
            print(network.name, "MAFs", weights, describe_tumors(by_site), sep="\t")


def sites() -> None:
    for network in STRING, BIOGRID:
        seeds: Lists = {}
        candidates: Lists = {}
        for maf in sorted((DATA / "mafs").iterdir()):
            own, ranked = ask([network, maf], ["seeds", "rank top=10 known=no"], "site all")
            seeds[maf.name] = [row["gene"] for row in own]
            candidates[maf.name] = [row["gene"] for row in ranked]
        print(network.name, f"seeds: median {statistics.median(map(len, seeds.values()))}",
              f"Census {census_share(seeds):.0%}", f"first 10 candidates: Census {census_share(candidates):.0%}",
              f"shared {mean_shared(candidates):.2f}", sep="\t")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (choose, cancers, tumors, sites)}
    for name in sys.argv[2:] or parts:
        parts[name]()
