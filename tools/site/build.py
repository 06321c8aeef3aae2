"""Builds the manual and the API reference into build/docs. `./dev docs` runs it.

Doxygen reads the headers, Breathe hands their declarations to Sphinx, and Sphinx writes the site.
The headers and the pages are first copied to build/docs-source, where warnings point.
"""

import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = ROOT / "build/docs-source"
SITE = ROOT / "build/docs"

INCLUDE_FOLDERS = ["*/include", "backends/*/include", "interop/*/include"]

# One of each kind, which shows that the headers were found and understood.
EXPECTED = {
    "yoke::Array",
    "yoke::segmented_reduce",
    "yoke::mpi::Halo",
    "yoke::math::exp",
    "YOKE_KERNEL",
    "yoke_gemm",
}

API_INDEX = """# API reference

These pages are made from the headers' comments. `<yoke/yoke.hpp>` includes all of the C++ library,
except `<yoke/mpi.hpp>` and `<yoke/kokkos.hpp>`. `<yoke.h>` is for C.

One comment may serve several declarations in a row. Names in `detail` are internal.

| Header | Declares |
|---|---|
"""


# What Doxygen is shown in place of a header's text. They count on clang-format's layout.
REWRITES = [
    # Internals, and specialisations of the standard library's templates.
    (r"(?s)^namespace ((?:\w+::)*detail(?:::\w+)*) \{$.*?^\}  // namespace \1$", ""),
    (r"(?s)^template <[^\n]*\nstruct std::.*?(?:\{\}|^\});$", ""),
    (r"/// For yoke's own use\.", "/// @private"),
    # What only the compiler needs.
    (r"detail::PlainVector", "std::vector"),
    (r"(?s)^inline namespace (\w+) \{$(.*?)^\}  // namespace \1$", r"\2"),
    (
        r"(?s)^(?:///[^\n]*\n)*namespace (\w+) \{$(.*?)^\}  // namespace \1\s+using namespace \1;",
        r"\2",
    ),
    (r"^(?! *//|#define)(.*?)YOKE_FUNCTION ", r"\1"),
    (r"^template <.*\n(\w+)\(.*\)\s+-> \1<.*;$", ""),  # Deduction guides.
    # One declaration stands for an elementary function's overloads.
    (r"^YOKE_DETAIL_UNARY\((\w+)\)$", r"template <Real T> T \1(T x);"),
    (r"^YOKE_DETAIL_BINARY\((\w+), (\w), (\w)\)$", r"template <Real T> T \1(T \2, T \3);"),
    # A comment above a conditional macro belongs to the branch that Doxygen takes.
    (r"^((?:///.*\n)+)#if.*\n#define(?:.*\\\n)*.*\n#else\n", r"#if 1\n\1"),
]


def for_doxygen(text: str) -> str:
    if opening := re.match(r"(?:#pragma once\n\n)?((?://.*\n)+)\n", text):
        text = "/// @file\n" + re.sub(r"(?m)^//", "///", opening[1]) + "\n" + text[opening.end() :]
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.M)
    # Outside backquotes, Doxygen would take a comment's <...> for HTML.
    return re.sub(
        r"(?<=///)(<?)(.*)",
        lambda line: line[1] + re.sub(r"(`[^`]*`)|<", lambda part: part[1] or r"\<", line[2]),
        text,
    )


def copy_headers() -> None:
    """Breathe knows a file by its name alone, so a copy has its folders in its name."""
    for pattern in INCLUDE_FOLDERS:
        for folder in ROOT.glob(pattern):
            for header in [*folder.rglob("*.hpp"), *folder.rglob("*.h")]:
                copy = WORK / "include" / "-".join(header.relative_to(folder).parts)
                copy.write_text(for_doxygen(header.read_text()))


class Declaration(NamedTuple):
    line: int
    kind: str  # Breathe has a directive for each of Doxygen's kinds.
    name: str
    parameters: str


