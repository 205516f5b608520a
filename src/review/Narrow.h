#pragma once

#include "recheck/engine/Proposal.h"

#include <map>

namespace recheck::review {

/// For each function that keeps its old checks, why it does.
using HoldBackReasons = std::map<std::string, std::string>;

/// Reduces `whole` to the new checks of the functions in `taken`. A function
/// that depends on a held-back function is added to `held` instead. `named` is
/// `report::byFunction(whole)`.
engine::Proposal narrow(const engine::Proposal &whole,
                        const engine::Proposal &named,
                        std::set<std::string> taken, HoldBackReasons &held);

} // namespace recheck::review
