#!/usr/bin/env python3
"""Redoes the figures of docs/drivers.md and docs/pathways.md.

Usage: drivers.py ONCOWALK [mafs|outside|subsets|nulls|chances|sites|pathways|enrich]...
The real data is taken from $ONCOWALK_SHARED.
"""

import bisect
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
import planted_drivers as planted
from null_cohorts import Table

DATA = Path(os.environ.get("ONCOWALK_SHARED", Path(__file__).resolve().parents[3] / "shared")).resolve() / "data"
COHORT = DATA / "tumors/mutations-9011.tsv.gz"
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
    rows = planted.builtin("intogen-2020.tsv.gz")
    return {row["SYMBOL"] for row in rows if row["CANCER_TYPE"] == INTOGEN_TYPE.get(site, site)}


def prior_without(site: str) -> str:
    """The option that leaves the site's own type of cancer out of the prior."""
    rows = [row for row in planted.builtin("intogen-2020.tsv.gz") if row["CANCER_TYPE"] != INTOGEN_TYPE.get(site, site)]
    return f"prior={write(Path(f'without-{site}.tsv'), rows)}"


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


def print_calls(title: str, tables: Iterable[tuple[str, Table]]) -> None:
    """From each cohort's site and table."""
    census = set((DATA / "genesets/census-99.txt").read_text().split())
    figures = []
    for site, table in tables:
        genes = [NEWER_SYMBOL.get(row["gene"], row["gene"]) for row in table]
        called = {gene for gene, row in zip(genes, table) if is_called(row)}
        figures.append((len(known(site) & set(genes[:20])), len(census & called), len(called)))
    print("{:28} the type's drivers in the top 20s {:3}; Census genes {:3} of {:3} calls".format(title, *map(sum, zip(*figures))))


def measure_cohorts(cohorts: list[tuple[str, Path]]) -> None:
    tables = [(site, ask([f"drivers top=300 {prior_without(site)}", "drivers top=300 prior=none"], maf)) for site, maf in cohorts]
    print_calls("own type left out of prior", ((site, both[0]) for site, both in tables))
    print_calls("no prior", ((site, both[1]) for site, both in tables))


def measure_mafs() -> None:
    sites = [maf.name.split(".")[0] for maf in MAFS]
    for tool in sorted({row["tool"] for row in read(PUBLISHED)}):
        rows = [row | {"q": "0" if row["q_below_0.1"] == "1" else "1"} for row in read(PUBLISHED) if row["tool"] == tool]
        print_calls(tool, ((site, [row for row in rows if row["site"] == site]) for site in sites))
    measure_cohorts(list(zip(sites, MAFS)))
    changes: dict[str, Callable[[Table], Table]] = {
        "no silent rows": nulls.without_silent,
        "no positions": nulls.three_columns,
        "30 tumors": nulls.thirty_tumors,
    }
    for title, change in changes.items():
        files = (write(Path("changed.maf"), change(nulls.coding(read_once(maf)))) for maf in MAFS)
        print_calls(title, ((s, ask([f"drivers top=300 {prior_without(s)}"], file)[0]) for s, file in zip(sites, files)))


