#include "recheck/merge/LineSharing.h"
#include "recheck/merge/PrefixChooser.h"
#include "recheck/merge/PrefixNames.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <doctest/doctest.h>
#include <random>

using namespace recheck;
using namespace recheck::merge;

namespace {

using Texts = std::vector<std::string>;
using Sets = std::vector<RunSet>;

std::optional<OutputUnit> never(const OutputUnit &, const OutputUnit &) {
  return std::nullopt;
}

RunSet runs(std::initializer_list<size_t> members) {
  RunSet set;
  for (size_t member : members)
    set.set(member);
  return set;
}

/// Each row is a function: a letter for each RUN line's version of it, or `-`
/// where the RUN line lacks it.
std::vector<OutputUnits> outputsOf(ArrayRef<std::string> rows,
                                   size_t lines = 20) {
  std::vector<OutputUnits> outputs(rows.front().size());
  for (auto [function, row] : llvm::enumerate(rows))
    for (auto [version, units] : llvm::zip(row, outputs)) {
      OutputUnit unit{.name = std::to_string(function)};
      for (size_t line = 0; line < lines; ++line)
        unit.body += {version, '\n'};
      if (version != '-')
        units.push_back(unit);
    }
  return outputs;
}

/// Has a name for every set of a few RUN lines.
PrefixNamer namerOfAll(size_t runCount) {
  std::vector<PrefixWithRunLines> old;
  for (size_t set = 1; runCount < 8 && set < (1U << runCount); ++set)
    old.push_back({"NO" + std::to_string(set), set});
  return {{old, {}, std::vector<OptionWords>(runCount)}, "CHECK"};
}

RunLinesWithEqualOutput agreementOf(ArrayRef<OutputUnits> outputs,
                                    bool shareLines = false) {
  std::vector<ArrayRef<OutputUnit>> views(outputs.begin(), outputs.end());
  return findAgreement(
      {views, [](StringRef) { return true; }, never, shareLines});
}

Sets chooseWith(const PrefixNamer &namer, size_t limit,
                ArrayRef<OutputUnits> outputs, Sets current, Sets pinned = {},
                bool shareLines = false) {
  Sets chosen;
  for (const ChosenSharedPrefix &prefix :
       choosePrefixes({agreementOf(outputs, shareLines), namer,
                       std::vector(outputs.size(), limit), std::move(current),
                       std::move(pinned)}))
    chosen.push_back(prefix.runs);
  return chosen;
}

Sets choose(ArrayRef<OutputUnits> outputs, Sets current, Sets pinned = {},
            bool shareLines = false) {
  return chooseWith(namerOfAll(outputs.size()), 4, outputs, std::move(current),
                    std::move(pinned), shareLines);
}

PrefixTable tableOf(ArrayRef<OutputUnits> outputs, ArrayRef<RunSet> prefixes) {
  std::vector<PrefixTable::Column> columns;
  for (auto [run, units] : llvm::enumerate(outputs)) {
    columns.push_back({{}, units});
    for (auto [index, members] : llvm::enumerate(prefixes))
      if (members[run])
        columns.back().prefixes.push_back("P" + std::to_string(index));
  }
  return {std::move(columns), never};
}

/// Whether first fit shows each RUN line exactly what it prints.
bool coversExactly(ArrayRef<OutputUnits> outputs, ArrayRef<RunSet> prefixes,
                   size_t functions) {
  PrefixTable table = tableOf(outputs, prefixes);
  std::vector<OutputUnits> seen(outputs.size());
  for (size_t function = 0; function < functions; ++function)
    for (const PrefixTable::Choice &choice : table.choose(
             std::to_string(function), PrefixTable::Strategy::FirstFit))
      for (size_t run : table.columnsOf(choice.prefix()))
        seen[run].push_back(*choice.unit);
  return llvm::equal(
      seen, outputs, [](const OutputUnits &a, const OutputUnits &b) {
        return llvm::equal(a, b, [](const OutputUnit &x, const OutputUnit &y) {
          return x.name == y.name && x.body == y.body;
        });
      });
}

Texts randomRows(std::mt19937 &random, size_t functions, size_t runCount,
                 StringRef versions) {
  Texts rows(functions);
  for (std::string &row : rows)
    while (row.size() < runCount)
      row += versions[random() % versions.size()];
  return rows;
}

Texts written(ArrayRef<BlockGroup> groups) {
  Texts lines;
  for (const BlockGroup &group : groups) {
    for (const CheckBlockText &block : group)
      for (const std::string &check : block.checks)
        lines.push_back(block.prefix + check);
    lines.emplace_back();
  }
  return lines;
}

PrefixNamer
namerOf(ArrayRef<Texts> arguments, ArrayRef<PrefixWithRunLines> old = {},
        ArrayRef<ArrayRef<RunLineOfNeighbourTest>> neighbours = {}) {
  std::vector<OptionWords> words;
  llvm::transform(arguments, std::back_inserter(words), wordsForOptions);
  return {{old, findCustomaryNames(words, neighbours), words}, "CHECK"};
}

std::string nameOf(const RunSet &members, const PrefixNamer &namer) {
  return namer.name(members, [](StringRef) { return true; }).front();
}

} // namespace

