// A change to one test: a document before, and a document after.
#pragma once

#include "recheck/engine/LineEdit.h"
#include "recheck/engine/Model.h"
#include "recheck/engine/Observe.h"

#include "llvm/ADT/DenseSet.h"

#include <set>

namespace recheck::engine {

/// One FileCheck call whose checks an edit looks after.
struct RunSummary {
  unsigned line = 0;
  std::string command;
  /// The triple or architecture, if the command or the source names one.
  std::string target;
  /// The `split-file` part that has its checks; empty for the whole file.
  std::string part;
  std::vector<std::string> oldPrefixes;
  std::vector<std::string> prefixes;
  formats::Instructions instructions = formats::Instructions::None;
};

/// For a call whose prefixes stay as they are. `lines` may name the target.
RunSummary summarize(const lit::CheckCall &call, ArrayRef<Line> lines);

/// What one RUN line checks of one unit, whichever prefixes carry it.
struct Change {
  const RunSummary *run;
  /// Empty for all that lies outside units.
  std::string unit;
  /// They differ in a pattern, or in where a pattern must match.
  std::vector<const testfile::Check *> before;
  std::vector<const testfile::Check *> after;
};

/// What generated checks were made from, so that the gate can see what they
/// miss.
struct Generation {
  std::shared_ptr<const Observed> observed;
  Occasion occasion = Occasion::Update;
  /// With the prefixes that they have after the change.
  std::vector<Run> runs;
  /// The units that the source has a slot for.
  std::set<UnitId> placed;
  /// Units that have a slot, but were not chosen.
  std::set<UnitId> leftOut;
  /// FileCheck has passed the checks on the output that they were made from.
  bool passesOnItsOutput = false;

  void narrowTo(function_ref<bool(const UnitId &)> isChosen);
};

/// Why the RUN lines may print something else for the new text of a test than
/// they did for the old one.
enum class Dependence {
  None,
  /// The output has line numbers, and the edit has allowed for their change.
  Foreseen,
  /// The change moves lines that the output may mention, or gives new names.
  OnLines,
  /// The output may depend on where the test lies.
  OnPlace,
};

class Proposal;

/// What the user has left out of a proposal.
struct HeldBack {
  std::shared_ptr<const Proposal> whole;
  /// The functions that keep their old checks, named as in a `Change`.
  std::set<std::string> functions;
  /// The numbers of the old lines that may go on failing for that reason.
  llvm::DenseSet<unsigned> mayFail;
};

/// Cannot be changed. Each function that gives another one leaves it as it is.
class Proposal {
public:
  /// What the edit knows about its change, apart from the two texts.
  struct Details {
    std::vector<RunSummary> runs;
    std::optional<Generation> generation;
    /// The run of the test that the edit has looked at, if any.
    std::shared_ptr<exec::Runner> basis;
    Dependence dependence = Dependence::None;
    Diagnostics notes;
    /// The numbers of removed checks that the edit has quoted, or shown to be
    /// implied. The gate quotes the others.
    llvm::DenseSet<unsigned> accountedFor;
    /// Some of the lines that change were written by a person.
    bool editsHandWritten = false;
    /// Set if the user has accepted only some of the changes.
    std::optional<HeldBack> heldBack;
  };

  /// Lines of `after` have the numbers that they had in `before`, or none.
  Proposal(testfile::TestFile file, Document before, Document after,
           Details details);

  /// For an edit that changes some of the model's lines.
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
  const std::vector<RunSummary> &runs() const { return known.runs; }
  const std::optional<Generation> &generation() const {
    return known.generation;
  }

  /// The same texts, with the details that `change` leaves.
  Proposal with(function_ref<void(Details &)> change) const;

  /// They point into the proposal.
  std::vector<Change> changes() const;
  /// For a change that keeps the lines in their order.
  std::vector<LineEdit> lineEdits() const;

  /// The same, but only for some units; all else stays byte for byte. Fails if
  /// a block that stays needs a variable from one that goes.
  Expected<Proposal>
  narrowedTo(function_ref<bool(const UnitId &)> isChosen) const;

  /// The same, but with another result.
  Proposal withResult(Lines lines) const;

  /// The same result, seen as a change of `file`, which `before` was read from.
  /// `origins` has the number there of each line of our own file, or 0.
  Proposal startingFrom(testfile::TestFile file, Document before,
                        ArrayRef<unsigned> origins) const;

  /// This change, and then `next`, which starts from its result.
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
class FunctionNames {
public:
  explicit FunctionNames(const Proposal &proposal);

  std::string of(const UnitId &unit) const;

private:
  llvm::StringSet<> inSeveralParts;
};

/// Points the parts of `error`, which is about a text of `lineCount` lines, at
/// the lines of the file. `placeOf` takes a line's index.
Error locateInFile(Error error, size_t lineCount,
                   function_ref<Place(size_t)> placeOf);

/// The same, for an error about the result of `proposal`.
Error locateInFile(Error error, const Proposal &proposal);

} // namespace recheck::engine
