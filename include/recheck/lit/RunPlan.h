// What a test's RUN lines do, worked out without running anything.
#pragma once

#include "recheck/filecheck/CallOptions.h"
#include "recheck/lit/Shell.h"
#include "recheck/lit/Substitutions.h"

#include <string>
#include <vector>

namespace recheck::lit {

/// One pipeline of a RUN line. A FileCheck that must pass is cut off, so
/// `llc < %s | FileCheck %s` leaves `llc < %s`. recheck matches the output
/// itself.
struct PipelineToRun {
  Pipeline pipeline;
  unsigned line = 0;
  bool endsInFileCheck = false;
  /// The step lies in a `%if` branch that lit would not take on this machine.
  bool hypothetical = false;
};

/// One call of FileCheck, and where its input comes from.
struct CheckCall {
  /// The RUN line that holds the call.
  Directive directive;
  filecheck::CallOptions check;
  /// FileCheck's name or path, as the RUN line gives it.
  std::string program;
  /// The index in `RunPlan::steps` of the pipeline that this FileCheck call
  /// ends.
  size_t step = 0;
  /// The indices in `RunPlan::steps` of the earlier pipelines that seem to have
  /// written the files which this call reads.
  std::vector<size_t> earlierSteps;
  /// The commands that print the input, or that wrote the file that holds it.
  std::vector<Command> producers;
  /// The whole RUN line is one pipeline into FileCheck.
  bool singlePipeline = false;
  /// The call lies in a `%if` branch that lit would not take on this machine.
  bool hypothetical = false;
  /// The part of a `split-file` test that the call checks; empty for the whole
  /// file.
  std::string part;

  /// Whether FileCheck takes its checks from the test itself.
  bool readsTest() const;
  /// The check file, if that is not the test itself; else empty.
  StringRef otherCheckFile() const;
  /// The `split-file` part that FileCheck is given; empty for the whole test.
  StringRef checkedPart() const;
};

/// The pipelines and FileCheck calls of all RUN lines of a test.
struct RunPlan {
  std::vector<PipelineToRun> steps;
  std::vector<CheckCall> calls;
  /// What keeps recheck's built-in shell from running the RUN lines; empty if
  /// nothing does. With `ErrorCode::Unsupported`, the message names a construct
  /// that lit can run. Any other code is a mistake in a RUN line, which lit
  /// will probably fail.
  Diagnostics obstacles;
  bool allowsRetries = false;
};

/// What FileCheck's options depend on, apart from the RUN line.
struct FileCheckOptionSources {
  /// The test's absolute path. It is empty for a text that we must not trust,
  /// such as a revision in git, and planning then opens no file.
  std::string path;
  /// The `FILECHECK_OPTS` that lit would inherit.
  std::string fileCheckOptions;
  filecheck::OnUnknownOption unknownOptions =
      filecheck::OnUnknownOption::Reject;
  /// If set, gets the files that planning reads.
  FileDependencies *dependencies = nullptr;
};

bool isFileCheck(const Command &command);

/// Turns a test's RUN lines into pipelines and FileCheck calls. Every `%if`
/// branch that calls FileCheck gives a call. `holds` says which branch lit
/// would take.
Expected<RunPlan> planRuns(ArrayRef<Directive> directives,
                           const Substitutions &configured,
                           function_ref<bool(StringRef)> holds,
                           const FileCheckOptionSources &context = {});

void forEachCommand(RunPlan &plan, function_ref<void(Command &)> visit);

/// The commands as a RUN line would spell them.
std::string describe(ArrayRef<Command> commands);

} // namespace recheck::lit
