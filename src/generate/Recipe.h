// What a new test runs: from the user's wishes to commands and RUN lines.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::generate {

struct TargetSpec {
  std::string triple;
  std::string cpu;
  /// Each starts with `+` or `-`.
  std::vector<std::string> features;

  bool operator==(const TargetSpec &) const = default;

  /// Reads `TRIPLE[:CPU][:+FEATURE,-FEATURE]`.
  static Expected<TargetSpec> parse(StringRef text);

  /// The options of `llc` and `opt`.
  std::vector<std::string> options() const;
};

/// A tool's name and its options, without input or output.
using ToolCall = std::vector<std::string>;

struct Recipe {
  std::vector<TargetSpec> targets;
  /// For an `opt` test.
  std::vector<std::string> pipelines;
  /// For a MIR test.
  std::string machinePass;
  bool globalIsel = false;

  bool testsOpt() const { return !pipelines.empty(); }
  bool testsMir() const { return !machinePass.empty(); }
  StringRef extension() const { return testsMir() ? ".mir" : ".ll"; }
  StringRef comment() const { return testsMir() ? "#" : ";"; }

  /// One for each RUN line.
  std::vector<ToolCall> calls() const;

  /// Gives each line a prefix of its own, named after what sets it apart.
  Expected<std::string> runLines() const;
};

} // namespace recheck::generate
