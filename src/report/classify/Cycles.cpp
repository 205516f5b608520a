#include "Cycles.h"

#include "Flags.h"
#include "Machines.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

/// A slowdown is flagged if the new code needs at least 50% more cycles, and at
/// least this many more. A smaller difference can come from the order of two
/// instructions.
constexpr unsigned leastLostCycles = 5;
/// A function may gain this many cheap instructions, such as `mov` or `xor`,
/// without being suspected of a slowdown.
constexpr unsigned mostCheapGains = 2;
/// A function gets no estimate if its checks hide the operands of more than one
/// instruction in this many.
constexpr size_t mostHiddenShare = 4;
/// The most instructions that get an estimate. A longer function is seldom one
/// path, and takes long to simulate.
constexpr unsigned mostInstructions = 1000;
constexpr std::chrono::seconds mcaTimeout{20};

/// The patterns that LLVM's scripts put in place of offsets and labels, each
/// with a text that it matches.
constexpr std::array<std::pair<StringLiteral, StringLiteral>, 5> examples{{
    {"{{[0-9]+}}", "8"},
    {"{{[-0-9]+}}", "8"},
    {"{{[sb]}}", "s"},
    {"{{\\.?LCPI[0-9]+_[0-9]+}}", ".LCPI0_0"},
    {"{{.*}}(%rip)", "symbol(%rip)"},
}};

/// The straight-line code of a function, as an assembler can read it.
struct StraightLineCode {
  explicit StraightLineCode(const CodeReadFromChecks &listing) {
    for (const StatementReadFromChecks &statement : listing.statements) {
      if (!statement.isInstruction() || statement.has(Returns))
        continue;
      if (statement.has(Calls | Branches)) {
        ++(statement.has(Calls) ? calls : branches);
        continue;
      }
      std::string text = statement.text;
      for (auto [pattern, example] : examples)
        text = replaceAll(text, pattern, example);
      // Do not give `llvm-mca` an instruction that still has a pattern, or that
      // could smuggle in a directive: after a `;`, its assembler would obey an
      // `.include`.
      if (containsAny(text, {"{{", "[[", ";", "\"", "\r"}) ||
          !statement.check->continues())
        ++hidden;
      else
        instructions.push_back(std::move(text));
    }
  }

  /// Whether an estimate of this code can be compared with one of `other`. Both
  /// need as many calls and branches, since a call or a loop has a cost that
  /// the text does not show.
  bool isComparableTo(const StraightLineCode &other) const {
    return !instructions.empty() && instructions.size() <= mostInstructions &&
           hidden * mostHiddenShare <= instructions.size() + hidden &&
           std::tie(hidden, calls, branches) ==
               std::tie(other.hidden, other.calls, other.branches);
  }

  std::vector<std::string> instructions;
  size_t hidden = 0;
  unsigned calls = 0;
  unsigned branches = 0;
};

/// The instruction that most likely made `news` slower than `olds`. Its opcode
/// occurs more often in `news`, and preferably not at all in `olds`. Null if
/// `news` only gains a few cheap instructions, such as a `mov` and an `xor`.
const StatementReadFromChecks *findSuspect(const CodeReadFromChecks &olds,
                                           const CodeReadFromChecks &news) {
  llvm::StringMap<int> spare;
  for (const StatementReadFromChecks &statement : olds.statements)
    ++spare[statement.opcode];
  const StatementReadFromChecks *suspect = nullptr;
  unsigned cheapGains = 0;
  for (const StatementReadFromChecks &statement :
       llvm::reverse(news.statements)) {
    auto count = spare.find(statement.opcode);
    bool isNew = count == spare.end();
    if (!statement.isInstruction() || (!isNew && --count->second >= 0))
      continue;
    if (statement.has(Cheap) && !statement.has(Loads | Stores) &&
        ++cheapGains <= mostCheapGains)
      continue;
    if (isNew)
      return &statement;
    suspect = &statement;
  }
  return suspect;
}

/// The value of `"key"="value"` in a function's attributes.
StringRef attributeOf(StringRef definition, StringRef key) {
  return definition.split(("\"" + key + "\"=\"").str()).second.split('"').first;
}

