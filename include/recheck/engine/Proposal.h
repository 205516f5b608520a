// A change to one test: a document before, and a document after.
#pragma once

#include "recheck/engine/LineEdit.h"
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
  /// If set, gives the hint for RUN lines that share a prefix but disagree.
  std::function<std::string()> adviseOnConflict;

  void narrowTo(function_ref<bool(const UnitId &)> isChosen);
};

/// What FileCheck would read for the text after the change, by `commandsOf`.
/// The gate runs whatever it needs and does not find here.
using Evidence = llvm::StringMap<std::shared_ptr<const std::string>>;

class Proposal;

/// What the user has left out of a proposal.
struct Remainder {
  std::shared_ptr<const Proposal> whole;
  /// The units that keep their old checks, named as in a `Change`.
  std::set<std::string> units;
  /// The numbers of the old lines that may go on failing for that reason.
  llvm::DenseSet<unsigned> mayFail;
};

class Proposal {
public:
  /// Lines of `after` have the numbers that they had in `before`, or none.
  Proposal(testfile::TestFile file, Document before, Document after);

  static Proposal unchanged(const testfile::TestFile &file);

  const testfile::TestFile &file() const { return original; }
  const Document &before() const { return old; }
  const Document &after() const { return edited; }
  /// The bytes of `after`.
  const std::string &text() const { return bytes; }
  bool changesFile() const { return bytes != original.bytes(); }

  /// They point into the proposal.
  std::vector<Change> changes() const;
  /// For a change that keeps the lines in their order.
  std::vector<LineEdit> lineEdits() const;

  /// The same, but only for some units; all else stays byte for byte. Fails if
  /// a block that stays needs a variable from one that goes.
  Expected<Proposal>
  narrowedTo(function_ref<bool(const UnitId &)> isChosen) const;

  /// The same, but with another result, for which it has no evidence.
  Proposal withResult(Lines lines) const;

  /// The same result, seen as a change of `file`, which `before` was read from.
  /// `origins` has the number there of each line of our own file, or 0.
  Proposal startingFrom(testfile::TestFile file, Document before,
                        ArrayRef<unsigned> origins) const;

  /// This change, and then `next`, which starts from its result.
  Proposal followedBy(const Proposal &next) const;

  /// Takes those outputs of `execution`, which ran on `before`, that the change
  /// cannot affect.
  void addEvidence(const std::shared_ptr<Execution> &execution,
                   const profiles::Catalog &catalog);

  std::vector<RunSummary> runs;
  std::optional<Generation> generation;
  Evidence evidence;
  Diagnostics notes;
  /// The numbers of removed checks that the edit has quoted, or shown to be
  /// implied. The gate quotes the others.
  llvm::DenseSet<unsigned> accountedFor;
  /// Refuse it if any check fails, and not only one that it adds.
  bool mustPass = false;
  /// Also run the RUN lines that the change cannot affect.
  bool provesEveryLine = false;
  /// Why another round, on a copy of `text`, may give another result.
  enum class Rerun {
    None,
    /// The change moves lines that the output may mention, or gives new names.
    OwnEffects,
    /// The output may depend on where the test lies.
    Location,
  } rerun = Rerun::None;
  /// A person wrote the lines that change, and is shown each edit.
  bool showsEdits = false;
  /// Set if the user has accepted only some of the changes.
  std::optional<Remainder> remainder;

private:
  testfile::TestFile original;
  Document old;
  Document edited;
  std::string bytes;
};

} // namespace recheck::engine
