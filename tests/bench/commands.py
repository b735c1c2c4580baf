"""`make bench-commands`: every command on small, real, large and awkward data, to find the outliers.

Arguments pick the way in (batch, repl or screen) and the data by name. A cell is the seconds of one command
in a fresh process, loading apart, and for batch the process's peak megabytes.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import datasets
from datasets import ONCOWALK, REAL, generate
from keys import Explorer

PATIENCE = int(os.environ.get("PATIENCE", 60))  # seconds


@dataclass
class Data:
    paths: list[Path]
    pick: str
    genes: tuple[str, str] = ("gene0", "gene7368787")
    sites: str = "site1 site2"


ANY = ["layers", "dropped", "use all", "set gamma=0.5", "save {out}.ow", "rank top=all", "rank z=yes", "why {a}",
       "subnet", "modules", "neighbors {a}", "path {a} {b}", "enrich", "predict", "predict scope=cohort",
       "matrix values=scores > /dev/null", "eval", "eval scope=seeds", "compare", "sweep gamma=0.3,0.6", "tune gamma=0.3,0.6", "permute n=20",
       "permute null=links n=20", "permute null=seeds", "model ensemble; rank", "plot subnet > {out}.png",
       "plot roc > {out}.svg", "report > {out}.html"]
COHORT = ["eval by=site", "shared", "summary", "drivers", "pathways", "contrast {sites}", "pairs", "subnetworks",
          "subtypes", "matrix > /dev/null", "plot oncoplot > {out}.pdf", "site all; rank", "site all; report > {out}.html"]


def made(name: str) -> Data:
    sets = generate("sets.gmt", "sets 4071 2500 300")
    if name.startswith("cancers"):
        return Data([datasets.four_layers(10 if name.endswith("10") else 1), sets], "cancer cancer0")
    networks = {"edges*10": lambda: datasets.network(10), "hub": lambda: generate("hub.tsv", "hub 200000"),
                "islands": lambda: generate("islands.tsv", "islands 200000")}
    network = networks.get(name, datasets.network)()
    paths = [network, datasets.cohort(10 if name == "samples*10" else 1), sets]
    if name == "string":
        paths[0:1] = [datasets.full_string(), generate("9606.protein.info.txt", "proteins 19600")]
    return Data(paths, "sample sample7")


def find(name: str) -> Data:
    real_genes = ("TP53", "EGFR")
    if name == "demo":
        return Data([datasets.SOURCE / "data/demo"], "sample BRCA-001", real_genes, "COAD BRCA")
    pathways = REAL / "genesets/ReactomePathways.gmt.gz"
    if name == "real-cancers":
        return Data([REAL / "cancers", pathways], "cancer OMIM:114480", real_genes)
    cohorts = {"real-4086": ("string-channels-4071", "mutations-4086"), "real-9011": ("string-11302", "mutations-9011")}
    if name in cohorts:
        paths = [REAL / "tumors" / f"{file}.tsv.gz" for file in cohorts[name]]
        return Data([*paths, pathways], "sample TCGA-OR-A5J4", ("FAT4", "EGR1"), "COAD BRCA")
    return made(name)


def through_a_pipe(way: str, data: Data, command: str) -> str:
    """The clock starts when the table of `params` shows that the data are loaded."""
    arguments = ["--repl"] if way == "repl" else ["-c", f"{data.pick}; params", "-c", command]
    process = subprocess.Popen(["timeout", str(PATIENCE), ONCOWALK, *arguments, *data.paths], stdin=subprocess.PIPE,
                               stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert process.stdin and process.stdout
    if way == "repl":
        process.stdin.write(f"{data.pick}; params\n{command}\n".encode())
    process.stdin.close()
    process.stdout.readline()
    began = time.perf_counter()
    while process.stdout.read(1 << 20):
        pass
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        return f">{PATIENCE}" if os.waitstatus_to_exitcode(status) == 124 else "refused"
    return f"{time.perf_counter() - began:.2f}" + (f" / {usage.ru_maxrss // 1024}" if way == "batch" else "")


def on_the_screen(data: Data, command: str, home: str) -> str:
    """The explorer's own background work goes on meanwhile."""
    explorer = Explorer([str(path) for path in data.paths], home)
    began = explorer.press(f":{data.pick}; {command}; model heat; seeds {data.genes[0]}\r")
    while data.genes[0] not in explorer.title().partition(" | ")[2].partition(" | ")[0]:
        if time.perf_counter() > began + PATIENCE:
            explorer.close()
            return f">{PATIENCE}"
        explorer.read(1)
    seconds = time.perf_counter() - began
    explorer.close()
    return f"{seconds:.2f}"


def main() -> None:
    names = ["demo", "real-cancers", "real-4086", "real-9011", "cancers", "cancers*10", "tumors", "samples*10",
             "edges*10", "string", "hub", "islands"]
    names = [name for name in names if REAL.is_dir() or not name.startswith("real")]
    chosen = {name: find(name) for name in [name for name in names if name in sys.argv] or names}
    way = next((way for way in ("repl", "screen") if way in sys.argv), "batch")
    print("", way, *chosen, "\n" + " |---" * (len(chosen) + 1) + "|", sep=" | ")
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"] = home
        for template in ANY + COHORT:
            print(" |", template.partition(" {")[0].removesuffix(" >"), end=" | ", flush=True)
            for data in chosen.values():
                command = template.format(a=data.genes[0], b=data.genes[1], sites=data.sites,
                                          out=shlex.quote(f"{home}/out"))
                if template in COHORT and data.pick.startswith("cancer"):
                    cell = ""
                else:
                    cell = on_the_screen(data, command, home) if way == "screen" else through_a_pipe(way, data, command)
                print(cell, end=" | ", flush=True)
            print()


if __name__ == "__main__":
    main()
