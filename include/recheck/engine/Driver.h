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

/// Works out a change to one text of a test. It runs that text at most once,
/// writes nothing, and need not judge its result. May be called for several
/// tests at once.
using Edit = std::function<Expected<Proposal>(const Test &, const Workbench &)>;

/// Takes a change that has passed the gate, and gives the part that the user
/// accepts. Nothing leaves the test alone, without a verdict, and `notes` then
/// say why.
using Filter = std::function<std::optional<Proposal>(
    const std::string &path, const Proposal &, Diagnostics &notes)>;

/// What a command wants done to each test.
struct Task {
  Edit edit;
  Contract contract;
  Filter filter;
  /// If set, tells how to give RUN lines that disagree prefixes of their own.
  std::function<std::string(const Generation &)> adviseOnConflict;
  /// If set, may object just before the file is saved.
  std::function<Error(const Proposal &)> lastCheck;
  bool saves = true;
};

struct Outcome {
  /// The last one that was made, also if it was then refused.
  std::optional<Proposal> proposal;
  /// The gate's warnings, and errors that the contract lets a written test
  /// have.
  Diagnostics findings;
};

/// An error means that the file is as it was. `named` is as in `Test`.
Error drive(const OriginalFile &original, bool named, const Task &task,
            const Workbench &bench, Outcome &outcome);

} // namespace recheck::engine
