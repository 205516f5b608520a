// What a report knows of each target's assembly. `targets/` has one table for
// each target.
#pragma once

#include "Listing.h"

#include "llvm/Support/GlobPattern.h"

#include <deque>
#include <future>

namespace recheck::report {

/// Globs with blanks between them, such as `!movprfx mov* {add,sub}[lq]`. The
/// first that matches decides, and one that starts with `!` says no.
class WordGlobList {
public:
  WordGlobList(const char *patterns);

  bool match(StringRef word) const;

private:
  /// Each glob with its verdict. They are compiled at the first match, since a
  /// report needs the tables of few targets.
  std::shared_future<std::deque<std::pair<llvm::GlobPattern, bool>>> globs;
};

struct Register {
  /// One name for all registers that overlap: `ax` for `%eax` and `%al`.
  std::string family;
  std::string view;
  /// The register needs an encoding that other registers of its width do not,
  /// as X86's `%r16` does.
  bool isExtended = false;
};

struct RegisterFile {
  /// Parses a register's name. Gives nothing for a word that is no register.
  std::optional<Register> (*parse)(StringRef word);
  /// The stack pointer, and the registers that may point into the frame.
  StringLiteral frame;
  /// The `Register::view` letters of vector registers. If there are any, only
  /// an instruction with such a register counts as a vector instruction.
  StringLiteral vectorViews = "";
};

/// One calling convention on some operating systems. Its register lists look
/// like `a0-7; fa0-7`: a `-` makes a range, and a `;` separates register banks.
struct CallingConvention {
  WordGlobList triples;
  /// The convention's names, as a `define` line spells them; `ccc` is the
  /// default.
  WordGlobList names;
  /// The registers that a function may use as it likes, unless they carry its
  /// arguments or results.
  StringLiteral scratch;
  StringLiteral arguments;
  StringLiteral results;
  /// The registers of 128 bits, which also hold floating-point values.
  StringLiteral vectorArguments = "";
  StringLiteral vectorResults = "";
};

struct TargetFacts {
  enum class Dialect { Plain, DestinationLast, X86, Arm, Amdgpu, Power };

  WordGlobList architectures;
  Dialect dialect = Dialect::Plain;
  /// The opcodes that have each trait.
  std::vector<std::pair<unsigned, WordGlobList>> opcodes;
  /// How to read the target's registers. If unset, registers are plain text.
  std::optional<RegisterFile> registers;
  /// The target's calling conventions. The first that fits a function applies.
  /// If none does, no register may be renamed and no instruction moved.
  std::vector<CallingConvention> conventions;
  /// The CPU for which `llvm-mca` has a model if a test names none.
  StringLiteral defaultCpu = "";

  unsigned traitsOf(StringRef opcode) const;
};

/// The table for a triple or an architecture. An unknown target gets a generic
/// table.
const TargetFacts &machineFor(StringRef target);

} // namespace recheck::report
