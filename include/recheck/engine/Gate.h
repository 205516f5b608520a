// Judges a proposal, and writes it.
//
// The gate holds every change to the same two rules, whichever edit made it:
// nothing is lost without a word, and the final text passes. It reads the RUN
// lines from that text, as lit will.
#pragma once

#include "recheck/engine/Contract.h"
#include "recheck/engine/Proposal.h"

namespace recheck::engine {

/// What a proposal is measured against.
struct OriginalFile {
  /// Where its text comes from.
  enum class Storage {
    Disk,
    /// We made it, and the file is to be created or overwritten.
    New,
    /// Such as git's index. It cannot be saved.
    Elsewhere,
  };

  std::string path;
  std::string bytes;
  Storage storage = Storage::Disk;
};

class Approved;

/// Fails if the proposal must not be written.
Expected<Approved> gate(const OriginalFile &original, const Proposal &proposal,
                        const Contract &contract, const Workbench &bench);

/// Writes the test in one step, unless it was edited meanwhile.
Error save(const Approved &approved);

/// A text that has passed the gate.
class Approved {
public:
  /// May have errors, about failures that were not the change's to mend.
  const Diagnostics &findings() const { return diagnostics; }

  /// The same text, with findings that have been given hints.
  Approved withFindings(Diagnostics findings) const {
    return {original, text, std::move(findings)};
  }

private:
  friend Expected<Approved> gate(const OriginalFile &, const Proposal &,
                                 const Contract &, const Workbench &);
  friend Error save(const Approved &);

  Approved(OriginalFile original, std::string text, Diagnostics findings)
      : original(std::move(original)), text(std::move(text)),
        diagnostics(std::move(findings)) {}

  OriginalFile original;
  std::string text;
  Diagnostics diagnostics;
};

} // namespace recheck::engine
