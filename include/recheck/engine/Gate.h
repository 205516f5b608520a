// The *gate*: the final verification of a changed test, before it is written.
//
// Every change must meet the same two rules, whichever edit made it: no check
// is lost without a message, and the final text passes. The RUN lines are read
// from that final text, as lit will read them.
#pragma once

#include "recheck/engine/Contract.h"
#include "recheck/engine/Proposal.h"

namespace recheck::engine {

/// The test as it was before the edit. A proposed change is verified against
/// it, to find the checks that would be lost.
struct TestBeforeEdit {
  /// Where the text of the test comes from.
  enum class Storage {
    Disk,
    /// recheck has made the text, as `recheck new` does, and is to create or
    /// overwrite the file.
    New,
    /// The text is not the file's, but for instance that of git's index. It
    /// cannot be saved.
    Elsewhere,
  };

  std::string path;
  std::string bytes;
  Storage storage = Storage::Disk;
};

class VerifiedTestText;

/// Checks that a proposed change loses no checks silently, and that the new
/// text passes. Fails if the proposal must not be written.
Expected<VerifiedTestText> gate(const TestBeforeEdit &original,
                                const Proposal &proposal,
                                const Contract &contract,
                                const TestEnvironment &env);

/// Writes the test in one step, unless it was edited meanwhile.
Error save(const VerifiedTestText &approved);

/// The new text of a test, once it has passed the final verification (the gate)
/// and may be written.
class VerifiedTestText {
public:
  /// The warnings from verifying the new text. There may be errors too, about
  /// failing lines that the change did not write.
  const Diagnostics &findings() const { return diagnostics; }

  /// A copy of the approved text with other `findings`, such as the same
  /// messages with hints added.
  VerifiedTestText withFindings(Diagnostics findings) const {
    return {original, text, std::move(findings)};
  }

private:
  friend Expected<VerifiedTestText> gate(const TestBeforeEdit &,
                                         const Proposal &, const Contract &,
                                         const TestEnvironment &);
  friend Error save(const VerifiedTestText &);

  VerifiedTestText(TestBeforeEdit original, std::string text,
                   Diagnostics findings)
      : original(std::move(original)), text(std::move(text)),
        diagnostics(std::move(findings)) {}

  TestBeforeEdit original;
  std::string text;
  Diagnostics diagnostics;
};

} // namespace recheck::engine
