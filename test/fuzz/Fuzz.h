// libFuzzer's entry point. Each fuzzer is one file that defines `fuzz`.
#pragma once

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Isolation.h"
#include "recheck/support/Text.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Program.h"

namespace recheck {

/// Bad input may give an error; it must not crash or break a `require`.
Error fuzz(StringRef input);

inline void require(bool holds, const char *promise) {
  if (!holds)
    llvm::reportFatalInternalError(promise);
}

/// Removes and returns the text above the next `@@@` line.
inline StringRef consumeSection(StringRef &input) {
  auto [section, rest] = input.split("@@@\n");
  input = rest;
  return section;
}

/// Unlike `writeFile`, it does not wait for the disk.
inline void putFile(StringRef path, StringRef contents) {
  require(!llvm::sys::writeFileWithEncoding(path, contents),
          "the scratch folder can be written");
}

/// For a `Matcher`. A count, a precision or a backreference can keep FileCheck
/// busy for hours, so a risky match of such an input gets no time at all.
inline std::chrono::seconds timeForMatches(StringRef input) {
  for (auto [c, next] : llvm::zip(input, input.substr(1)))
    if ((c == '\\' || c == '{') && (isDigit(next) || next == 'g'))
      return {};
  for (StringRef rest : llvm::drop_begin(llvm::split(input, "COUNT-")))
    if (rest.take_while(isDigit).size() > 2)
      return {};
  return std::chrono::seconds(containsAny(input, {"#%.", "#%#."}) ? 0 : 600);
}

/// The linker takes this in place of the one that forks. A fork of a sanitized
/// program is slow, and what the copy reaches would not guide the search.
// NOLINTNEXTLINE(misc-definitions-in-headers)
Expected<PipelineResult> support::runIsolated(StringRef name,
                                              function_ref<std::string()> task,
                                              std::chrono::seconds timeout) {
  if (timeout.count() == 0)
    return makeError(ErrorCode::Limit, unplaced, "'{}' has no time", name);
  return PipelineResult{task(), "", {ExitStatus()}};
}

} // namespace recheck

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  llvm::consumeError(recheck::fuzz({data, size}));
  return 0;
}
