// What a new test runs: from the user's wishes to commands and RUN lines.
#pragma once

#include "recheck/merge/Vocabulary.h"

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
  std::vector<std::string> optionsOfFrontend() const;
};

/// Options that each target is also tried with.
struct ExtraRunLineOptions {
  std::string name;
  std::vector<std::string> flags;

  /// Reads `NAME=FLAGS`.
  static Expected<ExtraRunLineOptions> parse(StringRef text);
};

/// A tool's name and its options, without input or output.
using ToolCall = std::vector<std::string>;

/// Whether the call is of a pass that prints an analysis, whose test reads the
/// standard error.
bool printsAnalysis(const ToolCall &call);

struct RunLineRecipe {
  std::vector<TargetSpec> targets;
  /// For an `opt` test.
  std::vector<std::string> pipelines;
  /// For a MIR test.
  std::string machinePass;
  bool globalIsel = false;
  std::vector<ExtraRunLineOptions> variants;
  /// For a clang test, whose output `pipelines` then work on.
  std::string sourceExtension;
  std::vector<std::string> clangOptions;

  bool testsClang() const { return !sourceExtension.empty(); }
  bool testsOpt() const { return !pipelines.empty(); }
  bool testsMir() const { return !machinePass.empty(); }
  StringRef extension() const { return testsMir() ? ".mir" : ".ll"; }
  StringRef comment() const;

  /// `call` with the options of the first target, if there is one.
  ToolCall withFirstTarget(ToolCall call) const;

  /// One for each RUN line, less the input and the output.
  std::vector<ToolCall> calls() const;

  /// Gives each line a prefix of its own, named after what sets it apart and
  /// as `neighbours` would.
  Expected<std::string>
  runLines(ArrayRef<ArrayRef<merge::RunLineOfNeighbourTest>> neighbours) const;
};

} // namespace recheck::generate
