"""Times the explorer from a key to the finished redraw, on a pseudo-terminal of 160x45.

After each frame the program sets the window's title to the seeds, settings and selection of the ranking
that it drew, and to the exact AUCs once they are there. In the cohort's views and on cards the title names the
subject, and ends in dots until every pane has its answer. A key is done when the title shows its effect.

Arguments choose among the parts: ranking, views, dense and auc. ONCOWALK_DENSE may name a full-size network.
"""

import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from typing import Iterable

import datasets

PROGRAM = os.environ.get("ONCOWALK", "./oncowalk")
SHARED = datasets.REAL
TITLE = re.compile(rb"\x1b\]2;(.*?)\x07")
KEY_REPEAT = 1 / 30
PATIENCE = 120
# Clicks on a frame, since the pane that has the focus at first depends on the data.
TO_SEEDS = "\x1b[<0;2;2M"
TO_DRIVERS = "\x1b[<0;60;2M"


class Explorer:
    def __init__(self, paths: list[str], home: str, program: str = PROGRAM) -> None:
        self.terminal, far_end = pty.openpty()
        fcntl.ioctl(far_end, termios.TIOCSWINSZ, struct.pack("4H", 45, 160, 0, 0))
        environment = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "HOME": home}
        self.process = subprocess.Popen([program, *paths], stdin=far_end, stdout=far_end, env=environment)
        os.close(far_end)
        self.unread = b""
        self.titles: list[tuple[float, str]] = []
        self.wait_for("oncowalk |")
        self.read_until(time.perf_counter() + 1)
        self.press(TO_SEEDS)

    def read(self, seconds: float) -> None:
        if select.select([self.terminal], [], [], max(seconds, 0))[0]:
            self.unread += os.read(self.terminal, 1 << 16)
            now = time.perf_counter()
            for match in TITLE.finditer(self.unread):
                self.titles.append((now, match[1].decode()))
            self.unread = self.unread.rpartition(b"\x07")[2][-4096:]

    def read_until(self, moment: float) -> None:
        while time.perf_counter() < moment:
            self.read(moment - time.perf_counter())

    def title(self) -> str:
        return self.titles[-1][1] if self.titles else ""

    def wait_for(self, text: str) -> float:
        deadline = time.perf_counter() + PATIENCE
        while text not in self.title():
            assert time.perf_counter() < deadline, f"no {text} in the title"
            self.read(1)
        return self.titles[-1][0]

    def press(self, key: str) -> float:
        now = time.perf_counter()
        os.write(self.terminal, key.encode())
        return now

    def step(self, key: str) -> float:
        """Presses a key, waits for another ranking or selection, and returns when it was pressed."""
        before = ranking(self.title())
        pressed = self.press(key)
        while ranking(self.title()) == before:
            assert time.perf_counter() < pressed + PATIENCE, f"{key!r} did nothing"
            self.read(1)
        return pressed

    def prepare(self, keys: Iterable[str]) -> None:
        """Presses keys that are not timed, and lets what they start come to an end."""
        for key in keys:
            self.read_until(self.press(key) + 0.5)
        self.wait_until_answered()

    def wait_until_answered(self) -> float:
        deadline = time.perf_counter() + PATIENCE
        while self.title().endswith("..."):
            assert time.perf_counter() < deadline, "a pane got no answer"
            self.read(1)
        return self.titles[-1][0]

    def cpu_ticks(self) -> int:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    def close(self) -> None:
        os.close(self.terminal)
        self.process.wait()


def ranking(title: str) -> str:
    return re.split(r" \| (?:seeds' )?AUC| \.\.\.$", title)[0]


def report(data: str, what: str, seconds: list[float]) -> None:
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    print(f"{data:<22}{what:<36}{len(seconds):>5}{1e3 * statistics.median(seconds):>11.1f}{1e3 * p95:>9.1f}")


def press_singly(explorer: Explorer, first: Iterable[str], keys: str) -> tuple[list[str], list[float]]:
    """The ranking that each key leads to, and the seconds until it is drawn. Closes the explorer."""
    explorer.prepare(first)
    rankings, seconds = [], []
    for key in keys:
        pressed = explorer.step(key)
        rankings.append(ranking(explorer.title()))
        seconds.append(next(at for at, title in explorer.titles if ranking(title) == rankings[-1]) - pressed)
        explorer.read_until(pressed + 0.1)
    explorer.close()
    return rankings, seconds


def time_keys(data: str, paths: list[str], what: str, first: str, keys: str, home: str) -> None:
    """No key leads to a state that was seen before, and each pass has a new process: nothing is cached."""
    expected, seconds = press_singly(Explorer(paths, home), first, keys)
    report(data, what, seconds)

    explorer = Explorer(paths, home)
    explorer.prepare(first)
    presses = []
    for key in keys:
        presses.append(explorer.press(key))
        explorer.read_until(presses[-1] + KEY_REPEAT)
    while ranking(explorer.title()) != expected[-1]:
        assert time.perf_counter() < presses[-1] + PATIENCE, "the held key ended elsewhere"
        explorer.read(1)
    explorer.close()
    # A frame that skips a key stands for it too.
    frames = [(at, expected.index(ranking(title))) for at, title in explorer.titles if ranking(title) in expected]
    report(data, f"{what}, held", [next(at for at, shown in frames if shown >= i) - presses[i] for i in range(len(keys))])


