// One pass of the pipeline over one text.
#pragma once

#include "recheck/update/Update.h"

namespace recheck {

enum class RoundOutcome {
  Settled,
  /// Another round may differ: the new checks moved source lines that the
  /// output may mention, or the names of a repair may make it needless.
  Unsettled,
};

/// Fills in `result`. `keptLines` is given if the text is one side of a
/// conflict; see `SideUpdater`.
Expected<RoundOutcome> runRound(const TestInput &input,
                                const UpdateOptions &options,
                                const Settings &settings, WorkerPool &pool,
                                TestResult &result,
                                std::vector<unsigned> *keptLines = nullptr);

} // namespace recheck
