"""Runs clang-tidy once on every C and C++ source of a build, CUDA files included.

Usage: tidy.py CLANG_TIDY BUILD [OTHER_BUILD | FILE]...

The files that a unity build joins are checked as one, which is quicker, but a few checks pass over
included files. Other builds add the sources that the first leaves out. Files narrow the run to
themselves.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Clang's CUDA wrapper includes headers that CUDA 13 has dropped. Empty ones serve.
DROPPED_CUDA_HEADERS = ["texture_fetch_functions.h", "texture_indirect_functions.h"]

ROOT = Path(__file__).resolve().parents[1]

# Sources that a build may leave out. Each takes the flags of another file, and some of its own.
BORROWED_FLAGS = {
    "backends/cpu/src/instruction_sets_arm.cpp": ("backends/cpu/src/team.cpp", []),
    "backends/cpu/src/instruction_sets_portable.cpp": ("backends/cpu/src/team.cpp", []),
    "backends/cuda/src/absent.cpp": ("backends/src/select_space.cpp", []),
    "bench/peers/no_gpu_peers.cpp": ("bench/peers/contest.cpp", []),
    "tests/package/kernels/fused.cpp": ("tests/host/sim_test.cpp", ['-DGREETING="a, (b) > c"']),
    "tests/package/kernels/plain.cpp": ("examples/saxpy/saxpy.cpp", []),
    "tests/package/mistakes.cpp": ("tests/host/sim_test.cpp", []),
}

SOURCE_FOLDERS = ["algorithms", "backends", "bench", "core", "examples", "interop", "tests"]

Entry = dict[str, str]


def preprocessor_flags(words: list[str], directory: Path) -> list[str]:
    """The flags of a g++ or nvcc command that decide what a file means."""
    flags: list[str] = []
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word.startswith(("-I", "-D", "--include=")) or word == "-fopenmp":
            flags.append(word)
        elif word == "-isystem":
            flags += [word, following]
        elif word.startswith("-isystem="):
            flags += word.split("=", 1)
        elif word.startswith("--options-file="):
            flags += preprocessor_flags(word.split("=", 1), directory)
        elif word == "--options-file":
            flags += preprocessor_flags(shlex.split((directory / following).read_text()), directory)
    return flags


def clang_flags(entry: Entry, stand_ins: Path) -> list[str]:
    words = shlex.split(entry["command"])
    flags = ["-std=c99" if entry["file"].endswith(".c") else "-std=c++20", f"-isystem{stand_ins}"]
    flags += preprocessor_flags(words, Path(entry["directory"]))
    compiler = Path(words[0])
    if compiler.name == "nvcc":
        toolkit = compiler.resolve().parents[1]
        flags = [flag for flag in flags if flag != "-fopenmp"]
        flags += ["-xcuda", "--cuda-host-only", f"--cuda-path={toolkit}", "-nocudalib"]
        flags += ["-Wno-unknown-cuda-version", f"-isystem{toolkit}/include/cccl"]
        flags += ["-include", str(stand_ins / "stcg.h")]
    return flags


def sources(compiled: Path) -> list[Path]:
    """The file itself, or those that a file of CMake's unity build joins."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name) for name in re.findall(r'^#include "(.+)"$', compiled.read_text(), re.M)]


def write_stand_ins(folder: Path) -> None:
    for name in DROPPED_CUDA_HEADERS:
        (folder / name).touch()
    # clang's CUDA headers lack this store.
    (folder / "stcg.h").write_text("template <class T> __device__ void __stcg(T*, T);\n")
    # GCC's omp.h serves too, less one attribute that clang does not know.
    omp = subprocess.check_output(["g++", "-print-file-name=include/omp.h"], text=True).strip()
    (folder / "omp.h").write_text(f'#define __malloc__(...) __malloc__\n#include "{omp}"\n')


def own_sources() -> set[Path]:
    files = (file for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*"))
    return {file for file in files if file.suffix in (".c", ".cpp", ".cu")}


def entries_of(builds: list[Path]) -> dict[Path, Entry]:
    """How each source is compiled. A SIMD kernel is taken for its first instruction set."""
    entries: dict[Path, Entry] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            for source in sources(Path(entry["file"])):
                entries.setdefault(source.resolve(), entry)
    for name, (lender, extra) in BORROWED_FLAGS.items():
        for file in (name, lender):
            if not (ROOT / file).exists():
                sys.exit(f"tidy.py: BORROWED_FLAGS names {file}, which does not exist")
        if lent := entries.get(ROOT / lender):
            command = f"{lent['command']} {shlex.join(extra)}"
            entries.setdefault(ROOT / name, {**lent, "command": command, "file": str(ROOT / name)})
    return entries


def main(clang_tidy: str, paths: list[Path]) -> int:
    entries = entries_of([path for path in paths if path.is_dir()])
    jobs = {path.resolve(): entries[path.resolve()] for path in paths if not path.is_dir()}
    if not jobs:
        for source in sorted(own_sources()):
            if entry := entries.get(source):
                jobs[Path(entry["file"])] = entry
            else:
                print(f"clang-tidy: no build has {source.relative_to(ROOT)}")

    with tempfile.TemporaryDirectory() as stand_ins:
        write_stand_ins(Path(stand_ins))

        def passes(file: Path) -> bool:
            flags = clang_flags(jobs[file], Path(stand_ins))
            joined = ["--checks=-bugprone-suspicious-include"] if sources(file) != [file] else []
            command = [clang_tidy, "--quiet", *joined, str(file), "--", *flags]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
            return result.returncode == 0

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            failures = list(pool.map(passes, jobs)).count(False)
    print(f"clang-tidy: findings in {failures} of {len(jobs)} files")
    return 1 if failures else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], [Path(argument) for argument in sys.argv[2:]]))
