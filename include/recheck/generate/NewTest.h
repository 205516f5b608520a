// Writes a whole test: RUN lines, input and checks.
#pragma once

#include "recheck/update/Update.h"

namespace recheck {

struct NewTestRequest {
  std::string output;
  bool overwrite = false;
  /// Exactly one of these two is set.
  std::string sourcePath;
  std::string templateName;
  std::vector<std::string> clangOptions;
  /// Each as in `AXIS=a,b`.
  std::vector<std::string> axisSettings;
  std::vector<std::string> targets;
  std::vector<std::string> pipelines;
  std::string machinePass;
  UpdateOptions update;
};

/// After an error, nothing has been written.
Expected<TestResult> writeNewTest(const NewTestRequest &request,
                                  const Settings &settings, WorkerPool &pool);

} // namespace recheck
