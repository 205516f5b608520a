// What the source of a test decides: its comments, and where checks go.
#pragma once

#include "recheck/exec/Runner.h"
#include "recheck/languages/Context.h"
#include "recheck/languages/Outline.h"

#include <functional>

namespace recheck::languages {

/// What a language has slots for, and what an output format splits into.
enum class UnitSort {
  /// Each has a name, and its checks a `-LABEL`.
  Function,
  /// Each line of the source has its checks below it.
  Statement,
  /// All checks stand at the end.
  Paragraph,
  /// The output is one unit. Its writer needs no slot, so any language will do.
  Whole,
};

/// What one RUN line made of the source.
struct Compilation {
  const lit::CheckCall *call;
  StringRef output;
  /// The names of the units that it printed, in order.
  std::vector<std::string> functions;
};

/// Takes the old checks out of a context's lines, and puts slots in. Those may
/// have been edited since the survey, if the source kept its numbers.
using Layout = std::function<Expected<Outline>(const Context &, Diagnostics &)>;

struct DefinedFunction {
  std::string name;
  unsigned line = 0;
};

class Language {
public:
  constexpr explicit Language(UnitSort holds) : holds(holds) {}
  virtual ~Language() = default;

  /// What the header and the footer of the test at `path` start with.
  virtual StringRef comment(StringRef path) const;
  virtual StringRef checkComment(StringRef path) const { return comment(path); }
  /// Overrules both, where only the text of the test can tell.
  virtual StringRef commentIn(StringRef /*test*/) const { return ""; }

  /// Sets `inLiteral` on the lines that continue a string literal.
  virtual void markLiterals(Lines & /*lines*/) const {}

  /// Corrects the units that labels have given to checks, where the place of a
  /// check says more than its label.
  virtual void refineOwners(Lines & /*lines*/, StringRef /*path*/) const {}

  /// The functions that the source defines, if that needs no compiler.
  virtual std::vector<DefinedFunction> findFunctions(const Context &) const {
    return {};
  }

  /// The source that a template in `test` stands for, if there is one.
  virtual Expected<std::optional<std::string>>
  expand(StringRef /*path*/, StringRef /*test*/,
         const Quirks & /*quirks*/) const {
    return std::nullopt;
  }

  /// Learns where the units are defined. This may ask the compiler, so that the
  /// layout never has to.
  virtual Expected<Layout> survey(const Context &context,
                                  ArrayRef<Compilation> compilations,
                                  exec::Runner &runner) const = 0;

  /// Whether a compiler may print something else for `after` than for `before`,
  /// from which generation made it, and which gave `compilations`.
  virtual bool changesOutput(StringRef /*path*/, ArrayRef<Line> /*before*/,
                             ArrayRef<Line> /*after*/,
                             ArrayRef<Compilation> /*compilations*/) const {
    return false;
  }

  UnitSort holds;
};

/// The note for functions that get no checks, because LLVM's script gives them
/// none.
Diagnostic passedOverNote(ArrayRef<std::string> functions);

} // namespace recheck::languages
