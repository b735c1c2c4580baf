"""Made-up cohorts in which it is known which mutations drive, and which are passengers."""

import csv
import gzip
import itertools
import random
from collections import Counter
from functools import cache
from pathlib import Path

from null_cohorts import CHANGE, CLASS, GENE, TUMOR, Row, Table

BUILTIN = Path(__file__).resolve().parents[2] / "data/builtin"
PASSENGER_CLASSES = {"Silent": 25, "Missense_Mutation": 65, "Nonsense_Mutation": 7, "Frame_Shift_Del": 3}
DRIVERS, KNOWN_DRIVERS = 30, 20


@cache
def builtin(name: str) -> Table:
    with gzip.open(BUILTIN / name, "rt") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def lengths() -> dict[str, int]:
    return {row["gene"]: int(row["length"]) for row in reversed(builtin("mane.tsv.gz"))}


def mutation(tumor: int, gene: str, kind: str, residue: int, drives: bool) -> Row:
    ending = {"Silent": "=", "Missense_Mutation": "V", "Nonsense_Mutation": "*", "Frame_Shift_Del": "fs"}[kind]
    return {GENE: gene, TUMOR: f"T{tumor}", CLASS: kind, CHANGE: f"p.A{residue}{ending}", "drives": str(int(drives))}


def driver_rows(gene: str, is_oncogene: bool, tumors: int, generator: random.Random) -> Table:
    """In 0.5 to 30% of the tumors. Oncogenes have two hotspots, and suppressors are mostly truncated."""
    share = 0.005 * 60 ** generator.random() ** 2
    hotspots = [generator.randint(1, lengths()[gene]) for _ in range(2)]
    rows = []
    for tumor in (tumor for tumor in range(tumors) if generator.random() < share):
        typical, residue = generator.random() < 0.75, generator.randint(1, lengths()[gene])
        if is_oncogene and typical:
            residue = hotspots[generator.random() < 0.25]
        rows.append(mutation(tumor, gene, "Nonsense_Mutation" if typical and not is_oncogene else "Missense_Mutation", residue, True))
    return rows


def cohort(tumors: int, is_panel: bool, generator: random.Random) -> Table:
    """Known drivers are drawn as often as IntOGen's cohorts have them. A panel has 400 genes."""
    findings = [row for row in builtin("intogen-2020.tsv.gz") if row["SYMBOL"] in lengths()]
    drivers = {row["SYMBOL"]: row["ROLE"] == "Act" for row in generator.sample(findings, KNOWN_DRIVERS)}
    genes = list(lengths())
    drivers |= {gene: generator.random() < 0.5 for gene in generator.sample(genes, DRIVERS - KNOWN_DRIVERS)}
    bounds = list(itertools.accumulate(lengths()[gene] * generator.gammavariate(5, 1) for gene in genes))
    rows = [row for gene in drivers for row in driver_rows(gene, drivers[gene], tumors, generator)]
    for tumor in range(tumors):
        count = int(generator.lognormvariate(4.2, 0.9)) + 3
        kinds = generator.choices(list(PASSENGER_CLASSES), list(PASSENGER_CLASSES.values()), k=count)
        for gene, kind in zip(generator.choices(genes, cum_weights=bounds, k=count), kinds):
            rows.append(mutation(tumor, gene, kind, generator.randint(1, lengths()[gene]), False))
    if is_panel:
        panel = {*drivers, *(gene for gene, _ in Counter(row["SYMBOL"] for row in findings).most_common(380))}
        return [row for row in rows if row[GENE] in panel and row[CLASS] != "Silent"]
    return rows