TEST_CASE("a prefix that conflicts is split as the RUN lines agree") {
  CHECK(choose(outputsOf({"aaaa", "aabb", "abcc"}), {runs({0, 1, 2, 3})}) ==
        Sets{runs({0, 1, 2, 3}), runs({0, 1}), runs({2, 3}), runs({0}),
             runs({1})});
}

TEST_CASE("a shared prefix is added only if it pays") {
  Sets apart{runs({0}), runs({1})};
  CHECK(choose(outputsOf({"aa", "ab"}, 1), apart) == apart);
  CHECK(choose(outputsOf({"aa", "ab"}, 20), apart) ==
        Sets{runs({0, 1}), runs({0}), runs({1})});
}

TEST_CASE("a test's own prefix stays if it saves a line or is pinned") {
  Sets own{runs({0, 1}), runs({0}), runs({1})};
  CHECK(choose(outputsOf({"aa", "ab"}, 1), own) == own);
  CHECK(choose(outputsOf({"aa"}), own) == Sets{runs({0, 1})});
  CHECK(choose(outputsOf({"aa"}), own, {runs({1})}) ==
        Sets{runs({0, 1}), runs({1})});
}

TEST_CASE("a prefix can pay through shared lines") {
  std::vector<OutputUnits> outputs = outputsOf({"aa"});
  outputs[1][0].body += "more\n";
  Sets apart{runs({0}), runs({1})};
  CHECK(choose(outputs, apart) == apart);
  CHECK(choose(outputs, apart, {}, /*shareLines=*/true) ==
        Sets{runs({0, 1}), runs({0}), runs({1})});
}

TEST_CASE("any choice covers each function once, and is stable") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    size_t runCount = 1 + random() % 7;
    Texts rows = randomRows(random, 1 + random() % 12, runCount, "aaaabbc-");
    std::vector<OutputUnits> outputs = outputsOf(rows, random() % 30);
    Sets current;
    while (random() % 4 != 0)
      current.emplace_back(1 + random() % ((1U << runCount) - 1));
    Sets pinned = ArrayRef(current).take_front(seed % 2).vec();
    Sets chosen = choose(outputs, current, pinned);
    CHECK(coversExactly(outputs, chosen, rows.size()));
    CHECK(choose(outputs, chosen, pinned) == chosen);
  }
}

TEST_CASE("fifty RUN lines that agree at random get few prefixes") {
  std::mt19937 random(1);
  Texts rows = randomRows(random, 2000, 50, "aaabc");
  std::vector<OutputUnits> outputs = outputsOf(rows, 5);
  Sets chosen = choose(outputs, {RunSet((1ULL << 50) - 1)});
  CHECK(chosen.size() <= 100);
  CHECK(coversExactly(outputs, chosen, rows.size()));
}

TEST_CASE("lines are shared only where most are, with patterns lined up") {
  PrefixTable table({{{"BOTH", "A"}, {}}, {{"BOTH", "B"}, {}}}, never);
  CheckBlockText first{"A",
                       {"-LABEL: f:", "-NEXT: x", "-EMPTY:", "-NEXT: ret"}};
  CheckBlockText second{"B",
                        {"-LABEL: f:", "-NEXT: y", "-EMPTY:", "-NEXT: ret"}};
  CHECK(written(shareLines({first, second}, table)) ==
        Texts{"BOTH-LABEL: f:", "A-NEXT:    x", "B-NEXT:    y",
              "BOTH-EMPTY:", "BOTH-NEXT: ret", ""});
  second.checks.insert(second.checks.end(), 2, "-NEXT: nop");
  CHECK(shareLines({first, second}, table).size() == 2);
}

