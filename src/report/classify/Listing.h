// The checks of one function, read as the code that they stand for.
//
// The readers know no instruction set in full. What they do not understand
// stays plain text, which must not change, and keeps its place. So a gap in
// their knowledge makes a change `different`, not harmless.
#pragma once

#include "recheck/formats/OutputFormat.h"
#include "recheck/testfile/Document.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace recheck::report {

using filecheck::consumePatternToken;
using testfile::Check;
using Checks = ArrayRef<const Check *>;

/// What is known of an instruction, as bits.
enum InstructionTrait : unsigned {
  Loads = 1U << 0U,
  Stores = 1U << 1U,
  Calls = 1U << 2U,
  Fences = 1U << 3U,
  Atomic = 1U << 4U,
  Branches = 1U << 5U,
  Returns = 1U << 6U,
  /// The instruction saves a register, which does not count as a store.
  Spills = 1U << 7U,
  Vector = 1U << 8U,
  /// No instruction may move past this one.
  Barrier = 1U << 9U,
  /// The instruction uses registers for arguments or results that it does not
  /// name.
  Implicit = 1U << 10U,
  /// The instruction's first operand is no destination.
  OnlyReads = 1U << 11U,
  /// The instruction may write any of its operands.
  WritesAll = 1U << 12U,
  SetsFlags = 1U << 13U,
  ReadsFlags = 1U << 14U,
  /// The instruction keeps its order with others of this trait.
  SharesState = 1U << 15U,
  /// The instruction uses no register or state beyond what its text and its
  /// other traits show. If an assembly instruction lacks this trait, no
  /// renaming or reordering in its function counts as harmless.
  Understood = 1U << 16U,
  /// The instruction is `Understood` if it names a floating-point register.
  UnderstoodWithFloats = 1U << 17U,
  /// The instruction affects those that follow it, as `movprfx` does, so no
  /// instruction of its function may move.
  FixesOrder = 1U << 18U,
  /// The instruction changes many registers, which is harmless only just before
  /// a return.
  ClearsRegisters = 1U << 19U,
  /// The instruction is `unreachable`, or returns or stores `poison`.
  Undefined = 1U << 20U,
  /// The instruction takes about one cycle on any CPU, unless it uses memory.
  Cheap = 1U << 21U,
  /// The instruction is `Cheap` if it names no vector register.
  CheapWithoutVectors = 1U << 22U,
};

/// A register, a value or a label.
struct RegisterOrValueName {
  std::string spelling;
  /// The name has a meaning outside the listing, as an argument has, so it must
  /// not be renamed.
  bool isFixed = false;
  /// The register's class of encoding. A register may only be renamed to one of
  /// the same class.
  unsigned encoding = 0;
};

struct Operand {
  /// An index of `CodeReadFromChecks::names`.
  unsigned name = 0;
  bool isRead = true;
  bool isWritten = false;
  /// The operand stands for state that the text does not show, such as the
  /// flags.
  bool isHidden = false;
};

/// The text of an instruction with a placeholder for each register or value
/// name, and a blank after each token.
struct TokensWithoutNames {
  static constexpr char nameMark = '\1';

  std::string text;
  std::vector<Operand> operands;

  void add(StringRef token) { text.append(token).push_back(' '); }
  /// Adds an operand. `view` tells the parts of a register apart, as `w0` from
  /// `x0`.
  void add(Operand operand, StringRef view = "");
};

/// One instruction, label or other line of code, as read from its checks.
struct StatementReadFromChecks {
  enum class StatementKind {
    Instruction,
    Label,
    /// A comment or a directive that has no effect on what the code does.
    Remark,
    Other,
  };

