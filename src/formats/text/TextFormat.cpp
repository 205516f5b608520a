// The format for output of unknown structure. The whole output is one unit,
// whose checks go at the end of the test.

#include "Transcript.h"
#include "Wildcards.h"
#include "recheck/formats/Formats.h"
#include "recheck/languages/text/Checks.h"
#include "recheck/merge/LineSharing.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Footer.h"
#include "recheck/testfile/Parts.h"

#include "llvm/ADT/DenseSet.h"

#include <set>

namespace recheck::formats {
namespace {

using merge::CheckBlockText;
using merge::PrefixTable;

std::string withoutTemporaryNames(StringRef check) {
  static const UserRegex name =
      llvm::cantFail(UserRegex::compile(R"(\{\{\.\*\}\}\.tmp[\w./+-]*)"));
  return llvm::cantFail(name.replaceAll(
      check, [](const UserRegex::Match &) { return text::anything.str(); }));
}

/// If two outputs differ only in the names of temporary files, returns checks
/// that match both. Tests often share a prefix between two RUN lines to show
/// that `%t1` and `%t2` are alike.
std::optional<OutputUnit> reconcileNames(const OutputUnit &kept,
                                         const OutputUnit &next) {
  std::vector<StringRef> ours = splitLines(kept.body);
  std::vector<StringRef> theirs = splitLines(next.body);
  if (ours.size() != theirs.size())
    return std::nullopt;
  OutputUnit both;
  for (auto [one, other] : llvm::zip(ours, theirs)) {
    std::string check = one == other ? one.str() : withoutTemporaryNames(one);
    if (one != other && check != withoutTemporaryNames(other))
      return std::nullopt;
    both.body += check + "\n";
  }
  return both;
}

/// Turns `-NEXT` checks into plain ones, and drops `-EMPTY`. After a gap, a
/// check may match a line that was filtered out, and then the `-NEXT` below it
/// fails.
void unchain(std::vector<std::string> &checks) {
  std::erase(checks, "-EMPTY:");
  for (std::string &check : checks)
    if (StringRef pattern = check; pattern.consume_front("-NEXT:"))
      check = (pattern.starts_with(" ") ? ":     " : ":") + pattern.str();
}

/// Right-aligns the directive, so that the blanks that pad a prefix to `width`
/// stand before it. After the colon they would be part of the pattern.
std::string alignColon(StringRef prefix, StringRef check, size_t width) {
  auto [suffix, pattern] = check.split(':');
  return fmt::format("{:>{}}:{}", (prefix + suffix).str(),
                     width + StringRef("-NEXT").size(),
                     pattern.substr(width - prefix.size()));
}

bool splitsTest(const lit::RunPlan &plan) {
  return llvm::any_of(plan.steps, [](const lit::PipelineToRun &step) {
    return llvm::any_of(step.pipeline.commands, [](const lit::Command &each) {
      return each.name() == "split-file";
    });
  });
}

class TextCheckWriter final : public CheckWriter {
public:
  TextCheckWriter(ArrayRef<const GeneratedRunLine *> runs,
                  const SourceWithChecks &context)
      : runs(runs), context(context), plan(*runs.front()->plan) {}

  Error chooseBlocks(DeparturesFromScript repairs) {
    std::vector<PrefixTable::Column> columns;
    for (const GeneratedRunLine *run : runs)
      columns.push_back({run->prefixes, run->units});
    merge::preferSharedPrefixes(columns);
    PrefixTable table(std::move(columns), reconcileNames);

    std::vector<CheckBlockText> blocks;
    for (const PrefixTable::Choice &choice :
         table.choose("", PrefixTable::Strategy::ExactCover)) {
      CheckBlockText &block = blocks.emplace_back(choice.prefix().str());
      for (StringRef check : splitLines(choice.unit->body))
        block.checks.push_back(check.str());
      if (repairs.exactCoverage && context.filter.leavesGaps())
        unchain(block.checks);
      usedPrefixes.insert(block.prefix);
    }
    groups = merge::shareLines(blocks, table);
    return requireEveryRun();
  }

  Error write(const CheckSlot &, Lines &) override { return Error::success(); }

