// The second half of regenerating a test: from the compilers' output to new
// checks. It starts no process and touches no file.
//
// The first draft is what LLVM's script would write. Only if FileCheck fails it
// are others tried, with repairs. So a sound result never differs from the
// script's, and repairs need no record in the test.
#pragma once

#include "recheck/engine/Draft.h"

namespace recheck::engine {

/// Changes the source or the prefixes before checks are drafted.
using SourcePreparation =
    std::function<Error(const TestWithOutputs &, InputForGeneratingChecks &)>;

using UnitSet = std::set<CheckedUnitId>;

struct OptionsForProposingChecks {
  /// Steps such as `--adopt` and `--merge-prefixes`, in the order in which they
  /// apply.
  std::vector<SourcePreparation> preparations;
  /// Picks the functions whose checks may change, as `--function` does. Unset
  /// for all.
  std::function<Expected<UnitSet>(const TestWithOutputs &, const UnitSet &)>
      choose;
  /// Reduces a proposal to the changes of the chosen functions. If it is not
  /// set, `Proposal::narrowedTo` does that.
  std::function<Expected<Proposal>(const Proposal &, const UnitSet &)> narrow;
  /// Propose no change if the test passes as it is.
  bool onlyFailing = false;
};

/// Generates the test's checks. If no attempt passes FileCheck, this gives the
/// first attempt, which the final verification will refuse.
Expected<Proposal>
propose(const std::shared_ptr<const TestWithOutputs> &observed,
        const OptionsForProposingChecks &policy);

/// The pieces of output without a `-LABEL`, such as MLIR's `#map` aliases,
/// whose checks define variables that the checks of the functions in `units`
/// use.
UnitSet unitsNeededBy(const UnitSet &units, const Document &draft);

enum class GeneratedChecksQuality { Fails, NeedsRepairs, Plain };

struct RatedRegeneratedTest {
  Document document;
  GeneratedChecksQuality quality;
};

/// Gives the regenerated test that `propose` would pick, and whether FileCheck
/// passes it. A `SourcePreparation` uses this to compare its alternatives, such
/// as choices of prefixes.
Expected<RatedRegeneratedTest>
chooseDraft(const TestWithOutputs &observed,
            const RegeneratedTestDrafter &drafter);

/// Whether `draft` leaves functions without checks in a way that the final
/// verification (the gate) would object to.
bool leavesGaps(const TestWithOutputs &observed,
                const RegeneratedTestDrafter &drafter, const Document &draft);

} // namespace recheck::engine
