// Runs an edit on a batch of tests. Every command that edits tests ends here.
#pragma once

#include "recheck/edits/Update.h"
#include "recheck/report/Reporter.h"

namespace recheck::cli {

/// The parsed options of a command that edits a batch of tests.
struct BatchCommand {
  batch::TestSearchOptions query;
  batch::BatchOptions schedule;
  report::ReporterOptions report;
  config::CommandLineSettings settings;
  /// Take the staged tests under the query's paths, as git's index has them.
  bool staged = false;
  /// If set, take the tests under those paths that differ from this revision.
  std::string changedSince;
  /// For `--accept`: if not empty, write only the changes of these classes, and
  /// only those that the report does not flag for a closer look.
  std::vector<report::ChangeClass> accepted;
  struct Review {
    bool asksAgain = false;
  };
  /// Set to ask the user about each change.
  std::optional<Review> review;
  /// For `--precommit`: in the tests that the user's change affects, generate
  /// checks with the tools from before that change (`settings.baseline`).
  bool precommits = false;
  bool warmsTools = true;
  /// All options that can change a test's result; unset if results must not be
  /// cached.
  std::optional<std::vector<std::string>> cacheKey;
  /// The command that would write the changes that this one only lists, ready
  /// for a shell. The paths are added to it.
  std::string writingCommand = "recheck";
};

/// For `--staged` and `--changed`: replaces the query's paths by the tests that
/// git names under them.
Error askGitForTests(BatchCommand &command, exec::Executor &executor);

/// Finds the tests, edits them and reports. Gives the exit status.
int runBatch(BatchCommand command, engine::EditTask task);

/// Regenerates the checks of the tests that `command` names.
int runUpdateBatch(BatchCommand command, const edits::UpdateOptions &options,
                   bool asScript = false);

/// Mends the tests that `command` names.
int runMendBatch(BatchCommand command, const edits::UpdateOptions &options);

} // namespace recheck::cli
