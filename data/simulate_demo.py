#!/usr/bin/env python3
"""Writes the simulated and derived tables of demo/ from its other tables. Each run gives the same files."""

import csv
import itertools
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

DEMO = Path(__file__).parent / "demo"
SEED = 1
HYPERMUTATED_EVERY = 20
HYPERMUTATED_SITES = {"COAD": "MLH1", "UCEC": "POLE"}
SIMILAR_NEIGHBOURS = 2

# For each site: its tumors, their mean number of passengers, and the percentage that each driver hits.
SITES: dict[str, tuple[int, float, dict[str, int]]] = {
    "BRCA": (100, 4, dict(PIK3CA=35, TP53=33, CDH1=14, GATA3=13, MAP3K1=10, KMT2C=9, PTEN=6, AKT1=4,
                          MAP2K4=4, NCOR1=4, RUNX1=4, BRCA1=3, BRCA2=3, ERBB2=3, FOXA1=3, TBX3=3)),
    "COAD": (60, 7, dict(APC=75, TP53=55, KRAS=42, PIK3CA=25, FBXW7=15, SMAD4=14, BRAF=11, SOX9=11,
                         TCF7L2=9, AMER1=9, RNF43=8, NRAS=5, CTNNB1=5, SMAD2=4, ACVR2A=4)),
    "GBM": (50, 4, dict(PTEN=33, TP53=30, EGFR=26, NF1=12, PIK3R1=10, PIK3CA=10, RB1=9, ATRX=8, IDH1=6,
                        PDGFRA=5, STAG2=4)),
    "KIRC": (40, 4, dict(VHL=55, PBRM1=40, SETD2=13, BAP1=11, MTOR=8, KDM5C=6, PTEN=4, ELOC=3)),
    "LUAD": (60, 10, dict(TP53=50, KRAS=31, KEAP1=18, STK11=15, EGFR=14, NF1=11, SMARCA4=8, BRAF=8,
                          RBM10=8, ATM=8, MGA=7, RB1=5, MET=4, U2AF1=3, RIT1=2)),
    "SKCM": (45, 13, dict(BRAF=52, NRAS=28, NF1=15, TP53=15, CDKN2A=13, ARID2=13, PTEN=9, RAC1=6,
                          MAP2K1=6, KIT=4, IDH1=4)),
    "UCEC": (45, 5, dict(PTEN=62, PIK3CA=48, ARID1A=40, TP53=33, PIK3R1=30, CTNNB1=25, CTCF=20, KRAS=19,
                         FBXW7=16, PPP2R1A=14, FGFR2=13)),
}
# A tumor seldom needs two hits in one pathway, so it gets at most one driver of each of these.
EXCLUSIVE = [{"KRAS", "NRAS", "BRAF", "EGFR", "MET", "RIT1"}, {"PIK3CA", "PIK3R1", "AKT1"}, {"APC", "RNF43"}]


def read(name: str) -> list[list[str]]:
    with open(DEMO / name, newline="") as stream:
        return list(csv.reader(stream, delimiter="\t"))


def write(name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with open(DEMO / name, "w", newline="") as stream:
        csv.writer(stream, delimiter="\t", lineterminator="\n").writerows([header, *rows])


def draw_drivers(rng: random.Random, percentages: dict[str, int]) -> set[str]:
    drivers = {gene for gene, percentage in percentages.items() if rng.random() < percentage / 100}
    for group in EXCLUSIVE:
        hit = sorted(drivers & group)
        rng.shuffle(hit)
        drivers -= set(hit[1:])
    return drivers


def simulate_cohort(rng: random.Random) -> None:
    """Passengers fall on genes in proportion to their length."""
    genes, lengths = zip(*((gene, int(length)) for gene, length in read("lengths.tsv")[1:]))
    links: list[Sequence[str]] = []
    clinical: list[Sequence[str]] = []
    for site, (tumors, mean_passengers, percentages) in SITES.items():
        for number in range(1, tumors + 1):
            sample = f"{site}-{number:03}"
            altered = draw_drivers(rng, percentages)
            passengers = 1 + round(rng.gammavariate(3, mean_passengers / 3))
            if site in HYPERMUTATED_SITES and number % HYPERMUTATED_EVERY == 0:
                altered.add(HYPERMUTATED_SITES[site])
                passengers = rng.randint(120, 200)
            is_late = rng.random() < (0.65 if "TP53" in altered else 0.3)
            is_female = site in ("BRCA", "UCEC") or rng.random() < 0.45
            altered.update(rng.choices(genes, lengths, k=passengers))
            links += [(sample, gene, site) for gene in sorted(altered)]
            clinical.append((sample, "late" if is_late else "early", "female" if is_female else "male"))
    write("mutations.tsv", ["sample", "gene", "site"], links)
    write("clinical.tsv", ["sample", "stage", "sex"], clinical)


def simulate_coexpression(rng: random.Random) -> None:
    """Strong pairs within each pathway, and a few weak ones between any genes."""
    pathways = [row[2:] for row in read("pathways.gmt")]
    genes = sorted(set(itertools.chain(*pathways)))
    weights: dict[tuple[str, ...], float] = {}
    for _ in range(len(genes) // 2):
        weights[tuple(sorted(rng.sample(genes, 2)))] = rng.uniform(0.15, 0.4)
    for members in pathways:
        for gene in members:
            for partner in rng.sample([other for other in members if other != gene], 2):
                weights[tuple(sorted((gene, partner)))] = rng.uniform(0.4, 0.95)
    rows = [(*pair, f"{weight:.2f}") for pair, weight in sorted(weights.items())]
    write("coexpression.tsv", ["gene1", "gene2", "weight"], rows)


def derive_similarity(layer: str) -> None:
    """Joins each RNA to those whose cancers overlap most with its own (Jaccard)."""
    cancers: dict[str, set[str]] = {}
    for cancer, rna in read(f"cancer-{layer}.tsv")[1:]:
        cancers.setdefault(rna, set()).add(cancer)
    pairs: set[tuple[str, ...]] = set()
    for rna, own in cancers.items():
        overlaps = [(len(own & its) / len(own | its), other) for other, its in cancers.items() if other != rna]
        nearest = sorted(overlaps, reverse=True)[:SIMILAR_NEIGHBOURS]
        pairs.update(tuple(sorted((rna, other))) for overlap, other in nearest if overlap > 0)
    write(f"{layer}-{layer}.tsv", [f"{layer}1", f"{layer}2"], sorted(pairs))


if __name__ == "__main__":
    simulate_cohort(random.Random(SEED))
    simulate_coexpression(random.Random(SEED))
    derive_similarity("mirna")
    derive_similarity("lncrna")
