// Files that may be pipes or devices. An interrupt ends any wait for the other
// side.
#pragma once

#include "recheck/support/LLVM.h"

#include <cstdint>
#include <string>

namespace recheck::inline support {

/// Reads to the end, or until there are more than `limit` bytes.
Expected<std::string> readStream(StringRef path, uint64_t limit);

/// Writes directly into the pipe or device at `path`. `writeFile` would replace
/// it, by renaming a new file over it.
Error writeStream(StringRef path,
                  function_ref<Error(llvm::raw_ostream &)> produce);

} // namespace recheck::inline support
