#pragma once

#include "recheck/lit/Plan.h"

#include <set>

namespace recheck::exec {

/// Commands run in a private folder, so that they leave nothing behind. These
/// `steps` cannot if they reach, by a relative path, a file that lit's `folder`
/// has and that they do not write themselves.
bool needsExecutionFolder(const lit::Plan &plan, const std::set<size_t> &steps,
                          StringRef folder, Footprint *footprint);

} // namespace recheck::exec
