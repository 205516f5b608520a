#pragma once

namespace recheck::engine {

/// What a recheck command tolerates in a test that it writes, such as a
/// hand-written check that still fails. The default tolerates nothing. The
/// command fills this in for the final verification, and no edit gets to see
/// it.
struct Contract {
  /// What happens if a line fails that the change has not written, such as a
  /// hand-written check beside generated ones.
  enum class OtherFailures {
    /// The test is not written.
    Refuse,
    /// The test is written only if it was failing before the change too. The
    /// failing line is reported as an error.
    RefuseUnlessFailing,
    /// The test is written anyway, and the failing line is reported as an
    /// error.
    Report,
  };
  OtherFailures otherFailures = OtherFailures::Refuse;

  /// If the test stays as it is, only its FileCheck calls have to pass. Its
  /// other RUN lines are not run.
  bool judgesOnlyChecksOfUnchanged = false;

  /// The user has asked to change only tests that lit fails.
  bool changesOnlyFailing = false;

  /// In a generated test, a function that had no checks may stay without them
  /// if its RUN lines disagree.
  bool allowsOldGaps = false;

  /// The new checks replace hand-written ones, which may have allowed for
  /// output that varies. So the test is rerun the maximum number of times, to
  /// confirm that the new checks pass every time.
  bool replacesHandWritten = false;

  /// recheck was started under the name of one of LLVM's scripts. Their callers
  /// give them tests that cannot run here or were never meant to pass, so such
  /// a failure is only a warning.
  bool standsInForScript = false;
};

} // namespace recheck::engine
