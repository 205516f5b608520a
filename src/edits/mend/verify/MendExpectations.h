// Mends the `expected-*` comments of a test whose `-verify` fails.
#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::edits {

/// Gives nothing if no verifier of the test has an objection. Without `force`,
/// a diagnostic that came or went is an error.
Expected<std::optional<engine::Proposal>>
mendExpectations(const engine::TestVersion &test, bool force,
                 const engine::TestEnvironment &env);

} // namespace recheck::edits
