// The two versions become a proposal, so all else is as in a real update. What
// an update knows and git does not is which RUN line became which.
#include "RevisedTest.h"

#include "recheck/formats/ConstantPools.h"
#include "recheck/languages/Triple.h"
#include "recheck/report/Changes.h"
#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

using engine::RunSummary;
using Keyword = lit::Directive::Keyword;

struct Run {
  RunSummary summary;
  std::vector<std::string> implicitNots;
  /// As in `FileCheck %s || true`.
  bool mayFail = false;
};

/// One version of a test.
struct Revision {
  testfile::TestFile file;
  testfile::Document document;
  std::vector<lit::Directive> directives;
  std::vector<Run> runs;
  Diagnostics warnings;
};

bool hidesCall(unsigned line, ArrayRef<lit::Directive> directives,
               const lit::Plan &plan) {
  StringRef text =
      std::ranges::find(directives, line, &lit::Directive::line)->text;
  return text.contains("FileCheck") && !text.contains("not FileCheck") &&
         llvm::none_of(plan.calls, [&](const lit::CheckCall &call) {
           return call.directive.line == line;
         });
}

/// A line that cannot be read is passed over, so that the others still count.
lit::Plan planLeniently(std::vector<lit::Directive> directives,
                        Diagnostics &warnings) {
  // Swift's and others' suites define these.
  lit::Substitutions usual(
      {{"%FileCheck", "FileCheck"}, {"%filecheck", "FileCheck"}});
  while (!directives.empty()) {
    Expected<lit::Plan> plan =
        lit::planRuns(directives, usual, [](StringRef) { return true; },
                      {.unknownOptions = filecheck::UnknownOptions::PassOver});
    Diagnostics faults =
        plan ? plan->obstacles : toDiagnostics(plan.takeError());
    // Nothing is run, so an obstacle matters only if it hides a FileCheck call.
    std::erase_if(faults, [&](const Diagnostic &fault) {
      return plan && !hidesCall(fault.place.line, directives, *plan);
    });
    if (faults.empty())
      return std::move(*plan);
    const Diagnostic &fault = faults.front();
    warnings.push_back(
        makeWarning(fault.place, "this line is left out of the comparison: {}",
                    fault.message));
    if (std::erase_if(directives, [&](const lit::Directive &directive) {
          return directive.line == fault.place.line;
        }) == 0)
      break;
  }
  return {};
}

Revision readRevision(StringRef text) {
  Revision version{testfile::TestFile(text)};
  if (Error error = lit::parseDirectives(text).moveInto(version.directives)) {
    Diagnostic fault = toDiagnostics(std::move(error)).front();
    version.warnings.push_back(makeWarning(
        fault.place, "the RUN lines cannot be read: {}", fault.message));
  }
  lit::Plan plan = planLeniently(version.directives, version.warnings);
  std::vector<testfile::CheckReader> readers = engine::readersOf(plan);
  for (testfile::CheckReader &reader : readers)
    reader.leadsIntoLabel = [](StringRef pattern) {
      return pattern.starts_with("Function Attrs:") ||
             formats::opensConstantPool(pattern);
    };
  Lines lines = version.file.lines();
  assignOwners(lines, readers);
  for (const lit::CheckCall &call : plan.calls)
    if (call.readsTest())
      version.runs.push_back({{.line = call.directive.line,
                               .command = lit::describe(call.producers),
                               .target = languages::targetOf(call, lines),
                               .part = call.checkedPart().str(),
                               .prefixes = call.check.prefixes},
                              call.check.implicitCheckNot,
                              plan.steps[call.step].pipeline.then ==
                                  lit::Pipeline::Then::IfFailed});
  version.document = testfile::Document(std::move(lines));
  return version;
}

/// For each new run the old one that it came from, or null.
std::vector<const Run *> findOrigins(ArrayRef<Run> olds, ArrayRef<Run> news) {
  using Alike = bool (*)(const RunSummary &, const RunSummary &);
  constexpr std::array<Alike, 4> tests{
      [](const RunSummary &a, const RunSummary &b) {
        return a.command == b.command && a.prefixes == b.prefixes;
      },
      [](const RunSummary &a, const RunSummary &b) {
        return a.command == b.command;
      },
      [](const RunSummary &a, const RunSummary &b) {
        return a.prefixes == b.prefixes;
      },
      [](const RunSummary &a, const RunSummary &b) {
        return a.target == b.target &&
               StringRef(a.command).split(' ').first ==
                   StringRef(b.command).split(' ').first;
      }};
  std::vector<const Run *> origins(news.size());
  for (Alike areAlike : tests)
    for (auto [run, origin] : llvm::zip_equal(news, origins))
      for (const Run &old : olds)
        if (origin == nullptr && areAlike(old.summary, run.summary) &&
            !llvm::is_contained(origins, &old))
          origin = &old;
  return origins;
}

