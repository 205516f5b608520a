#include "KindSelection.h"

#include "RunLineOwnership.h"

namespace recheck::engine {
namespace {

class TestKindSelector {
public:
  explicit TestKindSelector(const TestKindSelectionRequest &request)
      : request(request), catalog(request.env.catalog),
        wanted(request.testKind), ownership(request) {}

  Expected<KindSelection> select(exec::Runner &runner,
                                 Diagnostics &diagnostics) {
    plan = &runner.plan();
    std::vector<const lit::CheckCall *> candidates =
        ownership.findCandidates(*plan);
    std::vector<Candidate> finished;
    Diagnostics excused;
    for (auto [call, output] : llvm::zip(candidates, runner.run(candidates))) {
      if (output->failure.empty())
        finished.push_back(recognise(*call, *output));
      else if (call->hypothetical)
        diagnostics.push_back(makeNote(
            call->directive.line,
            "a '%if' branch that lit would not take here is left as it is: {}",
            output->failure.front().message));
      else if (ownership.isOnlyTried(*call))
        excused.push_back(output->failure.front());
      else
        return output->failure.front();
    }
    assignKinds(finished);
    if (taken.empty() && !excused.empty())
      return excused.front();
    return finish();
  }

private:
  /// A RUN line that has run, and the kind of test (IR, assembly, ...) that its
  /// output looks like, if any.
  struct Candidate {
    const TestKind *fitting;
    GeneratedRunLine run;
  };

  bool isOtherLanguage() const {
    return !request.env.asScript && (wanted == nullptr || wanted->isOwn()) &&
           !catalog.isFrontendSource(request.test.path) &&
           kinds::isInOtherLanguage(request.test.path, request.test.text);
  }

  /// Whether some RUN line prints functions for whose checks the test's
  /// language has no usual place. Examples are a C source that prints MLIR, and
  /// a source in a language that LLVM's update scripts do not read, such as
  /// Fortran.
  bool needsGeneralLayout() const {
    bool isC = catalog.isFrontendSource(request.test.path);
    return !request.options.includeGeneratedFunctions &&
           llvm::any_of(llvm::make_first_range(taken),
                        [&](const TestKind *kind) {
                          return kind->format.hasFunctions() &&
                                 (isC ? kind->isOwn() : isOtherLanguage());
                        });
  }

  KindSelection finish() {
    const TestKind &primary = wanted != nullptr ? *wanted : choosePrimaryKind();
    KindSelection selection{.testKinds = {&primary},
                            .overrulesOutput = overrulesOutput};
    for (auto &[testKind, run] : taken) {
      run.missedByScript =
          primary.isOwn()
              ? !testKind->isOwn() || testKind->isFallback || overrulesOutput
              : !ownership.scriptTakes(primary, *run.source) ||
                    (testKind != &primary &&
                     !isSecondFormat(primary, *testKind, run));
      selection.runs.push_back(std::move(run));
      if (!llvm::is_contained(selection.testKinds, testKind))
        selection.testKinds.push_back(testKind);
    }
    return selection;
  }

  bool isSecondFormat(const TestKind &primary, const TestKind &other,
                      const GeneratedRunLine &run) const {
    return primary.secondFormat == &other.format &&
           primary.writesSecondFormat(*run.compiler, request.quirks);
  }

  /// Whether the RUN line gets the kind of checks that the header names,
  /// although its output looks like another kind. It does if LLVM's update
  /// script for the named kind would generate checks for that RUN line.
  bool wantedDecides(const TestKind &fitting,
                     const GeneratedRunLine &run) const {
    return wanted != nullptr && !ownership.isRecorded(*run.source) &&
           (ownership.scriptTakes(*wanted, *run.source) ||
            (request.onlyThatKind && run.compiler->role == wanted->tool)) &&
           wanted->givesUpOn != &fitting.format &&
           !isSecondFormat(*wanted, fitting, run);
  }

