#!/usr/bin/python3
"""How well `subtypes` finds known groups of TCGA tumors, and what a network would add.

subtypes.py ONCOWALK [published] [tuning] [fresh] [chosen] [seeds] [network]

It needs $ONCOWALK_SHARED, and Debian's python3-pandas, python3-scipy and python3-sklearn.
"""
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

Tasks = dict[str, pd.Series]
DATA = Path(os.environ["ONCOWALK_SHARED"]) / "data"
LINKS = pd.read_csv(DATA / "tumors/mutations-9011.tsv.gz", sep="\t", keep_default_na=False)
CLINICAL = pd.read_csv(DATA / "tumors/clinical-8910.tsv.gz", sep="\t", index_col="patient")
SITE = LINKS.groupby("sample").site.first()


def labelled(sites: str, column: str, **by_word: str) -> pd.Series:
    values = CLINICAL[CLINICAL.site.isin(sites.split())][column].dropna()
    if by_word:
        values = values.map(lambda text: next((name for word, name in by_word.items() if word in text), None))
    return values[values.index.isin(SITE.index)].dropna()


def draw(site: str, count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(SITE.index[SITE == site], count, replace=False)


def mixtures(seed: int, count: int) -> Tasks:
    """Two to five random sites, with 50 to 120 tumors of each."""
    rng = np.random.default_rng(seed)
    sizes = SITE.value_counts().sort_index()
    tasks = {}
    for index in range(count):
        sites = rng.choice(sizes.index[sizes >= 120], 2 + index % 4, replace=False)
        tasks["+".join(sites)] = SITE[np.concatenate([draw(site, rng.integers(50, 121), rng) for site in sites])]
    return tasks


def published_tasks() -> Tasks:
    rng = np.random.default_rng(0)
    return {
        "LGG": labelled("LGG", "published_subtype", Codel="codeleted", CIMP="IDH", GBM_LGG="wild type"),
        "UCEC": labelled("UCEC", "published_subtype"),
        "COAD and READ": labelled("COAD READ", "published_subtype", CIN="stable", GS="stable", MSI="hyper", SNV="hyper"),
        "THCA": labelled("THCA", "histology", Follicular="follicular", Classical="classical", Tall="classical"),
        "four sites": SITE[np.concatenate([draw(site, 100, rng) for site in ["BRCA", "COAD", "LUAD", "KIRC"]])],
        "five sites": SITE[np.concatenate([draw(site, 80, rng) for site in ["BLCA", "GBM", "LIHC", "OV", "PAAD"]])],
    }


def tuning_tasks() -> Tasks:
    return {
        "ESCA histology": labelled("ESCA", "histology", Squam="squamous", Adeno="adenocarcinoma"),
        "UCEC histology": labelled("UCEC", "histology", Serous="serous", Endometrioid="endometrioid"),
        "LGG histology": labelled("LGG", "histology", Astrocytoma="astrocytoma", Oligodendro="oligodendroglioma"),
        "BRCA histology": labelled("BRCA", "histology", Ductal="ductal", Lobular="lobular"),
        "kidney": SITE[SITE.isin(["KIRC", "KIRP", "KICH"])],
        "glioma": SITE[SITE.isin(["GBM", "LGG"])],
        **mixtures(1, 16),
    }


def fresh_tasks() -> Tasks:
    """No constant was chosen on these."""
    return mixtures(2, 40)


def write_cohort(truth: pd.Series, folder: str) -> str:
    """Without the sites, which are the answer to most tasks."""
    path = f"{folder}/cohort.tsv"
    LINKS.loc[LINKS["sample"].isin(truth.index), ["sample", "gene"]].to_csv(path, sep="\t", index=False)
    return path


def run(command: str, *files: str | Path) -> pd.DataFrame:
    done = subprocess.run([sys.argv[1], "-c", command, *files], capture_output=True, text=True, check=True)
    return pd.read_csv(io.StringIO(done.stdout), sep="\t", index_col=0)


def score(tasks: Tasks, folder: str, k_given: bool = True) -> pd.DataFrame:
    rows = {}
    for name, truth in tasks.items():
        cohort = write_cohort(truth, folder)
        command = f"subtypes k={truth.nunique()}" if k_given else "subtypes"
        found, bare = run(command, cohort).subtype, run(command, "--no-builtin", cohort).subtype
        rows[name] = {"groups": truth.nunique(), "subtypes": found.nunique(),
                      "index": adjusted_rand_score(truth, found[truth.index]),
                      "without_lengths": adjusted_rand_score(truth, bare[truth.index])}
    return pd.DataFrame(rows).T


def walk_matrices(genes: pd.Index) -> dict[str, sp.csr_matrix]:
    """STRING's steps, and those of a copy with the same degrees and random partners."""
    edges = pd.read_csv(DATA / "tumors/string-11302.tsv.gz", sep="\t")
    ends = genes.get_indexer(np.concatenate([edges.gene1, edges.gene2]))
    matrices = {}
    for name, order in {"STRING": ends, "rewired": np.random.default_rng(0).permutation(ends)}.items():
        pairs = order.reshape(2, -1)
        pairs = pairs[:, (pairs >= 0).all(axis=0)]
        adjacency = sp.csr_matrix((np.ones(pairs.shape[1]), pairs), shape=(len(genes), len(genes)))
        adjacency = adjacency + adjacency.T
        scale = sp.diags(np.maximum(np.ravel(adjacency.sum(axis=1)), 1) ** -0.5)
        matrices[name] = (scale @ adjacency @ scale).tocsr()
    return matrices


def propagate(profiles: pd.DataFrame, steps: sp.csr_matrix, genes: pd.Index) -> np.ndarray:
    """The profiles after a walk that restarts with chance 0.3, as pyNBS's does, in a basis of their span."""
    rates = profiles.drop(columns="burden")
    start = np.zeros((len(genes), rates.shape[1]))
    places = genes.get_indexer(rates.columns)
    start[places[places >= 0], np.flatnonzero(places >= 0)] = 1
    heat = start
    for _ in range(12):
        heat = 0.3 * start + 0.7 * (steps @ heat)
    spread = rates.values @ np.linalg.qr(heat, mode="r").T
    return np.c_[spread / np.linalg.norm(spread, axis=1, keepdims=True), profiles.burden]


def score_networks(tasks: Tasks, folder: str) -> pd.DataFrame:
    genes = pd.Index(LINKS.gene.unique())
    matrices = walk_matrices(genes)
    rows = {}
    for name, truth in tasks.items():
        profiles = run("matrix", write_cohort(truth, folder)).loc[truth.index]
        points = {"none": profiles.values, **{key: propagate(profiles, steps, genes) for key, steps in matrices.items()}}
        means = KMeans(truth.nunique(), n_init=10, random_state=0)
        rows[name] = {key: adjusted_rand_score(truth, means.fit_predict(values)) for key, values in points.items()}
    return pd.DataFrame(rows).T


def seed_agreement() -> pd.DataFrame:
    """The commonest k under ten seeds, and the share of the seeds that give it."""
    rows = {}
    for path in sorted([*DATA.glob("mafs/*.gz"), *DATA.glob("outside/*.gz"), *DATA.glob("native/cohorts/prostate*")]):
        table = run(";".join(f"subtypes group=all rows=subtypes seed={seed}" for seed in range(1, 11)), path)
        chosen = pd.Series((table.index.astype(str) == "1").cumsum()[table.index != "subtype"]).value_counts()
        rows[path.name] = {"k": chosen.mode()[0], "share": (chosen == chosen.mode()[0]).mean()}
    return pd.DataFrame(rows).T


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        parts = {"published": lambda: score(published_tasks(), folder),
                 "tuning": lambda: score(tuning_tasks(), folder),
                 "fresh": lambda: score(fresh_tasks(), folder),
                 "chosen": lambda: score(published_tasks(), folder, k_given=False),
                 "network": lambda: score_networks(published_tasks() | tuning_tasks(), folder),
                 "seeds": seed_agreement}
        for part in sys.argv[2:] or parts:
            table = parts[part]()
            table.loc["mean"] = table.mean()
            print(f"\n{part}\n{table.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
