// Has the project's lit run a test, and learns its FileCheck calls from that.
#pragma once

#include "RunFolders.h"

namespace recheck::exec {

struct LitRun {
  /// The scratch folders of lit's last run of the test.
  std::unique_ptr<ScratchFoldersOfTestRun> folders;
  std::string workingFolder;
  /// The FileCheck calls that were recorded while lit ran the test, or that a
  /// failure kept from starting.
  std::vector<lit::CheckCall> calls;
  /// The output of each of `calls`.
  std::vector<OutputForFileCheck> outputs;
  /// The RUN line that fails for another reason than a FileCheck call.
  std::optional<Diagnostic> failure;
  bool passes = false;
};

/// Has lit run the test. `plan` is what we could read of the RUN lines. It
/// tells which commands made the input of each call. A test that lit does not
/// run gives `ErrorCode::Skipped`.
Expected<LitRun> runWithLit(const lit::RunPlan &plan,
                            const RunnerOptions &options,
                            const ExtraLitSettings &additions,
                            Toolchain &toolchain);

} // namespace recheck::exec
