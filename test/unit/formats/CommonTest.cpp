#include "../Expect.h"
#include "formats/asm/Targets.h"
#include "formats/common/FirstMentionFinder.h"
#include "formats/common/Scrub.h"
#include "formats/ir/IrValues.h"
#include "formats/mir/VirtualRegisters.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/formats/Formats.h"
#include "recheck/kinds/Releases.h"
#include "recheck/merge/PrefixTable.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace recheck;
using namespace recheck::formats;
using namespace recheck::merge;

namespace {

using enum PrefixTable::Strategy;

const Quirks quirks = kinds::quirksOf(kinds::newestRelease, 5);

/// A RUN line's prefixes, and the body that it prints for `f`, if any.
using RunLine = std::pair<Strings, std::string>;

std::string prefixesChosen(ArrayRef<RunLine> runs,
                           PrefixTable::Strategy strategy) {
  std::deque<OutputUnits> outputs;
  std::vector<PrefixTable::Column> columns;
  for (const auto &[prefixes, body] : runs)
    columns.push_back(
        {prefixes,
         outputs.emplace_back(body.empty() ? OutputUnits{}
                                           : OutputUnits{{"f", "", body}})});
  PrefixTable table(columns, [](auto &, auto &) { return std::nullopt; });
  Strings chosen;
  for (const PrefixTable::Choice &choice : table.choose("f", strategy))
    chosen.push_back(choice.prefix().str() + "=" + choice.unit->body);
  return llvm::join(chosen, " ");
}

class IrCaptures {
public:
  std::string of(StringRef body, StringRef oldChecks = "") {
    Strings lines;
    for (StringRef line : splitLines(body))
      lines.push_back(line.str());
    captures.apply(lines,
                   [](StringRef line, std::vector<IrValueMention> &refs) {
                     scanFunctionLine(line, quirks, refs);
                   },
                   {Strings{"CHECK"}, splitLines(oldChecks)});
    return llvm::join(lines, "\n");
  }

private:
  CaptureAssigner captures{{}};
};

} // namespace

TEST_CASE("a unit goes under the first prefix whose RUN lines agree") {
  for (PrefixTable::Strategy strategy : {FirstFit, ExactCover}) {
    CHECK(prefixesChosen({{{"ALL", "A"}, "1"}, {{"ALL", "B"}, "1"}},
                         strategy) == "ALL=1");
    CHECK(prefixesChosen({{{"ALL", "AB", "A"}, "1"},
                          {{"ALL", "AB", "B"}, "1"},
                          {{"ALL", "C"}, "2"}},
                         strategy) == "AB=1 C=2");
    CHECK(prefixesChosen({{{"ALL", "A"}, "1"}, {{"ALL", "B"}, ""}}, strategy) ==
          "A=1");
    CHECK(prefixesChosen({{{"ALL"}, "1"}, {{"ALL"}, "2"}}, strategy).empty());
  }
}

TEST_CASE("an exact cover shows no RUN line a unit twice") {
  std::vector<RunLine> runs{{{"A", "ALL"}, "1"}, {{"ALL", "B"}, "1"}};
  CHECK(prefixesChosen(runs, FirstFit) == "A=1 ALL=1");
  CHECK(prefixesChosen(runs, ExactCover) == "ALL=1");
}

TEST_CASE("an exact cover gives up a prefix that would strand a RUN line") {
  CHECK(prefixesChosen({{{"AB", "AC"}, "1"}, {{"AB", "B"}, "1"}, {{"AC"}, "1"}},
                       ExactCover) == "AC=1 B=1");
}

TEST_CASE("locals are captured in each function, globals once") {
  IrCaptures captures;
  CHECK(captures.of("  %1 = call i8 @g(i8 %x.y) #0\n  ret i8 %1") ==
        "  [[TMP1:%.*]] = call i8 @g(i8 [[X_Y:%.*]]) #[[ATTR0:[0-9]+]]\n"
        "  ret i8 [[TMP1]]");
  CHECK(captures.of("  %1 = call i8 @g() #0") ==
        "  [[TMP1:%.*]] = call i8 @g() #[[ATTR0]]");
}

TEST_CASE("two live values never share a variable") {
  CHECK(IrCaptures().of("  f %a.b, %a_b\n  g %a.b, %a_b") ==
        "  f [[A_B:%.*]], [[A_B_1:%.*]]\n  g [[A_B]], [[A_B_1]]");
}

