#include "Regenerate.h"

#include "Adopt.h"
#include "prefixes/MergePrefixes.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {
namespace {

/// Checks settle in the second round unless their number depends on where they
/// stand.
constexpr unsigned maxRounds = 4;

Expected<Proposal> runRound(const Test &test, const engine::Request &request,
                            const engine::Policy &policy,
                            const Workbench &bench) {
  Expected<std::shared_ptr<const engine::Observed>> observed =
      observe(test, request, bench);
  if (!observed)
    return observed.takeError();
  return propose(*observed, policy);
}

} // namespace

Expected<Proposal> regenerate(const Test &test, const UpdateOptions &options,
                              const Workbench &bench) {
  engine::Policy policy{.onlyUnit = options.function,
                        .onlyFailing = options.onlyFailing};
  if (options.request.adopt)
    policy.preparations.emplace_back(adoptChecks);
  policy.preparations.emplace_back(options.mergePrefixes ? mergePrefixes
                                                         : noteUnsharedRuns);
  if (!options.function.empty() &&
      (options.request.adopt || options.mergePrefixes))
    return makeError(Code::BadOption, wholeFile,
                     "{} moves the checks of every function, so it cannot go "
                     "with --function",
                     options.mergePrefixes ? "--merge-prefixes" : "--adopt")
        .withHint("leave out --function");

  // New checks may move lines that the output mentions. Then the new text goes
  // through a plain update, until it stays as it is.
  Expected<Proposal> proposal = runRound(test, options.request, policy, bench);
  for (unsigned round = 1; proposal && proposal->isUnsettled; ++round) {
    if (round == maxRounds)
      return makeError(Code::Unstable, wholeFile,
                       "the checks move the lines that they describe, and do "
                       "not settle")
          .withHint("--include-generated-funcs puts them at the end");
    Expected<Proposal> next =
        runRound({test.path, proposal->text(), test.named, /*isOnDisk=*/false},
                 {}, {.onlyUnit = options.function}, bench);
    if (!next)
      return locateInFile(next.takeError(), *proposal);
    proposal = proposal->followedBy(*next);
  }
  return proposal;
}

} // namespace recheck::edits
