"""Opens reports in headless Chromium. YOKE, RESULTS and CHROMEDRIVER name what it needs."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.by import By
except ImportError:
    print("skipped: no Selenium")
    sys.exit(77)

EXPERIMENTS = "size threads launch coalescing divergence memory matmul roofline".split()
MARKUP = "</title></svg><img src=x onerror=alert(1)>'\"&amp;<script>é"

# Each chart's smallest text on the screen, and the texts that leave it or cover another.
SURVEY_CHARTS = """
return [...document.querySelectorAll('svg.chart')].map(svg => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll('text:not(.readout)')]
      .map(text => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                         Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > a.height / 3;
  return {
    least: Math.min(...texts.map(([, box]) => box.height)),
    stray: texts.filter(([, box]) => box.left < frame.left - 1 || box.right > frame.right + 1 ||
                                     box.top < frame.top - 1 || box.bottom > frame.bottom + 1 ||
                                     texts.some(([, other]) => other !== box && meet(box, other)))
                .map(([words]) => words)};
});
"""


class ReportTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        options = webdriver.ChromeOptions()
        for flag in [
            "--headless=new",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--window-size=1400,1000",
        ]:
            options.add_argument(flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(os.environ["CHROMEDRIVER"]), options=options)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})

    def yoke(self, *arguments):
        subprocess.run(
            [os.environ["YOKE"], *arguments], cwd=self.folder, check=True, capture_output=True
        )

    def open(self, name, width=1300):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.browser.get((self.folder / name).as_uri())
        self.assertEqual(
            self.find("script, img, link, iframe, object, [src], [href]:not([href^='#'])"), []
        )
        self.assertEqual(self.browser.get_log("browser"), [])
        overhang = (
            "const page = document.documentElement; return page.scrollWidth - page.clientWidth"
        )
        self.assertEqual(self.browser.execute_script(overhang), 0)

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def check_charts(self):
        charts = self.browser.execute_script(SURVEY_CHARTS)
        self.assertGreater(len(charts), 0)
        for chart in charts:
            self.assertEqual(chart["stray"], [])
            self.assertGreaterEqual(chart["least"], 9)

    def test_a_lab_run_is_readable_wide_and_narrow(self):
        self.yoke("report", os.environ["RESULTS"])
        for width in [1300, 375]:
            self.open("report.html", width)
            sections = [section.get_attribute("id") for section in self.find("section")]
            self.assertEqual(sections, ["summary", *EXPERIMENTS, "rows"])
            self.assertRegex(
                self.find("#summary")[0].text, r"the GPU overtakes the CPU at 2\^\d+ elements"
            )
            self.assertTrue(all(caption.text for caption in self.find("figcaption")))
            self.check_charts()

    def test_a_mark_shows_its_value_under_the_pointer(self):
        self.yoke("report", os.environ["RESULTS"], "-o", "hover.html")
        self.open("hover.html")
        rows = json.loads(Path(os.environ["RESULTS"]).read_text())["results"]
        first = next(row for row in rows if row["experiment"] == "size")
        readout = self.find("#size .readout")[0]
        self.assertFalse(readout.is_displayed())
        target = self.find("#size .target")[0]
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
        webdriver.ActionChains(self.browser).move_to_element(target).perform()
        self.assertTrue(readout.is_displayed())
        value, rest = readout.text.split(" ", 1)
        self.assertAlmostEqual(float(value) / first["gbytes_per_s"], 1, delta=0.01)
        self.assertEqual(rest, f"GB/s at {first['shape'][0]}")

    def test_a_cpu_only_run_overlays_a_gpu_run(self):
        self.yoke("lab", "size", "--size", "2^14", "--json", "here.json", "--html", "here.html")
        self.open("here.html")
        self.assertIn("Left out of size", self.find("#summary")[0].text)
        self.yoke("report", os.environ["RESULTS"], "here.json", "-o", "both.html")
        self.open("both.html", 375)
        legend = [item.text for item in self.find("#size figure:first-child li")]
        self.assertEqual(
            legend, ["CPU of h200", "GPU of h200", "GPU of h200 with transfers", "CPU of here"]
        )
        self.assertRegex(self.find("#size figcaption")[0].text, "GPU of h200 .* the CPU of here")
        self.check_charts()

    def test_compare_writes_a_page(self):
        self.yoke("compare", "axpy", "gemm", "--size", "40", "--html", "compare.html")
        self.open("compare.html", 375)
        self.assertEqual(len(self.find("#operations .mark")), 8)
        self.check_charts()

    def test_names_stay_text(self):
        results = json.loads(Path(os.environ["RESULTS"]).read_text())
        results["machine"] = {
            "cpu": "=" + MARKUP,
            "threads": 1,
            "gpu": MARKUP * 9,
            "instruction_set": MARKUP,
        }
        results["left_out"] = [MARKUP]
        keys = "op type backend library memory math transposes experiment variant".split()
        results["results"] += [
            {**row, key: MARKUP} for row in results["results"][::9] for key in keys
        ]
        name = "<b>'\"&.json"
        (self.folder / name).write_text(json.dumps(results))
        self.yoke("report", name, os.environ["RESULTS"], "-o", "names.html", "--csv", "names.csv")
        self.open("names.html", 375)
        self.assertEqual(self.find("b"), [])
        self.assertIn("CPU of <b>'\"&: =" + MARKUP, self.find(".machine")[0].text)
        with open(self.folder / "names.csv", encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.DictReader(file) if row["file"] == "<b>'\"&"]
        self.assertEqual([row["op"] for row in rows], [row["op"] for row in results["results"]])
        self.assertEqual(rows[0]["cpu"], "'=" + MARKUP)


if __name__ == "__main__":
    unittest.main()
