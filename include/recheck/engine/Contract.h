#pragma once

namespace recheck::engine {

/// What the user's command allows a change to leave undone. The default allows
/// nothing. A command makes the contract, and no edit gets to see it.
struct Contract {
  /// What happens if a line fails that the change has not written, such as a
  /// hand-written check beside generated ones.
  enum class OtherFailures {
    /// The test is not written.
    Refuse,
    /// The test is written only if it was failing already. The line is an
    /// error.
    RefuseUnlessFailing,
    /// The test is written, and the line is an error.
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

  /// Hand-written checks may allow for output that varies, so the generated
  /// ones that replace them get the most confirming runs.
  bool replacesHandWritten = false;

  /// recheck was started under the name of one of LLVM's scripts. Their callers
  /// give them tests that cannot run here or were never meant to pass, so such
  /// a failure is only a warning.
  bool standsInForScript = false;
};

} // namespace recheck::engine
