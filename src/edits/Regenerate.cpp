#include "Regenerate.h"

#include "Choice.h"
#include "Repeats.h"
#include "adopt/Adopt.h"
#include "adopt/OneFunction.h"
#include "prefixes/MergePrefixes.h"
#include "prefixes/SplitPrefixes.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {
namespace {

/// Two rounds settle line numbers, two more show that something else varies,
/// and the rest settle the patterns for that.
constexpr unsigned maxRounds = 7;

/// Output that takes two forms equally often slips through once in 4,000 times,
/// or once in 16 if the tool is slow.
constexpr Repeats repeatsOfAdoption{
    11, 3, "--adopt --function NAME adopts one of the other functions"};

Expected<Proposal> runRound(const Test &test, const engine::Request &request,
                            const engine::Policy &policy,
                            const Workbench &bench) {
  Expected<std::shared_ptr<const engine::Observed>> observed =
      observe(test, request, bench);
  if (!observed)
    return observed.takeError();
  return propose(*observed, policy);
}

Diagnostic neverSettles(const Proposal &last) {
  if (last.rerun == Proposal::Rerun::OwnEffects)
    return makeError(Code::Unstable, wholeFile,
                     "the checks move the lines that they describe, and do not "
                     "settle")
        .withHint("--include-generated-funcs puts them at the end");
  auto [was, is] =
      std::ranges::mismatch(last.before().lines(), last.after().lines(), {},
                            &Line::text, &Line::text);
  return makeError(Code::Unstable, wholeFile,
                   "the output differs from one copy of the test to the next, "
                   "in a way that no pattern covers: '{}'",
                   is == last.after().lines().end()
                       ? ""
                       : StringRef(is->text).trim().take_front(200))
      .withHint("--filter-out skips lines, and --check-globals none skips what "
                "lies outside functions");
}

/// Takes the new text through more rounds, each on a copy in another folder,
/// until it stays as it is.
Expected<Proposal> settle(Proposal proposal, const Test &test,
                          engine::Request request, const engine::Policy &policy,
                          const Workbench &bench) {
  for (unsigned round = 1; proposal.changesFile(); ++round) {
    // Each round has a path of another length than the one before.
    Expected<Proposal> next = runRound({test.path, proposal.text(), test.named,
                                        /*isOnDisk=*/false, round % 3 + 1},
                                       request, policy, bench);
    if (!next)
      return locateInFile(next.takeError(), proposal);
    if (next->changesFile() && round == maxRounds)
      return neverSettles(*next);
    // A change that the last one does not explain comes from the folder.
    request.hidesVariation |=
        proposal.rerun != Proposal::Rerun::OwnEffects || round > 2;
    proposal = proposal.followedBy(*next);
    if (!next->changesFile())
      break;
  }
  return proposal;
}

/// Narrows the update to some functions. Later rounds keep the choice of the
/// first, by when no function is new any more.
void addChoice(const UpdateOptions &options, engine::Policy &policy) {
  auto first = std::make_shared<std::optional<engine::UnitSet>>();
  policy.choose = [&options, first](
                      const engine::Observed &observed,
                      const engine::UnitSet &all) -> Expected<engine::UnitSet> {
    if (*first)
      return **first;
    Expected<engine::UnitSet> units =
        options.functions.empty() ? all : chooseNamed(options.functions, all);
    if (units && options.onlyNew)
      *first = *units = chooseUnchecked(observed.document, std::move(*units));
    return units;
  };
}

bool isLabelOrHeading(const testfile::Check &check) {
  return check.pattern.split(' ').first.ends_with(":");
}

/// Generated data opens with a label or a heading, and goes on line by line.
bool looksLikeGeneratedData(const testfile::Check &check) {
  return check.kind != filecheck::Kind::Plain || isLabelOrHeading(check) ||
         check.pattern.starts_with("declare ");
}

/// With `--check-data` the checks of labels become captures, and without it
/// those of data go. The user has asked for that, so none of them is lost.
Error accountForData(const engine::Observed &observed,
                     engine::DraftInput &piece) {
  auto recorded = llvm::expectedToOptional(
      observed.bench.catalog.recordedOptions(observed.file.bytes()));
  bool checksData = observed.setup.options.checkData;
  if (observed.setup.occasion != engine::Occasion::Update || !recorded ||
      recorded->checkData == checksData)
    return Error::success();
  for (const testfile::Check &check : observed.document.checks())
    if (check.owner->role != Owner::Role::Loose && !check.isHandWritten() &&
        (checksData ? isLabelOrHeading(check) : looksLikeGeneratedData(check)))
      piece.accountedFor.insert(observed.document.lines()[check.index].number);
  return Error::success();
}

engine::Policy policyFor(const Test &test, const UpdateOptions &options) {
  engine::Policy policy{.preparations = {accountForData},
                        .onlyFailing = options.onlyFailing};
  // In a test without checks, all is new, and its globals are wanted too.
  if (!options.functions.empty() ||
      (options.onlyNew &&
       (options.request.adopt || testfile::findHeader(test.text))))
    addChoice(options, policy);
  if (options.request.adopt && policy.choose)
    policy.narrow = [&](const Proposal &whole, const engine::UnitSet &units) {
      return adoptFunctions(whole, units, options);
    };
  else if (options.request.adopt)
    policy.preparations.emplace_back(
        [&](const engine::Observed &observed, engine::DraftInput &piece) {
          return adoptChecks(observed, piece, options.force);
        });
  policy.preparations.emplace_back(
      [&options, choose = policy.choose](const engine::Observed &observed,
                                         engine::DraftInput &piece) {
        if (options.mergePrefixes)
          return mergePrefixes(observed, piece, options);
        return options.splitPrefixes
                   ? splitPrefixes(observed, piece, options, choose)
                   : noteUnsharedRuns(observed, piece);
      });
  return policy;
}

Expected<Proposal> generate(const Test &test, const UpdateOptions &options,
                            const Workbench &bench) {
  engine::Policy policy = policyFor(test, options);
  Expected<Proposal> proposal = runRound(test, options.request, policy, bench);
  if (proposal && options.request.adopt) {
    proposal->mustPass |= !policy.choose;
    // The checks that stay have moved, and the compiler may not take them
    // there.
    if (proposal->changesFile() && proposal->rerun == Proposal::Rerun::None)
      proposal->rerun = Proposal::Rerun::Location;
    // Count adopted checks as new; against a few hand-picked ones they would
    // show as growth.
    for (engine::RunSummary &run : proposal->runs)
      if (!testfile::findHeader(test.text) && !policy.choose)
        run.oldPrefixes.clear();
  }
  if (!proposal || proposal->rerun == Proposal::Rerun::None)
    return proposal;
  // `--adopt --function` writes no header, so later rounds need the request
  // again.
  Expected<Proposal> settled =
      policy.narrow
          ? settle(std::move(*proposal), test, options.request, policy, bench)
          : settle(std::move(*proposal), test, {}, {.choose = policy.choose},
                   bench);
  if (settled && options.request.adopt && settled->changesFile())
    if (Error error =
            confirmByRepeats(*settled, test, repeatsOfAdoption, bench))
      return error;
  return settled;
}

} // namespace

Expected<Proposal> regenerate(const Test &test, const UpdateOptions &options,
                              const Workbench &bench) {
  if ((!options.functions.empty() || options.onlyNew) && options.mergePrefixes)
    return makeError(Code::BadOption, wholeFile,
                     "--merge-prefixes moves the checks of every function, so "
                     "it cannot go with {}",
                     options.onlyNew ? "--only-new" : "--function")
        .withHint("--split-prefixes adds only those that are needed");
  // Read the neighbours now, before other jobs rewrite them.
  if (options.mergePrefixes || options.splitPrefixes)
    options.neighbours->of(test.path, bench);

  Expected<Proposal> proposal = generate(test, options, bench);
  if (proposal && proposal->generation && !options.mergePrefixes &&
      !options.splitPrefixes)
    proposal->generation->adviseOnConflict =
        [observed = proposal->generation->observed, options] {
          return describeSplit(*observed, options);
        };
  return proposal;
}

} // namespace recheck::edits
