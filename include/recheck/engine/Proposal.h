// A proposed change to one test: its lines before and after.
#pragma once

#include "recheck/engine/LineEdit.h"
#include "recheck/engine/Model.h"
#include "recheck/engine/Observe.h"

#include "llvm/ADT/DenseSet.h"

#include <set>

namespace recheck::engine {

/// What a report needs to know about one FileCheck call of a test.
struct FileCheckCallSummary {
  unsigned line = 0;
  std::string command;
  /// The triple or architecture, if the command or the source names one.
  std::string target;
  /// The `split-file` part that has the call's checks; empty for the whole
  /// file.
  std::string part;
  std::vector<std::string> oldPrefixes;
  std::vector<std::string> prefixes;
  formats::LanguageOfCheckedCode instructions =
      formats::LanguageOfCheckedCode::None;
};

/// Summarizes a FileCheck call whose prefixes the change leaves as they are.
/// The test's `lines` are searched for the target triple.
FileCheckCallSummary summarize(const lit::CheckCall &call,
                               ArrayRef<Line> lines);

/// The old and the new checks that one RUN line has for one function, under all
/// its prefixes.
struct OldAndNewChecksOfFunction {
  const FileCheckCallSummary *run;
  /// The function's name; empty for the checks outside functions.
  std::string unit;
  /// The old and the new checks. The two lists differ in a pattern, or in a
  /// suffix such as `-NEXT`.
  std::vector<const testfile::Check *> before;
  std::vector<const testfile::Check *> after;
};

/// The RUN lines, outputs and functions from which checks were generated. The
/// final verification (the gate) uses them to find functions that got no
/// checks.
struct OriginOfGeneratedChecks {
  std::shared_ptr<const TestWithOutputs> observed;
  ReasonForWritingChecks mode = ReasonForWritingChecks::Update;
  /// The generated RUN lines, with the prefixes that they have after the
  /// change.
  std::vector<GeneratedRunLine> runs;
  /// The functions for which a place to write checks was found in the source.
  std::set<CheckedUnitId> placed;
  /// The functions that could get checks, but that `--function` or the like has
  /// left out.
  std::set<CheckedUnitId> leftOut;
  /// FileCheck has passed the checks on the output that they were made from.
  bool passesOnItsOutput = false;

  void narrowTo(function_ref<bool(const CheckedUnitId &)> isChosen);
};

/// Why the RUN lines may print something else for the new text of a test than
/// they did for the old one.
enum class WhyEditMayChangeOutput {
  None,
  /// The output has the test's line numbers, and the edit has already adjusted
  /// its checks for the lines that moved.
  Foreseen,
  /// The change moves lines that the output may mention, as with `__LINE__`, or
  /// renames variables that the next update would keep.
  OnLines,
  /// The output may depend on the test's path, inode or checksum.
  OnPlace,
};

class Proposal;

/// The part of a proposed change that the user has not accepted.
struct HeldBackChanges {
  std::shared_ptr<const Proposal> whole;
  /// The functions that keep their old checks, named as in an
  /// `OldAndNewChecksOfFunction`.
  std::set<std::string> functions;
  /// The line numbers of the old checks that may go on failing, because they
  /// were held back.
  llvm::DenseSet<unsigned> mayFail;
};

/// How a test's output and checks differ between today's tools and the
/// baseline's, which are from before the user's change.
struct BaselineComparison {
  /// The proposal has the baseline's checks, as under `--precommit`.
  bool writesBaseline = false;
  /// The numbers of the RUN lines whose output differs between the baseline's
  /// tools and today's.
  std::set<unsigned> affectedRuns;
  /// Set if the baseline's tools and today's print different output. `own` is
  /// the change first proposed with the tools in use. `other` is the change
  /// proposed with the other set of tools, or null if the edit fails with
  /// those.
  std::shared_ptr<const Proposal> own;
  std::shared_ptr<const Proposal> other;
  /// For each RUN line whose output differs while its checks do not, the first
  /// line of output that differs.
  std::vector<LineEdit> unnoticed;

