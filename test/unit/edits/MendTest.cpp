#include "../Expect.h"

#include "edits/mend/MendChecks.h"
#include "recheck/testfile/TestFile.h"

using namespace recheck;
using namespace recheck::edits::mending;

namespace {

struct Run {
  Strings arguments;
  std::string output;
};

/// The mended test, or `line: ` and the first line of the refusal.
std::string mend(StringRef test, const std::vector<Run> &runs) {
  std::vector<FileCheckCallWithInput> outputs;
  for (const Run &run : runs) {
    Strings arguments = run.arguments;
    arguments.emplace_back("test");
    outputs.push_back({valueOf(filecheck::parseCall(arguments)), run.output});
  }
  filecheck::Matcher matcher;
  auto mended = mendChecks(testfile::TestFile(test).lines(), outputs, matcher);
  if (!mended)
    return StringRef(failureOf(mended.takeError())).split('\n').first.str();
  return *mended ? testfile::textOf((*mended)->lines) : "passes";
}

std::string mend(StringRef test, const char *output, Strings arguments = {}) {
  return mend(test, {Run{std::move(arguments), output}});
}

bool refuses(const std::string &result, unsigned line, StringRef reason) {
  return StringRef(result).starts_with(fmt::format("{}: cannot mend", line)) &&
         StringRef(result).contains(reason);
}

} // namespace

TEST_CASE("mend: checks that pass are left alone") {
  CHECK(mend("; CHECK:   add  \n", "add x\n") == "passes");
}

TEST_CASE("mend: only the tokens that differ change") {
  CHECK(mend("  // CHECK:   [[V:%.*]] = load  i32, ptr {{.*}}, align 4\n",
             "%3 = load i32, ptr %p, align 8, !dbg !4\n") ==
        "  // CHECK:   [[V:%.*]] = load  i32, ptr {{.*}}, align 8\n");
  CHECK(mend("@ CHECK: call @start({{[^,]*}}, ptr %x)\n",
             "call @start(ptr %x)\n") == "@ CHECK: call @start(ptr %x)\n");
}

TEST_CASE("mend: a check is not cut short") {
  CHECK(mend("; CHECK: bytes: [1,2]\n", "bytes: [1,2,3,4] more\n") ==
        "; CHECK: bytes: [1,2,3,4]\n");
  CHECK(mend("; CHECK: error: bad operand here\n",
             "a.s:1:2: error: bad operand, expected a register\n") ==
        "; CHECK: error: bad operand, expected a register\n");
  CHECK(mend("; CHECK: phi [ 0, %a ], [ 1, %b ]\n",
             "phi [ 1, %b ], [ 0, %a ]\n") ==
        "; CHECK: phi [ 1, %b ], [ 0, %a ]\n");
  CHECK(mend("; CHECK: v.shl32 acc\n", "v.shl acc, 32 # short form\n") ==
        "; CHECK: v.shl acc, 32\n");
  CHECK(mend("; CHECK: addi a0, a0, -1\n", "addi a0, a0, 16\n") ==
        "; CHECK: addi a0, a0, 16\n");
}

TEST_CASE("mend: a key keeps its line, and gets its whole new value") {
  CHECK(mend("; CHECK: opt.KeepBraces: 'false'\n",
             "opt.KeepBlanks: 'false'\nopt.KeepBraces: 'true' # set\n") ==
        "; CHECK: opt.KeepBraces: 'true'\n");
  CHECK(refuses(mend("; CHECK: KeepA: round to the nearest even number\n",
                     "KeepB: round to the nearest even number\nKeepA: no\n"),
                1, "enough like"));
  CHECK(refuses(mend("; CHECK: entry: first\n", "frame\nentry:\nexit:\n"), 1,
                "enough like"));
  CHECK(mend("; CHECK: entry: '%bb.1'\n",
             "frame\nentry:\n- block: '%bb.1'\nentry:\n\n") ==
        "; CHECK: entry:\n; CHECK-NEXT: - block: '%bb.1'\n");
}

