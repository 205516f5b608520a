#include "recheck/update/Judge.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Match.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Parts.h"
#include "recheck/update/Draft.h"
#include "recheck/update/Selection.h"
#include "recheck/update/Stability.h"
#include "recheck/verify/Coverage.h"
#include "recheck/verify/Warnings.h"

#include <array>

namespace recheck {
namespace {

/// The scripts' bytes first, then ever larger departures from them.
constexpr std::array attempts{
    Repairs{},
    Repairs{.exactCoverage = true},
    Repairs{.exactCoverage = true, .safeGlobals = true},
    Repairs{.exactCoverage = true, .anchoredLabels = true},
    Repairs{.exactCoverage = true, .safeGlobals = true, .anchoredLabels = true},
};

std::string joinLines(ArrayRef<Line> lines, bool onlyGenerated = false) {
  std::string text;
  for (const Line &line : lines) {
    if (!onlyGenerated || line.number == 0)
      text += line.text;
    text += '\n';
  }
  return text;
}

/// The lines that FileCheck reads for `run`.
ArrayRef<Line> checkFileOf(const lit::CheckRun &run, ArrayRef<Line> lines) {
  return run.check.checkFile == lit::placeholder::source
             ? lines
             : findPart(lines, run.part);
}

bool sameChecks(const ExistingChecks &a, ArrayRef<std::string> prefixesOfA,
                const ExistingChecks &b, ArrayRef<std::string> prefixesOfB) {
  auto seenBy = [](const ExistingChecks &checks,
                   ArrayRef<std::string> prefixes) {
    return llvm::make_filter_range(checks.all(), [=](const CheckLine &check) {
      return llvm::is_contained(prefixes, check.prefix);
    });
  };
  auto left = seenBy(a, prefixesOfA);
  auto right = seenBy(b, prefixesOfB);
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](const CheckLine &x, const CheckLine &y) {
                      return x.suffix == y.suffix && x.pattern == y.pattern;
                    });
}

/// lit reads `RUN:` anywhere, also in a check of a label or a string.
Error rejectNewDirectives(ArrayRef<Line> draft, StringRef text) {
  Expected<std::vector<lit::Directive>> directives = lit::parseDirectives(text);
  if (!directives)
    return directives.takeError();
  for (const lit::Directive &directive : *directives)
    if (const Line &line = draft[directive.line - 1];
        line.number == 0 && !directive.plainComment)
      return makeError(Code::BadInput, unplaced,
                       "lit would take a generated check for a directive: '{}'",
                       line.text)
          .withHint("rename what it mentions, or skip it with --filter-out");
  return Error::success();
}

/// The failure of a check that this update did not write.
Diagnostic describeOtherFailure(const TestSetup &setup, unsigned line,
                                const std::string &message) {
  if (!setup.onlyFunction.empty())
    return makeWarning(line, "this check fails: {}", message)
        .withHint("without --function, all generated checks are updated");
  return {setup.mimicsScript() ? Severity::Warning : Severity::Error,
          Code::CheckFails, line, "this hand-written check fails: " + message,
          "the generated checks pass; mend this line by hand"};
}

std::string adviceFor(const filecheck::Call &call, size_t runCount) {
  if (call.matchFullLines)
    return "generated checks cannot meet FileCheck's --match-full-lines";
  if (call.strictWhitespace)
    return "generated checks cannot meet FileCheck's --strict-whitespace";
  return runCount > 1 ? "--merge-prefixes may help, if RUN lines disagree; "
                        "--filter-out skips lines"
                      : "--filter-out skips lines";
}

} // namespace

/// One FileCheck call to try.
struct Judge::Trial {
  const lit::CheckRun *source;
  filecheck::Call call;
  const exec::Output *output;
};

struct Judge::Verdict {
  /// Why the draft must not be written.
  std::optional<Diagnostic> refusal;
  Diagnostics handWritten;
};