/// Stands for all the checks that one line kept in force, or now turns off.
FunctionChange lossOf(StringRef target, Flag::Side side, unsigned line,
                      const std::string &text) {
  return {.target = target.split('-').first.str(),
          .changeClass = ChangeClass::Removed,
          .diff = {(side == Flag::Side::Old ? "-" : "+") + text},
          .flags = {{FlagKind::ChecksLost, side, line, text}}};
}

/// How a directive starts that lets a test go unchecked; else empty.
StringRef excuseOf(Keyword keyword) {
  switch (keyword) {
  case Keyword::XFail:
    return "XFAIL: ";
  case Keyword::Unsupported:
    return "UNSUPPORTED: ";
  case Keyword::Requires:
    return "REQUIRES: ";
  default:
    return "";
  }
}

std::vector<FunctionChange> findLostRuns(const Revision &before,
                                         const Revision &after,
                                         ArrayRef<const Run *> origins) {
  std::vector<FunctionChange> losses;
  for (const Run &old : before.runs) {
    unsigned line = old.summary.line;
    StringRef target = old.summary.target;
    size_t index = llvm::find(origins, &old) - origins.begin();
    if (index == origins.size() ||
        (after.runs[index].mayFail && !old.mayFail)) {
      losses.push_back(
          lossOf(target, Flag::Side::Old, line, "RUN: " + old.summary.command));
      continue;
    }
    for (const std::string &pattern : old.implicitNots)
      if (!llvm::is_contained(after.runs[index].implicitNots, pattern))
        losses.push_back(lossOf(target, Flag::Side::Old, line,
                                "--implicit-check-not=" + pattern));
  }
  for (const lit::Directive &directive : after.directives) {
    bool isNew = llvm::none_of(before.directives, [&](const auto &old) {
      return old.keyword == directive.keyword && old.text == directive.text;
    });
    StringRef keyword = excuseOf(directive.keyword);
    if (isNew && !before.runs.empty() && !keyword.empty())
      losses.push_back(lossOf("", Flag::Side::New, directive.line,
                              keyword.str() + directive.text));
  }
  return losses;
}

bool mayHaveChecks(StringRef text) {
  return text.contains("RUN:") && text.contains_insensitive("check") &&
         !text.take_front(8000).contains('\0');
}

} // namespace

std::optional<TestRecord> compareVersions(const batch::RevisedFile &file) {
  if (!mayHaveChecks(file.before) && !mayHaveChecks(file.after))
    return std::nullopt;
  Revision before = readRevision(file.before);
  Revision after = readRevision(file.after);
  TestRecord record{.path = file.path,
                    .outcome = file.before == file.after ? Outcome::Unchanged
                                                         : Outcome::Changed,
                    .diagnostics = std::move(after.warnings),
                    .oldPath = file.oldPath};
  if (before.runs.empty() && after.runs.empty()) {
    record.outcome = Outcome::Skipped;
    record.skipReason = "no RUN line calls FileCheck on it";
    return record;
  }

  std::vector<const Run *> origins = findOrigins(before.runs, after.runs);
  std::vector<RunSummary> runs;
  std::set<unsigned> editedRuns;
  for (auto [run, origin] : llvm::zip_equal(after.runs, origins)) {
    runs.push_back(run.summary);
    record.runs.push_back({run.summary.line, run.summary.command});
    if (origin == nullptr)
      continue;
    runs.back().oldPrefixes = origin->summary.prefixes;
    if (origin->summary.command != run.summary.command)
      editedRuns.insert(run.summary.line);
  }
  engine::Proposal proposal(before.file, before.document, after.document,
                            {.runs = std::move(runs)});
  record.changes = findLostRuns(before, after, origins);
  for (FunctionChange &change : classifyChanges(proposal, Detail::Diffs)) {
    for (unsigned line : change.runLines)
      change.inputChanged |= change.isComparable() && editedRuns.contains(line);
    record.changes.push_back(std::move(change));
  }
  return record;
}

} // namespace recheck::report