  /// Finds the kind that fits the output of a RUN line. The last compiler of
  /// the pipeline is tried first, since a mere filter may follow it.
  Candidate recognise(const lit::CheckCall &call,
                      const exec::OutputForFileCheck &output) const {
    const lit::Command *known = compilerOf(call);
    const lit::Command *last = &call.producers.back();
    GeneratedRunLine run{.source = &call,
                         .plan = plan,
                         .compiler = last,
                         .output = &output,
                         .actualOutput = &output,
                         .line = call.directive.line,
                         .oldPrefixes = call.check.prefixes,
                         .prefixes = call.check.prefixes};
    auto findFitting = [&](const lit::Command *compiler,
                           bool isFallback) -> const TestKind * {
      run.compiler = compiler;
      kinds::OutputForKindDetection sample{*compiler,
                                           output.text,
                                           request.test.path,
                                           request.test.text,
                                           ownership.hasFrontend(call),
                                           isOtherLanguage(),
                                           request.options};
      for (const TestKind &testKind : catalog.all())
        if (testKind.isFallback == isFallback &&
            !(testKind.isOwn() && request.env.asScript) &&
            testKind.fits(sample))
          return &testKind;
      return nullptr;
    };
    const TestKind *fitting =
        known != nullptr ? findFitting(known, false) : nullptr;
    if (fitting == nullptr && known != last)
      fitting = findFitting(last, false);
    if (fitting == nullptr)
      fitting = findFitting(last, true);
    return {fitting, std::move(run)};
  }

  bool allowsFallback(const lit::CheckCall &call) const {
    if (ownership.isRecorded(call))
      return true;
    // Generate no plain-text checks for a RUN line that only reads the checks
    // generated for other RUN lines.
    if (llvm::all_of(call.check.prefixes, [&](StringRef prefix) {
          return ofOrdinaryKinds.contains(prefix);
        }))
      return false;
    bool isAlone = ofOrdinaryKinds.empty();
    // A header written by recheck means that some RUN line has generated
    // checks. So if no RUN line's output is of a known kind, plain-text checks
    // are generated.
    if (request.hasOwnHeader)
      return ownership.awaitsChecks(call) ||
             (isAlone && request.options.alsoGenerate.empty());
    // In a new test where other RUN lines print a known kind of output, such as
    // IR, this RUN line gets plain-text checks only if FileCheck would fail
    // without any.
    return request.isNew && (isAlone || ownership.awaitsChecks(call));
  }

  /// For output that recheck does not recognise: the kind of test that belongs
  /// to the RUN line's compiler, such as assembly for llc. Parsing the output
  /// as that kind will then report what is wrong with it.
  const TestKind *kindOfTool(GeneratedRunLine &run) const {
    const lit::Command *known = compilerOf(*run.source);
    if (known == nullptr)
      return nullptr;
    run.compiler = known;
    ArrayRef<TestKind> all = catalog.all();
    return std::ranges::find(all, StringRef(known->role), &TestKind::tool);
  }

  /// Whether a program other than the compiler prints the output, as in
  /// `llvm-mc -filetype=obj | llvm-nm`. That text must not be parsed as
  /// llvm-mc's output.
  static bool isDumpedByAnother(const TestKind &ofTool,
                                const GeneratedRunLine &run) {
    return !ofTool.format.hasFunctions() &&
           run.compiler != &run.source->producers.back();
  }

  /// Whether a RUN line that prints IR, assembly or the like keeps its
  /// hand-written checks. It does if the test's header names recheck and not
  /// one of LLVM's scripts, unless `--generate` names the RUN line's prefix.
  bool isHandWritten(const lit::CheckCall &call) const {
    return request.hasOwnHeader && !request.takeAll &&
           !ownership.isRecorded(call) && !ownership.awaitsChecks(call) &&
           (wanted == nullptr || !ownership.scriptTakes(*wanted, call));
  }

  /// Whether `--kind` overrides what the RUN line's output looks like, as with
  /// `--kind text` on IR. Only a kind of test for which LLVM has no update
  /// script can do that.
  bool isOverruled(const Candidate &candidate, bool fitsAny) const {
    const lit::CheckCall &call = *candidate.run.source;
    if (!ownership.wantsOwnKind() || (fitsAny && !wanted->isFallback))
      return false;
    return request.takeAll || !request.hasOwnHeader ||
           request.options.alsoGenerate.empty() || !isHandWritten(call);
  }