TEST_CASE("mend: a message is found by its line number") {
  CHECK(mend("; CHECK: :[[@LINE+6]]:2: warning: try this, that or another\n"
             "; CHECK: :[[@LINE+7]]:2: warning: try this, that or another\n",
             "a.c:7:2: warning: try this\n  one\n  two\n"
             "a.c:9:2: warning: try this, that or another\n") ==
        "; CHECK: :[[@LINE+6]]:2: warning: try this\n"
        "; CHECK: :[[@LINE+7]]:2: warning: try this, that or another\n");
}

TEST_CASE("mend: checks that all move stay below the RUN line") {
  CHECK(mend("; RUN: dump\n; CHECK: Name: foo\n; CHECK: Size: 8\n"
             "; CHECK: Name: bar\n; CHECK: Size: 16\n",
             "Name: bar\nSize: 16\nName: foo\nSize: 8\n") ==
        "; RUN: dump\n; CHECK: Name: bar\n; CHECK: Size: 16\n"
        "; CHECK: Name: foo\n; CHECK: Size: 8\n");
}

TEST_CASE("mend: a line number is not taken for a column") {
  CHECK(mend("; CHECK: :[[@LINE+2]]:3: error: no such opcode\n",
             "a.s:4:3: error: no such opcode\n") ==
        "; CHECK: :[[@LINE+3]]:3: error: no such opcode\n");
}

TEST_CASE("mend: a check is not dropped while its line keeps its start") {
  CHECK(
      refuses(mend("; CHECK: options\n"
                   "; CHECK-NEXT: --shuffle Choose some order that suits, if\n"
                   "; CHECK-NEXT: run in random-test-mode only\n"
                   "; CHECK-NEXT: end\n",
                   "options\n--shuffle run in random-test-mode\nend\n"),
              2, "another check takes it"));
}

TEST_CASE("mend: a -NEXT of a few words does not leave its chain") {
  CHECK(refuses(mend("; CHECK: Command:\n; CHECK-NEXT: libtrace\n",
                     "searching in vain for libtrace.a\nnot found\n"
                     "Command:\nld main.o\n"),
                2, "outside its chain"));
}

TEST_CASE("mend: a branch that the author left out stays out") {
  CHECK(mend("; CHECK: Root\n; CHECK-NEXT: Wrapper {{.*}} 'name' const\n",
             "Root\n`-Alias 0x1 'name' const\n") ==
        "; CHECK: Root\n; CHECK-NEXT: Alias {{.*}} 'name' const\n");
}

TEST_CASE("mend: the new check fails on the old text") {
  CHECK(mend("; CHECK: shift left by 10\n", "shift left by 1\n") ==
        "; CHECK: shift left by 1{{$}}\n");
}

TEST_CASE("mend: no wildcard takes over text that was spelled out") {
  CHECK(mend("; CHECK-LABEL: define{{.*}} i64 @f()\n",
             "define dso_local <2 x float> @f()\n") ==
        "; CHECK-LABEL: define{{.*}} <2 x float> @f()\n");
  CHECK(mend("; CHECK: loop shared({{.*}}) {\n",
             "loop order(first = one : long, next = two) shared(a) {\n") ==
        "; CHECK: loop order(first = one : long, next = two) shared({{.*}}) "
        "{\n");
  CHECK(mend("; CHECK: array<{{.*}}lower = first, upper = last, rank = 2>\n",
             "array<of int, rank = 2, lower = first, upper = last>\n") ==
        "; CHECK: array<{{.*}}rank = 2, lower = first, upper = last>\n");
}

TEST_CASE("mend: a check reaches its old ends past much new text") {
  CHECK(mend("; CHECK: region @sum : i32 start {\n",
             "region @sum : i32 with {element = array<2 x i32>} start {\n") ==
        "; CHECK: region @sum : i32 with {element = array<2 x i32>} start {\n");
  const char *added = " => twice, external (function, implicit): entity of "
                      "type real (kind four), declared above";
  CHECK(mend("; CHECK: twice, external: alias{{$}}\n",
             fmt::format("twice, external: alias{}\n", added).c_str()) ==
        fmt::format("; CHECK: twice, external: alias{}{{{{$}}}}\n", added));
  CHECK(mend("; CHECK: | Body\n; CHECK-NEXT: | | Loop\n",
             "| Body\n| | Statement -> Construct -> Loop\n") ==
        "; CHECK: | Body\n; CHECK-NEXT: | | Statement -> Construct -> Loop\n");
}