  /// Whether the two sets of tools lead to different checks.
  bool changesChecks() const;
};

/// A change to one test: its lines before and after. A proposal is immutable,
/// so the functions that alter it return a new one.
class Proposal {
public:
  /// What the edit knows about its change, apart from the two texts.
  struct Details {
    std::vector<FileCheckCallSummary> runs;
    std::optional<OriginOfGeneratedChecks> generation;
    /// The run of the test that the edit has looked at, if any.
    std::shared_ptr<exec::Runner> basis;
    WhyEditMayChangeOutput dependence = WhyEditMayChangeOutput::None;
    Diagnostics notes;
    /// The line numbers of removed checks that the edit has quoted in a
    /// warning, or shown to be implied by new checks. The final verification
    /// (the gate) warns of all other removed checks.
    llvm::DenseSet<unsigned> accountedFor;
    /// Some of the lines that change were written by a person.
    bool editsHandWritten = false;
    /// Set if the user has accepted only some of the changes.
    std::optional<HeldBackChanges> heldBack;
    /// Set with `--baseline`.
    std::optional<BaselineComparison> baseline;
  };

  /// Each line of `after` must keep the line number that it has in `before`; an
  /// added line has none.
  Proposal(testfile::TestFile file, Document before, Document after,
           Details details);

  /// Makes a proposal that replaces the lines of the parsed test by `after`.
  Proposal(const Model &model, Lines after, Details details);
  Proposal(const Model &model, Lines after);

  static Proposal unchanged(const testfile::TestFile &file);

  const testfile::TestFile &file() const { return original; }
  const Document &before() const { return old; }
  const Document &after() const { return edited; }
  /// The bytes of `after`.
  const std::string &text() const { return bytes; }
  bool changesFile() const { return bytes != original.bytes(); }

  const Details &details() const { return known; }
  const std::vector<FileCheckCallSummary> &runs() const { return known.runs; }
  const std::optional<OriginOfGeneratedChecks> &generation() const {
    return known.generation;
  }

  /// A copy of the proposal, whose details `change` has edited.
  Proposal with(function_ref<void(Details &)> change) const;

  /// What changes for each RUN line and function. The results point into the
  /// proposal.
  std::vector<OldAndNewChecksOfFunction> changes() const;
  /// The change line by line. The edit must have kept the lines in their order.
  std::vector<LineEdit> lineEdits() const;

  /// The part of the change that concerns the chosen functions; all else stays
  /// byte for byte. Fails if a check that stays needs a variable from one that
  /// goes.
  Expected<Proposal>
  narrowedTo(function_ref<bool(const CheckedUnitId &)> isChosen) const;

  /// A copy of the proposal with `lines` for its new text, and a header and a
  /// footer to match.
  Proposal withResult(Lines lines) const;

  /// Makes a proposal with the same new text, but with another `file` as its
  /// old text. `before` is the parsed `file`. For each of this proposal's old
  /// lines, `origins` has its line number in `file`, or 0.
  Proposal startingFrom(testfile::TestFile file, Document before,
                        ArrayRef<unsigned> origins) const;

  /// Combines this proposal with `next`, a change of this proposal's new text,
  /// into one proposal.
  Proposal followedBy(const Proposal &next) const;

private:
  testfile::TestFile original;
  Document old;
  Document edited;
  std::string bytes;
  Details known;
};

/// What reports and `--accept` call the functions of a proposal. Two parts of a
/// `split-file` test may each have an `f`, which is then `f (one.ll)`.
class FunctionNamesInReports {
public:
  explicit FunctionNamesInReports(const Proposal &proposal);

  std::string of(const CheckedUnitId &unit) const;

private:
  llvm::StringSet<> inSeveralParts;
};

/// Translates the line numbers in `error`, which is about an edited text of
/// `lineCount` lines, into those of the file. `placeOf` takes a line's index.
Error locateInFile(Error error, size_t lineCount,
                   function_ref<DiagnosticPlace(size_t)> placeOf);

/// Turns an error's line in the new text of `proposal` into a line of the file.
Error locateInFile(Error error, const Proposal &proposal);

} // namespace recheck::engine