/// The options that tell `llvm-mca` the triple, the CPU and its features. Empty
/// if the test names no CPU, and the target's default has no model.
std::vector<std::string> cpuOptions(const FunctionTargetAndSignature &context) {
  StringRef cpu = machineFor(context.target).defaultCpu;
  std::vector<std::string> options{"-mtriple=" + context.target.str()};
  StringRef previous;
  for (StringRef word : llvm::split(context.command, ' ')) {
    word = word.trim("'\"");
    StringRef option = word.ltrim('-');
    if (option.consume_front("mcpu=") ||
        llvm::is_contained({"mcpu", "target-cpu"}, previous))
      cpu = option;
    else if (option.consume_front("mattr=") || previous == "mattr")
      options.push_back("-mattr=" +
                        (previous == "mattr" ? word : option).str());
    previous = word.ltrim('-');
  }
  if (StringRef own = attributeOf(context.definition, "target-cpu");
      !own.empty())
    cpu = own;
  if (StringRef own = attributeOf(context.definition, "target-features");
      !own.empty())
    options.push_back("-mattr=" + own.str());
  if (cpu.empty())
    return {};
  options.push_back("-mcpu=" + cpu.str());
  return options;
}

/// What `llvm-mca` reports for one `LLVM-MCA-BEGIN` region of its input.
struct McaRegionCost {
  size_t instructions = 0;
  unsigned cycles = 0;
};

/// Runs `llvm-mca` on `input`, and gives the cost of each region by its name.
Expected<llvm::StringMap<McaRegionCost>>
simulate(StringRef input, std::vector<std::string> options,
         const McaTools &tools) {
  Expected<std::string> program = tools.toolchain.find("llvm-mca");
  if (!program)
    return program.takeError();
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  std::string path = scratch->path() + "/code.s";
  if (Error error = writeScratchFile(path, input))
    return error;
  options.insert(options.begin(),
                 {*program, "-iterations=1", "-all-views=0", "-summary-view",
                  "-skip-unsupported-instructions=any"});
  Expected<PipelineResult> result = tools.executor.run(
      {{ProgramToStart{.program = *program,
                       .arguments = std::move(options),
                       .redirects = {{.target = path}},
                       .isLlvmTool = tools.toolchain.isLlvmTool(*program)}},
       {.timeout = mcaTimeout}});
  if (!result)
    return result.takeError();

  llvm::StringMap<McaRegionCost> costs;
  StringRef region;
  for (StringRef line : splitLines(result->output))
    if (line.contains("] Code Region - "))
      region = line.rsplit(' ').second;
    else if (line.consume_front("Instructions:"))
      line.trim().getAsInteger(10, costs[region].instructions);
    else if (line.consume_front("Total Cycles:"))
      line.trim().getAsInteger(10, costs[region].cycles);
  return costs;
}

std::string regionOf(StringRef name, ArrayRef<std::string> instructions) {
  return fmt::format("# LLVM-MCA-BEGIN {}\n{}\n# LLVM-MCA-END\n", name,
                     llvm::join(instructions, "\n"));
}

} // namespace

void CycleEstimator::add(size_t index, const CodeReadFromChecks &olds,
                         const CodeReadFromChecks &news,
                         const FunctionTargetAndSignature &context) {
  const StatementReadFromChecks *suspect = findSuspect(olds, news);
  std::vector<std::string> options = cpuOptions(context);
  if (options.empty() || (onlySuspects && suspect == nullptr))
    return;
  StraightLineCode before(olds);
  StraightLineCode after(news);
  if (!before.isComparableTo(after) || !after.isComparableTo(before))
    return;
  PendingEstimate question{index, std::move(before.instructions),
                           std::move(after.instructions)};
  if (suspect != nullptr)
    question.suspect =
        flagAt(ReviewFlagKind::Slower, *suspect->check, ReviewFlag::Side::New);
  questions[options].push_back(std::move(question));
}

void CycleEstimator::finish(llvm::MutableArrayRef<FunctionChange> changes,
                            const McaTools &tools) const {
  for (const auto &[options, group] : questions) {
    std::string input;
    for (const PendingEstimate &question : group)
      input += regionOf(fmt::format("old{}", question.index), question.before) +
               regionOf(fmt::format("new{}", question.index), question.after);
    llvm::StringMap<McaRegionCost> costs =
        llvm::expectedToOptional(simulate(input, options, tools))
            .value_or(llvm::StringMap<McaRegionCost>());
    for (const PendingEstimate &question : group) {
      McaRegionCost before = costs.lookup(fmt::format("old{}", question.index));
      McaRegionCost after = costs.lookup(fmt::format("new{}", question.index));
      // Give no estimate if `llvm-mca` has skipped an instruction.
      if (before.instructions < question.before.size() ||
          after.instructions < question.after.size())
        continue;
      FunctionChange &change = changes[question.index];
      change.cycles = CycleEstimate{before.cycles, after.cycles};
      if (question.suspect &&
          after.cycles >=
              before.cycles + std::max(before.cycles / 2, leastLostCycles)) {
        change.flags.push_back(*question.suspect);
        std::ranges::stable_sort(change.flags, {}, &ReviewFlag::kind);
      }
    }
  }
}

} // namespace recheck::report