std::vector<Judge::Trial> Judge::trials() const {
  std::vector<Trial> result;
  PrefixSet generated;
  for (const auto &section : sections)
    for (const Run &run : section->runs) {
      Trial &trial =
          result.emplace_back(Trial{run.source, run.source->check, run.output});
      trial.call.defaultPrefix &= trial.call.prefixes == run.prefixes;
      trial.call.prefixes = run.prefixes;
      generated.insert_range(run.prefixes);
    }

  // RUN lines that we do not generate for may still read generated checks.
  std::vector<const lit::CheckRun *> readers;
  for (const lit::CheckRun &run : plan.runs)
    if (checksThisTest(run) && !run.hypothetical &&
        llvm::none_of(result,
                      [&](auto &trial) { return trial.source == &run; }) &&
        llvm::any_of(run.check.prefixes, [&](StringRef prefix) {
          return generated.contains(prefix);
        }))
      readers.push_back(&run);
  for (auto [run, output] : llvm::zip(readers, setup.runner->run(readers)))
    if (output->failure.empty())
      result.push_back({run, run->check, output});
  return result;
}

Judge::Verdict Judge::hold(const Trial &trial, ArrayRef<Line> draft,
                           StringRef wholeText, size_t trialCount) const {
  ArrayRef<Line> lines = checkFileOf(*trial.source, draft);
  auto isGenerated = [&](const filecheck::Failure &failure) {
    return failure.line != 0 && lines[failure.line - 1].number == 0;
  };
  std::optional<std::string> moved;
  if (Error error = setup.kind
                        ->outputForDraft(*trial.source, trial.output->text,
                                         draft, sections.front()->context)
                        .moveInto(moved))
    return {toDiagnostics(std::move(error)).front()};
  StringRef input = moved ? *moved : trial.output->text;
  std::vector<filecheck::Failure> failures = filecheck::match(
      trial.call, lines.size() == draft.size() ? wholeText : joinLines(lines),
      input);
  // A hand-written failure can hide one of ours behind it.
  if (!failures.empty() && llvm::none_of(failures, isGenerated)) {
    filecheck::Call ours = trial.call;
    ours.implicitCheckNot.clear();
    llvm::append_range(
        failures, filecheck::match(
                      ours, joinLines(lines, /*onlyGenerated=*/true), input));
  }

  Verdict verdict;
  unsigned runLine = trial.source->directive.line;
  if (auto failure = llvm::find_if(failures, isGenerated);
      failure != failures.end()) {
    const Line *line = &lines[failure->line - 1];
    const Line *source = line;
    while (source > draft.begin() && source->number == 0)
      --source;
    verdict.refusal =
        Diagnostic{Severity::Error, Code::CheckFails, source->number,
                   ("a generated check would fail for the RUN line at line " +
                    Twine(runLine) + ": " + failure->message + ": '" +
                    StringRef(line->text).trim().take_front(200) + "'")
                       .str(),
                   adviceFor(trial.call, trialCount)};
  } else if (!failures.empty()) {
    // The file will be written, so the place is one of the new text.
    const filecheck::Failure &first = failures.front();
    const Line *line = first.line != 0
                           ? &lines[first.line - 1]
                           : llvm::find_if(draft, [&](const Line &candidate) {
                               return candidate.number == runLine;
                             });
    verdict.handWritten.push_back(
        describeOtherFailure(setup, line - draft.begin() + 1, first.message));
  }
  return verdict;
}

Judge::Verdict Judge::verify(ArrayRef<Line> draft) const {
  std::vector<Trial> all = trials();
  PrefixSet prefixes;
  for (const Trial &trial : all) {
    prefixes.insert_range(trial.call.prefixes);
    prefixes.insert_range(trial.source->check.prefixes);
  }
  Lines oldLines = file.rawLines();
  ExistingChecks before(oldLines, prefixes);
  ExistingChecks after(draft, prefixes);
  std::vector<Trial> needed;
  for (const Trial &trial : all) {
    // Like a file, a RUN line whose checks stay as they were needs no proof.
    // Checks of single lines may count lines, so they always do.
    bool unchanged = setup.kind->traits.labelsFunctions && !setup.fresh &&
                     !setup.hadConflicts &&
                     sameChecks(before, trial.source->check.prefixes, after,
                                trial.call.prefixes);
    if (!unchanged)
      needed.push_back(trial);
  }

  std::string wholeText = joinLines(draft);
  std::vector<Verdict> verdicts(needed.size());
  setup.pool->forEach(needed.size(), [&](size_t index) {
    verdicts[index] = hold(needed[index], draft, wholeText, all.size());
  });

  Verdict overall;
  for (Verdict &verdict : verdicts) {
    if (!overall.refusal)
      overall.refusal = std::move(verdict.refusal);
    for (Diagnostic &failure : verdict.handWritten)
      if (llvm::none_of(overall.handWritten, [&](const Diagnostic &known) {
            return known.place.line == failure.place.line;
          }))
        overall.handWritten.push_back(std::move(failure));
  }
  return overall;
}

