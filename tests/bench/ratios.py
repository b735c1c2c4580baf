"""`make bench`: one table of ratios, each measured side by side in this run.

Arguments, if any, pick the groups of rows by name. Without the real data, it uses generated data and skips
the rows that need the SciPy reference. The peer of the groups `dense_keys`, `large`, `registry` and `hubs` is the
program that ONCOWALK_BASELINE names, such as a build of an earlier release.
"""

import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

import datasets
import keys
from datasets import ONCOWALK, REAL, SHARED, Timing, run

HAS_REAL = REAL.is_dir()
TUMORS = REAL / "tumors"
REFERENCE = SHARED / "reference"
BASELINE = os.environ.get("ONCOWALK_BASELINE")
INTERRUPT_DELAYS = (0.2, 0.5, 1, 2, 4, 8)  # seconds into a command


def row(work: str, ours: Timing, peer_name: str = "", peer: Timing | None = None, target: str = "") -> None:
    memory = [f"{timing.megabytes:.0f}" if timing and timing.megabytes else "" for timing in (ours, peer)]
    print("", work, f"{ours.seconds:.3g}", memory[0], peer_name, f"{peer.seconds:.3g}" if peer else "", memory[1],
          f"{peer.seconds / ours.seconds:.1f}" if peer else "", target, "", sep=" | ", flush=True)


def batch(commands: str, *paths: Path, repeats: int = 7) -> Timing:
    return run(ONCOWALK, "-c", commands, *paths, repeats=repeats)


def without_builtin(commands: str, *paths: Path, repeats: int = 7) -> Timing:
    """On the very data that a peer has."""
    return run(ONCOWALK, "--no-builtin", "-c", commands, *paths, repeats=repeats)


def reference(script: str, *arguments: str | Path, repeats: int = 1) -> Timing | None:
    return run(REFERENCE / script, *arguments, repeats=repeats) if HAS_REAL else None


def cancers() -> Path:
    return REAL / "cancers" if HAS_REAL else datasets.four_layers()


def tumors() -> tuple[str, Path, Path]:
    if HAS_REAL:
        return "use coexpression", TUMORS / "string-channels-4071.tsv.gz", TUMORS / "mutations-4086.tsv.gz"
    return "use all", datasets.network(), datasets.cohort()


def peers() -> None:
    printed = subprocess.run(["tests/bench/peers", f'builtin off; load "{cancers()}"'], check=True, text=True,
                             stdout=subprocess.PIPE).stdout
    figure = {name: float(value) for name, value in (line.split("\t") for line in printed.splitlines())}
    kernels = [name for name in figure if name.startswith("kernel")]
    for name in kernels:
        _, isa, threads = name.split()
        speed = figure["edge_lanes"] / figure[name] / 1e9
        row(f"kernel, {isa}, threads={threads}: {speed:.0f} G edge-lanes/s", Timing(figure[name]), "GraphBLAS",
            Timing(figure[f"graphblas {threads}"]), "3x" if isa != "baseline" else "")
    widest = kernels[-1].removesuffix(" 2")
    row("kernel, 2 threads", Timing(figure[f"{widest} 2"]), "1 thread", Timing(figure[f"{widest} 1"]))
    row("kernel, 1 thread", Timing(figure[f"{widest} 1"]), "fetching its cache lines alone", Timing(figure["lines"]))
    for walks, target in ((1, "4x"), (256, "40x")):
        row(f"walks={walks}, L1 distance {figure[f'distance {walks}']:.0e}", Timing(figure[f"walks {walks}"]),
            "igraph PageRank", Timing(figure[f"igraph {walks}"]), target)
    draws = 32
    seeds = "TP53" if HAS_REAL else "gene0"
    ours = without_builtin(f"seeds {seeds}; model pagerank; permute null=network n={draws}", cancers(), repeats=2)
    row("a network draw", Timing(ours.seconds / draws, ours.megabytes), "igraph rewire and PageRank",
        Timing(figure["igraph draw"]), "6x")


def heat() -> None:
    use, network, cohort = tumors()
    peer = reference("heat.py", "eval", network, cohort, "--channel", "coexpression")
    ours = without_builtin(f'reset paper; {use}; eval baselines=no folds="{cohort}"', network, cohort)
    row("heat 10-fold, 4,086 tumors", ours, "SciPy", peer, "60x, 300 MB")


