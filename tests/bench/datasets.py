"""The data that the benchmarks run on, and the timing of a process."""

import gzip
import os
import shlex
import shutil
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("ONCOWALK_SHARED", SOURCE.parent / "shared"))
REAL = SHARED / "data"
BUILD = Path.cwd()
ONCOWALK = BUILD / "oncowalk"
MADE = BUILD / "bench-data"


@dataclass
class Timing:
    seconds: float
    megabytes: float = 0
    processor_seconds: float = 0


def run(*command: str | Path, repeats: int = 1) -> Timing:
    """The best wall time of the whole process, with the peak memory and the processor time of that run."""
    best = Timing(float("inf"))
    for _ in range(repeats):
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert process.stderr
        notes = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{shlex.join(map(str, command))} failed:\n{notes.decode()}")
        timing = Timing(time.perf_counter() - began, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
        best = min(best, timing, key=lambda one: one.seconds)
    return best


def generate(name: str, arguments: str) -> Path:
    path = MADE / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = shlex.quote(str(MADE / "draft"))
        packer = "| gzip" if name.endswith(".gz") else ""
        subprocess.run(f"tests/bench/generate {arguments} {packer} > {draft}", shell=True, check=True)
        (MADE / "draft").rename(path)
    return path


def four_layers(times: int = 1) -> Path:
    """The size of the walk's paper, with `times` as many cancers."""
    folder, genes, cancers = f"cancers-{times}", 13000, 78 * times
    generate(f"{folder}/ppi.tsv", f"network {genes} 37000 1")
    generate(f"{folder}/pathway.tsv", f"network {genes} 250000 2")
    generate(f"{folder}/complexes.gmt", f"sets {genes} 2700 16")
    sizes = {"gene": genes, "mirna": 900, "lncrna": 700, "cancer": cancers}
    links = {"cancer-gene": 250 * times, "cancer-mirna": 5000 * times, "cancer-lncrna": 700 * times,
             "cancer-cancer": 190 * times, "mirna-gene": 7500, "mirna-lncrna": 1600, "lncrna-gene": 1400,
             "mirna-mirna": 7500, "lncrna-lncrna": 4500}
    for name, count in links.items():
        a, b = name.split("-")
        generate(f"{folder}/{name}.tsv", f"links {a} {sizes[a]} {b} {sizes[b]} {count}")
    return MADE / folder


def network(times: int = 1) -> Path:
    """The size of the heat paper's coexpression channel, with `times` as many edges."""
    return generate(f"network-{times}.tsv", f"network 4071 {210000 * times}")


def cohort(times: int = 1) -> Path:
    return generate(f"cohort-{times}.tsv", f"cohort 4071 {4086 * times} {140000 * times}")


def full_string() -> Path:
    return generate("9606.protein.links.detailed.txt.gz", "string 19600 6850000")


def dense_network() -> Path:
    """As many edges as the whole of STRING, over real gene names with their real hubs first."""
    names = MADE / "gene-names.txt"
    if not names.exists():
        with gzip.open(REAL / "tumors/string-11302.tsv.gz", "rt") as edges:
            degrees = Counter(gene for line in edges for gene in line.split("\t")[:2])
        with gzip.open(REAL / "native/string/9606.protein.info.v12.0.txt.gz", "rt") as proteins:
            genes = sorted({line.split("\t")[1] for line in proteins if not line.startswith("#")})
        MADE.mkdir(exist_ok=True)
        names.write_text("".join(f"{gene}\n" for gene in sorted(genes, key=lambda gene: -degrees[gene])))
    return generate("dense.tsv", f"dense 6900000 < {shlex.quote(str(names))}")


def registry(samples: int) -> Path:
    """A made-up panel study in GENIE's layout."""
    folder = MADE / f"registry-{samples}"
    if not folder.exists():
        draft = MADE / "draft-registry"
        shutil.rmtree(draft, ignore_errors=True)
        subprocess.run([SHARED / "prototypes/registry.py", str(samples), draft], check=True)
        draft.rename(folder)
    return folder
