// LLVM's FileCheck library, run in process.
#pragma once

#include "recheck/filecheck/Call.h"

#include <array>
#include <map>
#include <mutex>

namespace recheck::filecheck {

struct Failure {
  /// The line of the check text; 0 if an option of the call is what fails.
  unsigned line = 0;
  std::string message;
  /// The checks could not even be read, so the input played no part.
  bool isMalformed = false;
};

/// Empty if the checks pass. Unused prefixes are not looked at.
std::vector<Failure> match(const Call &call, StringRef checks, StringRef input);

/// Like `match`, but answers a repeated question from memory. So the gate can
/// judge for itself, at no cost, a text that was tried while it was drafted.
/// Safe to share between threads.
class Matcher {
public:
  std::vector<Failure> match(const Call &call, StringRef checks,
                             StringRef input);

private:
  using Digest = std::array<uint64_t, 4>;

  std::mutex mutex;
  std::multimap<Digest, std::pair<Call, std::vector<Failure>>> answers;
};

} // namespace recheck::filecheck