def large_heat() -> None:
    if HAS_REAL:
        network, cohort = TUMORS / "string-11302.tsv.gz", TUMORS / "mutations-9011.tsv.gz"
        ours = without_builtin(f'reset paper; eval baselines=no folds="{cohort}"', network, cohort, repeats=3)
        row("heat 10-fold, 9,011 tumors", ours, "SciPy", reference("heat.py", "eval", network, cohort), "100x, 500 MB")


def trwr() -> None:
    row("trwr leave-one-out", without_builtin("reset paper; eval hold=gene baselines=no", cancers()), "SciPy",
        reference("trwr.py", "eval", cancers()), "150x, 150 MB")
    cancer = "OMIM:114480" if HAS_REAL else "cancer0"
    ours = without_builtin(f"reset paper; cancer {cancer}; rank", cancers(), repeats=21)
    row("start to first ranking", ours, "SciPy",
        reference("trwr.py", "rank", cancers(), "--cancer", cancer, repeats=3), "25x")


def experiments() -> None:
    use, network, cohort = tumors()
    row("compare, tumors", batch(f"{use}; compare", network, cohort, repeats=1), target="about 10 s")
    row("compare, cancers", batch("compare", cancers(), repeats=1), target="about 10 s")
    grid = "sweep alpha=0:1:0.1 gamma=0.1:0.9:0.1 sigma=0.2:0.9:0.1"
    row("trwr, 792 settings", batch(grid, cancers(), repeats=1), target="30 s")


def loading() -> None:
    string = datasets.full_string()
    row("load STRING, 13.7 million rows", batch("layers", string, repeats=3), "gzip -dc",
        run("gzip", "-dc", string, repeats=3), "0.67x, 1 GB")
    if not HAS_REAL:
        return
    labels = REAL / "cancers" / "cancers.tsv"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(labels, folder)
        peer = reference("similarity.py", REAL / "diseases", folder, repeats=3)
    row("derive", without_builtin("derive", REAL / "diseases", labels), "SciPy", peer, "4x")
    row("MultiXrank's biological example", batch("rank", REAL / "multixrank/biological/config.yml"), target="0.25 s")


def beside_baseline(work: str, commands: str, paths: list[Path], target: str = "") -> None:
    """In processor time. The built-in parts that the commands read count as their work."""

    def timed(program: str | Path) -> Timing:
        whole, loading = run(program, "-c", commands, *paths), run(program, "-c", "params", *paths, repeats=2)
        return Timing(whole.processor_seconds - loading.processor_seconds, whole.megabytes)

    row(f"{work}, processor time without loading", timed(ONCOWALK), "baseline", timed(BASELINE) if BASELINE else None,
        target)


def interrupt_beside_baseline(work: str, command: str, paths: list[Path]) -> None:
    """At the prompt, the longest of several waits from Ctrl-C to the answer of the next command."""

    def timed(program: str | Path) -> Timing:
        with tempfile.TemporaryDirectory() as home, subprocess.Popen(
                [program, "--repl", *paths], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                text=True, bufsize=1, env={"HOME": home}) as process:
            assert process.stdin and process.stdout
            commands, answers = process.stdin, process.stdout

            def ask_for_params() -> None:
                print("params", file=commands)
                next(line for line in answers if line.startswith("gamma"))

            waits = []
            ask_for_params()
            for delay in INTERRUPT_DELAYS:
                print(command, file=commands)
                time.sleep(delay)
                began = time.perf_counter()
                process.send_signal(signal.SIGINT)
                ask_for_params()
                waits.append(time.perf_counter() - began)
            process.kill()
        return Timing(max(waits))

    row(f"Ctrl-C in {work}", timed(ONCOWALK), "baseline", timed(BASELINE) if BASELINE else None, "0.2 s")


def dense_keys() -> None:
    if not HAS_REAL:
        return
    paths = [str(REAL / "mafs/LUAD.maf.gz"), str(datasets.dense_network())]

    def timed(program: str | Path, presses: str) -> Timing:
        with tempfile.TemporaryDirectory() as home:
            explorer = keys.Explorer(paths, home, str(program))
            return Timing(statistics.median(keys.press_singly(explorer, ["1", ":sample TCGA-05-4244\r"], presses)[1]))

    for work, presses in (("a slider key", "g" * 10 + "A" + "G" * 10), ("the next tumor", "j" * 21)):
        row(f"{work} on the screen, full network", timed(ONCOWALK, presses), "baseline",
            timed(BASELINE, presses) if BASELINE else None)


