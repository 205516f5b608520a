// The scanners of llvm-mc's and llvm-mca's output.

#include "../Replay.h"
#include "formats/mc/Listing.h"
#include "formats/mca/Rows.h"

#include "llvm/ADT/StringExtras.h"

using namespace recheck;
using namespace recheck::formats;

namespace {

struct Source {
  Source(StringRef path, StringRef text)
      : lines(testfile::TestFile(text.str()).lines()),
        statements(languages::findStatements(lines, path)),
        responses(statements.size()) {}

  void place(StringRef errors) {
    mc::placeMessages(
        mc::findMessages(errors, "a.s"), statements,
        [](unsigned line) { return line; }, responses);
  }

  bool count(StringRef printed) {
    return mc::placeByCounting(mc::splitInstructions(printed), statements,
                               responses);
  }

  Lines lines;
  languages::AsmStatements statements;
  mc::StatementOutputs responses;
};

/// RUN lines of llvm-mca, each with its prefixes and its paragraphs.
class Reports {
public:
  void add(Strings prefixes, const Strings &paragraphs) {
    OutputUnits &units = outputs.emplace_back();
    for (const std::string &paragraph : paragraphs)
      units.push_back({.body = paragraph});
    runs.push_back(&storage.emplace_back(
        GeneratedRunLine{.units = units, .prefixes = std::move(prefixes)}));
  }

  /// For each row, `PREFIXES=text` of each variant that has a text.
  Strings rows(bool exact) const {
    Strings result;
    for (const mca::Row &row : mca::alignParagraphs(runs)) {
      Strings variants;
      for (const mca::McaParagraphVariant &variant :
           mca::findVariants(row, runs, exact))
        if (!variant.text.empty())
          variants.push_back(llvm::join(variant.prefixes, ",") + "=" +
                             variant.text.str());
      result.push_back(llvm::join(variants, " "));
    }
    return result;
  }

private:
  std::deque<OutputUnits> outputs;
  std::deque<GeneratedRunLine> storage;
  std::vector<const GeneratedRunLine *> runs;
};

} // namespace

TEST_CASE("a message is cut out of the instruction that it interrupts") {
  StringRef output = "\tadd a0, "
                     "a.s:12:3: error: too few operands\n  sub\n  ^~~\n"
                     "a1\n";
  std::vector<mc::AssemblerMessage> messages = mc::findMessages(output, "a.s");
  REQUIRE(messages.size() == 1);
  CHECK(messages[0].line == 12);
  CHECK(messages[0].column == 3);
  CHECK(messages[0].text.str() == "error: too few operands");
  CHECK(messages[0].quotedSource.str() == "  sub");
  CHECK(mc::withoutMessages(output, messages) == "\tadd a0, a1\n");
}

TEST_CASE("messages follow their lines when checks are added above") {
  Lines after{{"// a check"}, {"nop", 1}, {"// another"}, {"bad", 2}};
  CHECK(mc::renumberMessages("<stdin>:2:1: error: no\nother.s:2:1: error: no\n",
                             "a.s", after)
            .value_or("") ==
        "<stdin>:4:1: error: no\nother.s:2:1: error: no\n");
  CHECK_FALSE(mc::renumberMessages("\tnop\n", "a.s", after).has_value());
}

TEST_CASE("counting places instructions around a rejected line") {
  Source source("a.s", "nop\nbad\nret\n");
  source.place("a.s:2:1: error: unknown\nbad\n^\n");
  REQUIRE(source.count("\t.text\n\tnop\n\tret\n    # <MCInst #7>\n"));
  CHECK(source.responses[0].printed == "nop");
  CHECK(source.responses[1].messages == "2:1: error: unknown");
  CHECK(source.responses[2].printed == "ret\n# <MCInst #7>");
}

TEST_CASE("counting proves nothing about expansions or directives") {
  CHECK_FALSE(
      Source("a.s", "li a0, 70000\nret\n").count("\tlui\n\taddi\n\tret\n"));
  CHECK_FALSE(Source("a.s", ".word 1\nret\n").count("\t.word 1\n\tret\n"));
}

TEST_CASE("a message from a macro belongs to the line that called it") {
  Source source("a.s", ".macro m\nbad\n.endm\nm\n");
  source.place("<instantiation>:1:1: error: unknown\nbad\n^\n"
               "a.s:4:1: note: while in macro instantiation\nm\n^\n");
  REQUIRE(source.responses.size() == 2);
  CHECK(source.responses[0].messages.empty());
  CHECK(source.responses[1].messages == "error: unknown");
}

TEST_CASE(
    "a message about another text of the same line number is not placed") {
  Source source("a.s", "nop\n");
  source.place("<stdin>:1:1: error: unknown\n0xff\n^\n");
  CHECK(source.responses[0].messages.empty());
}

TEST_CASE("encodings show whether the disassembler read across a line end") {
  Source source("a.txt", "0x01 0x02\n0x03\n");
  REQUIRE(
      source.count("\ta # encoding: [0x01,0x02]\n\tb # encoding: [0x03]\n"));
  CHECK(mc::decodedLineByLine(source.statements, source.responses));
  REQUIRE(
      source.count("\ta # encoding: [0x01]\n\tb # encoding: [0x02,0x03]\n"));
  CHECK_FALSE(mc::decodedLineByLine(source.statements, source.responses));
}

TEST_CASE("equal paragraphs of two reports come to share a row") {
  Reports reports;
  reports.add({"ALL", "A"}, {"head", "tail"});
  reports.add({"ALL", "B"}, {"head", "extra", "tail"});
  CHECK(reports.rows(/*exact=*/true) ==
        Strings{"ALL=head", "B=extra", "ALL=tail"});
}

TEST_CASE("paragraphs that differ under the only prefix get none") {
  Reports reports;
  reports.add({"ALL"}, {"fast"});
  reports.add({"ALL", "B"}, {"slow"});
  CHECK(reports.rows(/*exact=*/false) == Strings{"=fast B=slow"});
}

TEST_CASE("an exact choice shows no report a paragraph twice") {
  Reports reports;
  reports.add({"A"}, {"same"});
  reports.add({"A", "B"}, {"same"});
  reports.add({"B", "C"}, {"same"});
  CHECK(reports.rows(/*exact=*/false) == Strings{"A,B=same"});
  CHECK(reports.rows(/*exact=*/true) == Strings{"A,C=same"});
}

TEST_CASE("llvm-mca's report is cut into paragraphs at blank lines") {
  Replay replay(
      {{"llvm-mca",
        "Iterations: 100\nIPC:   1.50\n\n\nResources:\n[0] - ALU\n"}});
  engine::Proposal proposal = valueOf(
      replay.propose("a.s", "# RUN: llvm-mca < %s | FileCheck %s\nnop\n"));
  Strings checks;
  for (const Line &line : proposal.after().lines())
    if (StringRef(line.text).starts_with("# CHECK"))
      checks.push_back(line.text);
  CHECK(checks ==
        Strings{"# CHECK:      Iterations: 100", "# CHECK-NEXT: IPC:   1.50",
                "# CHECK:      Resources:", "# CHECK-NEXT: [0] - ALU"});
}
