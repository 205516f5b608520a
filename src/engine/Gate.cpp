#include "recheck/engine/Gate.h"

#include "Coverage.h"
#include "LostChecks.h"
#include "LostSource.h"
#include "Proof.h"

namespace recheck::engine {
namespace {

/// The footer's `{{.*}}` lets a test pass that checks nothing.
Error rejectHollowTest(const Proposal &proposal, const Workbench &bench) {
  if (!proposal.generation || proposal.runs.empty() || bench.asScript ||
      llvm::any_of(proposal.after().checks(),
                   std::mem_fn(&testfile::Check::hasContent)))
    return Error::success();
  return makeError(Code::ChecksLost, proposal.runs.front().line,
                   "the test would check nothing")
      .withHint("--include-generated-funcs checks functions that the source "
                "does not define, and --check-globals all checks data");
}

Error confirmOrderOfOutput(const Proposal &proposal) {
  const Observed &observed = *proposal.generation->observed;
  // A frontend prints in the order of its source.
  if (observed.setup.options.checkGlobals != testfile::CheckGlobals::All ||
      observed.setup.profile->isFrontend)
    return Error::success();
  for (const Run &run : proposal.generation->runs)
    if (Error error = run.format->confirmRepeatable(
            run, proposal.before(), proposal.after(),
            observed.execution->runner()))
      return error;
  return Error::success();
}

} // namespace

Expected<Approved> gate(const OriginalFile &original, const Proposal &proposal,
                        const Workbench &bench) {
  assert(proposal.file().bytes() == original.bytes &&
         "the proposal starts from the file");
  Diagnostics findings;
  if (proposal.generation)
    findings = compareCoverage(proposal.before(), proposal.after(),
                               *proposal.generation);
  if (!proposal.changesFile()) {
    // Nothing is lost by leaving a file alone.
    for (Diagnostic &gap : findings)
      gap.severity = std::min(gap.severity, Severity::Warning);
    return Approved(original, original.bytes, std::move(findings));
  }
  if (Error error = toError(findings))
    return error;
  if (Error error = rejectHollowTest(proposal, bench))
    return error;
  llvm::append_range(findings, quoteLostChecks(proposal));
  llvm::append_range(findings, quoteLostSource(proposal));

  Expected<Diagnostics> failures = proveRunLines(
      {.path = original.path, .text = proposal.text(), .isOnDisk = false},
      proposal, bench);
  if (!failures)
    return failures.takeError();
  if (Error error = proposal.generation ? confirmOrderOfOutput(proposal)
                                        : Error::success())
    return error;
  llvm::append_range(findings, *failures);
  return Approved(original, proposal.text(), std::move(findings));
}

} // namespace recheck::engine
