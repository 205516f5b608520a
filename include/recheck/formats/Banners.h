// Where output names the build of the tool that made it.
#pragma once

#include "recheck/support/LLVM.h"

#include <optional>
#include <vector>

namespace recheck::formats {

/// The parts of `Debian clang version 22.1.0 (https://...)`.
struct Banner {
  /// With its blank. Empty if this build has none, and unset if no build has.
  std::optional<StringRef> vendor;
  /// `clang version 22.1.0`
  StringRef release;
  /// `22.1.0 (https://...)`
  StringRef version;
};

/// They point into `line`.
std::vector<Banner> findBanners(StringRef line);

} // namespace recheck::formats
