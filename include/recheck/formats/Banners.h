// Finds version banners, such as `clang version 22.1.0`, in a tool's output.
#pragma once

#include "recheck/support/LLVM.h"

#include <optional>
#include <vector>

namespace recheck::formats {

/// The parts of `Debian clang version 22.1.0 (https://...)`.
struct CompilerVersionText {
  /// The vendor with its trailing blank, as in `Debian `. Empty if this build
  /// names no vendor, and unset for a tool that never does.
  std::optional<StringRef> vendor;
  /// `clang version 22.1.0`
  StringRef release;
  /// `22.1.0 (https://...)`
  StringRef version;
};

/// The version banners in `line`. The results point into `line`.
std::vector<CompilerVersionText> findBanners(StringRef line);

} // namespace recheck::formats
