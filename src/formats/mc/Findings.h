// Chooses the prefixes under which to check llvm-mc's output for each
// statement.
#pragma once

#include "Listing.h"
#include "recheck/formats/OutputFormat.h"

namespace recheck::formats::mc {

/// Converts llvm-mc's output for each statement to an `OutputUnit`. Empty if no
/// statement has any output or message.
OutputUnits toUnits(StatementOutputs responses);

/// What to check for one statement, in the form that `McOutputForStatement`
/// gives it.
struct WhatToCheckOfMcStatement {
  StringRef text;
  bool isMessage = false;

  bool operator==(const WhatToCheckOfMcStatement &) const = default;
};

class McCheckPrefixChooser {
public:
  struct Choice {
    StringRef prefix;
    WhatToCheckOfMcStatement finding;
  };
  using Choices = std::vector<Choice>;

  /// With `exact`, the checks depart from those of LLVM's script where those
  /// would fail. They then cover all messages about a line. They also leave out
  /// the instructions that a later line's message may precede in the output, as
  /// under `2>&1`.
  McCheckPrefixChooser(ArrayRef<const GeneratedRunLine *> runs,
                       ArrayRef<languages::AsmStatement> statements,
                       const SourceWithChecks &context, bool exact);

  /// The prefixes whose RUN lines agree, most shared first.
  Choices agreed(size_t statement) const;

  /// The prefixes to write, at most one for each RUN line.
  Choices choose(size_t statement) const;

  /// Reports the RUN lines that get no check for a statement because all their
  /// prefixes conflict. That is an error if the RUN line had a check there, and
  /// otherwise a warning.
  Error reportGaps(Diagnostics &diagnostics) const;

private:
  struct Prefix {
    StringRef name;
    std::vector<size_t> runs;
  };

  WhatToCheckOfMcStatement find(size_t run, size_t statement) const;
  std::optional<WhatToCheckOfMcStatement> sharedBy(const Prefix &prefix,
                                                   size_t statement) const;
  Choices chooseMostShared(size_t statement) const;
  std::vector<size_t> leftOut(size_t statement, const Choices &choices) const;
  bool hadCheck(size_t run, size_t statement) const;

  std::vector<const GeneratedRunLine *> runs;
  ArrayRef<languages::AsmStatement> statements;
  const SourceWithChecks &context;
  bool exact;
  std::vector<Prefix> prefixes;
  /// For each RUN line, the index of the last statement for which llvm-mc
  /// printed a message, or 0.
  std::vector<size_t> lastMessages;
};

} // namespace recheck::formats::mc
