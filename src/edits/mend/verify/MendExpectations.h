// Mends the `expected-*` comments of a test whose `-verify` fails.
#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::edits {

/// Proposes the `expected-*` comments that make `-verify` pass. Returns nothing
/// if no `-verify` of the test fails. Without `force`, a diagnostic that is new
/// or gone is an error.
Expected<std::optional<engine::Proposal>>
mendExpectations(const engine::TestVersion &test, bool force,
                 const engine::TestEnvironment &env);

} // namespace recheck::edits