static std::vector<CheckBlockText> similarBlocks(size_t count,
                                                 std::mt19937 &random) {
  std::vector<CheckBlockText> blocks;
  for (size_t index = 0; index < count; ++index) {
    CheckBlockText &block =
        blocks.emplace_back(CheckBlockText{"P" + std::to_string(index)});
    for (unsigned line = 0; line < 12; ++line)
      if (random() % 12 != 0)
        block.checks.push_back(
            ":" + std::to_string(random() % 12 == 0 ? random() % 4 : line));
  }
  return blocks;
}

TEST_CASE("with shared lines, each RUN line sees its own block") {
  size_t saved = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Sets prefixes{runs({0}), runs({1}), runs({2}), runs({3, 4})};
    std::vector<CheckBlockText> blocks = similarBlocks(prefixes.size(), random);
    while (prefixes.size() < 12)
      prefixes.emplace_back(1 + random() % 63);
    // The last RUN line lacks the function.
    PrefixTable table = tableOf(std::vector<OutputUnits>(6), prefixes);
    auto views = [&](ArrayRef<CheckBlockText> all) {
      std::vector<Texts> seen(6);
      for (const CheckBlockText &block : all)
        for (size_t run : table.columnsOf(block.prefix))
          for (const std::string &check : block.checks)
            seen[run].push_back(replaceAll(check, " ", ""));
      return seen;
    };
    std::vector<BlockGroup> groups = shareLines(blocks, table);
    std::vector<CheckBlockText> pieces;
    for (const BlockGroup &group : groups)
      llvm::append_range(pieces, group);
    CHECK(views(pieces) == views(blocks));
    saved += blocks.size() - groups.size();
  }
  CHECK(saved > 100);
}

TEST_CASE("names come from the options that set RUN lines apart") {
  PrefixNamer namer = namerOf({{"-mtriple=riscv32", "-O2"},
                               {"-mtriple=riscv32", "-O2", "-mattr=+zbb"},
                               {"-mtriple=riscv64", "-O2"},
                               {"-mtriple=riscv64", "-O2", "-mattr=+zbb"}});
  CHECK(nameOf(runs({0, 1, 2, 3}), namer) == "CHECK");
  CHECK(nameOf(runs({2, 3}), namer) == "RV64");
  CHECK(nameOf(runs({3}), namer) == "RV64-ZBB");
  CHECK(nameOf(runs({0, 2}), namer) == "NO-ZBB");
  CHECK(namer.name({runs({2, 3}), runs({2})}, [](StringRef) { return true; }) ==
        Texts{"RV64", "RV64-NO-ZBB"});
  CHECK_FALSE(namer.namePenalty(runs({0, 3})));
}

TEST_CASE("beside SSE, a processor that has AVX goes by that") {
  PrefixNamer namer = namerOf({{"-mtriple=x86_64", "-mattr=+sse2"},
                               {"-mtriple=x86_64", "-mattr=+avx"},
                               {"-mtriple=x86_64", "-mcpu=x86-64-v3"},
                               {"-mtriple=x86_64", "-mcpu=znver4"}});
  CHECK(nameOf(runs({1, 2, 3}), namer) == "AVX");
}

TEST_CASE("generations are named by their range") {
  PrefixNamer namer = namerOf({{"-mcpu=tahiti"},
                               {"-mcpu=bonaire"},
                               {"-mcpu=fiji"},
                               {"-mcpu=gfx900"},
                               {"-mcpu=gfx1100"}});
  CHECK(nameOf(runs({0, 1, 2}), namer) == "PRE-GFX9");
  CHECK(nameOf(runs({2, 3}), namer) == "GFX8OR9");
  CHECK(nameOf(runs({2, 3, 4}), namer) == "GFX8PLUS");
}

TEST_CASE("a generic processor is no GPU") {
  PrefixNamer namer = namerOf({{"-mcpu=generic"}, {"-mcpu=znver4"}});
  CHECK(nameOf(runs({0}), namer) == "GENERIC");
}

TEST_CASE("names come from the members' prefixes") {
  PrefixNamer namer = namerOf(std::vector<Texts>(4), {{"SI", runs({0})},
                                                      {"CI", runs({1})},
                                                      {"NEW-A", runs({2})},
                                                      {"NEW-B", runs({3})}});
  CHECK(nameOf(runs({0, 1}), namer) == "SICI");
  CHECK(nameOf(runs({2, 3}), namer) == "NEW");
}

