// What the output of a RUN line decides: its units, and how their checks read.
#pragma once

#include "recheck/formats/Markers.h"
#include "recheck/languages/Language.h"
#include "recheck/merge/Unit.h"

namespace recheck::formats {

using languages::Context;
using languages::EmptySlot;
using languages::UnitSort;
using merge::Unit;
using merge::Units;
using testfile::CheckOptions;
using testfile::Quirks;

class OutputFormat;

/// A RUN line whose checks we generate. It points into what was observed.
struct Run {
  const lit::CheckCall *source = nullptr;
  const lit::Plan *plan = nullptr;
  /// The one among the source's producers that gave the output its format.
  const lit::Command *compiler = nullptr;
  const OutputFormat *format = nullptr;
  /// They are the same, unless `output` has markers for the parts that vary.
  const exec::Output *output = nullptr;
  const exec::Output *actualOutput = nullptr;
  ArrayRef<Unit> units;
  /// Where it stands in the file, and the part that gets its checks.
  unsigned line = 0;
  std::string part;
  /// They differ if `--merge-prefixes` chose others.
  std::vector<std::string> oldPrefixes;
  std::vector<std::string> prefixes;
  /// The header's script would not treat it as we do, so this is recorded.
  bool missedByScript = false;

  bool dependsOnFile() const { return output != actualOutput; }
};

/// Departures from the scripts' bytes, tried only after those have failed.
struct Repairs {
  /// Each RUN line sees each function once, in the order of its output.
  bool exactCoverage = false;
  /// Captures of globals survive `--enable-var-scope`, other prefixes and local
  /// values of the same name.
  bool safeGlobals = false;
  /// A label cannot match a mere mention of the function.
  bool anchoredLabels = false;
};

/// Fills the slots of one test, from top to bottom, with lines that have
/// owners.
class Writer {
public:
  virtual ~Writer() = default;

  virtual Error write(const EmptySlot &slot, Lines &out) = 0;

  /// May rearrange the filled text, which has no header or footer yet.
  virtual void finish(Lines & /*lines*/) {}

  /// The prefixes that stay out of the footer.
  PrefixSet usedPrefixes;
};

/// How a report finds the opcode in a check.
enum class Instructions { None, Assembly, IR };

/// Only `split` is given a way to start a process.
class OutputFormat {
public:
  struct Traits {
    /// A prefix for all its RUN lines, in a test that has several formats.
    StringLiteral name;
    UnitSort units = UnitSort::Function;
    Instructions instructions = Instructions::None;
    /// Output has more than its units, and that may be checked too.
    bool hasGlobals = false;
    /// Variables keep the names that they have in the old checks.
    bool keepsOldNames = false;
    /// The scripts list unused prefixes in a footer. Otherwise we add one only
    /// where FileCheck would fail without it.
    bool scriptWritesFooter = true;
  };

  constexpr explicit OutputFormat(Traits traits) : traits(traits) {}
  virtual ~OutputFormat() = default;

  /// May be called for several runs at once.
  virtual Expected<Units> split(const Run &run, const Context &context,
                                exec::Runner &runner) const = 0;

  /// `runs` are those of this format, here and below.
  virtual Expected<std::unique_ptr<Writer>> writer(ArrayRef<const Run *> runs,
                                                   const Context &context,
                                                   Repairs repairs) const = 0;

  /// The unit that the pattern of a `-LABEL`, or a `Unit::label`, names.
  virtual std::string unitInLabel(StringRef pattern) const {
    return pattern.str();
  }

  /// Whether a check with this pattern stands above the label of its unit.
  virtual bool leadsIntoLabel(StringRef /*pattern*/) const { return false; }

  /// Whether a line of output only wraps or parts the units, so that nothing
  /// is lost with a check of it.
  virtual bool isFrame(StringRef /*line*/) const { return false; }

  /// For two outputs of one unit that differ: one that checks both, if any.
  virtual std::optional<Unit> reconcile(const Unit & /*kept*/,
                                        const Unit & /*next*/,
                                        const Context & /*context*/) const {
    return std::nullopt;
  }

  /// Says what passes FileCheck and yet deserves a look.
  virtual Error addWarnings(ArrayRef<const Run *> /*runs*/,
                            const Context & /*context*/,
                            Diagnostics & /*diagnostics*/) const {
    return Error::success();
  }

  /// `output` with the line numbers that it would have if its source, the file
  /// at `path`, were `after`. Nothing if it has none.
  virtual std::optional<std::string> renumber(StringRef /*output*/,
                                              StringRef /*path*/,
                                              ArrayRef<Line> /*after*/) const {
    return std::nullopt;
  }

  /// Whether new checks must be tried on a copy of the test, whatever they say.
  virtual bool needsTrial(const Run & /*run*/) const { return false; }

  /// Whether the line that `check` matches often changes its place from run to
  /// run, so that a test's first checks of such lines need more confirming
  /// runs.
  virtual bool oftenVaries(const testfile::Check & /*check*/) const {
    return false;
  }

  bool hasFunctions() const { return traits.units == UnitSort::Function; }

  Traits traits;
};

} // namespace recheck::formats