TEST_CASE("mend: a block is aligned as a whole") {
  // The first check still matches, but only on the line of the second.
  CHECK(mend("; CHECK: store size 4\n; CHECK: barrier\n; CHECK: store size 4\n",
             "store size 2\nbarrier\nstore size 4\n") ==
        "; CHECK: store size 2\n; CHECK: barrier\n; CHECK: store size 4\n");
}

TEST_CASE("mend: a chain gains and loses lines") {
  const char *test =
      "; CHECK:      one\n; CHECK-NEXT: two\n; CHECK-NEXT: three\n";
  CHECK(mend(test, "one\ntwo\n\nextra\nthree\n") ==
        "; CHECK:      one\n; CHECK-NEXT: two\n; CHECK-EMPTY:\n; CHECK-NEXT: "
        "extra\n; CHECK-NEXT: three\n");
  CHECK(mend(test, "one\nthree\n") ==
        "; CHECK:      one\n; CHECK-NEXT: three\n");
  CHECK(mend(test, "two\nthree\n") ==
        "; CHECK:      two\n; CHECK-NEXT: three\n");
  CHECK(mend(test, "two\none\nthree\n") ==
        "; CHECK:      two\n; CHECK-NEXT: one\n; CHECK-NEXT: three\n");
  CHECK(mend("; CHECK: one\n; CHECK-EMPTY:\n; CHECK-NEXT: two\n",
             "one\ntwo\n") == "; CHECK: one\n; CHECK-NEXT: two\n");
}

TEST_CASE("mend: a lost brace is not looked for elsewhere") {
  CHECK(mend("; CHECK: one\n; CHECK-NEXT: }\n; CHECK-NEXT: two\n",
             "}\none\ntwo\n") == "; CHECK: one\n; CHECK-NEXT: two\n");
}

TEST_CASE("mend: a line that may have moved, or changed in its place") {
  CHECK(refuses(mend("; CHECK: first\n; CHECK: multiply left, right, result\n",
                     "multiply left, right, result\nfirst\nmultiply.w left, "
                     "right, result\n"),
                2, "either of two lines"));
}

TEST_CASE("mend: -SAME, -DAG and -COUNT") {
  CHECK(mend("; CHECK: args\n; CHECK-SAME: first\n; CHECK-SAME: second\n",
             "args second first\n") ==
        "; CHECK: args\n; CHECK-SAME: second\n; CHECK-SAME: first\n");
  CHECK(mend("; CHECK: args\n; CHECK-SAME: first\n", "args\nfirst\n") ==
        "; CHECK: args\n; CHECK-NEXT: first\n");
  CHECK(mend("; CHECK-DAG: width is 4\n; CHECK-DAG: height is 2\n",
             "height is 2\nwidth is 8\n") ==
        "; CHECK-DAG: width is 8\n; CHECK-DAG: height is 2\n");
  const char *counted =
      "; CHECK: start\n; CHECK-COUNT-3: nop\n; CHECK-NEXT: end\n";
  CHECK(mend(counted, "start\nnop\nnop\nend\n") ==
        "; CHECK: start\n; CHECK-COUNT-2: nop\n; CHECK-NEXT: end\n");
  CHECK(mend(counted, "start\nnop\nnop\nnop\nnop\nend\n") ==
        "; CHECK: start\n; CHECK-COUNT-4: nop\n; CHECK-NEXT: end\n");
}

TEST_CASE("mend: a use stays a use") {
  const char *test = "; CHECK: %[[A:.*]] = load %p\n; CHECK: ret i32 %[[A]]\n";
  CHECK(mend(test, "%1 = load %p\n%2 = freeze %1\nret i32 %2\n") ==
        "; CHECK: %[[A:.*]] = load %p\n; CHECK: %[[FREEZE:.*]] = freeze "
        "%[[A]]\n; CHECK: ret i32 %[[FREEZE]]\n");
  CHECK(
      refuses(mend(test, "%1 = load %p\nret i32 0\n"), 2, "in place of [[A]]"));
}