  void assignKinds(std::vector<Candidate> &finished) {
    bool fitsAny =
        std::ranges::count(finished, wanted, &Candidate::fitting) > 0;
    for (const auto &[fitting, run] : finished) {
      if (fitting == nullptr || fitting->isFallback)
        continue;
      ofOrdinaryKinds.insert_range(run.prefixes);
      if (request.hasOwnHeader && fitting->isOwn())
        ownership.addGenerated(run.prefixes);
    }

    for (Candidate &candidate : finished) {
      const TestKind *testKind = nullptr;
      if (isOverruled(candidate, fitsAny)) {
        testKind = wanted;
        overrulesOutput |= candidate.fitting != wanted;
      } else {
        testKind = kindFor(candidate);
      }
      if (testKind == nullptr)
        continue;
      candidate.run.format = &testKind->format;
      taken.emplace_back(testKind, std::move(candidate.run));
    }
  }

  /// The kind of checks to generate for a RUN line; null if it is to be left
  /// alone.
  const TestKind *kindFor(Candidate &candidate) const {
    auto &[testKind, run] = candidate;
    const lit::CheckCall &call = *run.source;
    bool isScripts = wanted != nullptr && !ownership.isRecorded(call) &&
                     ownership.scriptTakes(*wanted, call);
    if (testKind == nullptr ||
        (testKind->isFallback &&
         (isScripts || request.onlyThatKind || !allowsFallback(call)))) {
      testKind = kindOfTool(run);
      if (testKind != nullptr && !isScripts && !request.onlyThatKind &&
          isDumpedByAnother(*testKind, run))
        return nullptr;
    }
    if (testKind == nullptr || (!testKind->isOwn() && isHandWritten(call)))
      return nullptr;
    if (wanted != nullptr && !wanted->isOwn() && wantedDecides(*testKind, run))
      testKind = wanted;
    if (request.onlyThatKind && testKind != wanted &&
        !isSecondFormat(*wanted, *testKind, run))
      return nullptr;
    return testKind;
  }

  /// Chooses the main kind of test (IR, assembly, ...). It decides where all
  /// checks go, and which update script the header names.
  const TestKind &choosePrimaryKind() const {
    auto rank = [&](const TestKind &testKind) {
      bool compiles =
          testKind.isFrontend && llvm::any_of(taken, [&](const auto &entry) {
            return !entry.first->isOwn() &&
                   ownership.hasFrontend(*entry.second.source);
          });
      bool hasRun =
          llvm::is_contained(llvm::make_first_range(taken), &testKind);
      bool ownsFile =
          !testKind.ownExtension.empty() &&
          StringRef(request.test.path).ends_with(testKind.ownExtension) &&
          (hasRun || (testKind.isOwn() && llvm::any_of(taken, [](auto &entry) {
                        return !entry.first->isFallback;
                      })));
      return std::tuple(testKind.laysOutOtherLanguages && needsGeneralLayout(),
                        compiles, ownsFile, hasRun && !testKind.isFallback,
                        hasRun);
    };
    ArrayRef<TestKind> all = catalog.all();
    return *std::ranges::max_element(all, {}, rank);
  }

  const TestKindSelectionRequest &request;
  const kinds::TestKindCatalog &catalog;
  const TestKind *wanted;
  RunLineOwnership ownership;
  const lit::RunPlan *plan = nullptr;
  /// The prefixes of the RUN lines whose output fits some kind other than plain
  /// text.
  PrefixSet ofOrdinaryKinds;
  bool overrulesOutput = false;
  std::vector<std::pair<const TestKind *, GeneratedRunLine>> taken;
};

} // namespace

Expected<KindSelection> selectRuns(const TestKindSelectionRequest &request,
                                   exec::Runner &runner,
                                   Diagnostics &diagnostics) {
  return TestKindSelector(request).select(runner, diagnostics);
}

std::vector<std::string> prefixesToRecord(ArrayRef<GeneratedRunLine> runs) {
  PrefixSet ofScript;
  for (const GeneratedRunLine &run : runs)
    if (!run.missedByScript)
      ofScript.insert_range(run.prefixes);
  std::vector<std::string> recorded;
  for (const GeneratedRunLine &run : runs) {
    if (!run.missedByScript ||
        llvm::any_of(run.prefixes, [&](const std::string &prefix) {
          return llvm::is_contained(recorded, prefix);
        }))
      continue;
    auto own = llvm::find_if(run.prefixes, [&](StringRef prefix) {
      return !ofScript.contains(prefix);
    });
    recorded.push_back(own != run.prefixes.end() ? *own : run.prefixes.front());
  }
  return recorded;
}

} // namespace recheck::engine