  const Check *check = nullptr;
  StatementKind role = StatementKind::Other;
  /// The statement's text, with the lines that continue it and without a
  /// comment.
  std::string text;
  std::string opcode;
  TokensWithoutNames shape;
  /// What the assembly comment on the instruction says about values, as in
  /// `# xmm0 = [1,2]`.
  TokensWithoutNames comment;
  /// Flags such as `nsw`, and attributes or metadata such as `!nonnull`. The
  /// former are left out of `shape`; the latter are in it too.
  std::vector<std::string> flags;
  /// A hash of the metadata and attributes that the statement refers to.
  uint64_t referents = 0;
  unsigned traits = 0;
  /// The function that a call goes to; empty for an indirect call.
  std::string callee;
  /// The number of the statement's block. Statements with the same number have
  /// no barrier or unchecked line between them.
  unsigned block = 0;
  /// A hash of what the statement computes from what, whatever the names are.
  uint64_t value = 0;
  /// Like `value`, but whatever the order of the operands.
  uint64_t unorderedValue = 0;
  /// The indices of the statements whose results this one reads, seen through
  /// copies.
  std::vector<unsigned> producers;

  bool has(unsigned anyOf) const { return (traits & anyOf) != 0; }
  bool isInstruction() const { return role == StatementKind::Instruction; }
  /// Whether the statement copies one register to another. A sign or zero
  /// extension may count too.
  bool isCopy() const;
};

/// The code that one function's checks stand for, as a list of statements.
class CodeReadFromChecks {
public:
  /// Appends a statement for `check`, for the caller to fill in.
  StatementReadFromChecks &add(const Check &check, std::string text);
  unsigned nameFor(StringRef spelling);
  /// Makes `statement` keep its order with the others that touch `state`.
  void addHidden(StatementReadFromChecks &statement, StringRef state,
                 bool isWritten = true);
  void fix(StringRef spelling);
  /// The name in a token such as `[[A:%.*]]` or `[[A]]`; else empty. For a
  /// definition, adds to `shape` what its regex demands, and a mark if the name
  /// was captured before.
  StringRef readCapture(StringRef token, TokensWithoutNames &shape);
  /// Computes each statement's `block`, `producers` and value hashes. Call this
  /// after the last statement is added.
  void finish();

  unsigned instructionCount() const;

  std::vector<StatementReadFromChecks> statements;
  std::vector<RegisterOrValueName> names;
  /// The code is in SSA form: each name is written once, so it stands for a
  /// value and not for a register.
  bool hasValues = false;
  /// No reordering of the statements is known to be harmless.
  bool keepsOrder = false;

private:
  llvm::StringMap<unsigned> indices;
  llvm::StringSet<> captures;
};

/// For each capture of metadata, attributes or a global, a hash of what the
/// checks say about it, which does not depend on its name.
using HashOfEachGlobal = llvm::StringMap<uint64_t>;

/// The context of a function's checks: what they do not tell by themselves,
/// such as the target and the function's signature.
struct FunctionTargetAndSignature {
  formats::LanguageOfCheckedCode style = formats::LanguageOfCheckedCode::None;
  /// The triple or architecture.
  StringRef target;
  /// The function's `define` line in the source, if it has one, followed by its
  /// attribute groups.
  StringRef definition;
  const HashOfEachGlobal *globals = nullptr;
  /// The RUN line's command.
  StringRef command;
  /// For each instruction that the old or the new checks mark as a spill or a
  /// reload, that comment, such as `8-byte Spill`.
  const llvm::StringMap<std::string> *spillComments = nullptr;
  /// The source has a volatile or an atomic access. In assembly it may look
  /// like any other, so all accesses must keep their order.
  bool hasOrderedAccess = false;
};

CodeReadFromChecks readListing(Checks checks,
                               const FunctionTargetAndSignature &surroundings);

/// Adds the spill and reload comments in the assembly `checks` to `comments`,
/// for use as `FunctionTargetAndSignature::spillComments`.
void findSpillComments(Checks checks, llvm::StringMap<std::string> &comments);

// For the readers of IR and of assembly.

CodeReadFromChecks readIr(Checks checks, const HashOfEachGlobal *globals);
CodeReadFromChecks readAssembly(Checks checks,
                                const FunctionTargetAndSignature &surroundings);

/// Removes the first check and the `-SAME` checks after it, and gives their
/// patterns with single blanks.
std::string consumeCheck(Checks &checks);

} // namespace recheck::report