TEST_CASE("mend: a capture that its uses abandon") {
  const char *output = "start\n%1 = cast %a\n%2 = offset %b\ncopy to %2\n";
  CHECK(refuses(
      mend("; CHECK: [[P:%.*]] = cast\n; CHECK: copy to [[P]]\n", output), 1,
      "may have lost its line"));
  // A chain holds it in its place.
  CHECK(mend("; CHECK: start\n; CHECK-NEXT: [[P:%.*]] = cast\n"
             "; CHECK: copy to [[P]]\n",
             output) == "; CHECK: start\n; CHECK-NEXT: [[P:%.*]] = cast\n"
                        "; CHECK: [[OFFSET:%.*]] = offset %b\n"
                        "; CHECK: copy to [[OFFSET]]\n");
}

TEST_CASE("mend: the definition goes to the mention that is now first") {
  CHECK(mend("; CHECK: [[T:![0-9]+]] = type int\n; CHECK: variable of [[T]]\n",
             "variable of !7\n!7 = type int\n") ==
        "; CHECK: variable of [[T:![0-9]+]]\n; CHECK: [[T]] = type int\n");
}

TEST_CASE("mend: numeric expressions stay expressions") {
  CHECK(mend("; CHECK: base [[#N:]]\n; CHECK-NEXT: limit [[#N+4]] bytes\n",
             "base 16\nlimit 24 bytes\n") ==
        "; CHECK: base [[#N:]]\n; CHECK-NEXT: limit [[#N+8]] bytes\n");
  // The new check comes between the source and the one that counts from it.
  CHECK(mend("source\n; CHECK: header\n; CHECK-NEXT: at [[@LINE-2]]\n",
             "header\nextra\nat 1\n") ==
        "source\n; CHECK: header\n; CHECK-NEXT: extra\n; CHECK-NEXT: at "
        "[[@LINE-3]]\n");
}

TEST_CASE("mend: new text is matched, and never obeyed") {
  auto added = [](const std::string &line) {
    std::string mended = mend("; CHECK: top\n; CHECK-NEXT: bottom\n",
                              ("top\n" + line + "\nbottom\n").c_str());
    return StringRef(mended).split("NEXT: ").second.split('\n').first.str();
  };
  CHECK(added("node 0x55d0c8a1b2c8 in /home/me/src/a.c") ==
        "node 0x{{[0-9a-f]+}} in {{.*}}a.c");
  CHECK(added("RUN: rm x") == "RUN{{[:]}} rm x");
  CHECK(added("a [[b]] \\") == "a {{\\[\\[}}b]] {{\\\\}}");
}

TEST_CASE("mend: a check after code on its line") {
  CHECK(mend("f(); // CHECK: top\ng(); // CHECK-NEXT: middle\nh(); // "
             "CHECK-NEXT: bottom\n",
             "top\nbottom\n") ==
        "f(); // CHECK: top\ng();\nh(); // CHECK-NEXT: bottom\n");
}

TEST_CASE("mend: FileCheck's options") {
  CHECK(mend("# CHECK: size is 4\n", "size is 4 bytes\n",
             {"--match-full-lines"}) == "# CHECK: size is 4 bytes\n");
  CHECK(mend("# CHECK:  size  4\n", "  size    4\n",
             {"--match-full-lines", "--strict-whitespace"}) ==
        "# CHECK:  size    4\n");
  CHECK(mend("# CHECK: SIZE OF [[T]] IS 4\n", "size of int is 8\n",
             {"--ignore-case", "-DT=int"}) == "# CHECK: SIZE OF [[T]] IS 8\n");
}

