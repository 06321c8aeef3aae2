"""Keeps the manual's code samples equal to the tests that they are cut from.

Usage: samples.py check                  fail if a page's sample is untested or out of date
       samples.py update                 copy the samples into the pages, and then check
       samples.py run NAME CODE COMMAND...   fail unless the command prints what a page shows

A file in tests/samples holds a sample between `// sample: NAME` and `// end sample`. A page puts
`<!-- sample: NAME -->` above the fenced block that shows it, and `<!-- output: NAME -->` above
a program's output. CODE is the exit code as a shell gives it, so 134 for an abort.
"""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A block in any other language must be a sample.
UNTESTED_LANGUAGES = {"cmake", "json", "sh", "text"}

SAMPLE = re.compile(r"^ *(?://|[!#]) sample: (\S+)\n(.*?)^ *(?://|[!#]) end sample$", re.M | re.S)
BLOCK = re.compile(
    r"^(?:<!-- (?P<kind>sample|output): (?P<name>\S+) -->\n)?"
    r"(?P<fence>[ >]*(?:```+|~~~+))(?P<language>[^\n]*)\n(?P<body>.*?)^(?P=fence)$",
    re.M | re.S,
)


def pages() -> list[Path]:
    return sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def read_samples(problems: list[str]) -> dict[str, str]:
    samples: dict[str, str] = {}
    built = re.findall(r"samples/[\w.]+", (ROOT / "tests/samples.cmake").read_text())
    for source in sorted(ROOT.glob("tests/samples/*")):
        if f"samples/{source.name}" not in built:
            problems.append(f"tests/samples.cmake does not build samples/{source.name}")
        for name, text in SAMPLE.findall(source.read_text()):
            if name in samples:
                problems.append(f"tests/samples/{source.name}: a second sample is named {name}")
            samples[name] = textwrap.dedent(text)
    return samples


def check(update: bool) -> list[str]:
    problems: list[str] = []
    samples = read_samples(problems)
    shown = set()
    for page in pages():
        text = updated = page.read_text()
        for block in reversed(list(BLOCK.finditer(text))):
            line = text.count("\n", 0, block.start()) + 1
            place, name = f"{page.relative_to(ROOT)}:{line}", block["name"]
            if block["kind"] != "sample":
                if block["language"] not in UNTESTED_LANGUAGES:
                    problems.append(
                        f"{place}: no test runs this block. Put <!-- sample: NAME --> above it, "
                        f"or give it one of the languages {', '.join(sorted(UNTESTED_LANGUAGES))}"
                    )
                continue
            shown.add(name)
            if name not in samples:
                problems.append(f"{place}: tests/samples has no sample {name}")
            elif update:
                start, end = block.span("body")
                updated = updated[:start] + samples[name] + updated[end:]
            elif block["body"] != samples[name]:
                problems.append(f"{place}: {name} differs from its test; run ./dev format")
        if updated != text:
            page.write_text(updated)
    return problems + [
        f"no page shows the sample {name}" for name in sorted(samples.keys() - shown)
    ]


def steady(line: str) -> str:
    """A line of output without its times, and without the padding that depends on them."""
    line = re.sub(r"\b[0-9.]+ [mun]?s\b", "TIME", line)
    return re.sub(r"([- ])\1+", r"\1", line).strip()


def run(name: str, code: int, command: list[str]) -> list[str]:
    """The lines may come in any order, since a profile is sorted by time."""
    blocks = (block for page in pages() for block in BLOCK.finditer(page.read_text()))
    shown = [block["body"] for block in blocks if block.group("kind", "name") == ("output", name)]
    if len(shown) != 1:
        return [f"{len(shown)} blocks show the output {name}"]
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    found = result.returncode if result.returncode >= 0 else 128 - result.returncode
    lines = [sorted(map(steady, text.splitlines())) for text in (shown[0], result.stdout)]
    if found == code and lines[0] == lines[1]:
        return []
    return [f"Expected exit code {code} and:\n{shown[0]}\nbut got {found} and:\n{result.stdout}"]


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["check" | "update" as action]:
            failures = check(update=action == "update")
        case ["run", output, exit_code, *words] if words:
            failures = run(output, int(exit_code), words)
        case _:
            sys.exit(__doc__)
    sys.exit("\n".join(failures) or None)
