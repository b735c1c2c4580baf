#!/usr/bin/env python3
"""Writes the simulated and derived tables of demo/ from its other tables. Each run gives the same files."""

import csv
import itertools
import math
import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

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
# Subtypes: a share of a site's tumors, each with drivers of its own at these percentages, and none of the
# other subtype's.
SUBTYPES: dict[str, list[tuple[float, dict[str, int]]]] = {
    "BRCA": [(0.35, dict(TP53=95, RB1=45, BRCA1=25)), (0.65, dict(PIK3CA=75, CDH1=35, GATA3=30, MAP3K1=25))],
    "GBM": [(0.4, dict(IDH1=95, ATRX=85, TP53=85)), (0.6, dict(EGFR=70, PTEN=65, NF1=20))],
}
# One gene of this complex is hit in a share of these sites' tumors, so that most of its genes are rare drivers.
COMPLEX = ["ARID1A", "ARID1B", "ARID2", "PBRM1", "SMARCA4", "SMARCB1", "SMARCC1"]
COMPLEX_SHARES = dict(KIRC=0.4, LUAD=0.6, SKCM=0.3, UCEC=0.3)

# The changes that most often activate an oncogene, the commoner ones repeated. Other drivers are truncated.
HOTSPOTS: dict[str, str] = dict(
    AKT1="E17K", BRAF="V600E V600E V600E V600E V600K G469A", CTNNB1="S37F S37C S33C D32Y T41A S45F",
    EGFR="L858R L858R L858R G719A L861Q", ERBB2="L755S V777L S310F", FBXW7="R465C R465H R505C R479Q",
    FGFR2="S252W S252W N549K", FOXA1="I176M S250F", IDH1="R132H R132H R132C", KIT="L576P K642E",
    KRAS="G12D G12D G12V G12V G12C G12C G13D Q61H", MAP2K1="P124S P124L", MET="D1010N", MTOR="S2215Y L1460P",
    NRAS="Q61R Q61R Q61K Q61L G12D", PDGFRA="D842V", PIK3CA="H1047R H1047R H1047R E545K E545K E542K N345K R88Q",
    POLE="P286R V411L", PPP2R1A="P179R P179R R183W S256F", RAC1="P29S", RIT1="M90I", U2AF1="S34F",
    TP53="R175H R175H R248Q R248W R273H R273C R282W G245S Y220C R249S")
GLIOMA_EGFR = "A289V A289V A289T G598V R108K"
# The share of a driver's alterations that are of another class than a point mutation.
REARRANGED: dict[tuple[str, str], tuple[str, float]] = {
    ("BRCA", "ERBB2"): ("Amplification", 0.8), ("GBM", "EGFR"): ("Amplification", 0.5),
    ("GBM", "PDGFRA"): ("Amplification", 0.7), ("LUAD", "MET"): ("Amplification", 0.6),
    ("GBM", "PTEN"): ("Deletion", 0.25), ("GBM", "RB1"): ("Deletion", 0.3), ("BRCA", "PTEN"): ("Deletion", 0.4),
    ("SKCM", "CDKN2A"): ("Deletion", 0.6), ("COAD", "SMAD4"): ("Deletion", 0.25),
    ("SKCM", "BRAF"): ("Fusion", 0.1), ("LUAD", "BRAF"): ("Fusion", 0.3), ("UCEC", "FGFR2"): ("Fusion", 0.2)}
PASSENGER_CLASSES = dict(Missense=86, Nonsense=6, Frameshift=4, Splice=3, In_Frame=1)
SUPPRESSOR_CLASSES = dict(Missense=20, Nonsense=35, Frameshift=33, Splice=12)
SILENT_PER_PASSENGER = 0.35
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"

MEDIAN_MONTHS = dict(BRCA=150, COAD=100, GBM=18, KIRC=110, LUAD=75, SKCM=90, UCEC=160)
HAZARD_RATIOS = dict(late=2.2, TP53=1.6, STK11=2.0, KEAP1=1.8, BAP1=2.0, IDH1=0.4, POLE=0.2)
LONGEST_FOLLOW_UP = 120


class Tumor(NamedTuple):
    sample: str
    site: str
    stage: str
    sex: str
    drivers: set[str]
    passengers: list[str]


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


def draw_tumors(rng: random.Random, lengths: dict[str, int]) -> list[Tumor]:
    """Passengers fall on genes in proportion to their length."""
    tumors: list[Tumor] = []
    for site, (count, mean_passengers, percentages) in SITES.items():
        for number in range(1, count + 1):
            drivers = draw_drivers(rng, percentages)
            burden = 1 + round(rng.gammavariate(3, mean_passengers / 3))
            if site in HYPERMUTATED_SITES and number % HYPERMUTATED_EVERY == 0:
                drivers.add(HYPERMUTATED_SITES[site])
                burden = rng.randint(120, 200)
            stage = "late" if rng.random() < (0.65 if "TP53" in drivers else 0.3) else "early"
            sex = "female" if site in ("BRCA", "UCEC") or rng.random() < 0.45 else "male"
            passengers = rng.choices(list(lengths), list(lengths.values()), k=burden)
            tumors.append(Tumor(f"{site}-{number:03}", site, stage, sex, drivers, passengers))
    return tumors


