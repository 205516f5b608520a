// Which line of a C-like source each function's checks go above.
//
// Only clang knows for sure, but asking it costs one more compilation at the
// least, and dozens with a large header. So the test's own text is tried first.
#pragma once

#include "recheck/languages/Language.h"

namespace recheck::languages {

struct FunctionCheckPosition {
  /// The checks go above the line with this index in `SourceWithChecks::lines`.
  /// An index past the last line means the end of the file.
  size_t line = 0;
  /// The name in IR. The function need not be in any output.
  std::string function;
  /// The name in the source.
  std::string spelling;
  /// False for a declaration that the script mistakes for a definition.
  bool hasBody = true;
};

struct CandidateCheckPositions {
  /// Where LLVM's script puts checks, by line and then by RUN line.
  std::vector<FunctionCheckPosition> ofScript;
  /// The known definitions of functions, keyed by `variantKeyOf`. They serve to
  /// place the checks of functions that LLVM's script misses.
  llvm::StringMap<FunctionCheckPosition> others;
};

/// The old `-LABEL` checks of a test, by the function that they name.
class OldLabelChecks {
public:
  explicit OldLabelChecks(const SourceWithChecks &context);

  /// The lines of the function's labels that are being replaced.
  ArrayRef<size_t> linesOf(StringRef function) const;
  /// Whether `function` has a label where `UTC_ARGS: --disable` is in force.
  bool isHandWritten(StringRef function) const {
    return handWritten.contains(function);
  }

private:
  llvm::StringMap<std::vector<size_t>> lines;
  llvm::StringSet<> handWritten;
};

/// Finds where each function's checks go from the old checks and the source,
/// without running clang. Nothing if clang might give another answer.
std::optional<CandidateCheckPositions>
findPlacesInText(ArrayRef<CompilerOutput> runs, const OldLabelChecks &labels,
                 const SourceWithChecks &context);

/// Finds where each function's checks go from clang's AST dump, for as few of
/// the RUN lines as will do.
Expected<CandidateCheckPositions>
findPlacesInAst(ArrayRef<CompilerOutput> runs, const OldLabelChecks &labels,
                const SourceWithChecks &context, exec::Runner &runner);

/// Whether `line` is nothing but `//`. Such a line right above generated checks
/// is replaced together with them.
bool isBareComment(const Line &line);

/// The `//.` around checks of globals.
bool isGlobalsSeparator(const Line &line);

} // namespace recheck::languages
