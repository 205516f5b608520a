#include "recheck/engine/Gate.h"

#include "GateChecks.h"
#include "Repeats.h"

#include "llvm/Support/FileSystem.h"

namespace recheck::engine {
namespace {

/// Fails if the regenerated test would check nothing. FileCheck would not
/// object, since the footer's `{{.*}}` matches any output.
Error rejectHollowTest(const Proposal &proposal) {
  if (!proposal.generation() || proposal.runs().empty() ||
      llvm::any_of(proposal.after().checks(),
                   std::mem_fn(&testfile::Check::hasContent)))
    return Error::success();
  return makeError(ErrorCode::ChecksLost, proposal.runs().front().line,
                   "the test would check nothing")
      .withHint("--include-generated-funcs checks functions that the source "
                "does not define, and --check-globals all checks data");
}

/// Whether the change may be written although a line that it leaves fails.
bool allowsFailures(const TestVersion &old, const Proposal &proposal,
                    const Contract &contract, const TestEnvironment &env) {
  using enum Contract::OtherFailures;
  // An edit that only removes a header, or a change of which a part is held
  // back, must leave the test passing.
  if (contract.otherFailures == Refuse || proposal.details().heldBack ||
      (proposal.generation() && proposal.runs().empty()))
    return false;
  if (contract.otherFailures == Report)
    return true;
  auto findings = llvm::expectedToOptional(
      runFinalText(old, Proposal::unchanged(proposal.file()), contract, env));
  return findings && llvm::any_of(*findings, std::mem_fn(&Diagnostic::isError));
}

} // namespace

Expected<ApprovedText> gate(const OriginalFile &original,
                            const Proposal &proposal, const Contract &contract,
                            const TestEnvironment &env) {
  assert(proposal.file().bytes() == original.bytes &&
         "the proposal starts from the file");
  Diagnostics findings;
  if (proposal.generation())
    findings = compareCoverage(proposal.before(), proposal.after(),
                               *proposal.generation(), contract);
  TestVersion old{original.path, original.bytes, /*named=*/true,
                  original.storage == OriginalFile::Storage::Disk};
  TestVersion final = old;
  if (proposal.changesFile()) {
    if (Error error = toError(findings))
      return error;
    if (Error error = contract.standsInForScript ? Error::success()
                                                 : rejectHollowTest(proposal))
      return error;
    llvm::append_range(findings, quoteLostChecks(proposal));
    llvm::append_range(findings, quoteLostSource(proposal));
    if (llvm::sys::fs::file_status file;
        old.isOnDisk && !status(old.path, file) && file.getLinkCount() > 1)
      findings.push_back(makeWarning(
          wholeFile, "the file has other hard links, which keep the old text"));
    final = {original.path, proposal.text(), true, /*isOnDisk=*/false,
             /*variant=*/writesFirstChecks(proposal) ? 1U : 0U};
  } else {
    // If the file does not change, a function without checks is no loss, so it
    // is only a warning.
    for (Diagnostic &gap : findings)
      gap.severity = std::min(gap.severity, Severity::Warning);
  }

  Expected<Diagnostics> failures = runFinalText(final, proposal, contract, env);
  if (!failures)
    return failures.takeError();
  if (proposal.changesFile() &&
      llvm::any_of(*failures, std::mem_fn(&Diagnostic::isError)) &&
      !allowsFailures(old, proposal, contract, env))
    return locateInFile(toError(*failures), proposal);
  llvm::append_range(findings, *failures);
  return ApprovedText(original, proposal.text(), std::move(findings));
}

} // namespace recheck::engine