TEST_CASE("a neighbour's name goes only to RUN lines like its own") {
  std::vector<RunLineOfNeighbourTest> test{{{"RV64"}, {"RV64I"}},
                                           {{"RV64", "ZBB"}, {"RV64ZBB"}}};
  auto plainName = [&](const std::string &triple) {
    return nameOf(runs({0}),
                  namerOf({{triple}, {triple, "-mattr=+zbb"}}, {}, {test}));
  };
  CHECK(plainName("-mtriple=riscv64") == "RV64I");
  CHECK(plainName("-mtriple=riscv32") == "NO-ZBB");
}

TEST_CASE("a neighbour's name does not deny an option that we lack") {
  std::vector<RunLineOfNeighbourTest> test{{{"RV32"}, {"RV32I"}},
                                           {{"RV32", "M"}, {"NO-ZBB"}},
                                           {{"RV32", "M", "ZBB"}, {"RV32ZBB"}}};
  PrefixNamer namer = namerOf(
      {{"-mtriple=riscv32"}, {"-mtriple=riscv32", "-mattr=+m"}}, {}, {test});
  CHECK(nameOf(runs({0}), namer) == "RV32I");
  CHECK(nameOf(runs({1}), namer) != "NO-ZBB");
}

TEST_CASE("names of one test have their words in one order") {
  std::vector<RunLineOfNeighbourTest> test{{{"X86"}, {}},
                                           {{"X86", "GISEL"}, {"GISEL-X86"}},
                                           {{"X64", "GISEL"}, {"GISEL-X64"}}};
  PrefixNamer namer = namerOf({{"-mtriple=i686"},
                               {"-mtriple=x86_64"},
                               {"-mtriple=i686", "-global-isel"},
                               {"-mtriple=x86_64", "-global-isel"}},
                              {}, {test});
  Texts names = namer.name(
      {runs({0}), runs({1}), runs({2}), runs({3}), runs({0, 2}), runs({1, 3})},
      [](StringRef) { return true; });
  CHECK(llvm::join(names, " ") ==
        "SDAG-X86 SDAG-X64 GISEL-X86 GISEL-X64 X86 X64");
}

TEST_CASE("a set without a name gets no prefix") {
  PrefixNamer namer =
      namerOf({{"-aa", "-xx"}, {"-aa", "-yy"}, {"-bb", "-xx"}, {"-bb", "-yy"}});
  CHECK(chooseWith(namer, 4, outputsOf({"abba"}, 500), {}) ==
        Sets{runs({0}), runs({1}), runs({2}), runs({3})});
}

TEST_CASE("no RUN line gets more prefixes than it may have") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Texts rows = randomRows(random, 30, 6, "aaaabc");
    std::vector<OutputUnits> outputs = outputsOf(rows, 200);
    size_t limit = 1 + seed % 3;
    Sets chosen = chooseWith(namerOfAll(6), limit, outputs,
                             {RunSet(63), RunSet(7), RunSet(3), RunSet(1)});
    CHECK(coversExactly(outputs, chosen, rows.size()));
    for (size_t run = 0; run < 6; ++run)
      CHECK(llvm::count_if(
                chosen, [&](const RunSet &set) { return set[run]; }) <= limit);
  }
}

TEST_CASE("a split reaches only the RUN lines that lack a prefix") {
  Sets current{runs({0, 1, 2, 3}), runs({0, 1, 2}), runs({3})};
  CHECK(chooseSplits(agreementOf(outputsOf({"aaaa", "aabb"})), namerOfAll(4),
                     current, 4) == Sets{runs({0, 1}), runs({2})});
  CHECK(
      chooseSplits(agreementOf(outputsOf({"aaab"})), namerOfAll(4), current, 4)
          .empty());
}

TEST_CASE("no name is one that FileCheck or lit would misread") {
  for (const char *name : {"", "64", "A-NEXT", "A-COUNT-2", "RUN", "DRY-RUN",
                           "COM", "A.B", "A-", "A-NOT"})
    CHECK_FALSE(isSoundPrefix(name));
  CHECK(isSoundPrefix("NEXTGEN"));
  CHECK(nameOf(runs({0}), namerOf({{"-dry-run"}, {"-fast"}})) == "NO-FAST");
}
