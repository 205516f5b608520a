// What depends on a test's source language: the comment markers, and where
// checks go.
#pragma once

#include "recheck/exec/Runner.h"
#include "recheck/languages/CheckSlots.h"
#include "recheck/languages/Context.h"

#include <functional>

namespace recheck::languages {

/// The pieces into which output is cut, each of which gets its checks in one
/// place of the source.
enum class OutputSplitGranularity {
  /// Functions, whose checks start with a `-LABEL`.
  Function,
  /// Statements of assembly. Each has its checks right below it.
  Statement,
  /// The paragraphs of a report, whose checks all stand at the end of the test.
  Paragraph,
  /// The whole output is one unit. Its checks go at the end, so any source
  /// language will do.
  Whole,
};

/// What one RUN line printed, and the functions in that output.
struct CompilerOutput {
  const lit::CheckCall *call;
  StringRef output;
  /// The names of the functions or other units in the output, in order.
  std::vector<std::string> functions;
};

/// A function that takes the old checks out of a test's lines, and marks the
/// places for the new ones. The lines may have been edited since
/// `TestLanguage::survey` made this function, if the source kept its line
/// numbers.
using CheckSlotPlacement = std::function<Expected<SourceWithCheckSlots>(
    const SourceWithChecks &, Diagnostics &)>;

struct DefinedFunction {
  std::string name;
  unsigned line = 0;
};

/// The source language of a test: its comments, and where its checks go.
class TestLanguage {
public:
  constexpr explicit TestLanguage(OutputSplitGranularity holds)
      : holds(holds) {}
  virtual ~TestLanguage() = default;

  /// The comment marker of the header and the footer, for the test at `path`.
  virtual StringRef comment(StringRef path) const;
  virtual StringRef checkComment(StringRef path) const { return comment(path); }
  /// The comment marker that the text of `test` uses, for a language whose
  /// marker the file's name does not tell; else empty. It overrules `comment`
  /// and `checkComment`.
  virtual StringRef commentIn(StringRef /*test*/) const { return ""; }

  /// Sets `inLiteral` on the lines that continue a string literal.
  virtual void markLiterals(Lines & /*lines*/) const {}

  /// Corrects which function each check belongs to, in a language where the
  /// `-LABEL` alone does not tell. In MLIR, two chunks of `-split-input-file`
  /// may each have an `@f`, and only the check's position shows which is meant.
  virtual void refineOwners(Lines & /*lines*/, StringRef /*path*/) const {}

  /// The functions that the source defines, if that needs no compiler.
  virtual std::vector<DefinedFunction>
  findFunctions(const SourceWithChecks &) const {
    return {};
  }

  /// The source with its `TEMPLATE:` comments expanded into instructions, as an
  /// MC test may have them. Nothing if `test` has none.
  virtual Expected<std::optional<std::string>>
  expand(StringRef /*path*/, StringRef /*test*/,
         const Quirks & /*quirks*/) const {
    return std::nullopt;
  }

  /// Finds where the source defines each function, and gives a callback that
  /// places the checks. This may run the compiler, so that the callback never
  /// has to.
  virtual Expected<CheckSlotPlacement>
  survey(const SourceWithChecks &context, ArrayRef<CompilerOutput> compilations,
         exec::Runner &runner) const = 0;

  /// Whether the compiler may print something else for the lines `after` than
  /// for `before`, as when `__LINE__` has moved. `compilations` are the outputs
  /// for `before`.
  virtual bool changesOutput(StringRef /*path*/, ArrayRef<Line> /*before*/,
                             ArrayRef<Line> /*after*/,
                             ArrayRef<CompilerOutput> /*compilations*/) const {
    return false;
  }

  OutputSplitGranularity holds;
};

/// The note for functions that get no checks, because LLVM's script gives them
/// none.
Diagnostic passedOverNote(ArrayRef<std::string> functions);

} // namespace recheck::languages