def add_structure(rng: random.Random, tumors: list[Tumor]) -> None:
    for tumor in tumors:
        if tumor.site in SUBTYPES:
            shares, subtypes = zip(*SUBTYPES[tumor.site])
            tumor.drivers.difference_update(*subtypes)
            tumor.drivers.update(draw_drivers(rng, rng.choices(subtypes, shares)[0]))
        if rng.random() < COMPLEX_SHARES.get(tumor.site, 0) and tumor.drivers.isdisjoint(COMPLEX):
            tumor.drivers.add(rng.choice(COMPLEX))


def draw_class(rng: random.Random, weights: dict[str, int]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def draw_change(rng: random.Random, gene: str, length: int, variant_class: str) -> str:
    """At any residue. The protein's sequence is made up, but is the same in every tumor."""
    residue = rng.randint(2, length)
    old = random.Random(f"{gene} {residue}").choice(AMINO_ACIDS)
    if variant_class == "Splice":
        return f"X{residue}_splice"
    endings = dict(Missense=rng.choice(AMINO_ACIDS.replace(old, "")), Silent="=", Nonsense="*", Frameshift="fs",
                   In_Frame="del")
    return f"{old}{residue}{endings[variant_class]}"


def draw_driver_variant(rng: random.Random, site: str, gene: str, length: int) -> tuple[str, str]:
    """Its class and its protein change."""
    other_class, share = REARRANGED.get((site, gene), ("", 0))
    if rng.random() < share:
        return other_class, ""
    hotspots = GLIOMA_EGFR if (site, gene) == ("GBM", "EGFR") else HOTSPOTS.get(gene)
    if hotspots and (gene not in ("TP53", "FBXW7") or rng.random() < 0.6):
        return "Missense", rng.choice(hotspots.split())
    variant_class = draw_class(rng, SUPPRESSOR_CLASSES)
    return variant_class, draw_change(rng, gene, length, variant_class)


def locus(lengths: dict[str, int], gene: str, change: str) -> tuple[str, str]:
    """Made up: the genes are dealt out to the chromosomes in turn, and have no introns."""
    residue = re.search(r"\d+", change)
    if not residue:
        return "", ""
    place, chromosome = divmod(list(lengths).index(gene), 22)
    return str(chromosome + 1), str(5_000_000 * place + 3 * int(residue[0]))


def simulate_variants(rng: random.Random, tumors: list[Tumor], lengths: dict[str, int]) -> None:
    rows: list[Sequence[str]] = []
    for tumor in tumors:
        variants = [(gene, *draw_driver_variant(rng, tumor.site, gene, lengths[gene]))
                    for gene in sorted(tumor.drivers)]
        classes = [(gene, draw_class(rng, PASSENGER_CLASSES)) for gene in tumor.passengers]
        silent = sum(rng.random() < SILENT_PER_PASSENGER for _ in tumor.passengers)
        classes += [(gene, "Silent") for gene in rng.choices(list(lengths), list(lengths.values()), k=silent)]
        variants += [(gene, name, draw_change(rng, gene, lengths[gene], name)) for gene, name in classes]
        rows += [(tumor.sample, gene, tumor.site, name, change, *locus(lengths, gene, change))
                 for gene, name, change in sorted(variants)]
    write("mutations.tsv", ["sample", "gene", "site", "Variant_Classification", "Protein_Change", "Chromosome",
                            "Start_Position"], rows)


def simulate_patients(rng: random.Random, tumors: list[Tumor]) -> None:
    """Hazards are constant and proportional, and follow-up ends at random."""
    rows: list[Sequence[str]] = []
    for tumor in tumors:
        ratio = math.prod(HAZARD_RATIOS.get(factor, 1) for factor in [tumor.stage, *sorted(tumor.drivers)])
        death = rng.expovariate(ratio * math.log(2) / MEDIAN_MONTHS[tumor.site])
        follow_up = rng.uniform(12, LONGEST_FOLLOW_UP)
        status = "1:DECEASED" if death <= follow_up else "0:LIVING"
        age = round(rng.triangular(28, 90, 64))
        rows.append((tumor.sample, tumor.stage, tumor.sex, str(age), f"{min(death, follow_up) + 0.1:.1f}", status))
    write("clinical.tsv", ["sample", "stage", "sex", "age", "OS_MONTHS", "OS_STATUS"], rows)


def simulate_cohort() -> None:
    lengths = {gene: int(length) for gene, length in read("lengths.tsv")[1:]}
    tumors = draw_tumors(random.Random(SEED), lengths)
    add_structure(random.Random(SEED + 3), tumors)
    simulate_variants(random.Random(SEED + 1), tumors, lengths)
    simulate_patients(random.Random(SEED + 2), tumors)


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
    simulate_cohort()
    simulate_coexpression(random.Random(SEED))
    derive_similarity("mirna")
    derive_similarity("lncrna")