def declarations() -> dict[str, list[Declaration]]:
    """What each copy declares, by Doxygen's XML. A class brings its own members."""
    found: dict[str, list[Declaration]] = defaultdict(list)

    def add(item: ElementTree.Element, name: str) -> None:
        kind = item.attrib["kind"]
        parameters = item.findtext("argsstring", "") if kind == "function" else ""
        for place in item.findall("location"):
            found[place.attrib["file"]].append(
                Declaration(int(place.attrib["line"]), kind, name, parameters)
            )

    files = (WORK / "xml").glob("*.xml")
    compounds = [item for file in files for item in ElementTree.parse(file).iter("compounddef")]
    names = {item: item.findtext("compoundname", "") for item in compounds}
    classes = {name for item, name in names.items() if item.get("kind") in ("class", "struct")}
    for compound, name in names.items():
        if compound.get("kind") in ("file", "namespace"):
            scope = f"{name}::" if compound.get("kind") == "namespace" else ""
            for member in compound.iter("memberdef"):
                add(member, scope + member.findtext("name", ""))
        elif compound.get("kind") != "dir" and name.rpartition("::")[0] not in classes:
            add(compound, name)
    return found


def section_comments(text: str) -> list[tuple[int, str]]:
    """The comments that stand alone in the C header, by line: headings, and rules for a section."""
    parts = []
    for comment in re.finditer(r"(?<=\n\n)(?:// (?!NOLINT).*\n)+(?=\n)", text):
        words = " ".join(comment[0].replace("//", "").split())
        part = words if words.endswith(".") else f"{words}\n{'-' * len(words)}"
        parts.append((text.count("\n", 0, comment.start()) + 1, part))
    return parts


def write_reference() -> None:
    """A page for each header that declares something, in the header's own order."""
    found = declarations()
    declared = {item.name for items in found.values() for item in items}
    if missing := EXPECTED - declared:
        sys.exit(f"The API reference lacks {', '.join(sorted(missing))}")
    table = contents = ""
    for copy in sorted(found, key=lambda copy: (copy.endswith(".h"), copy.count("-"), copy)):
        header, page = copy.replace("-", "/"), copy.replace(".", "-")
        text = f"{header}\n{'=' * len(header)}\n\n"
        text += f".. doxygenfile:: {copy}\n   :sections: detaileddescription\n"
        parts = [
            (item.line, f".. doxygen{item.kind}:: {item.name}{item.parameters}")
            for item in found[copy]
        ]
        if copy.endswith(".h"):
            parts += section_comments((WORK / "include" / copy).read_text())
        text += "".join(f"\n{part}\n" for _, part in sorted(parts))
        (WORK / f"pages/api/{page}.rst").write_text(text)
        names = sorted({item.name.split("<")[0].split("::")[-1] for item in found[copy]})
        table += f"| [{header}]({page}.rst) | `{'`, `'.join(names)}` |\n"
        contents += f"{page}\n"
    index = f"{API_INDEX}{table}\n```{{toctree}}\n:hidden:\n{contents}```\n"
    (WORK / "pages/api/index.md").write_text(index)


def copy_pages() -> None:
    shutil.copytree(ROOT / "docs", WORK / "pages/docs")
    shutil.copy(ROOT / "CONTRIBUTING.md", WORK / "pages")
    front = (ROOT / "README.md").read_text() + "\n" + (HERE / "contents.md").read_text()
    (WORK / "pages/index.md").write_text(front)


def main() -> int:
    for folder in (WORK, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    for part in ("include", "pages/api"):
        (WORK / part).mkdir(parents=True)
    copy_headers()
    if subprocess.run(["doxygen", HERE / "Doxyfile"], cwd=WORK, check=False).returncode != 0:
        return 1
    write_reference()
    copy_pages()
    options = ["--quiet", "--fail-on-warning", f"--conf-dir={HERE}", "--doctree-dir=trees"]
    options.append(f"--define=breathe_projects.yoke={WORK / 'xml'}")
    sphinx = [sys.executable, "-m", "sphinx", *options, "pages", str(SITE)]
    if subprocess.run(sphinx, cwd=WORK, check=False).returncode != 0:
        return 1
    print(f"The site starts at {SITE / 'index.html'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
