#!/usr/bin/env python3
"""Redoes the figures of docs/drivers.md and docs/pathways.md.

Usage: drivers.py ONCOWALK [mafs|nulls|sites|tumors|pathways|enrich]...
The real data is taken from $ONCOWALK_SHARED.
"""

import csv
import gzip
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import null_cohorts as nulls
from null_cohorts import Table

DATA = Path(os.environ.get("ONCOWALK_SHARED", Path(__file__).resolve().parents[3] / "shared")).resolve() / "data"
COHORT = DATA / "tumors/mutations-9011.tsv.gz"
NETWORK = DATA / "tumors/string-11302.tsv.gz"
LENGTHS = DATA / "native/string/9606.protein.info.v12.0.txt.gz"
PATHWAYS = DATA / "genesets/ReactomePathways.gmt.gz"
INTOGEN = DATA / "genesets/intogen-2020-compendium.tsv.gz"
PUBLISHED = DATA / "genesets/published-driver-calls.tsv.gz"
MAFS = sorted((DATA / "mafs").glob("*.maf.gz"))
# Firehose's MAFs have older symbols than the lists of known drivers.
NEWER_SYMBOL = {"FAM123B": "AMER1", "MLL": "KMT2A", "MLL2": "KMT2D", "MLL3": "KMT2C"}
# TCGA's sites under IntOGen's names, where they differ. The matches are model-labelled.
INTOGEN_TYPE = {
    "CHOL": "CH", "COAD": "COREAD", "DLBC": "DLBCL", "KICH": "RCH", "KIRC": "RCCC", "KIRP": "RPC",
    "LAML": "AML", "LIHC": "HC", "READ": "COREAD", "SARC": "S", "STAD": "ST", "TGCT": "MGCT",
}  # fmt: skip


def read_once(path: Path) -> Table:
    with gzip.open(path, "rt") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


read = cache(read_once)


@cache
def tumors_by_site() -> dict[str, dict[str, list[str]]]:
    sites: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in read(COHORT):
        sites[row["site"]][row["sample"]].append(row["gene"])
    return dict(sorted(sites.items()))


@cache
def counts(site: str) -> Counter[str]:
    return Counter(sorted(itertools.chain(*tumors_by_site()[site].values())))


def known(site: str) -> set[str]:
    return {row["SYMBOL"] for row in read(INTOGEN) if row["CANCER_TYPE"] == INTOGEN_TYPE.get(site, site)}


def ask(commands: Iterable[str], *files: Path) -> list[Table]:
    """The tables of the commands, from one run."""
    lines = subprocess.run(
        [sys.argv[1], *files], input="\n".join(commands), capture_output=True, text=True, check=True
    ).stdout.splitlines()
    starts = [i for i, line in enumerate(lines) if line == lines[0]] + [len(lines)]
    return [list(csv.DictReader(lines[a:b], delimiter="\t")) for a, b in itertools.pairwise(starts)]


def write(path: Path, table: Table) -> Path:
    path.write_text("".join("\t".join(row) + "\n" for row in [table[0].keys(), *(row.values() for row in table)]))
    return path


def is_called(row: dict[str, str]) -> bool:
    return float(row["q"] or 1) < 0.1


def print_calls(title: str, lists: list[tuple[list[str], list[str]]]) -> None:
    """For each MAF, the ranked genes and the called ones. The constants were chosen on the first ten."""
    census = set((DATA / "genesets/census-99.txt").read_text().split())
    figures = []
    for maf, genes in zip(MAFS, lists):
        ranked, called = ({NEWER_SYMBOL.get(gene, gene) for gene in part} for part in (genes[0][:20], genes[1]))
        figures.append((len(known(maf.name.split(".")[0]) & ranked), len(census & called), len(called)))
    halves = {"chosen on": figures[:10], "held out": figures[10:], "all": figures}
    sums = {name: map(sum, zip(*half)) for name, half in halves.items()}
    print(f"{title:32}", *("{}: top 20 {:3}, Census {:3} of {:3};".format(name, *sums[name]) for name in sums))


