// The two ways to take only some changes: `--accept`, and `recheck review`.
#pragma once

#include "BatchCommand.h"

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace recheck::cli {

/// Adds `--accept`.
void addAcceptOption(CLI::App &app, BatchCommand &command);

/// Makes the parser of an update into that of `recheck review`.
void adaptToReview(CLI::App &app, BatchCommand &command);

/// Asks about each function that `edit` would change, then writes the accepted
/// ones. Gives the exit status.
int reviewBatch(BatchCommand command, const engine::EditTask &task);

} // namespace recheck::cli
