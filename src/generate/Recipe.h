// What a new test runs: from the user's wishes to commands and RUN lines.
#pragma once

#include "recheck/merge/Vocabulary.h"

#include <string>
#include <vector>

namespace recheck::generate {

struct TargetSpec {
  std::string triple;
  std::string cpu;
  /// The target features, such as `+avx2`. Each starts with `+` or `-`.
  std::vector<std::string> features;

  bool operator==(const TargetSpec &) const = default;

  /// Reads `TRIPLE[:CPU][:+FEATURE,-FEATURE]`.
  static Expected<TargetSpec> parse(StringRef text);

  /// The options that select this target in `llc` and `opt`.
  std::vector<std::string> options() const;
  std::vector<std::string> optionsOfFrontend() const;
};

/// One `--variant`: options that give each target a further RUN line.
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

/// The targets, passes and options from which a test's RUN lines are made.
struct RunLineRecipe {
  std::vector<TargetSpec> targets;
  /// The `-passes=` pipelines, for an `opt` test.
  std::vector<std::string> pipelines;
  /// The value of `-run-pass`, for a MIR test.
  std::string machinePass;
  bool globalIsel = false;
  std::vector<ExtraRunLineOptions> variants;
  /// The source's extension, set only for a clang test. `pipelines` then run on
  /// clang's output.
  std::string sourceExtension;
  std::vector<std::string> clangOptions;

  bool testsClang() const { return !sourceExtension.empty(); }
  bool testsOpt() const { return !pipelines.empty(); }
  bool testsMir() const { return !machinePass.empty(); }
  StringRef extension() const { return testsMir() ? ".mir" : ".ll"; }
  StringRef comment() const;

  /// `call` with the options of the first target, if there is one.
  ToolCall withFirstTarget(ToolCall call) const;

  /// The command of each RUN line, without its input and output.
  std::vector<ToolCall> calls() const;

  /// Writes the RUN lines. Each gets a prefix of its own, named after the
  /// options that set it apart, in the style of the `neighbours` tests.
  Expected<std::string>
  runLines(ArrayRef<ArrayRef<merge::RunLineOfNeighbourTest>> neighbours) const;
};

} // namespace recheck::generate