def time_view(data: str, paths: list[str], what: str, first: Iterable[str], keys: str, home: str) -> None:
    """To the frame that shows the key's effect, and to the one in which every pane has followed."""
    explorer = Explorer(paths, home)
    explorer.prepare(first)
    shown, answered = [], []
    for key in keys:
        seen = len(explorer.titles)
        pressed = explorer.step(key)
        shown.append(explorer.titles[seen][0] - pressed)
        answered.append(explorer.wait_until_answered() - pressed)
        explorer.read_until(time.perf_counter() + 0.05)
    explorer.close()
    report(data, what, shown)
    report(data, f"{what}, all panes", answered)


def time_seeds_auc(data: str, paths: list[str], first: str, keys: str, home: str) -> None:
    explorer = Explorer(paths, home)
    explorer.prepare(first + "\t" * 5 + "f")  # the evaluation alone, so that no idle curve has the figures ready
    explorer.wait_for("seeds' AUC")
    seconds = []
    for key in keys:
        explorer.read_until(time.perf_counter() + 0.3)
        seen = len(explorer.titles)
        pressed = explorer.step(key)
        explorer.wait_for("seeds' AUC")
        now = ranking(explorer.title())
        figures = (at for at, title in explorer.titles[seen:] if ranking(title) == now and "seeds' AUC" in title)
        seconds.append(next(figures) - pressed)
    explorer.close()
    report(data, "slider to the seeds' exact AUC", seconds)


def time_views(home: str) -> None:
    network = str(SHARED / "tumors/string-11302.tsv.gz")
    luad = [str(SHARED / "mafs/LUAD.maf.gz"), network]
    prostate = [str(SHARED / "native/cohorts/prostate_msk_2024.tar.gz"), network]
    for data, paths in (("LUAD", luad), ("prostate", prostate)):
        time_view(data, paths, "cohort: next driver", ["2", TO_DRIVERS], "j" * 30, home)
        time_view(data, paths, "cohort: next tumor", "l2", "j" * 30, home)
        time_view(data, paths, "into a card and back", ["2", TO_DRIVERS], "\rqj" * 10, home)
    time_view("prostate", prostate, "cohort: next group", "2", "j" * 20, home)
    time_view("prostate", prostate, "pathways: next group", "3", "j" * 10, home)
    time_seeds_auc("LUAD", luad, "1", "gggggAAAAA", home)
    time_seeds_auc("cancers", [str(SHARED / "cancers")], "", "GGGGGAAAAA", home)


def time_auc(data: str, paths: list[str], keys: dict[str, str], home: str) -> None:
    explorer = Explorer(paths, home)
    explorer.prepare("1\t\t\t\t\tf")  # the evaluation alone, so that no idle curve has the figures ready
    explorer.wait_for("| AUC")
    for name, key in keys.items():
        seconds = []
        for _ in range(5):
            explorer.read_until(time.perf_counter() + 0.5)
            pressed = explorer.step(key)
            seconds.append(explorer.wait_for("| AUC") - pressed)
        report(data, f"exact AUC after {name}", seconds)
    explorer.press("f")
    settled = -1
    while settled != explorer.cpu_ticks():
        settled = explorer.cpu_ticks()
        explorer.read_until(time.perf_counter() + 2)
    explorer.read_until(time.perf_counter() + 3)
    idle = explorer.cpu_ticks() - settled
    explorer.close()
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run([PROGRAM, "-c", "eval baselines=no", *paths], check=True, capture_output=True)
        seconds.append(time.perf_counter() - start)
    report(data, "one batch eval, for comparison", seconds)
    print(f"{data:<22}idle for 3 s: {idle} clock ticks of CPU")


def main() -> None:
    if not SHARED.is_dir():
        print(f"skipped: there are no real data in {SHARED}; set ONCOWALK_SHARED")
        return
    cancers = [str(SHARED / "cancers")]
    tumors = [str(SHARED / "tumors" / f"{name}.tsv.gz") for name in ("string-channels-4071", "mutations-4086")]
    large = [str(SHARED / "tumors" / f"{name}.tsv.gz") for name in ("biogrid-22622", "mutations-9011")]
    walk_sliders = "d".join(["g" * 8, "G" * 12, "g" * 12, "G" * 12, "g" * 12]) + "A" * 6 + "s" * 6
    heat_sliders = "A".join(["g" * 14, "G" * 14, "g" * 14, "G" * 14]) + "M" * 5
    print(f"{'data':<22}{'keys':<36}{'count':>5}{'median ms':>11}{'95th ms':>9}")
    with tempfile.TemporaryDirectory() as home:
        wanted = sys.argv[1:] or ["ranking", "views", "dense", "auc"]
        if "ranking" in wanted:
            time_keys("built in", [], "sliders", "", heat_sliders, home)
            time_keys("cancers", cancers, "sliders", "", walk_sliders, home)
            time_keys("cancers", cancers, "next cancer", "", "j" * 40, home)
            time_keys("4,086 tumors", tumors, "sliders", "1l", heat_sliders, home)
            time_keys("4,086 tumors", tumors, "next tumor", "1l", "j" * 60, home)
            time_keys("9,011 tumors, BioGRID", large, "next tumor", "1l", "j" * 60, home)
            time_keys("9,011 tumors, BioGRID", large, "next gene", "1l\t\t", "j" * 60, home)
        if "views" in wanted:
            time_views(home)
        if "dense" in wanted:
            dense = [str(SHARED / "mafs/LUAD.maf.gz"), os.environ.get("ONCOWALK_DENSE") or str(datasets.dense_network())]
            time_keys("LUAD, full network", dense, "sliders", "1l", heat_sliders, home)
            time_keys("LUAD, full network", dense, "next tumor", "1l", "j" * 40, home)
        if "auc" in wanted:
            time_auc("cancers", cancers, {"gamma": "G", "alpha": "A"}, home)
            time_auc("4,086 tumors", tumors, {"gamma": "g"}, home)


if __name__ == "__main__":
    main()