Diagnostics Judge::coverageOf(ArrayRef<Line> draft) const {
  Diagnostics diagnostics;
  for (const auto &section : sections) {
    if (section->runs.empty())
      continue;
    ArrayRef<Line> lines = findPart(draft, section->runs.front().source->part);
    ExistingChecks after(lines.empty() ? draft : lines, section->prefixes);
    llvm::StringSet<> slots;
    bool takesAll = false;
    for (const auto &piece : section->outline)
      if (const auto *slot = std::get_if<Slot>(&piece)) {
        slots.insert(slot->name);
        takesAll |= slot->holds == Slot::Holds::AllUnits;
      }
    auto hasSlot = [&](StringRef name) {
      return (takesAll || slots.contains(name)) &&
             (setup.onlyFunction.empty() || name == setup.onlyFunction);
    };
    llvm::append_range(diagnostics,
                       compareCoverage({section->runs, section->existing, after,
                                        hasSlot, setup.fresh && !setup.asScript,
                                        setup.asScript, setup.mimicsScript()}));
    warnAboutRemovedChecks(section->context, draft, diagnostics);
    warnAboutOutput(section->runs, section->existing, diagnostics);
  }
  return diagnostics;
}

Expected<Lines> Judge::acceptableDraft(Diagnostics &diagnostics,
                                       bool *repaired) const {
  std::optional<Diagnostic> firstRefusal;
  std::vector<std::string> tried;
  for (Repairs repairs : attempts) {
    Expected<Lines> draft = makeDraft(setup, sections, repairs);
    if (!draft)
      return draft;
    std::string text = file.join(*draft);
    if (llvm::is_contained(tried, text))
      continue;
    Diagnostics coverage = coverageOf(*draft);
    if (text == oldText && !setup.hadConflicts) {
      // Nothing is lost by leaving a file alone.
      for (Diagnostic &gap : coverage)
        gap.severity = std::min(gap.severity, Severity::Warning);
      llvm::append_range(diagnostics, coverage);
      return draft;
    }
    if (llvm::any_of(coverage, std::mem_fn(&Diagnostic::isError)))
      return toError(coverage);

    if (Error error = rejectNewDirectives(*draft, text))
      return error;

    Verdict verdict = verify(*draft);
    if (!verdict.refusal) {
      if (Error error = confirmOrderOfGlobals(sections, *draft))
        return error;
      if (repaired != nullptr)
        *repaired = !tried.empty();
      llvm::append_range(diagnostics, coverage);
      llvm::append_range(diagnostics, verdict.handWritten);
      return draft;
    }
    if (!firstRefusal)
      firstRefusal = std::move(verdict.refusal);
    tried.push_back(std::move(text));
  }
  return *firstRefusal;
}

bool Judge::oldTextPasses() const {
  Lines lines = file.rawLines();
  return llvm::all_of(trials(), [&](const Trial &trial) {
    const filecheck::Call &call = trial.source->check;
    std::string checks = joinLines(checkFileOf(*trial.source, lines));
    auto isUsed = [&](StringRef prefix) {
      return filecheck::hasDirective(checks, prefix);
    };
    bool prefixesPass =
        (call.defaultPrefix && !call.implicitCheckNot.empty()) ||
        (call.allowUnusedPrefixes ? llvm::any_of(call.prefixes, isUsed)
                                  : llvm::all_of(call.prefixes, isUsed));
    return prefixesPass &&
           filecheck::match(call, checks, trial.output->text).empty();
  });
}

} // namespace recheck
