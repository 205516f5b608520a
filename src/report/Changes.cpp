#include "recheck/report/Changes.h"

#include "recheck/testfile/Checks.h"
#include "recheck/testfile/Parts.h"
#include "recheck/update/Update.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

namespace recheck {
namespace {

using Patterns = std::vector<StringRef>;
/// The checks outside functions go by the empty name.
using PatternsByFunction =
    llvm::MapVector<std::string, Patterns, llvm::StringMap<unsigned>>;

/// Blank lines and the footer's filler say nothing about the output.
bool hasContent(const CheckLine &check) {
  return !llvm::is_contained({"", "{{.*}}", "{{  $}}", "{{$}}"}, check.pattern);
}

/// One version of a test.
class Version {
public:
  Version(StringRef text, ArrayRef<RunSummary> runs)
      : lines(TestFile(text).rawLines()) {
    for (const RunSummary &run : runs) {
      prefixes.insert_range(run.oldPrefixes);
      prefixes.insert_range(run.newPrefixes);
    }
  }

  PatternsByFunction seenBy(const std::string &part,
                            ArrayRef<std::string> runPrefixes) {
    const ExistingChecks &checks =
        parts
            .try_emplace(part,
                         part.empty() ? ArrayRef(lines) : findPart(lines, part),
                         prefixes)
            .first->second;
    PatternsByFunction functions;
    llvm::BitVector inFunction(lines.size());
    for (const CheckBlock &block : checks.blocksOf(runPrefixes)) {
      Patterns &patterns = functions[block.function];
      for (const CheckLine &check : block.checks) {
        inFunction.set(check.index);
        if (hasContent(check))
          patterns.push_back(check.pattern);
      }
    }
    for (const CheckLine &check : checks.all())
      if (!inFunction[check.index] && hasContent(check) &&
          llvm::is_contained(runPrefixes, check.prefix))
        functions[""].push_back(check.pattern);
    return functions;
  }

private:
  Lines lines;
  PrefixSet prefixes;
  std::map<std::string, ExistingChecks> parts;
};

/// Each function gets one entry for all RUN lines that see the same change.
class ChangeList {
public:
  explicit ChangeList(Detail detail) : detail(detail) {}

  void add(const RunSummary &run, const std::string &function,
           const Patterns &olds, const Patterns &news) {
    // Globals change places as they move between prefixes.
    if (olds == news || (function.empty() && sorted(olds) == sorted(news)))
      return;
    // The rest of a triple is spelled in too many ways to group by.
    std::string target = StringRef(run.target).split('-').first.str();
    auto [known, isNew] =
        positions.try_emplace({function, target, olds, news}, changes.size());
    if (isNew) {
      Dialect dialect =
          function.empty() ? Dialect() : dialectOf(run.kind, target);
      changes.push_back(compareChecks(olds, news, dialect, detail));
      changes.back().function = function;
      changes.back().target = target;
    }
    // One RUN line may call FileCheck twice.
    std::vector<unsigned> &runLines = changes[known->second].runLines;
    if (!llvm::is_contained(runLines, run.line))
      runLines.push_back(run.line);
  }

  std::vector<FunctionChange> changes;

private:
  static Patterns sorted(Patterns patterns) {
    llvm::sort(patterns);
    return patterns;
  }

  Detail detail;
  std::map<std::tuple<std::string, std::string, Patterns, Patterns>, size_t>
      positions;
};

} // namespace

std::vector<FunctionChange> findChanges(const TestResult &result,
                                        Detail detail) {
  Version oldVersion(result.oldText, result.runs);
  Version newVersion(result.newText, result.runs);
  ChangeList list(detail);
  for (const RunSummary &run : result.runs) {
    PatternsByFunction olds = oldVersion.seenBy(run.part, run.oldPrefixes);
    PatternsByFunction news = newVersion.seenBy(run.part, run.newPrefixes);
    for (const auto &[function, patterns] : news)
      list.add(run, function, olds[function], patterns);
    for (const auto &[function, patterns] : olds)
      if (!news.contains(function))
        list.add(run, function, patterns, {});
  }
  return std::move(list.changes);
}

} // namespace recheck