TEST_CASE("no variable reads as one of lit's directives") {
  CHECK(IrCaptures().of("  f %dry.run") == "  f [[DRY_RUN_:%.*]]");
}

TEST_CASE("old names stay with the lines that had them") {
  StringRef old = "[[TMP1:%.*]] = load i8\n"
                  "[[TMP2:%.*]] = neg [[TMP1]]\n"
                  "ret [[TMP2]]";
  CHECK(IrCaptures().of("  %1 = alloca i8\n  %2 = load i8\n"
                        "  %3 = neg %2\n  ret %3",
                        old) == "  [[TMP3:%.*]] = alloca i8\n"
                                "  [[TMP1:%.*]] = load i8\n"
                                "  [[TMP2:%.*]] = neg [[TMP1]]\n"
                                "  ret [[TMP2]]");
}

TEST_CASE("virtual registers take the name of their opcode") {
  CHECK(captureVirtualRegisters("%1:_(s8) = nsw G_OR %7, %7\n"
                                "%10:_(s8) = G_OR %1, %1\n"
                                "$w0 = COPY %10(s8)\n",
                                quirks) ==
        "[[OR:%[0-9]+]]:_(s8) = nsw G_OR %7, %7\n"
        "[[OR1:%[0-9]+]]:_(s8) = G_OR [[OR]], [[OR]]\n"
        "$w0 = COPY [[OR1]](s8)\n");
}

TEST_CASE("each format reads the function in its labels") {
  for (StringRef label :
       {"@f.1(", "define {{[^@]+}}@f.1", "define i32 @\"f.1\"("})
    CHECK_MESSAGE(llvmIr().unitInLabel(label) == "f.1", label.str());
  CHECK(llvmIr().unitInLabel(R"(@"\C3\A9"()") == "\xC3\xA9");
  for (StringRef label : {"f.1:", "f.1(", "{{^_?}}f.1:"})
    CHECK_MESSAGE(assembly().unitInLabel(label) == "f.1", label.str());
  CHECK(assembly().unitInLabel(R"("?f@@YAXXZ":)") == "?f@@YAXXZ");
  CHECK(assembly().unitInLabel("name:") == "name");
  CHECK(machineIr().unitInLabel("name: f.1{{$}}") == "f.1");
  CHECK(valueTracking().unitInLabel("name: @f.1") == "f.1");
  CHECK(analysisReports().unitInLabel("VPlan for loop in 'f.1'") == "f.1");
  CHECK(analysisReports().unitInLabel("MemorySSA for function: f.1") == "f.1");
}

TEST_CASE("the targets are sorted, distinct and all reachable") {
  StringRef previous;
  for (const AsmTarget &target : allTargets()) {
    INFO(target.triplePrefix.str());
    CHECK(previous < target.triplePrefix);
    CHECK(&dialectFor(target.triplePrefix, quirks) == &target.dialect);
    CHECK(target.dialect.ends != 0);
    previous = target.triplePrefix;
  }
}

TEST_CASE("a triple finds its row by prefix, architecture and release") {
  auto dialect = [](StringRef triple, unsigned release = kinds::newestRelease) {
    return &dialectFor(triple, kinds::quirksOf(release, 1));
  };
  CHECK(dialect("arm64-linux") == dialect("aarch64"));
  CHECK(dialect("amd64-freebsd") == dialect("x86_64"));
  CHECK(dialect("arm64-apple-darwin", 21) == dialect("aarch64"));
  CHECK(dialect("arm64-apple-darwin", 22) == dialect("arm64-apple-ios"));
  CHECK(dialect("downstream-none-elf") == &genericDialect());
}

TEST_CASE("the first mention of a word may lie inside another word") {
  FirstMentionFinder mentions;
  for (StringRef word : {"@f", "@foo", "oo(", "@absent"})
    mentions.add(word);
  CHECK(mentions.add("@foo") == 1);
  std::vector<StringRef> lines =
      mentions.linesIn("call @fo\ndefine @foo(\ndefine @f(\n");
  CHECK(Strings(lines.begin(), lines.end()) ==
        Strings{"call @fo", "define @foo(", "define @foo(", ""});
}
