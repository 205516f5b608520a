#include "Regenerate.h"

#include "FunctionFilter.h"
#include "adopt/Adopt.h"
#include "adopt/OneFunction.h"
#include "prefixes/MergePrefixes.h"
#include "prefixes/SplitPrefixes.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {
namespace {

/// The units that `--function` and `--only-new` leave to update. A later round
/// keeps the choice of the first, since by then no function is new.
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

/// Tells the gate not to report as lost the checks that switching
/// `--check-data` replaces, since the user has asked for that. Turning it on
/// makes the checks of labels captures; turning it off removes the checks of
/// data.
Error accountForData(const engine::TestWithOutputs &observed,
                     engine::DraftInput &piece) {
  auto recorded = llvm::expectedToOptional(
      observed.env.catalog.recordedOptions(observed.file.bytes()));
  bool checksData = observed.setup.options.checkData;
  if (observed.setup.mode != engine::ReasonForUpdate::Update || !recorded ||
      recorded->checkData == checksData)
    return Error::success();
  for (const testfile::Check &check : observed.document.checks())
    if (check.owner->role != LineOwner::Role::Loose && !check.isHandWritten() &&
        (checksData ? isLabelOrHeading(check) : looksLikeGeneratedData(check)))
      piece.accountedFor.insert(observed.document.lines()[check.index].number);
  return Error::success();
}

engine::ProposeOptions policyFor(const TestVersion &test,
                                 const UpdateOptions &options,
                                 bool isLaterRound) {
  engine::ProposeOptions policy;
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
            engine::DraftInput &piece) {
          return adoptChecks(observed, piece, options.force);
        });
  policy.preparations.emplace_back(
      [&options, choose = policy.choose](
          const engine::TestWithOutputs &observed, engine::DraftInput &piece) {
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
  // Read the neighbours now, before other jobs rewrite them.
  if (options.mergePrefixes || options.splitPrefixes)
    options.neighbours->of(test.path, env);

  bool isLaterRound = test.earlier != nullptr && test.earlier->generation();
  engine::ProposeOptions policy = policyFor(test, options, isLaterRound);
  // The first round has recorded the request in the header, except under
  // `--adopt --function`, which writes none.
  auto observed =
      observe(test,
              isLaterRound && !policy.narrow ? engine::GenerationOptions()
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
    if (details.dependence != engine::WhyOutputMayChange::OnLines)
      details.dependence = engine::WhyOutputMayChange::OnPlace;
    // Count adopted checks as new; against a few hand-picked ones they would
    // show as growth.
    for (engine::CheckCallSummary &run : details.runs)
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