def measure_outside() -> None:
    with (DATA / "outside/index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    measure_cohorts([(row["intogen_type"], DATA / f"outside/{row['name']}.maf.gz") for row in rows])


def measure_subsets() -> None:
    """Whether the calls in half of a cohort's tumors stay when the other half joins them."""
    lost: Counter[bool] = Counter()
    calls: Counter[bool] = Counter()
    for maf in MAFS:
        rows = read_once(maf)
        half = set(sorted({row[nulls.TUMOR] for row in rows})[::2])
        part = write(Path("half.maf"), [row for row in rows if row[nulls.TUMOR] in half])
        whole = {row["gene"] for row in ask(["drivers top=300"], maf)[0] if is_called(row)}
        for row in filter(is_called, ask(["drivers top=300"], part)[0]):
            calls[float(row["q"]) < 0.001] += 1
            lost[float(row["q"]) < 0.001] += row["gene"] not in whole
    print(f"lost: {lost[True]} of {calls[True]} calls at q < 0.001, and {lost[False]} of {calls[False]} weaker ones")


def measure_nulls() -> None:
    generator = random.Random(1)
    census = (DATA / "genesets/census-99.txt").read_text().split()
    with_a_call: dict[str, Counter[str]] = defaultdict(Counter)
    for path in MAFS:
        maf, panel = read_once(path), generator.sample(census, 400)
        cohorts = {
            "simulated": nulls.simulated(maf, planted.lengths(), generator),
            "real": nulls.reclassed_silent(maf, generator),
        }
        for kind, null in cohorts.items():
            cases = {
                "as it is": null,
                "cut to a panel": nulls.on_panel(null, panel),
                "no silent rows": nulls.without_silent(null),
                "no positions": nulls.three_columns(null),
                "30 tumors": nulls.thirty_tumors(null),
            }
            for case, table in cases.items():
                best = ask(["drivers top=1"], write(Path("null.maf"), table))[0] if table else []
                with_a_call[case][kind] += any(map(is_called, best))
    for case, counted in with_a_call.items():
        print(f"{case:24} cohorts with a call, of {len(MAFS)}:", *(f"{kind} {counted[kind]}" for kind in counted))


def measure_chances() -> None:
    generator = random.Random(1)
    bins: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for tumors, is_panel in [(30, False)] * 6 + [(200, False), (1000, False), (200, True), (3000, True)] * 2:
        maf = planted.cohort(tumors, is_panel, generator)
        truth = {(row[nulls.TUMOR], row[nulls.GENE], row[nulls.CHANGE][2:]) for row in maf if row["drives"] == "1"}
        names = sorted({row[nulls.TUMOR] for row in nulls.without_silent(maf)})[:200]
        for name, table in zip(names, ask((f"drivers sample={name}" for name in names), write(Path("planted.maf"), maf))):
            for row in table:
                place = bisect.bisect([0.05, 0.2, 0.4, 0.6, 0.8, 0.95], float(row["chance"]))
                bins[place].append((float(row["chance"]), (name, row["gene"], row["change"]) in truth))
    for _, cases in sorted(bins.items()):
        chance, drive = (sum(values) / len(cases) for values in zip(*cases))
        print(f"chance {chance:.3f}: {drive:.3f} of {len(cases)} alterations were planted")


def measure_sites() -> None:
    """Bare pairs of sample and gene."""
    sites = list(tumors_by_site())
    print_calls("by frequency", ((s, [{"gene": gene, "q": ""} for gene, _ in counts(s).most_common(20)]) for s in sites))
    print_calls("own type left out of prior", zip(sites, ask((f"drivers site={s} {prior_without(s)}" for s in sites), COHORT)))
    print_calls("no prior", zip(sites, ask((f"drivers site={site} prior=none" for site in sites), COHORT)))


def write_cohort(path: Path, sites: dict[str, dict[str, list[str]]]) -> Path:
    rows = (f"{name}\t{gene}\t{site}\n" for site in sites for name in sites[site] for gene in sites[site][name])
    path.write_text("sample\tgene\tsite\n" + "".join(rows))
    return path


def passengers(site: str, generator: random.Random) -> dict[str, list[str]]:
    """The site's tumors and burdens, with genes drawn by protein length."""
    genes = list(planted.lengths())
    bounds = list(itertools.accumulate(planted.lengths().values()))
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
            tables += ask([command.format(*sites)], cohort)
        except subprocess.CalledProcessError as refusal:  # a small site's seeds may all lie outside the network
            print(*sites, "gave no table:", refusal.stderr.splitlines()[-1])
    return tables


def measure_pathways() -> None:
    print_findings("pathways, passengers", passenger_tables("pathways fold=no top=all", zip(tumors_by_site())))


def measure_enrich() -> None:
    generator = random.Random(1)
    linked = {gene for row in planted.builtin("string.tsv.gz") for gene in itertools.islice(row.values(), 2)}
    genes = sorted(linked.intersection(planted.lengths()))
    with gzip.open(planted.BUILTIN / "reactome.gmt.gz", "rt") as file:
        sets = [sorted(set(line.rstrip("\n").split("\t")[2:]).intersection(genes)) for line in file]
    sets = [members for members in sets if 30 <= len(members) <= 300]

    def enrich(lists: Iterable[list[str]]) -> list[Table]:
        commands = (
            f"seeds {' '.join(map(json.dumps, seeds))}; enrich fold=no top=all seed={run}"
            for run, seeds in enumerate(lists)
        )
        return ask(commands)

    print_findings("enrich, random seeds", enrich(generator.sample(genes, size) for size in (5, 20, 100) * 20))
    mixed = (generator.sample(members, 10) + generator.sample(genes, 10) for members in generator.sample(sets, 20))
    print_findings("enrich, 10 genes of a pathway and 10 at random", enrich(mixed))
    sites = zip(tumors_by_site())
    print_findings("enrich, passengers", passenger_tables("site {}; enrich fold=no top=all", sites))


def main() -> None:
    parts: dict[str, Callable[[], None]] = {
        "mafs": measure_mafs,
        "outside": measure_outside,
        "subsets": measure_subsets,
        "nulls": measure_nulls,
        "chances": measure_chances,
        "sites": measure_sites,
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
