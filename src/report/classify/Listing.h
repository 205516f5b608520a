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
  /// It saves a register, which does not count as a store.
  Spills = 1U << 7U,
  Vector = 1U << 8U,
  /// Nothing may move past it.
  Barrier = 1U << 9U,
  /// It uses registers for arguments or results that it does not name.
  Implicit = 1U << 10U,
  /// Its first operand is no destination.
  OnlyReads = 1U << 11U,
  /// It may write any of its operands.
  WritesAll = 1U << 12U,
  SetsFlags = 1U << 13U,
  ReadsFlags = 1U << 14U,
  /// It keeps its order with others of this trait.
  SharesState = 1U << 15U,
  /// Its text and its other traits show all that it uses. In assembly, any
  /// other instruction forbids all renaming and reordering in its function.
  Understood = 1U << 16U,
  /// It is understood if it names a floating-point register.
  UnderstoodWithFloats = 1U << 17U,
  /// It is about the instructions that follow it, so none in its function
  /// moves.
  FixesOrder = 1U << 18U,
  /// It changes many registers, which is harmless only just before a return.
  ClearsRegisters = 1U << 19U,
  /// It is `unreachable`, or returns or stores `poison`.
  Undefined = 1U << 20U,
  /// It takes about one cycle on any CPU, unless it uses memory.
  Cheap = 1U << 21U,
  /// It is cheap if it names no vector register.
  CheapWithoutVectors = 1U << 22U,
};

/// A register, a value or a label.
struct RegisterOrValueName {
  std::string spelling;
  /// It has a meaning outside the listing, as an argument has.
  bool isFixed = false;
  /// A register may only give way to one that has the same number here.
  unsigned encoding = 0;
};

struct Operand {
  /// An index of `FunctionListing::names`.
  unsigned name = 0;
  bool isRead = true;
  bool isWritten = false;
  /// It stands for state that the text does not show, such as the flags.
  bool isHidden = false;
};

/// Tokens with a blank after each, and a mark in place of each name.
struct TokensWithoutNames {
  static constexpr char nameMark = '\1';

  std::string text;
  std::vector<Operand> operands;

  void add(StringRef token) { text.append(token).push_back(' '); }
  /// `view` tells the parts of a register apart, as `w0` from `x0`.
  void add(Operand operand, StringRef view = "");
};

struct CheckedStatement {
  enum class Role {
    Instruction,
    Label,
    /// A comment or a directive that has no effect on what the code does.
    Remark,
    Other,
  };

  const Check *check = nullptr;
  Role role = Role::Other;
  /// With the lines that continue it, without a comment.
  std::string text;
  std::string opcode;
  TokensWithoutNames shape;
  /// What its comment says about values.
  TokensWithoutNames comment;
  /// Flags such as `nsw`, which are not in the shape, and promises such as
  /// `!nonnull`, which are.
  std::vector<std::string> flags;
  /// A hash of the metadata and attributes that it refers to.
  uint64_t referents = 0;
  unsigned traits = 0;
  /// Empty for an indirect call.
  std::string callee;
  /// Statements with one number have no barrier or unchecked line between them.
  unsigned block = 0;
  /// A hash of what it computes from what, whatever the names are.
  uint64_t value = 0;
  /// Like `value`, but whatever the order of its operands.
  uint64_t unorderedValue = 0;
  /// The indices of the statements whose results it reads, seen through copies.
  std::vector<unsigned> producers;

  bool has(unsigned anyOf) const { return (traits & anyOf) != 0; }
  bool isInstruction() const { return role == Role::Instruction; }
  /// From one register to another. An extension may count too.
  bool isCopy() const;
};

class FunctionListing {
public:
  /// Starts a statement.
  CheckedStatement &add(const Check &check, std::string text);
  unsigned nameFor(StringRef spelling);
  /// Makes `statement` keep its order with the others that touch `state`.
  void addHidden(CheckedStatement &statement, StringRef state,
                 bool isWritten = true);
  void fix(StringRef spelling);
  /// The name in a token such as `[[A:%.*]]` or `[[A]]`; else empty. What else
  /// a definition means is added to `shape`.
  StringRef readCapture(StringRef token, TokensWithoutNames &shape);
  /// Fills in the blocks and the values. The readers call it last.
  void finish();

  unsigned instructionCount() const;

  std::vector<CheckedStatement> statements;
  std::vector<RegisterOrValueName> names;
  /// Each name is written once, so it stands for a value and not a place.
  bool hasValues = false;
  /// No reordering of the statements is known to be harmless.
  bool keepsOrder = false;

private:
  llvm::StringMap<unsigned> indices;
  llvm::StringSet<> captures;
};

/// For each capture of metadata, attributes or a global, a hash of what the
/// checks say about it, which does not depend on its name.
using Globals = llvm::StringMap<uint64_t>;

/// What the checks of a function do not tell by themselves.
struct TargetOfFunction {
  formats::InstructionSyntax style = formats::InstructionSyntax::None;
  /// The triple or architecture.
  StringRef target;
  /// The function's `define` line in the source, if it has one, followed by its
  /// attribute groups.
  StringRef definition;
  const Globals *globals = nullptr;
  /// The RUN line's command.
  StringRef command;
  /// The comment of each instruction that either version of the function calls
  /// a spill or a reload.
  const llvm::StringMap<std::string> *spillComments = nullptr;
};

FunctionListing readListing(Checks checks,
                            const TargetOfFunction &surroundings);

/// Adds what `checks` of assembly give to `TargetOfFunction::spillComments`.
void findSpillComments(Checks checks, llvm::StringMap<std::string> &comments);

// For the readers.

FunctionListing readIr(Checks checks, const Globals *globals);
FunctionListing readAssembly(Checks checks,
                             const TargetOfFunction &surroundings);

/// Removes the first check and the `-SAME` checks after it, and gives their
/// patterns with single blanks.
std::string consumeCheck(Checks &checks);

} // namespace recheck::report
