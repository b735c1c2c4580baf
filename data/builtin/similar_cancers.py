#!/usr/bin/python3
"""similar_cancers.py doid.obo.gz cancers.tsv.gz > cancer-cancer.tsv

Links each cancer to the three most like it in Disease Ontology, by Wang's measure.
"""

import gzip
import sys

NEIGHBOURS = 3
STEP = 0.7  # what an ancestor is worth beside its child


def read_parents(path: str) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {}
    with gzip.open(path, "rt") as lines:
        for line in lines:
            if line.startswith("id: "):
                latest = parents.setdefault(line.split()[1], [])
            elif line.startswith("is_a: "):
                latest.append(line.split()[1])
    return parents


def ancestors(term: str, parents: dict[str, list[str]]) -> dict[str, float]:
    """The term and its ancestors, each with its worth along the shortest way."""
    worth, waiting = {term: 1.0}, [term]
    for child in waiting:
        for parent in parents.get(child, []):
            if parent not in worth:
                worth[parent] = STEP * worth[child]
                waiting.append(parent)
    return worth


def similarity(a: dict[str, float], b: dict[str, float]) -> float:
    shared = sum(a[term] + b[term] for term in a if term in b)
    return round(shared / (sum(a.values()) + sum(b.values())), 9)


def main(ontology: str, table: str) -> None:
    parents = read_parents(ontology)
    with gzip.open(table, "rt") as lines:
        cancers = {term: ancestors(term, parents) for term in sorted(line.split()[0] for line in list(lines)[1:])}
    pairs = set()
    for cancer, own in cancers.items():
        others = sorted((-similarity(own, theirs), other) for other, theirs in cancers.items() if other != cancer)
        pairs |= {tuple(sorted((cancer, other))) for distance, other in others[:NEIGHBOURS] if distance < 0}
    print("cancer1\tcancer2", *("\t".join(pair) for pair in sorted(pairs)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
