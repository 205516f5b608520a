// What a proposal changes, read from the old and the new checks.
#pragma once

#include "recheck/engine/Proposal.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// A copy of `proposal` in which each check belongs to the function that it is
/// about. For hand-written checks and for `report --git`, that has to be
/// guessed from the labels.
engine::Proposal byFunction(const engine::Proposal &proposal);

/// Where `llvm-mca` is found, and how it is run.
struct McaTools {
  exec::Toolchain &toolchain;
  exec::Executor &executor;
};

inline McaTools costToolsOf(const engine::TestEnvironment &env) {
  return {*env.settings.toolchain, env.executor};
}

/// Classifies how a proposal changes the checks of each function. A function
/// gets one entry for all RUN lines that see the same change. Flagged entries
/// come first. With `tools`, changed assembly gets an estimate of its cost.
std::vector<FunctionChange> classifyChanges(const engine::Proposal &proposal,
                                            WhetherToComputeDiffs detail,
                                            std::optional<McaTools> tools = {});

} // namespace recheck::report
