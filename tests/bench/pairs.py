#!/usr/bin/python3
"""How often `pairs` and `subtypes` find something in cohorts that hold nothing.

pairs.py ONCOWALK [COHORTS]

The cohorts have the burdens of real ones. It needs $ONCOWALK_SHARED and Debian's python3-pandas.
"""
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(os.environ["ONCOWALK_SHARED"]) / "data"
GENES = 3000
DRIVER_RATES = 0.5 / (1 + 0.4 * np.arange(25))


def simulate(burdens: np.ndarray, drivers: int, rng: np.random.Generator) -> pd.DataFrame:
    """Passengers follow burden and a gene's length; drivers follow neither, nor each other."""
    lengths = rng.lognormal(0, 0.8, GENES)
    chances = -np.expm1(-np.outer(burdens, lengths / lengths.sum()))
    chances[:, :drivers] = DRIVER_RATES[:drivers]
    tumors, genes = np.nonzero(rng.random(chances.shape) < chances)
    return pd.DataFrame({"sample": np.char.add("T", tumors.astype(str)), "gene": np.char.add("G", genes.astype(str))})


def measure(links: pd.DataFrame, path: str) -> dict[str, float]:
    links.to_csv(path, sep="\t", index=False)
    genes = ",".join(links.gene.value_counts().index[:25])
    done = subprocess.run([sys.argv[1], "-c", f"pairs genes={genes}; subtypes keep=no > {path}.subtypes.tsv", path],
                          capture_output=True, text=True, check=True)
    pairs = pd.read_csv(io.StringIO(done.stdout), sep="\t")
    return {"p<0.05": (pairs.p < 0.05).mean(), "p<0.001": (pairs.p < 0.001).mean(),
            "with a call": pairs.q.min() < 0.05, "with subtypes": "no stable subtypes" not in done.stderr}


def main() -> None:
    real = pd.read_csv(DATA / "tumors/mutations-9011.tsv.gz", sep="\t", keep_default_na=False)
    burden = real.groupby(["site", "sample"]).size()
    # A fortieth of an exome is about what a gene panel covers.
    cohorts = {"LUAD": burden["LUAD"].values / 3, "UCEC": burden["UCEC"].values / 3, "LGG": burden["LGG"].values,
               "LUAD on a panel": burden["LUAD"].values / 40}
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 100
    rng = np.random.default_rng(0)
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, burdens in cohorts.items():
            for null, drivers in {"passengers": 0, "drivers": 25, "both": 8}.items():
                runs = [measure(simulate(burdens, drivers, rng), f"{folder}/null.tsv") for _ in range(count)]
                rows[name, null] = pd.DataFrame(runs).mean()
    print(pd.DataFrame(rows).T.round(4).to_string())


if __name__ == "__main__":
    main()