  void finish(Lines &lines) override {
    removeOldChecks(lines);
    bool hasParts = splitsTest(plan);
    while (!hasParts && !lines.empty() && lines.back().text.empty())
      lines.pop_back();
    // Put the checks above the first `split-file` part. In a part, they would
    // be input, perhaps in another language.
    auto end =
        !hasParts ? lines.end() : llvm::find_if(lines, [](const Line &line) {
          return testfile::partStartedBy(line.text).has_value();
        });
    Lines checks;
    bool needsBlank = end != lines.begin() && !std::prev(end)->text.empty();
    for (const merge::BlockGroup &group : groups) {
      if (std::exchange(needsBlank, true))
        checks.emplace_back();
      writeGroup(group, checks);
    }
    if (end != lines.end() && !checks.empty()) {
      // Write the footer of unused prefixes here. Otherwise it would go at the
      // end of the last `split-file` part.
      llvm::append_range(checks, testfile::makeFooter(prefixesWithout(checks),
                                                      context.checkComment));
      checks.emplace_back();
    }
    lines.insert(end, checks.begin(), checks.end());
  }

private:
  Error requireEveryRun() const {
    for (const GeneratedRunLine *run : runs)
      if (!run->units.empty() &&
          llvm::none_of(run->prefixes, [&](StringRef prefix) {
            return usedPrefixes.contains(prefix);
          }))
        return makeError(ErrorCode::ChecksLost, run->line,
                         "this RUN line shares each of its prefixes with one "
                         "that prints something else")
            .withHint("--merge-prefixes chooses prefixes that fit");
    return Error::success();
  }

  /// The prefixes that FileCheck would reject as unused, if it had only
  /// `checks`.
  std::vector<std::string> prefixesWithout(ArrayRef<Line> checks) const {
    std::set<std::string> prefixes;
    for (const GeneratedRunLine *run : runs)
      if (!run->source->check.allowUnusedPrefixes)
        prefixes.insert(run->prefixes.begin(), run->prefixes.end());
    for (const Line &line : checks)
      if (line.owner)
        prefixes.erase(line.owner->prefix);
    return {prefixes.begin(), prefixes.end()};
  }

  /// Removes the old checks of the RUN lines that are checked as plain text. In
  /// a test that also checks IR, say, nothing else removes those outside
  /// functions. The blank line below each block goes too, or blank lines would
  /// pile up.
  void removeOldChecks(Lines &lines) const {
    PrefixSet prefixes;
    for (const GeneratedRunLine *run : runs)
      prefixes.insert_range(run->oldPrefixes);
    llvm::DenseSet<unsigned> old;
    for (auto [index, line] : llvm::enumerate(context.lines))
      if (!line.isAdded() && context.optionSpans.at(index).enabled &&
          languages::holdsOnlyCheck(line, prefixes))
        old.insert(line.number);
    std::erase_if(lines, [&](const Line &line) {
      return !line.isAdded() &&
             old.contains(line.text.empty() ? line.number - 1 : line.number);
    });
  }

  void writeGroup(const merge::BlockGroup &group, Lines &out) const {
    size_t width = 0;
    for (const CheckBlockText &block : group)
      width = std::max(width, block.prefix.size());
    bool isExact = text::countsEveryBlank(plan);
    for (const CheckBlockText &block : group) {
      auto owner = context.makeOwner(LineOwner::Role::Loose, "", block.prefix);
      for (const std::string &check : block.checks)
        out.push_back({.text = fmt::format(
                           "{} {}", context.checkComment,
                           isExact ? alignColon(block.prefix, check, width)
                                   : block.prefix + check),
                       .owner = owner});
    }
  }

  std::vector<const GeneratedRunLine *> runs;
  const SourceWithChecks &context;
  const lit::RunPlan &plan;
  std::vector<merge::BlockGroup> groups;
};

class TextFormat final : public OutputFormat {
public:
  TextFormat()
      : OutputFormat({.name = "TEXT",
                      .units = OutputSplitGranularity::Whole,
                      .scriptWritesFooter = false}) {}

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &runner) const override {
    Expected<std::string> checks = text::transcribe(run, context, runner);
    if (!checks)
      return checks.takeError();
    if (checks->empty())
      return OutputUnits();
    return OutputUnits{{.body = std::move(*checks)}};
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const override {
    auto writer = std::make_unique<TextCheckWriter>(runs, context);
    if (Error error = writer->chooseBlocks(repairs))
      return error;
    return writer;
  }

  std::optional<OutputUnit> reconcile(const OutputUnit &kept,
                                      const OutputUnit &next,
                                      const SourceWithChecks &) const override {
    return reconcileNames(kept, next);
  }

  /// Always try new checks on a copy in another folder: any number in the
  /// output may be a line of the test, or follow from the length of a path that
  /// is not shown.
  bool needsTrial(const GeneratedRunLine &) const override { return true; }
};

} // namespace

const OutputFormat &plainText() {
  static const TextFormat format;
  return format;
}

} // namespace recheck::formats
