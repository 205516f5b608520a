// What a report knows of each target's assembly. A target is a row.
#pragma once

#include "Listing.h"

#include "llvm/Support/GlobPattern.h"

namespace recheck::report {

/// Globs with blanks between them. The first that matches decides, and one
/// that starts with `!` says no.
class WordPatterns {
public:
  WordPatterns(const char *patterns);

  bool match(StringRef word) const;

private:
  std::vector<std::pair<llvm::GlobPattern, bool>> globs;
};

struct Register {
  /// The same for all that overlap, such as `ax` for `%eax` and `%al`.
  std::string family;
  std::string view;
};

/// The lists name families, with `v0-7` for a range. A `;` parts the lists of
/// two banks.
struct Convention {
  /// Gives nothing for a word that is no register.
  std::optional<Register> (*parse)(StringRef word);
  /// A function may use these as it likes, unless they are in a list below.
  StringLiteral scratch;
  /// The stack pointer, and those that may point into the frame.
  StringLiteral frame;
  StringLiteral arguments;
  StringLiteral results;
  /// Those of 128 bits, which also hold floating-point values.
  StringLiteral vectorArguments = "";
  StringLiteral vectorResults = "";
  /// If there are any, a vector instruction has a register in such a view.
  StringLiteral vectorViews = "";
  /// These are scratch too in a kernel or a shader, which has no caller.
  StringLiteral scratchOfEntry = "";
};

struct Machine {
  enum class Dialect { Plain, DestinationLast, X86, Arm, Amdgpu, Power };

  WordPatterns architectures;
  Dialect dialect;
  /// Without one, no register may be renamed and no instruction moved.
  const Convention *convention;
  /// The opcodes that have each trait.
  std::vector<std::pair<unsigned, WordPatterns>> opcodes;

  unsigned traitsOf(StringRef opcode) const;
};

/// There is one for any triple or architecture.
const Machine &machineFor(StringRef target);

/// The families that may carry a value into or out of a function, given its
/// `define` line. With none, or with `makesCalls`, they are all that can.
std::vector<std::string> conventionalRegisters(const Convention &convention,
                                               StringRef target,
                                               StringRef definition,
                                               bool makesCalls);

/// Whether a list of a `Convention` has `family`.
bool isAmong(StringRef family, StringRef list);

} // namespace recheck::report
