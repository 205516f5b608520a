#include "recheck/report/Changes.h"

#include "Causes.h"
#include "ExpectationChanges.h"
#include "Functions.h"
#include "classify/Compare.h"
#include "classify/Cycles.h"
#include "classify/Globals.h"
#include "recheck/languages/Languages.h"
#include "recheck/testfile/Header.h"
#include "recheck/testfile/Ownership.h"

#include <map>

namespace recheck::report {
namespace {

using engine::FileCheckCallSummary;
using engine::Proposal;
using testfile::Document;

/// Assigns the checks of an MLIR test to their functions. `-LABEL`s alone
/// cannot do that: names repeat between the `// -----` chunks, and aliases have
/// no label.
Document withUnitsOfMlir(const Document &document) {
  Lines lines = document.lines();
  markHeader(lines, testfile::findHeader(testfile::textOf(lines)), "//");
  languages::mlirSource().refineOwners(lines, ".mlir");
  return Document(std::move(lines));
}

/// Assigns each check to the function that its label names. A person puts
/// checks between the lines that they are about, so in a hand-written test a
/// label owns all checks up to the next label.
Document withFunctions(const Document &document, bool isHandWritten) {
  CompilerInputHashes source(document);
  if (source.isMlir())
    return withUnitsOfMlir(document);
  llvm::StringMap<std::string> names;
  Lines lines = document.lines();
  CheckedUnitId latest;
  for (const Check &check : document.checks()) {
    const CheckedUnitId &unit = check.owner->unit;
    if (check.kind == filecheck::DirectiveKind::Label) {
      names.try_emplace(unit.name, functionInLabel(check.pattern, source));
      latest = unit;
    } else if (isHandWritten && check.owner->role == LineOwner::Role::Loose &&
               !latest.name.empty() && latest.part == unit.part) {
      lines[check.index].owner = std::make_shared<const LineOwner>(
          LineOwner{LineOwner::Role::Unit, latest, check.owner->prefix});
    }
  }
  testfile::renameUnits(lines, [&](StringRef name) {
    auto known = names.find(name);
    return known == names.end() ? name : StringRef(known->second);
  });
  return Document(std::move(lines));
}

/// The test's FileCheck calls, plus a made-up call for each check prefix that
/// they lack, since `--mend` may edit hand-written checks amid generated ones.
std::vector<FileCheckCallSummary> withOtherPrefixes(const Proposal &proposal) {
  std::vector<FileCheckCallSummary> runs = proposal.runs();
  PrefixSet known;
  for (const FileCheckCallSummary &run : runs)
    known.insert_range(run.prefixes);
  for (const testfile::CheckBlock &block : proposal.after().blocks())
    if (const std::string &prefix = block.owner().prefix;
        !known.empty() && known.insert(prefix).second)
      runs.push_back({.oldPrefixes = {prefix}, .prefixes = {prefix}});
  return runs;
}

/// The syntax of one RUN line's checks, and the globals that they capture in
/// the old and the new version.
struct RunLineSyntaxAndGlobals {
  RunLineSyntaxAndGlobals(const Proposal &proposal,
                          const FileCheckCallSummary &run) {
    std::vector<const Check *> olds =
        proposal.before().checksOf(run.oldPrefixes);
    std::vector<const Check *> news = proposal.after().checksOf(run.prefixes);
    style = run.instructions;
    if (!proposal.generation())
      style = guessStyle(run.command, news.empty() ? olds : news);
    if (style == formats::LanguageOfCheckedCode::IR)
      globals = findGlobals(olds, news);
  }

  formats::LanguageOfCheckedCode style;
  OldAndNewGlobals globals;
};

/// A key that is equal for two RUN lines if they see the same change.
std::vector<StringRef> keyOf(const engine::OldAndNewChecksOfFunction &change,
                             StringRef target,
                             std::optional<ChangeCause> cause) {
  std::vector<StringRef> key{change.unit, target,
                             cause ? causeNames[static_cast<size_t>(*cause)]
                                   : ""};
  for (const auto *checks : {&change.before, &change.after}) {
    for (const Check *check : *checks)
      key.insert(key.end(),
                 {check->isHandWritten() ? check->suffix : "", check->pattern});
    key.emplace_back("\n");
  }
  return key;
}

/// Gives each function one entry for all RUN lines that see the same change.
class ChangeClassifier {
public:
  ChangeClassifier(const Proposal &proposal,
                   const std::optional<engine::BaselineComparison> &comparison,
                   WhetherToComputeDiffs detail, std::optional<McaTools> tools)
      : proposal(proposal), detail(detail), tools(tools),
        oldSource(proposal.before()), newSource(proposal.after()),
        estimator(/*onlySuspects=*/detail == WhetherToComputeDiffs::Counts) {
    if (comparison)
      causes.emplace(*comparison);
  }

