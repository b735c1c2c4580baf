"""MAFs with no drivers, and the ways in which people's files fall short."""

import itertools
import random
from collections import Counter
from collections.abc import Iterable

Row = dict[str, str]
Table = list[Row]

GENE, TUMOR, CLASS, CHANGE = "Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification", "HGVSp_Short"
CODING = {
    "Silent", "Missense_Mutation", "Nonstop_Mutation", "In_Frame_Del", "In_Frame_Ins", "Nonsense_Mutation",
    "Splice_Site", "Translation_Start_Site", "Frame_Shift_Del", "Frame_Shift_Ins",
}  # fmt: skip


def coding(maf: Table) -> Table:
    return [row for row in maf if row[CLASS] in CODING]


def reclassed_silent(maf: Table, generator: random.Random) -> Table:
    """The silent rows, which keep the cohort's artefacts, with classes drawn in the cohort's shares."""
    classes = [row[CLASS] for row in coding(maf)]
    return [row | {CLASS: generator.choice(classes)} for row in maf if row[CLASS] == "Silent"]


def simulated(maf: Table, lengths: dict[str, int], generator: random.Random) -> Table:
    """The cohort's tumors, burdens and classes, on genes drawn by their length times a random rate."""
    genes = list(lengths)
    bounds = list(itertools.accumulate(lengths[gene] * generator.gammavariate(5, 1) for gene in genes))
    rows = coding(maf)
    table = []
    for row, index in zip(rows, generator.choices(range(len(genes)), cum_weights=bounds, k=len(rows))):
        residue = generator.randint(1, lengths[genes[index]])
        table.append({
            GENE: genes[index], TUMOR: row[TUMOR], CLASS: row[CLASS],
            CHANGE: f"p.{generator.choice('ARNDCQEGHILKMFPSTWYV')}{residue}X",
            "Chromosome": str(1 + index % 22), "Start_Position": str(index // 22 * 200000 + 3 * residue),
        })  # fmt: skip
    return table


def on_panel(maf: Table, genes: Iterable[str]) -> Table:
    panel = set(genes)
    return [row for row in maf if row[GENE] in panel]


def without_silent(maf: Table) -> Table:
    return [row for row in maf if row[CLASS] != "Silent"]


def three_columns(maf: Table) -> Table:
    return [{column: row[column] for column in (GENE, TUMOR, CLASS)} for row in maf]


def thirty_tumors(maf: Table) -> Table:
    kept = set(sorted(Counter(row[TUMOR] for row in maf))[:30])
    return [row for row in maf if row[TUMOR] in kept]
