#pragma once

#include "recheck/engine/Proposal.h"

#include <map>

namespace recheck::review {

/// For each function that keeps its old checks, why it does.
using HoldBackReasons = std::map<std::string, std::string>;

/// `whole`, but only with the new checks of the functions in `taken`. Those
/// that cannot do without one that is held back are added to `held`. `named` is
/// what `report::byFunction` gave.
engine::Proposal narrow(const engine::Proposal &whole,
                        const engine::Proposal &named,
                        std::set<std::string> taken, HoldBackReasons &held);

} // namespace recheck::review