  /// Classifies one RUN line's change of one function. `change` must outlive
  /// the classifier, whose keys point into it.
  void add(engine::OldAndNewChecksOfFunction &change) {
    std::optional<ChangeCause> cause;
    if (causes) {
      ChangeCauseFinder::Finding finding = causes->find(change);
      cause = finding.cause;
      if (finding.baselineChecks != nullptr &&
          detail != WhetherToComputeDiffs::AsWritten)
        change.before = *finding.baselineChecks;
    }
    // Group changes by the triple's architecture alone, since the rest of a
    // triple is spelled in too many ways.
    StringRef target = StringRef(change.run->target).split('-').first;
    auto [known, isNew] =
        positions.try_emplace(keyOf(change, target, cause), classified.size());
    if (isNew) {
      classified.push_back(compare(change, classified.size()));
      classified.back().target = target;
      classified.back().cause = cause;
    }
    FunctionChange &entry = classified[known->second];
    // Classify a renaming or reordering again for each RUN line, and keep the
    // worst class. It may be harmless under one triple or set of globals and
    // not under another.
    if (!isNew && (entry.changeClass == ChangeClass::Renamed ||
                   entry.changeClass == ChangeClass::Reordered))
      entry.changeClass = std::min(entry.changeClass,
                                   compare(change, known->second).changeClass);
    // List each RUN line once, even if it calls FileCheck twice.
    if (unsigned line = change.run->line;
        line != 0 && !llvm::is_contained(entry.runLines, line))
      entry.runLines.push_back(line);
  }

  std::vector<FunctionChange> finish() {
    if (tools)
      estimator.finish(classified, *tools);
    return std::move(classified);
  }

private:
  /// Compares the old and the new checks of `change`. `index` is the position
  /// of its entry in `classified`.
  FunctionChange compare(const engine::OldAndNewChecksOfFunction &change,
                         size_t index) {
    const auto &[run, unit, before, after] = change;
    const RunLineSyntaxAndGlobals &view =
        views.try_emplace(run, proposal, *run).first->second;
    FunctionTargetAndSignature oldContext{view.style, run->target,
                                          oldSource.definitionOf(unit),
                                          &view.globals.before, run->command};
    FunctionTargetAndSignature newContext{view.style, run->target,
                                          newSource.definitionOf(unit),
                                          &view.globals.after, run->command};
    oldContext.hasOrderedAccess = oldSource.hasOrderedAccess(unit);
    newContext.hasOrderedAccess = newSource.hasOrderedAccess(unit);
    auto estimate = [&](const CodeReadFromChecks &olds,
                        const CodeReadFromChecks &news) {
      if (tools && view.style == formats::LanguageOfCheckedCode::Assembly)
        estimator.add(index, olds, news, newContext);
    };
    FunctionChange entry = compareChecks({before, oldContext},
                                         {after, newContext}, detail, estimate);
    entry.function = unit;
    entry.line = after.empty() ? 0 : after.front()->index + 1;
    const CheckedUnitId &id =
        (after.empty() ? before : after).front()->owner->unit;
    entry.inputChanged =
        entry.isComparable() && oldSource.hashOf(id) != newSource.hashOf(id);
    return entry;
  }

  const Proposal &proposal;
  WhetherToComputeDiffs detail;
  std::optional<McaTools> tools;
  CompilerInputHashes oldSource;
  CompilerInputHashes newSource;
  CycleEstimator estimator;
  std::optional<ChangeCauseFinder> causes;
  std::map<const FileCheckCallSummary *, RunLineSyntaxAndGlobals> views;
  std::map<std::vector<StringRef>, size_t> positions;
  std::vector<FunctionChange> classified;
};

} // namespace

Proposal byFunction(const Proposal &proposal) {
  bool isHandWritten = !testfile::findHeader(proposal.file().bytes()) ||
                       !testfile::findHeader(proposal.text());
  if (proposal.generation())
    return proposal.with([&](Proposal::Details &details) {
      details.runs = withOtherPrefixes(proposal);
    });
  return {proposal.file(),
          withFunctions(proposal.before(), isHandWritten),
          withFunctions(proposal.after(), isHandWritten),
          {.runs = withOtherPrefixes(proposal)}};
}

std::vector<FunctionChange> classifyChanges(const Proposal &given,
                                            WhetherToComputeDiffs detail,
                                            std::optional<McaTools> tools) {
  Proposal proposal = byFunction(given);
  std::vector<FunctionChange> classified;
  if (std::vector<engine::OldAndNewChecksOfFunction> changes =
          proposal.changes();
      !changes.empty()) {
    ChangeClassifier classifier(proposal, given.details().baseline, detail,
                                tools);
    for (engine::OldAndNewChecksOfFunction &change : changes)
      classifier.add(change);
    classified = classifier.finish();
  }
  if (std::optional<FunctionChange> expectations =
          given.generation() && !given.details().editsHandWritten
              ? std::nullopt
              : compareExpectations(given.file().bytes(), given.text()))
    classified.insert(classified.begin(), std::move(*expectations));
  std::ranges::stable_partition(classified, &FunctionChange::isFlagged);
  return classified;
}

} // namespace recheck::report
