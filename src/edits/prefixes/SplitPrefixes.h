// Implements `--split-prefixes`: adds prefixes where RUN lines share a prefix
// but print different output.
#pragma once

#include "recheck/edits/Update.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {

/// Gives the RUN lines that disagree one more prefix each. If `choose` is set,
/// only disagreements on the functions that it picks count.
Error splitPrefixes(
    const engine::TestWithOutputs &observed,
    engine::InputForGeneratingChecks &piece, const UpdateOptions &options,
    const decltype(engine::OptionsForProposingChecks::choose) &choose);

/// Says what `--split-prefixes` would add. Empty if it would not help.
std::string describeSplit(const engine::TestWithOutputs &observed,
                          const UpdateOptions &options);

} // namespace recheck::edits