def cohort() -> None:
    if not HAS_REAL:
        return
    lung, string = REAL / "mafs/LUAD.maf.gz", TUMORS / "string-11302.tsv.gz"
    lengths = REAL / "native/string/9606.protein.info.v12.0.txt.gz"
    scores = REAL / "native/scores/mutsig_LAML_sig_genes.txt.gz"
    row("drivers, LUAD", batch("drivers", lung, repeats=21), target="0.15 s")
    row("the same with lengths and STRING", batch("drivers", lung, lengths, string, repeats=21), target="0.15 s")
    row("site all; rank, LUAD", batch("site all; rank", lung, repeats=21))
    row("pairs, LUAD", batch("pairs", lung))
    row("subtypes, LUAD", batch("subtypes", lung), target="0.5 s")
    row("subnetworks, HPRD", batch(f'subnetworks file="{scores}"', REAL / "cancers/ppi.tsv"), target="0.3 s")
    row("subnetworks, STRING", batch(f'subnetworks file="{scores}"', string), target="1 s, 200 MB")
    with tempfile.TemporaryDirectory() as folder:
        report = batch(f'site all; report > "{folder}/r.html"', lung, TUMORS / "clinical-8910.tsv.gz", string, repeats=3)
    row("report, LUAD", report, target="3 s")


def large() -> None:
    if not HAS_REAL:
        return
    dense, string = datasets.dense_network(), TUMORS / "string-11302.tsv.gz"
    lung, everyone = REAL / "mafs/LUAD.maf.gz", TUMORS / "mutations-9011.tsv.gz"
    beside_baseline("eval, LUAD, full network", "eval", [lung, dense])
    with tempfile.TemporaryDirectory() as folder:
        beside_baseline("report for a tumor, the same", f'sample TCGA-05-4244; report > "{folder}/r.html"',
                        [lung, dense])
    beside_baseline("contrast, 9,011 tumors, full network", "contrast LUAD LUSC", [everyone, dense])
    beside_baseline("compare, LUAD on STRING", "compare", [lung, string])
    beside_baseline("compare, 9,011 tumors on STRING", "compare", [everyone, string])
    beside_baseline("the ensemble's eval, the same", "model ensemble; eval", [everyone, string])
    beside_baseline("tune, LUAD on STRING", "tune alpha=0.3,1,3", [lung, string])


def registry() -> None:
    if not HAS_REAL:
        return
    small, big = datasets.registry(20000), datasets.registry(200000)
    beside_baseline("subtypes, 20,000 panel samples", "subtypes", [small], "10x")
    beside_baseline("subtypes, 200,000", "subtypes", [big], "10x, linear")
    interrupt_beside_baseline("that", "subtypes", [big])
    beside_baseline("eval, 20,000", "eval", [small, TUMORS / "string-11302.tsv.gz"])
    beside_baseline("eval, 200,000", "eval", [big, TUMORS / "string-11302.tsv.gz"])
    with tempfile.TemporaryDirectory() as folder:
        report = f'site all; report > "{folder}/r.html"'
        beside_baseline("report, 200,000", report, [big], "20 s")
        interrupt_beside_baseline("that", report, [big])


def hubs() -> None:
    if not HAS_REAL:
        return
    paths = [REAL / "mafs/GBM.maf.gz", TUMORS / "biogrid-22622.tsv.gz"]
    beside_baseline("compare, GBM's 388 tumors on BioGRID", "compare", paths, "3x")
    interrupt_beside_baseline("that", "compare", paths)
    interrupt_beside_baseline("its hotnet", "compare models=hotnet", paths)


GROUPS: list[Callable[[], None]] = [cohort, peers, heat, trwr, experiments, loading, large_heat, dense_keys, large,
                                    registry, hubs]


def main() -> None:
    # These make current BLAS builds slower, which would flatter us.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    if not HAS_REAL:
        print("The real data are absent: using generated data, and skipping the reference rows.\n")
    print(" | work | seconds | MB | peer | its seconds | its MB | ratio | target |\n" + " |---" * 8 + "|")
    for group in GROUPS:
        if group.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            group()


if __name__ == "__main__":
    main()
