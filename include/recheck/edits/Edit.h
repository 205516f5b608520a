#pragma once

#include "recheck/engine/Driver.h"

namespace recheck::edits {

using engine::Edit;
using engine::Proposal;
using engine::Test;
using engine::Workbench;

/// The paths of the compilers whose output `proposal` was generated from.
std::vector<std::string> compilersOf(const Proposal &proposal,
                                     const Workbench &bench);

} // namespace recheck::edits
