// libFuzzer's entry point. Each fuzzer is one file that defines `fuzz`.
#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/Support/ErrorHandling.h"

namespace recheck {

/// Bad input may give an error; it must not crash or break a `require`.
Error fuzz(StringRef input);

inline void require(bool holds, const char *promise) {
  if (!holds)
    llvm::reportFatalInternalError(promise);
}

} // namespace recheck

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  llvm::consumeError(recheck::fuzz({data, size}));
  return 0;
}
