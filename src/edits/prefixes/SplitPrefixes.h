// The smallest edit that mends a conflict between RUN lines.
#pragma once

#include "recheck/edits/Update.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {

/// Gives the RUN lines that disagree one more prefix each. If `choose` is set,
/// only the units that it picks count.
Error splitPrefixes(
    const engine::TestWithOutputs &observed,
    engine::InputForGeneratingChecks &piece, const UpdateOptions &options,
    const decltype(engine::OptionsForProposingChecks::choose) &choose);

/// Says what `--split-prefixes` would add. Empty if it would not help.
std::string describeSplit(const engine::TestWithOutputs &observed,
                          const UpdateOptions &options);

} // namespace recheck::edits
