// An output format knows how to cut a tool's output into *units*, which as a
// rule are functions, and how to write the checks of each.
#pragma once

#include "recheck/formats/Markers.h"
#include "recheck/languages/Language.h"
#include "recheck/merge/OutputUnit.h"

namespace recheck::formats {

using languages::CheckSlot;
using languages::OutputSplitGranularity;
using languages::SourceWithChecks;
using merge::OutputUnit;
using merge::OutputUnits;
using testfile::CheckOptions;
using testfile::Quirks;

class OutputFormat;

/// A RUN line whose checks are generated. It points into the `TestWithOutputs`.
struct GeneratedRunLine {
  const lit::CheckCall *source = nullptr;
  const lit::RunPlan *plan = nullptr;
  /// The command of the pipeline whose output is checked, such as the `llc` of
  /// `opt | llc | grep -v foo`.
  const lit::Command *compiler = nullptr;
  const OutputFormat *format = nullptr;
  /// `output` is what the checks are made from, and `actualOutput` what the
  /// tool printed. They are the same, unless the parts that vary from run to
  /// run were replaced by marker words in `output`.
  const exec::OutputForFileCheck *output = nullptr;
  const exec::OutputForFileCheck *actualOutput = nullptr;
  ArrayRef<OutputUnit> units;
  /// For each line of the output, whether its position varies from run to run.
  /// Empty if no line is known to move.
  std::vector<bool> isUnordered;
  /// The RUN line's number in the file, and the `split-file` part that gets its
  /// checks.
  unsigned line = 0;
  std::string part;
  /// The RUN line's prefixes before and after the edit. They differ if
  /// `--merge-prefixes` chose others.
  std::vector<std::string> oldPrefixes;
  std::vector<std::string> prefixes;
  /// The update script that the header names would skip this RUN line, or give
  /// it other checks. So the header's `recheck:` line must record that the
  /// checks of this RUN line are generated.
  bool missedByScript = false;

  bool dependsOnFile() const { return output != actualOutput; }
};

/// Ways to depart from what LLVM's script writes. They are tried only after
/// FileCheck has failed the script's form.
struct DeparturesFromScript {
  /// Choose prefixes and order blocks so that each RUN line sees each function
  /// once, in the order of its output.
  bool exactCoverage = false;
  /// Name the captures of globals so that they survive `--enable-var-scope`,
  /// other prefixes and local values of the same name.
  bool safeGlobals = false;
  /// Write labels that cannot match a mere mention of the function, such as a
  /// call.
  bool anchoredLabels = false;
};

/// Writes the checks of one test into the places that its source has for them,
/// from top to bottom.
class CheckWriter {
public:
  virtual ~CheckWriter() = default;

  virtual Error write(const CheckSlot &slot, Lines &out) = 0;

  /// Called after the checks of all functions are written. It may rearrange the
  /// test's lines, which have no header or footer yet.
  virtual void finish(Lines & /*lines*/) {}

  /// The prefixes that got checks, and so need no entry in the footer.
  PrefixSet usedPrefixes;
};

/// The language of the instructions in a format's checks, which tells a report
/// how to find their opcodes.
enum class LanguageOfCheckedCode { None, Assembly, IR };

/// Cuts one kind of output into functions, and writes their checks. Only
/// `split` may start a process.
class OutputFormat {
public:
  struct Traits {
    /// A name for the prefix that this format's RUN lines share, such as `ASM`,
    /// in a test that has several formats.
    StringLiteral name;
    OutputSplitGranularity units = OutputSplitGranularity::Function;
    LanguageOfCheckedCode instructions = LanguageOfCheckedCode::None;
    /// The output also has globals, attributes or metadata, which may be
    /// checked too.
    bool hasGlobals = false;
    /// Variables keep the names that they have in the old checks.
    bool keepsOldNames = false;
    /// LLVM's update script for this format lists unused prefixes in a footer.
    /// If false, recheck adds a footer only where FileCheck would fail without
    /// it.
    bool scriptWritesFooter = true;
  };

  constexpr explicit OutputFormat(Traits traits) : traits(traits) {}
  virtual ~OutputFormat() = default;

  /// Cuts a RUN line's output into functions, or other pieces that are checked
  /// as a whole. May be called for several RUN lines at once.
  virtual Expected<OutputUnits> split(const GeneratedRunLine &run,
                                      const SourceWithChecks &context,
                                      exec::Runner &runner) const = 0;

  /// Makes the writer for a test. Here and below, `runs` are the RUN lines of
  /// this format.
  virtual Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const = 0;

  /// The name of the function in a `-LABEL` pattern or an `OutputUnit::label`.
  virtual std::string unitInLabel(StringRef pattern) const {
    return pattern.str();
  }

  /// Whether a check with this pattern stands above the label of its function.
  virtual bool leadsIntoLabel(StringRef /*pattern*/) const { return false; }

  /// Whether a line of output only surrounds or separates functions, as a
  /// closing brace does. Dropping a check of such a line loses nothing.
  virtual bool isFrame(StringRef /*line*/) const { return false; }

  /// For a function that two RUN lines print differently: a version whose
  /// checks fit both, if there is one.
  virtual std::optional<OutputUnit>
  reconcile(const OutputUnit & /*kept*/, const OutputUnit & /*next*/,
            const SourceWithChecks & /*context*/) const {
    return std::nullopt;
  }

  /// Adds warnings about checks that pass FileCheck and yet deserve a look.
  virtual Error addWarnings(ArrayRef<const GeneratedRunLine *> /*runs*/,
                            const SourceWithChecks & /*context*/,
                            Diagnostics & /*diagnostics*/) const {
    return Error::success();
  }

  /// Adjusts the source line numbers in `output` to `after`, the new lines of
  /// the file at `path`. Gives nothing if the output has no line numbers.
  virtual std::optional<std::string> renumber(StringRef /*output*/,
                                              StringRef /*path*/,
                                              ArrayRef<Line> /*after*/) const {
    return std::nullopt;
  }

  /// Whether new checks must be tried on a copy of the test in another folder,
  /// even if they do not seem to mention a path.
  virtual bool needsTrial(const GeneratedRunLine & /*run*/) const {
    return false;
  }

  /// Whether the line that `check` matches often changes its place from run to
  /// run, so that a test's first checks of such lines need more confirming
  /// runs.
  virtual bool oftenVaries(const testfile::Check & /*check*/) const {
    return false;
  }

  bool hasFunctions() const {
    return traits.units == OutputSplitGranularity::Function;
  }

  Traits traits;
};

} // namespace recheck::formats
