#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::review {

using Names = std::set<std::string>;

/// A line, and the function that it comes and goes with.
struct Entry {
  const Line *line;
  std::optional<StringRef> function;
};

/// The old lines of `whole`, but the new ones of the functions in `taken`.
/// `named` is what `report::byFunction` gave.
std::vector<Entry> mixVersions(const engine::Proposal &whole,
                               const engine::Proposal &named,
                               const Names &taken);

} // namespace recheck::review
