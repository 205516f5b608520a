
#include "recheck/report/Progress.h"
#include "recheck/report/Summary.h"
#include "recheck/support/Spool.h"
#include "recheck/support/Text.h"
#include "report/Changes.h"

#include <doctest/doctest.h>

using namespace recheck;
using namespace recheck::report;

namespace {

using formats::Instructions;

FunctionChange compare(StringRef olds, StringRef news,
                       Instructions kind = Instructions::Assembly,
                       StringRef target = "") {
  return compareChecks(splitLines(olds), splitLines(news),
                       syntaxOf(kind, target), Detail::Diffs);
}

ChangeClass classOf(StringRef olds, StringRef news,
                    Instructions kind = Instructions::Assembly,
                    StringRef target = "") {
  return compare(olds, news, kind, target).changeClass;
}

std::string opcodesIn(Instructions kind, StringRef patterns) {
  std::string opcodes;
  for (StringRef pattern : splitLines(patterns))
    if (StringRef opcode = opcodeOf(pattern, syntaxOf(kind, ""));
        !opcode.empty())
      opcodes += opcode.str() + " ";
  return opcodes;
}

engine::RunSummary runAt(unsigned line,
                         const std::vector<std::string> &prefixes,
                         StringRef part = "") {
  return {.line = line,
          .part = part.str(),
          .oldPrefixes = prefixes,
          .prefixes = prefixes,
          .instructions = Instructions::Assembly};
}

std::vector<FunctionChange>
changesBetween(StringRef oldText, StringRef newText,
               std::vector<engine::RunSummary> runs) {
  std::vector<testfile::CheckReader> readers;
  for (const engine::RunSummary &run : runs)
    readers.push_back({run.prefixes, {}, run.part, [](StringRef label) {
                         return label.drop_back().str();
                       }});
  auto read = [&](StringRef text) {
    Lines lines = testfile::TestFile(text).lines();
    assignOwners(lines, readers);
    return testfile::Document(std::move(lines));
  };
  engine::Proposal proposal(testfile::TestFile(oldText), read(oldText),
                            read(newText));
  proposal.runs = std::move(runs);
  return classifyChanges(proposal.changes(), Detail::Counts);
}

} // namespace

