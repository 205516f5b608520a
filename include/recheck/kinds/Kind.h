// What a kind of test supplies to the pipeline: how output splits into units,
// where checks go, and how they are written.
#pragma once

#include "recheck/exec/Runner.h"
#include "recheck/kinds/Outline.h"
#include "recheck/kinds/common/LineFilter.h"
#include "recheck/merge/Unit.h"
#include "recheck/testfile/Checks.h"
#include "recheck/testfile/Header.h"

#include <memory>

namespace recheck {

class Kind;

/// A RUN line whose checks we generate.
struct Run {
  const lit::CheckRun *source = nullptr;
  /// The compiler among the source's producers.
  const lit::Command *compiler = nullptr;
  const Kind *kind = nullptr;
  /// Those of the source, unless `--merge-prefixes` chose others.
  std::vector<std::string> prefixes;
  const exec::Output *output = nullptr;
  Units units;
  /// The header's script would not treat it as we do, so this is recorded.
  bool beyondScript = false;

  unsigned line() const { return source->directive.line; }
};

/// What a kind may know about the test, or about one part of a `split-file`
/// test.
struct Context {
  StringRef path;
  /// The kind that the header names, which lays out the file.
  KindId fileKind;
  const CheckOptions &options;
  const Format &format;
  const LineFilter &filter;
  /// The source without header and footer, and what is known about it.
  ArrayRef<Line> lines;
  const OptionSpans &optionSpans;
  const ExistingChecks &existing;
  /// The prefixes whose checks are being replaced.
  const PrefixSet &prefixes;
  /// The test is new or being adopted, so no script's result must be matched.
  bool fresh;
  exec::Runner &runner;
  WorkerPool &pool;

  /// Whether to check a function that LLVM's script would pass over. In a test
  /// that the script maintains, that would be a diff nobody asked for.
  bool wantsExtra(StringRef function) const {
    return fresh || options.allFunctions || existing.hasLabelFor(function);
  }

  /// What generated checks start with.
  StringRef checkComment() const {
    return fileKind == KindId::Clang ? "//" : ";";
  }
};

/// Departures from the scripts' bytes, tried only after those have failed.
struct Repairs {
  /// Each RUN line sees each function once, in the order of its output.
  bool exactCoverage = false;
  /// Captures of globals survive `--enable-var-scope`, other prefixes and
  /// local values of the same name.
  bool safeGlobals = false;
  /// A label cannot match a mere mention of the function.
  bool anchoredLabels = false;
};

/// Fills the slots of one test, from top to bottom.
class Writer {
public:
  virtual ~Writer() = default;

  virtual Error write(const Slot &slot, Lines &out) = 0;

  /// May rearrange the filled text, which has no header or footer yet.
  virtual Error finish(Lines & /*lines*/) { return Error::success(); }

  /// The prefixes that stay out of the footer.
  PrefixSet usedPrefixes;
};

class Kind {
public:
  struct Traits {
    KindId id;
    Syntax syntax = Syntax::Plain;
    /// Where in a pipeline the script looks for its tool.
    enum class Stage { Only, First, Last } toolStage = Stage::Only;
    /// The script takes a RUN line that starts with `not`.
    bool takesNot = false;
    /// The script writes a footer. Otherwise we add one only where FileCheck
    /// would fail without it.
    bool scriptWritesFooter = true;
    /// Units are functions with a `-LABEL` each.
    bool labelsFunctions = true;
    /// Output may change when check lines move the source.
    bool outputFollowsLines = false;
  };

  constexpr explicit Kind(Traits traits) : traits(traits) {}
  virtual ~Kind() = default;

  /// May be called for several runs at once.
  virtual Expected<Units> split(const Run &run,
                                const Context &context) const = 0;

  /// `runs` are all of the test's, of any kind, with their units.
  virtual Expected<Outline> outline(ArrayRef<Run> runs, const Context &context,
                                    Diagnostics &diagnostics) const = 0;

  /// `runs` are those of this kind.
  virtual Expected<std::unique_ptr<Writer>> writer(ArrayRef<const Run *> runs,
                                                   const Context &context,
                                                   Repairs repairs) const = 0;

  /// For two outputs of one unit that differ: one that checks both, if any.
  virtual std::optional<Unit> reconcile(const Unit & /*kept*/,
                                        const Unit & /*next*/,
                                        const Context & /*context*/) const {
    return std::nullopt;
  }

  /// What `source` would print in place of `output` if the test were `draft`,
  /// for a kind whose checks can tell the difference.
  virtual Expected<std::optional<std::string>>
  outputForDraft(const lit::CheckRun & /*source*/, StringRef /*output*/,
                 ArrayRef<Line> /*draft*/, const Context & /*context*/) const {
    return std::nullopt;
  }

  Traits traits;
};

} // namespace recheck
