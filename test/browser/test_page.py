"""The HTML report of a real update, in a real browser.

usage: test_page.py RECHECK LLVM_BIN CHROMIUM
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser

HOSTILE = "</script><img src=x onerror=document.title=1><!--"
ROW_NAMES = ".change td:first-child"

# For each function, its instructions before and after an edit of the test.
FUNCTIONS = {
    "shrinks": (["add", "mul", "xor"], ["add"]),
    "grows_a_bit": (["add", "add"], ["add", "add", "mul"]),
    "swaps": (["add"], ["xor"]),
    "grows_a_lot": (["add"], ["add", "mul", "mul", "mul"]),
    "stays": (["sub"], ["sub"]),
    HOSTILE: (["add"], ["xor"]),
}


def body(opcodes: list[str]) -> str:
    return "".join(
        f"  %v{at} = {opcode} i32 %x, 7\n" for at, opcode in enumerate(opcodes)
    )


class PageTest(unittest.TestCase):
    folder: Path
    browser: Browser

    @classmethod
    def recheck(cls, *arguments: str) -> None:
        subprocess.check_output([recheck, *arguments], cwd=cls.folder)

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        test = cls.folder / "t.ll"
        source = "; RUN: opt -S < %s | FileCheck %s\n"
        for name, (old, _) in FUNCTIONS.items():
            source += f'\ndefine i32 @"{name}"(i32 %x) {{\n{body(old)}'
            source += f"  ret i32 %x ; {name}\n}}\n"
        test.write_text(source)
        update = ["-q", "--llvm-bin", llvm_bin, "t.ll"]
        cls.recheck(*update)
        source = test.read_text()
        for name, (old, new) in FUNCTIONS.items():
            end = f"  ret i32 %x ; {name}\n"
            source = source.replace(body(old) + end, body(new) + end)
        test.write_text(source)
        cls.recheck(*update, "--html", "page.html", "--json", "results.json")
        cls.browser = Browser(chromium, cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.browser.open(self.folder / "page.html")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown"), [])
        # The page itself is all that may be fetched.
        requests = self.browser.heard("Network.requestWillBeSent")
        self.assertEqual([r["type"] for r in requests], ["Document"])

    def assert_rows(self, *names: str) -> None:
        self.assertEqual(self.browser.texts(ROW_NAMES), list(names))

    def test_worst_comes_first(self) -> None:
        self.assert_rows(
            "grows_a_lot", "grows_a_bit", "swaps", HOSTILE, "shrinks"
        )
        self.assertEqual(
            self.browser.texts("#totals b"), ["1", "0", "0", "0", "0", "2", "+2"]
        )

    def test_sorting(self) -> None:
        by_name = [HOSTILE, "grows_a_bit", "grows_a_lot", "shrinks", "swaps"]
        self.browser.click("th[data-key=name]")
        self.assert_rows(*by_name)
        self.browser.click("th[data-key=name]")
        self.assert_rows(*reversed(by_name))
        self.browser.click("th[data-key=before]")
        self.assert_rows(
            "shrinks", "grows_a_bit", "grows_a_lot", "swaps", HOSTILE
        )

    def test_filters_combine_and_clear(self) -> None:
        self.browser.click("#classes [value=more]")
        self.assert_rows("grows_a_lot", "grows_a_bit")
        self.browser.type("#search", "BIT t.ll")
        self.assert_rows("grows_a_bit")
        self.browser.click("#clear")
        self.assertEqual(self.browser.texts("#count"), ["5 of 5 changes"])

    def test_filtering_by_edit(self) -> None:
        self.browser.click("#edits [value='add \u2192 xor']")
        self.assert_rows("swaps", HOSTILE)

    def test_diff_marks_the_changed_words(self) -> None:
        self.browser.type("#search", "swaps")
        self.browser.click(".change")
        self.assertEqual(self.browser.texts(".old mark"), ["add"])
        self.assertEqual(self.browser.texts(".new mark"), ["xor"])
        self.browser.click(".change")
        self.assertEqual(self.browser.texts(".diff"), [])

    def test_name_like_html_stays_text(self) -> None:
        self.browser.type("#search", "<img")
        self.assert_rows(HOSTILE)
        self.browser.click(".change")
        self.assertIn(HOSTILE, self.browser.texts(".diff")[0])
        self.assertEqual(self.browser.texts("img"), [])
        self.assertEqual(self.browser.texts("title"), ["recheck report"])

    def test_flagged_changes_from_git_come_first_and_filter(self) -> None:
        folder = self.folder / "repository"
        folder.mkdir()
        old = (self.folder / "t.ll").read_text()
        (folder / "t.ll").write_text(old)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "old"]):
            subprocess.run(["git", *identity, *words], cwd=folder, check=True)
        above, label, below = old.partition("@stays(\n")
        call = "; CHECK-NEXT:    call void @abort()\n"
        below = below.replace("; CHECK-NEXT", call + "; CHECK-NEXT", 1)
        new = above.replace("= mul", "= udiv") + label + below
        (folder / "t.ll").write_text(new)
        command = [recheck, "report", "--git", "HEAD", "--html", "page.html"]
        subprocess.check_output(command, cwd=folder)

        self.browser.open(folder / "page.html")
        self.assert_rows("stays", "grows_a_bit", "grows_a_lot")
        self.browser.click("#flags [value=new-call]")
        self.assert_rows("stays")
        self.browser.click(".change")
        self.assertEqual(self.browser.texts(".flagged"), ["call void @abort()"])
        line = new[:new.index(call)].count("\n") + 1
        self.assertIn(f"new line {line}:", self.browser.texts(".detail .flag")[0])
        self.browser.click("#clear")
        self.assertEqual(self.browser.texts("#count"), ["3 of 3 changes"])

    def test_follows_the_color_scheme(self) -> None:
        colors = []
        for scheme in ["dark", "light"]:
            self.browser.prefer(scheme)
            script = "getComputedStyle(document.body).backgroundColor"
            colors.append(self.browser.evaluate(script))
        self.assertEqual(colors, ["rgb(13, 17, 23)", "rgb(255, 255, 255)"])

    def test_many_changes_come_in_pages(self) -> None:
        results = json.loads((self.folder / "results.json").read_text())
        test = results["tests"][0]
        results["tests"] = [
            {**test, "path": f"folder{at % 4}/{at}.ll"} for at in range(1000)
        ]
        (self.folder / "many.json").write_text(json.dumps(results))
        self.recheck("report", "many.json", "--html", "many.html")
        self.browser.open(self.folder / "many.html")
        self.assertEqual(len(self.browser.texts(".change")), 200)
        self.browser.click("#more")
        self.assertEqual(len(self.browser.texts(".change")), 400)
        self.browser.click("#chart [value='folder3/']")
        self.assertEqual(
            self.browser.texts("#count"), ["1,250 of 5,000 changes"]
        )
        self.browser.type("#search", "999.ll shrinks")
        self.assert_rows("shrinks")


if __name__ == "__main__":
    recheck, llvm_bin, chromium = sys.argv[1:4]
    recheck = str(Path(recheck).resolve())
    unittest.main(argv=sys.argv[:1] + sys.argv[4:])
