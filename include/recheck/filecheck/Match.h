// Runs LLVM's FileCheck library, in such a way that it cannot hang recheck,
// exit the process or print to the terminal.
#pragma once

#include "recheck/filecheck/CallOptions.h"
#include "recheck/support/Pipeline.h"

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>

namespace recheck::filecheck {

/// One error that FileCheck reports for a call.
struct Failure {
  /// The line of the check text; 0 if an option of the call is what fails.
  unsigned line = 0;
  std::string message;
  /// The checks could not even be read, so the input played no part.
  bool isMalformed = false;
};

/// The lines of the input that one check has matched. All count from 1.
struct MatchedLines {
  unsigned check = 0;
  unsigned first = 0;
  unsigned last = 0;
};

/// Runs FileCheck, and gives the checks that fail. Unused prefixes are not
/// looked at. A timeout or an interrupt is an error. `hits` gets the lines that
/// each passing check has matched.
Expected<std::vector<Failure>>
match(const CallOptions &call, StringRef checks, StringRef input,
      std::chrono::seconds timeout = defaultTimeout,
      std::vector<MatchedLines> *hits = nullptr);

/// Like `match`, but answers a repeated question from memory. So the final
/// verification of a test costs nothing if the same text was matched while its
/// checks were drafted. Safe to share between threads.
class Matcher {
public:
  Matcher() = default;
  explicit Matcher(std::chrono::seconds timeout) : timeout(timeout) {}

  Expected<std::vector<Failure>> match(const CallOptions &call,
                                       StringRef checks, StringRef input);
  Expected<std::vector<Failure>> trace(const CallOptions &call,
                                       StringRef checks, StringRef input,
                                       std::vector<MatchedLines> &hits) const {
    return filecheck::match(call, checks, input, timeout, &hits);
  }

  /// Only the first failure that `match` would give, which takes much less work
  /// to find.
  Expected<std::optional<Failure>> firstFailure(const CallOptions &call,
                                                StringRef checks,
                                                StringRef input) const;

private:
  using Digest = std::array<uint64_t, 4>;

  std::chrono::seconds timeout = defaultTimeout;
  std::mutex mutex;
  std::multimap<Digest, std::pair<CallOptions, std::vector<Failure>>> answers;
};

} // namespace recheck::filecheck