TEST_CASE("only instructions have an opcode") {
  CHECK(opcodesIn(Instructions::Assembly, R"(f:
# %bb.0: # %entry
.cfi_def_cfa_offset 16
movl %edi, %eax
.LBB0_1: # %loop
LBB0_2:
// kill: def $w0 killed $w0
@ %bb.1:
pshufd {{.*#+}} xmm0 = xmm0[1,1,1,1]
{vex} vpdpbusd %xmm2, %xmm1, %xmm0
@%p1 bra $L__BB0_2;
{
r0 = add(r1,r2)
}
b.ne .LBB0_1
ret{{[l|q]}})") == "movl pshufd vpdpbusd bra add b.ne ret ");
  CHECK(opcodesIn(Instructions::IR, R"(define i32 @f(
i32 [[X:%.*]]) {
[[ENTRY:.*:]]
[[A:%.*]] = add nsw i32 [[X]], 1
[[B:%.*]] = tail call i32 asm "mov $0 = $1", ""()
call void asm "a = b", ""()
#dbg_value(i32 [[A]], [[META1:![0-9]+]], !DIExpression(), [[META2]])
switch i32 [[A]], label [[D:%.*]] [
i32 0, label [[E:%.*]]
]
exit:
ret i32 [[A]])") == "add call call switch ret ");
  CHECK(opcodesIn(Instructions::IR, R"(name: f
bb.0 (%ir-block.0):
liveins: $edi
[[COPY:%[0-9]+]]:gr32 = COPY $edi
renamable $eax, dead $eflags = nsw ADD32rr [[COPY]], [[COPY]]
frame-setup CFI_INSTRUCTION def_cfa_offset 16
RET 0, $eax)") == "COPY ADD32rr CFI_INSTRUCTION RET ");
  CHECK(opcodesIn(Instructions::None, "Cost Model: Found costs of 1").empty());
}

TEST_CASE("changes fall into classes") {
  using enum ChangeClass;
  CHECK(classOf("f:\nret", "f:\nnop\nret") == More);
  CHECK(classOf("f:\nnop\nret", "f:\n.p2align 4\n# a\nret") == Fewer);
  CHECK(classOf("movl $0, %eax", "xorl %eax, %eax") == Different);
  CHECK(classOf("movl $1, %eax", "movl $2, %eax") == Different);
  CHECK(classOf("ld1 {v0.4s}, [x0]", "ld2 {v0.4s}, [x0]") == Different);
  CHECK(classOf("lui a0, %hi(g)", "lui a0, %lo(g)") == Different);
  CHECK(classOf("mov x0, x1\nmov x2, x3", "mov x2, x3\nmov x0, x1") ==
        Reordered);
  CHECK(classOf("neg x0, x1\nclz x2, x3", "clz x4, x3\nneg x0, x1") ==
        Reordered);
  CHECK(classOf("movl %edi, %eax\njne .LBB0_1",
                "movl %esi, %ecx\njne .LBB0_2") == Renamed);
  CHECK(classOf("move $2, $4", "move $2, $5", Instructions::Assembly,
                "mips64") == Renamed);
  CHECK(classOf("ret\n.cfi_offset 8", "ret\n.cfi_offset 16") == OtherLines);
  CHECK(classOf("pand %xmm1, %xmm0", "pand %xmm1, %xmm0 # [1,2]") ==
        OtherLines);
  CHECK(classOf("%2.sub_xmm = COPY %1", "[[C:%[0-9]+]].sub_xmm = COPY %1",
                Instructions::IR) == Renamed);
  CHECK(classOf("", "ret") == Added);
  CHECK(classOf("ret", "") == Removed);
  CHECK(classOf("[[A:%[0-9]+]] = add i32 [[X]], 1",
                "[[B:%.*]] = add i32 [[X]], 1", Instructions::IR) == Renamed);
  CHECK(classOf("ret i32 0", "ret i64 0", Instructions::IR) == Different);
}

TEST_CASE("an edit leaves out the opcodes that only moved") {
  CHECK(compare("push\nmovl\nsub\nnop\nret", "push\nxorl\nsub\nret").edits ==
        std::vector<OpcodeEdit>{{{"movl"}, {"xorl"}}, {{"nop"}, {}}});
  CHECK(compare("add\nsub\nret", "sub\nadd\nret").edits.empty());
}

TEST_CASE("a function's diff leaves out distant lines") {
  std::string above = "a\nb\nc\nd\ne\nf\ng\nh\n";
  CHECK(compare(above + "old\nret", above + "new\nret").diff ==
        std::vector<std::string>{"@2 unchanged lines", " c", " d", " e", " f",
                                 " g", " h", "-old", "+new", " ret"});
}

TEST_CASE("changes go by what each RUN line sees") {
  std::vector<FunctionChange> changes =
      changesBetween("; ALL-LABEL: f:\n; ALL: ret\n"
                     "\n; ALL-LABEL: g:\n; ALL: ret\n",
                     "; A-LABEL: f:\r\n; A: {{  $}}\r\n; A: ret\r\n; "
                     "B-LABEL: f:\r\n; B: nop\r\n"
                     "; B-NEXT: ret\r\n"
                     "\r\n; ALL-LABEL: g:\r\n; ALL: trap\r\n",
                     {runAt(1, {"ALL", "A"}), runAt(2, {"ALL", "B"})});
  REQUIRE(changes.size() == 2);
  CHECK(changes[0].function == "g");
  CHECK(changes[0].runLines == std::vector<unsigned>{1, 2});
  // For the first RUN line, `f` only moved to another prefix.
  CHECK(changes[1].function == "f");
  CHECK(changes[1].runLines == std::vector<unsigned>{2});
  CHECK(changes[1].before == 1);
  CHECK(changes[1].after == 2);
}

TEST_CASE("each part of a split test is compared by itself") {
  std::string same = ";--- a.ll\n; C-LABEL: f:\n; C: ret\n;--- b.ll\n";
  std::vector<FunctionChange> changes =
      changesBetween(same + "; C-LABEL: f:\n; C: ret\n", same + "; C: .text\n",
                     {runAt(1, {"C"}, "a.ll"), runAt(2, {"C"}, "b.ll")});
  REQUIRE(changes.size() == 2);
  CHECK(changes[0].function.empty());
  CHECK(changes[0].changeClass == ChangeClass::Added);
  CHECK(changes[1].changeClass == ChangeClass::Removed);
  CHECK(changes[1].runLines == std::vector<unsigned>{2});
}

TEST_CASE("a summary keeps the worst growth, and names stay text") {
  Summary summary;
  FunctionChange slight{.function = "`<b>\033",
                        .runLines = {2},
                        .changeClass = ChangeClass::More,
                        .before = 1,
                        .after = 2};
  for (FunctionChange worse = slight; worse.after <= 13; ++worse.after)
    summary.add({.path = "t.ll",
                 .outcome = Outcome::Changed,
                 .changes = {slight, worse}});
  std::string text = formatSummary(summary, {SummaryStyle::Markdown});
  CHECK(StringRef(text).contains("\n\n- **+12** (1 to 13) `` `<b>\\1B `` in "
                                 "`t.ll:2`; 1 more in this test\n"));
  CHECK(StringRef(text).contains("\n- and 2 more\n"));
  CHECK(!StringRef(text).contains("**+2**"));
}

TEST_CASE("progress goes by weight, and fits the terminal") {
  ProgressState state{.total = 100,
                      .totalWeight = 1000,
                      .done = 2,
                      .doneWeight = 250,
                      .changed = 1};
  std::string counts = "2/100 tests, 1 changed, 0 failed, about 3 min left";
  std::chrono::seconds minute(60);
  CHECK(formatProgress(state, minute, 0) == counts);
  CHECK(formatProgress(state, minute, 79) ==
        "[######..................] " + counts);
  CHECK(formatProgress(state, minute, 11) == "2/100 tests");
}

TEST_CASE("a spool sorts texts, wherever it keeps them") {
  Spool spool(/*memoryLimit=*/4);
  spool.add("c", "third");
  spool.add("b", "2nd");
  spool.add("d", "");
  spool.add("a", "first");
  std::string all;
  CHECK(!spool.forEach([&](StringRef text) { all += text.str() + ","; }));
  CHECK(all == "first,2nd,third,,");
}
