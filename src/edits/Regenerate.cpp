#include "Regenerate.h"

#include "FunctionFilter.h"
#include "adopt/Adopt.h"
#include "adopt/OneFunction.h"
#include "prefixes/MergePrefixes.h"
#include "prefixes/SplitPrefixes.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {
namespace {

/// The functions to update under `--function` and `--only-new`. When the update
/// is repeated on its own result, `--only-new` keeps its first choice, since by
/// then every chosen function has checks.
Expected<engine::UnitSet> chooseUnits(const TestVersion &test,
                                      const UpdateOptions &options,
                                      const engine::TestWithOutputs &observed,
                                      const engine::UnitSet &all) {
  if (options.onlyNew && test.earlier != nullptr)
    return test.earlier->generation()->placed;
  Expected<engine::UnitSet> units =
      options.functions.empty() ? all : chooseNamed(options.functions, all);
  if (units && options.onlyNew)
    return chooseUnchecked(observed.document, std::move(*units));
  return units;
}

bool isLabelOrHeading(const testfile::Check &check) {
  return check.pattern.split(' ').first.ends_with(":");
}

/// Whether `check` may be one that `--check-data` wrote. Such checks open with
/// a label or a heading, and go on line by line.
bool looksLikeGeneratedData(const testfile::Check &check) {
  return check.kind != filecheck::DirectiveKind::Plain ||
         isLabelOrHeading(check) || check.pattern.starts_with("declare ");
}

/// When `--check-data` is switched on or off, marks the checks that this
/// replaces, so that they are not reported as lost. Turning it on replaces the
/// checks of labels by captures; turning it off removes the checks of data.
Error accountForData(const engine::TestWithOutputs &observed,
                     engine::InputForGeneratingChecks &piece) {
  auto recorded = llvm::expectedToOptional(
      observed.env.catalog.recordedOptions(observed.file.bytes()));
  bool checksData = observed.setup.options.checkData;
  if (observed.setup.mode != engine::ReasonForWritingChecks::Update ||
      !recorded || recorded->checkData == checksData)
    return Error::success();
  for (const testfile::Check &check : observed.document.checks())
    if (check.owner->role != LineOwner::Role::Loose && !check.isHandWritten() &&
        (checksData ? isLabelOrHeading(check) : looksLikeGeneratedData(check)))
      piece.accountedFor.insert(observed.document.lines()[check.index].number);
  return Error::success();
}

engine::OptionsForProposingChecks policyFor(const TestVersion &test,
                                            const UpdateOptions &options,
                                            bool isLaterRound) {
  engine::OptionsForProposingChecks policy;
  // In a test without checks, `--only-new` does not narrow anything: every
  // function is new, and the globals need checks too.
  bool hadHeader = testfile::findHeader(
                       isLaterRound ? test.earlier->file().bytes() : test.text)
                       .has_value();
  if (!options.functions.empty() ||
      (options.onlyNew && (options.request.adopt || hadHeader)))
    policy.choose = [&](const engine::TestWithOutputs &observed,
                        const engine::UnitSet &all) {
      return chooseUnits(test, options, observed, all);
    };
  if (options.request.adopt && policy.choose)
    policy.narrow = [&](const Proposal &whole, const engine::UnitSet &units) {
      return adoptFunctions(whole, units, options);
    };
  else if (isLaterRound)
    return policy;

  policy.onlyFailing = options.onlyFailing;
  policy.preparations = {accountForData};
  if (options.request.adopt && !policy.choose)
    policy.preparations.emplace_back(
        [&](const engine::TestWithOutputs &observed,
            engine::InputForGeneratingChecks &piece) {
          return adoptChecks(observed, piece, options.force);
        });
  policy.preparations.emplace_back(
      [&options,
       choose = policy.choose](const engine::TestWithOutputs &observed,
                               engine::InputForGeneratingChecks &piece) {
        if (options.mergePrefixes)
          return mergePrefixes(observed, piece, options);
        return options.splitPrefixes
                   ? splitPrefixes(observed, piece, options, choose)
                   : noteUnsharedRuns(observed, piece);
      });
  return policy;
}

} // namespace

Expected<Proposal> regenerate(const TestVersion &test,
                              const UpdateOptions &options,
                              const TestEnvironment &env) {
  if ((!options.functions.empty() || options.onlyNew) && options.mergePrefixes)
    return makeError(ErrorCode::BadOption, wholeFile,
                     "--merge-prefixes moves the checks of every function, so "
                     "it cannot go with {}",
                     options.onlyNew ? "--only-new" : "--function")
        .withHint("--split-prefixes adds only those that are needed");
  if ((options.mergePrefixes || options.splitPrefixes) &&
      !StringRef(test.text).contains("RUN:"))
    return makeError(ErrorCode::BadOption, wholeFile,
                     "the test has no RUN line whose prefixes could change");
  // New prefixes are named like those in the folder's other tests. Read those
  // tests now, before parallel jobs rewrite them.
  if (options.mergePrefixes || options.splitPrefixes)
    options.neighbours->of(test.path, env);

  bool isLaterRound = test.earlier != nullptr && test.earlier->generation();
  engine::OptionsForProposingChecks policy =
      policyFor(test, options, isLaterRound);
  // When the update is repeated on its own result, the user's options are
  // already in the header and are not passed again. `--adopt --function` writes
  // no header, so it still needs them.
  auto observed =
      observe(test,
              isLaterRound && !policy.narrow ? engine::CheckGenerationOptions()
                                             : options.request,
              env);
  if (!observed)
    return observed.takeError();
  Expected<Proposal> proposal = propose(*observed, policy);
  if (!proposal || isLaterRound || !options.request.adopt)
    return proposal;
  return proposal->with([&](Proposal::Details &details) {
    // The kept checks have moved, perhaps to a place where the compiler does
    // not accept a comment, so the new text must be run.
    if (details.dependence != engine::WhyEditMayChangeOutput::OnLines)
      details.dependence = engine::WhyEditMayChangeOutput::OnPlace;
    // Report the checks that `--adopt` generates as new. Compared with the few
    // hand-written ones before, they would make the code seem to have grown.
    for (engine::FileCheckCallSummary &run : details.runs)
      if (!testfile::findHeader(test.text) && !policy.choose)
        run.oldPrefixes.clear();
  });
}

void adviseOnConflict(const Proposal &proposal, const UpdateOptions &options,
                      Diagnostic &failure) {
  if (failure.code != ErrorCode::PrefixConflict || options.mergePrefixes ||
      options.splitPrefixes)
    return;
  if (std::string advice =
          describeSplit(*proposal.generation()->observed, options);
      !advice.empty())
    failure.hint = advice + "; 'recheck --merge-prefixes' chooses all anew";
}

} // namespace recheck::edits
