"""`recheck review`, in a real pseudo-terminal.

usage: test_review.py RECHECK LLVM_BIN
"""

import os
import pty
import re
import select
import signal
import subprocess
import sys
import tempfile
import termios
import unittest
from pathlib import Path

PROMPT = "[?] "
# The code of each function, and what its stale check has instead.
FUNCTIONS = {
    "one": ("add i32 %x, 1", "xor i32 [[X]], 1"),
    "two": ("add i32 %x, 2", "xor i32 [[X]], 2"),
    "other": ("add i32 %x, 3", "add i32 [[X]], 4"),
    "flagged": ("add i32 %x, 5", "add nsw i32 [[X]], 5"),
}


class Review:
    """One run, with the terminal as its controlling one."""

    def __init__(self, arguments: list[str], folder: Path, environment: dict[str, str]):
        self.screen = ""
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.chdir(folder)
            os.execve(recheck, [recheck, "review", *arguments], environment)

    def read(self) -> bool:
        if not select.select([self.terminal], [], [], 60)[0]:
            os.kill(self.pid, signal.SIGKILL)
            raise TimeoutError(self.screen)
        try:
            data = os.read(self.terminal, 65536)
        except OSError:
            data = b""
        self.screen += data.decode()
        return bool(data)

    def question(self) -> str:
        """All that was printed up to the next prompt."""
        while PROMPT not in self.screen:
            assert self.read(), self.screen
        shown, _, self.screen = self.screen.partition(PROMPT)
        return shown

    def answer(self, key: str) -> str:
        """Gives the function that the question was about."""
        heading = re.search(r"\[\d+/\d+\] \S+: (\w+)", self.question())
        os.write(self.terminal, key.encode())
        return heading[1] if heading else ""

    def finish(self) -> int:
        while self.read():
            pass
        self.echoes = bool(termios.tcgetattr(self.terminal)[3] & termios.ECHO)
        os.close(self.terminal)
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


class ReviewTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {"PATH": f"{llvm_bin}:{os.environ['PATH']}", "TERM": "xterm",
                            "XDG_CACHE_HOME": str(self.folder / "cache")}
        self.test = self.folder / "t.ll"
        self.test.write_text("; RUN: opt -S < %s | FileCheck %s\n" + "".join(
            f"\ndefine i32 @{name}(i32 %x) {{\n  %r = {code}\n  ret i32 %r\n}}\n"
            for name, (code, _) in FUNCTIONS.items()))
        subprocess.run([recheck, "-q", self.test], env=self.environment, check=True)
        self.fresh = self.test.read_text()
        self.test.write_text(self.with_stale(*FUNCTIONS))

    def with_stale(self, *names: str) -> str:
        text = self.fresh
        for name in names:
            code, stale = FUNCTIONS[name]
            text = text.replace(code.replace("%x", "[[X]]"), stale + "  ")
        return text

    def review(self, *options: str) -> Review:
        return Review([*options, "t.ll"], self.folder, self.environment)

    def assert_stale(self, *names: str) -> None:
        """These have their old bytes, and are all that FileCheck fails."""
        text = self.test.read_text()
        self.assertEqual(text, self.with_stale(*names))
        said = subprocess.run("opt -S < t.ll | FileCheck t.ll", shell=True, text=True,
                              cwd=self.folder, env=self.environment,
                              capture_output=True).stderr
        failing = [re.findall(r"@(\w+)\(", "\n".join(text.split("\n")[:int(line)]))[-1]
                   for line in re.findall(r"^t.ll:(\d+):\d+: error", said, re.M)]
        self.assertCountEqual(failing, names)

    def test_worst_first_with_marked_tokens(self) -> None:
        review = self.review()
        shown = review.question()
        self.assertIn("[1/4] t.ll: flagged", shown)
        self.assertIn("flags-dropped", shown)
        self.assertIn("\x1b[0;31m\x1b[7mnsw ", shown)
        os.write(review.terminal, b"q")
        self.assertEqual(review.finish(), 1)
        self.assertTrue(review.echoes)
        self.assert_stale(*FUNCTIONS)

    def test_accepting_all_is_an_update(self) -> None:
        review = self.review()
        self.assertEqual([review.answer("a") for _ in FUNCTIONS],
                         ["flagged", "one", "two", "other"])
        self.assertEqual(review.finish(), 0)
        self.assert_stale()

    def test_a_skip_is_asked_again_and_a_rejection_is_not(self) -> None:
        review = self.review()
        for key in "rsaa":
            review.answer(key)
        self.assertEqual(review.finish(), 1)
        self.assertIn("2 accepted, 1 rejected, 1 not decided", review.screen)
        self.assert_stale("flagged", "one")

        review = self.review()
        self.assertEqual(review.answer("a"), "one")
        self.assertEqual(review.finish(), 1)
        self.assert_stale("flagged")

        review = self.review("--again")
        self.assertEqual(review.answer("a"), "flagged")
        self.assertEqual(review.finish(), 0)
        self.assert_stale()

    def test_accepting_all_with_one_edit_and_undoing_it(self) -> None:
        review = self.review()
        asked = [review.answer(key) for key in "seuaus"]
        self.assertEqual(asked, ["flagged", "one", "other", "one", "two", "one"])
        self.assertEqual([review.answer(key) for key in "ues"], ["two", "one", "other"])
        self.assertEqual(review.finish(), 1)
        self.assert_stale("flagged", "other")

    def test_other_keys_decide_nothing(self) -> None:
        review = self.review()
        review.answer("\n\x1b[A\x1bOa?")
        self.assertIn("undo the last answer", review.question())
        os.write(review.terminal, b"q")
        review.finish()
        self.assert_stale(*FUNCTIONS)

    def test_decisions_survive_control_c(self) -> None:
        review = self.review()
        review.answer("a")
        review.answer("\x03")
        self.assertEqual(review.finish(), 1)
        self.assertTrue(review.echoes)
        self.assert_stale("one", "two", "other")

    def test_decisions_survive_signals(self) -> None:
        for number, stale in [(signal.SIGINT, ["one", "two", "other"]),
                              (signal.SIGKILL, ["one", "two", "other"])]:
            review = self.review()
            review.answer("a")
            review.question()
            os.kill(review.pid, number)
            review.finish()
            self.assert_stale(*stale)
        review = self.review()
        self.assertEqual(review.answer("q"), "two")
        review.finish()
        self.assert_stale("two", "other")

    def test_decisions_of_release_0_2_0(self) -> None:
        """That release rejected `flagged` and accepted `one`, and was then killed."""
        stored = Path(__file__).parents[1] / "lit/released/Inputs/review"
        self.test.write_bytes((stored / "t.ll").read_bytes())
        journal = self.folder / "cache/recheck/decisions"
        journal.parent.mkdir(parents=True, exist_ok=True)
        journal.write_bytes((stored / "decisions").read_bytes())
        # A decision holds for one path. This name of the folder is the same anywhere.
        self.environment["PWD"] = "/proc/self/cwd"
        review = self.review()
        self.assertEqual(review.answer("q"), "two")
        review.finish()
        self.assertIn("1 accepted, 1 rejected, 2 not decided", review.screen)
        self.assert_stale("flagged", "two", "other")

    def test_only_what_was_shown_is_written(self) -> None:
        review = self.review()
        review.answer("a")
        review.question()
        edited = self.test.read_text().replace("add i32 %x, 5", "add i32 %x, 6")
        self.test.write_text(edited)
        os.write(review.terminal, b"q")
        self.assertEqual(review.finish(), 1)
        self.assertIn("'flagged': it has changed since it was shown", review.screen)
        self.assertEqual(self.test.read_text(), edited)

    def test_mending_and_names_that_a_terminal_would_obey(self) -> None:
        text = ("; RUN: opt -S < %s | FileCheck %s\n" + "".join(
            f"; CHECK-LABEL: @{name}(\n; CHECK: ret i32 {n}{{{{.*|\x1b]0;x\x07}}}}\n"
            f"define i32 @{name}() {{\n  ret i32 7\n}}\n"
            for n, name in enumerate("fg")))
        self.test.write_text(text)
        review = self.review("--mend")
        shown = review.question()
        self.assertIn("\\1B]0;x\\07", shown)
        self.assertNotIn("\x07", shown)
        os.write(review.terminal, b"r")
        self.assertEqual(review.answer("a"), "g")
        self.assertEqual(review.finish(), 1)
        self.assertEqual(self.test.read_text(), text.replace("i32 1{", "i32 7{"))

    def test_without_a_terminal(self) -> None:
        done = subprocess.run([recheck, "review", self.test], capture_output=True,
                              stdin=subprocess.DEVNULL, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("recheck --accept", done.stderr)
        self.assert_stale(*FUNCTIONS)


if __name__ == "__main__":
    recheck, llvm_bin = str(Path(sys.argv[1]).resolve()), sys.argv[2]
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
