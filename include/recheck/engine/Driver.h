// The one way from reading a test to saving it:
//
// 1. The edit runs the test and proposes a change.
// 2. If the new text may print something else, the edit gets that text too,
//    in a mirror of the folder, until it proposes no more changes.
// 3. The gate runs the final text and judges the change.
// 4. The user's filter may hold some functions back. The gate judges the rest.
// 5. First checks and mended checks are confirmed by more runs.
// 6. The file is saved.
#pragma once

#include "recheck/engine/Gate.h"

namespace recheck::engine {

/// A command's way of changing a test, such as an update or `--mend`: it takes
/// a version of the test and proposes a new text. It runs the test at most
/// once, writes nothing, and need not verify its result. May be called for
/// several tests at once.
using Edit = std::function<Expected<Proposal>(const TestVersion &,
                                              const TestEnvironment &)>;

/// Takes a verified change to a test, and gives the part that the user accepts.
/// If it gives nothing, the test is left alone, and `notes` say why.
using ProposalFilter = std::function<std::optional<Proposal>(
    const std::string &path, const Proposal &, const TestEnvironment &,
    Diagnostics &notes)>;

/// What a command wants done to each test.
struct EditTask {
  Edit edit;
  Contract contract;
  ProposalFilter filter;
  /// If set, this callback may add to an error or a warning of the final
  /// verification (the gate), such as a hint that only this command can give.
  std::function<void(const Proposal &, Diagnostic &)> explain;
  /// If set, this callback gets the final proposal just before the file is
  /// saved, and may refuse it.
  std::function<Error(const Proposal &)> lastCheck;
  bool saves = true;
  /// The checks are both generated and verified with the baseline's tools, as
  /// under `--precommit`.
  bool usesBaselineTools = false;
};

struct EditOutcome {
  /// The last change that the edit proposed, even if it then failed
  /// verification.
  std::optional<Proposal> proposal;
  /// The warnings of the final verification (the gate), and the errors that do
  /// not keep the test from being written, as the `Contract` decides.
  Diagnostics findings;
};

/// Edits one test, verifies the result and saves it. After an error, the file
/// is as it was. `named` says that the user named the file.
Error drive(const TestBeforeEdit &original, bool named, const EditTask &task,
            const TestEnvironment &env, EditOutcome &outcome);

} // namespace recheck::engine