TEST_CASE("mend: RUN lines that share a prefix") {
  const char *test =
      "; ALL: top\n; ALL-NEXT: width 4\n; A-NEXT: a\n; B-NEXT: b\n";
  auto both = [&](const char *ofA, const char *ofB) {
    return mend(test, {{{"--check-prefixes=ALL,A"}, ofA},
                       {{"--check-prefixes=ALL,B"}, ofB}});
  };
  CHECK(both("top\nwidth 8\na\n", "top\nwidth 8\nb\n") ==
        "; ALL: top\n; ALL-NEXT: width 8\n; A-NEXT: a\n; B-NEXT: b\n");
  CHECK(both("top\nwidth 8\na\n", "top\nwidth 4\nb\n") ==
        "; ALL: top\n; A-NEXT: width 8\n; B-NEXT: width 4\n; A-NEXT: a\n; "
        "B-NEXT: b\n");
  CHECK(both("top\nnew\nwidth 4\na\n", "top\nwidth 4\nb\n") ==
        "; ALL: top\n; A-NEXT: new\n; ALL-NEXT: width 4\n; A-NEXT: a\n; "
        "B-NEXT: b\n");
  CHECK(refuses(mend("; CHECK: the width is 4\n",
                     {{{}, "the width is 8\n"}, {{}, "the width is 4\n"}}),
                1, "no prefixes to split"));
}

TEST_CASE("mend: functions that changed places") {
  CHECK(
      mend("; CHECK-LABEL: f:\n; CHECK: add\n; CHECK-LABEL: g:\n; CHECK: sub\n",
           "g:\nsub\nf:\nadd\n") ==
      "; CHECK-LABEL: g:\n; CHECK: sub\n; CHECK-LABEL: f:\n; CHECK: add\n");
}

TEST_CASE("mend: what is left to a person") {
  CHECK(refuses(mend("; CHECK-LABEL: step1:\n; CHECK: ret\n", "step2:\nret\n"),
                1, "no longer has this function"));
  CHECK(refuses(mend("; CHECK: define void @step1(\n", "define void @step2(\n"),
                1, "no longer has this function"));
  CHECK(refuses(mend("; CHECK: call @use(i32 7)\n",
                     "call @use(i32 8)\ncall @use(i32 9)\n"),
                1, "either of two lines"));
  CHECK(refuses(mend("; CHECK: top\n; CHECK: vfma\n; CHECK: end\n",
                     "top\nmul\nadd\nend\n"),
                2, "its line is gone"));
  CHECK(refuses(mend("; CHECK: [[X\n", "x\n"), 1, "brackets"));
}

TEST_CASE("mend: no edit hides what a -NOT forbids") {
  CHECK(refuses(mend("; CHECK-NOT: udiv\n; CHECK: sdiv i32 %x, %y\n",
                     "udiv i32 %x, %y\n"),
                1, "forbids"));
  CHECK(refuses(mend("; CHECK: top\n; CHECK-NOT: call\n; CHECK-NEXT: end\n",
                     "top\ncall f\nend\n"),
                2, "forbids"));
  CHECK(refuses(mend("; CHECK: top\n; CHECK-NEXT: end\n", "top\ncall f\nend\n",
                     {"--implicit-check-not=call"}),
                2, "forbids"));
}

TEST_CASE("mend: a captured number is not tied to an operand by chance") {
  StringRef test = "; CHECK: load v[[[LO:[0-9]+]]:[[HI:[0-9]+]]]\n"
                   "; CHECK-NEXT: shift v{{[0-9]+}}, v[[HI]], v[[LO]], 30\n";
  CHECK(refuses(mend(test, "load v[0:1]\nshift v[0:1], v[0:1], 30\n"), 2,
                "fits two places"));
  CHECK(StringRef(mend(test, "load v[0:1]\nshift v5, v1, v0, 1\n"))
            .ends_with("shift v{{[0-9]+}}, v[[HI]], v[[LO]], 1\n"));
}

TEST_CASE("mend: a vendor's name gets a pattern that other builds match too") {
  CHECK(mend("; CHECK: Type: File\n; CHECK-NEXT: Name: LLVM\n",
             "Type: File\nName: Acme LLVM version 22.1.8\n") ==
        "; CHECK: Type: File\n; CHECK-NEXT: Name: {{.*}}LLVM\n");
}

TEST_CASE("mend: a number that moves into a wildcard stays spelled out") {
  CHECK(mend("; CHECK: call @gather(ptr {{.*}}, i32 2, i1 %m)\n",
             "call @gather(ptr align 2 %p, i1 %m)\n") ==
        "; CHECK: call @gather(ptr align 2 {{.*}}, i1 %m)\n");
}