def measure_mafs() -> None:
    def report(title: str, mafs: Iterable[Path], *files: Path) -> None:
        tables = [ask(["drivers top=300"], maf, *files)[0] for maf in mafs]
        print_calls(title, [([row["gene"] for row in t], [row["gene"] for row in t if is_called(row)]) for t in tables])

    def changed(change: Callable[[Table], Table]) -> Iterable[Path]:
        return (write(Path("changed.tsv"), change(nulls.without_silent(nulls.coding(read_once(maf))))) for maf in MAFS)

    for tool in sorted({row["tool"] for row in read(PUBLISHED)}):
        tables = [[row for row in read(PUBLISHED) if (row["tool"], row["site"] + ".maf.gz") == (tool, maf.name)] for maf in MAFS]
        print_calls(tool, [([r["gene"] for r in t], [r["gene"] for r in t if r["q_below_0.1"] == "1"]) for t in tables])
    report("with lengths and the network", MAFS, LENGTHS, NETWORK)
    report("with lengths", MAFS, LENGTHS)
    report("the MAF alone", MAFS)
    report("no silent rows", changed(list), LENGTHS, NETWORK)
    pairs = changed(lambda maf: [{"sample": row[nulls.TUMOR], "gene": row[nulls.GENE]} for row in maf])
    report("bare pairs", pairs, LENGTHS, NETWORK)


def measure_nulls() -> None:
    generator = random.Random(1)
    lengths = {row["preferred_name"]: int(row["protein_size"]) for row in read(LENGTHS)}
    wrong = nulls.wrong_lengths(lengths, generator)
    wrong_file = write(Path("wrong.tsv"), [{"gene": gene, "length": str(wrong[gene])} for gene in wrong])
    census = (DATA / "genesets/census-99.txt").read_text().split()
    with_a_call: dict[str, Counter[str]] = defaultdict(Counter)
    for path in MAFS:
        maf, panel = read_once(path), generator.sample(census, 400)
        cohorts = {"simulated": nulls.simulated(maf, lengths, generator), "real": nulls.reclassed_silent(maf, generator)}
        for kind, null in cohorts.items():
            cases: dict[str, tuple[Table, list[Path]]] = {
                "as it is": (null, [LENGTHS, NETWORK]),
                "cut to a panel": (nulls.on_panel(null, panel), [LENGTHS, NETWORK]),
                "no silent rows": (nulls.without_silent(null), [LENGTHS, NETWORK]),
                "no positions": (nulls.three_columns(null), [LENGTHS, NETWORK]),
                "30 tumors": (nulls.thirty_tumors(null), [LENGTHS, NETWORK]),
                "wrong lengths": (null, [wrong_file, NETWORK]),
                "no lengths or network": (null, []),
            }
            for case, (table, files) in cases.items():
                best = ask(["drivers top=1"], write(Path("null.maf"), table), *files)[0]
                with_a_call[case][kind] += any(map(is_called, best))
    for case, counted in with_a_call.items():
        print(f"{case:24} cohorts with a call, of {len(MAFS)}:", *(f"{kind} {counted[kind]}" for kind in counted))


def print_sum(title: str, figures: list[int]) -> None:
    print(f"{title:44} {sum(figures):4}")


