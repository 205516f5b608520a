// Unwraps results in tests.
#pragma once

#include "recheck/support/Diagnostic.h"

#include <doctest/doctest.h>
#include <ostream>

namespace recheck {

using Strings = std::vector<std::string>;

/// `line: message` of a failure; empty for a success.
inline std::string failureOf(Error error) {
  if (!error)
    return "";
  Diagnostic first = toDiagnostics(std::move(error)).front();
  return std::to_string(first.place.line) + ": " + first.message;
}

template <typename T> std::string failureOf(Expected<T> result) {
  return failureOf(result.takeError());
}

/// Ends the test case if `result` is a failure.
template <typename T> T valueOf(Expected<T> result) {
  std::string failure = failureOf(result.takeError());
  REQUIRE(failure == std::string());
  return std::move(*result);
}

} // namespace recheck
