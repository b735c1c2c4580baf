#!/usr/bin/python3
"""How often `contrast` finds something between two random halves of a real cohort.

contrast.py ONCOWALK [RUNS]

It needs $ONCOWALK_SHARED and Debian's python3-pandas.
"""
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(os.environ["ONCOWALK_SHARED"]) / "data"
SAMPLE = "Tumor_Sample_Barcode"
COLUMNS = ["Hugo_Symbol", SAMPLE, "Variant_Classification"]
UNCOUNTED = "Silent|UTR|Flank|Intron|RNA|IGR"


def with_passengers(maf: pd.DataFrame, half: np.ndarray, lengths: pd.Series, rng: np.random.Generator) -> pd.DataFrame:
    """Triples the burdens of the half, with mutations that fall by length alone."""
    counted = maf[maf[SAMPLE].isin(half) & ~maf.Variant_Classification.str.contains(UNCOUNTED)]
    samples = np.repeat(counted[SAMPLE].to_numpy(), 2)
    genes = rng.choice(lengths.index, len(samples), p=lengths / lengths.sum())
    return pd.concat([maf, pd.DataFrame(dict(zip(COLUMNS, [genes, samples, "Missense_Mutation"])))])


def measure(maf: pd.DataFrame, path: Path, lengths: pd.Series | None, rng: np.random.Generator) -> dict[str, float]:
    """Writes the mutations to `path`, and loads its whole folder."""
    samples = rng.permutation(maf[SAMPLE].unique())
    half = samples[:len(samples) // 2]
    (maf if lengths is None else with_passengers(maf, half, lengths, rng)).to_csv(path, sep="\t", index=False)
    halves = pd.DataFrame({"sample": samples, "half": np.where(np.isin(samples, half), "one", "two")})
    labels = path.parents[1] / "halves.tsv"
    halves.to_csv(labels, sep="\t", index=False)
    done = subprocess.run([sys.argv[1], "-c", "contrast one two top=all", path.parent, labels],
                          capture_output=True, text=True, check=True)
    genes = pd.read_csv(io.StringIO(done.stdout), sep="\t")
    return {"p<0.05": (genes.p < 0.05).mean(), "with a call": genes.q.min() < 0.05}


def main() -> None:
    runs = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    rng = np.random.default_rng(0)
    exome = pd.read_csv(DATA / "open/mane.tsv.gz", sep="\t").groupby("gene").length.max()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with tarfile.open(DATA / "native/cohorts/prostate_msk_2024.tar.gz") as study:
            study.extractall(folder / "study")
        (folder / "exomes").mkdir()
        exomes = folder / "exomes/calls.maf"
        panel = next(folder.glob("study/**/data_mutations.txt"))
        cohorts = {"LAML": (DATA / "mafs/LAML.maf.gz", exomes), "LGG": (DATA / "mafs/LGG.maf.gz", exomes),
                   "CHOL": (DATA / "mafs/CHOL.maf.gz", exomes), "prostate": (panel, panel)}
        rows = {}
        for cohort, (source, path) in cohorts.items():
            maf = pd.read_csv(source, sep="\t", comment="#", dtype=str, usecols=[*COLUMNS, "HGVSp_Short"])
            assayed = exome[exome.index.isin(maf.Hugo_Symbol)] if path == panel else exome
            for null, lengths in {"as they are": None, "threefold": assayed}.items():
                rows[cohort, null] = pd.DataFrame([measure(maf, path, lengths, rng) for _ in range(runs)]).mean()
    print(pd.DataFrame(rows).T.round(4).to_string())


if __name__ == "__main__":
    main()