def measure_sites() -> None:
    sites = list(tumors_by_site())

    def report(title: str, lists: Iterable[Iterable[str]]) -> None:
        print_sum(title, [len(known(site) & set(genes)) for site, genes in zip(sites, lists)])

    def drivers(options: str, *files: Path) -> list[list[str]]:
        tables = ask((f"drivers site={site} {options}" for site in sites), COHORT, NETWORK, *files)
        return [[row["gene"] for row in table] for table in tables]

    def rare(site: str, genes: Iterable[str], best: list[str]) -> list[str]:
        most = max(1, len(tumors_by_site()[site]) * 2 // 100)
        return [gene for gene in genes if counts(site)[gene] <= most and gene not in best][:50]

    by_count = [[gene for gene, _ in counts(site).most_common()] for site in sites]
    ranked = drivers("top=all", LENGTHS)
    best = [genes[:20] for genes in ranked]
    report("top 20 by frequency", (genes[:20] for genes in by_count))
    report("top 20 of drivers", best)
    report("  without the network", drivers("network=no", LENGTHS))
    report("  without lengths", drivers(""))
    report("  with the site loaded alone", map(drivers_alone, sites))
    report("top 50 rare genes by frequency", map(rare, sites, by_count, best))
    report("top 50 of drivers rare=yes", drivers("rare=yes top=50", LENGTHS))


def write_cohort(path: Path, sites: dict[str, dict[str, list[str]]]) -> Path:
    rows = (f"{name}\t{gene}\t{site}\n" for site in sites for name in sites[site] for gene in sites[site][name])
    path.write_text("sample\tgene\tsite\n" + "".join(rows))
    return path


def drivers_alone(site: str) -> list[str]:
    cohort = write_cohort(Path("cohort.tsv"), {site: tumors_by_site()[site]})
    return [row["gene"] for row in ask(["drivers"], cohort, NETWORK, LENGTHS)[0]]


def measure_tumors() -> None:
    """Every fifth tumor, if it has a known driver of its site altered."""
    cases = [
        (site, name, drivers)
        for site, drivers in ((site, known(site)) for site in tumors_by_site())
        for name in sorted(tumors_by_site()[site])[::5]
        if drivers & set(tumors_by_site()[site][name])
    ]
    tables = ask((f"drivers sample={name} top=1" for _, name, _ in cases), COHORT, NETWORK, LENGTHS)
    figures: dict[str, Counter[str]] = defaultdict(Counter)
    for (site, name, drivers), table in zip(cases, tables):
        commonest = max(sorted(tumors_by_site()[site][name]), key=counts(site).__getitem__)
        figures["tumors"][site] += 1
        figures["  known driver first by frequency"][site] += commonest in drivers
        figures["  known driver first in drivers"][site] += table[0]["gene"] in drivers
    for title, by_site in figures.items():
        print_sum(title, [by_site[site] for site in tumors_by_site()])


def passengers(site: str, generator: random.Random) -> dict[str, list[str]]:
    """The site's tumors and burdens, with genes drawn by protein length."""
    genes = [row["preferred_name"] for row in read(LENGTHS)]
    bounds = list(itertools.accumulate(int(row["protein_size"]) for row in read(LENGTHS)))
    return {
        name: sorted(set(generator.choices(genes, cum_weights=bounds, k=len(altered))))
        for name, altered in tumors_by_site()[site].items()
    }


def print_findings(title: str, tables: list[Table]) -> None:
    found = [sum(float(row["q"] or 1) < 0.05 for row in table) for table in tables]
    print(f"{title}: {sum(map(bool, found))} of {len(found)} runs have any q < 0.05; {sum(found)} in all")


def passenger_tables(command: str, groups: Iterable[tuple[str, ...]]) -> list[Table]:
    generator = random.Random(1)
    tables = []
    for sites in groups:
        cohort = write_cohort(Path("cohort.tsv"), {site: passengers(site, generator) for site in sites})
        try:
            tables += ask([command.format(*sites)], cohort, NETWORK, LENGTHS, PATHWAYS)
        except subprocess.CalledProcessError as refusal:  # a small site's seeds may all lie outside the network
            print(*sites, "gave no table:", refusal.stderr.splitlines()[-1])
    return tables


def measure_pathways() -> None:
    print_findings("pathways, passengers", passenger_tables("pathways fold=no top=all", zip(tumors_by_site())))


def measure_enrich() -> None:
    generator = random.Random(1)
    genes = sorted({row[column] for row in read(NETWORK) for column in ("gene1", "gene2")})
    with gzip.open(PATHWAYS, "rt") as file:
        sets = [sorted(set(line.rstrip("\n").split("\t")[2:]).intersection(genes)) for line in file]
    sets = [members for members in sets if 30 <= len(members) <= 300]

    def enrich(lists: Iterable[list[str]]) -> list[Table]:
        commands = (
            f"seeds {' '.join(map(json.dumps, seeds))}; enrich fold=no top=all seed={run}"
            for run, seeds in enumerate(lists)
        )
        return ask(commands, NETWORK, PATHWAYS)

    print_findings("enrich, random seeds", enrich(generator.sample(genes, size) for size in (5, 20, 100) * 20))
    planted = (generator.sample(members, 10) + generator.sample(genes, 10) for members in generator.sample(sets, 20))
    print_findings("enrich, 10 genes of a pathway and 10 at random", enrich(planted))
    sites = zip(tumors_by_site())
    print_findings("enrich, passengers", passenger_tables("site {}; enrich fold=no top=all", sites))


def main() -> None:
    parts: dict[str, Callable[[], None]] = {
        "mafs": measure_mafs,
        "nulls": measure_nulls,
        "sites": measure_sites,
        "tumors": measure_tumors,
        "pathways": measure_pathways,
        "enrich": measure_enrich,
    }
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(__doc__)
    if not COHORT.exists():
        print(f"skipped: {COHORT} is absent; set ONCOWALK_SHARED")
        return
    sys.argv[1] = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[2:] or parts:
            parts[name]()


if __name__ == "__main__":
    main()
