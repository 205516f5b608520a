// A function of LLVM IR that can be edited. It stays text, so that a variant
// keeps the names and the spelling of its example.
#pragma once

#include "IrType.h"
#include "Operations.h"
#include "recheck/languages/Items.h"

namespace recheck::generate::vary {

/// One line of a function's body: an instruction, a label, or a line that
/// continues an instruction.
class IrStatement {
public:
  explicit IrStatement(std::string line) : line(std::move(line)) {}

  const std::string &text() const { return line; }
  /// Parses the line as an instruction. The parts point into the text, until
  /// the next edit. The opcode is empty if the line is no instruction.
  languages::IrInstruction parse() const;
  const OpcodeFacts *operation() const { return findOperation(parse()); }

  /// The name of the result, with its `%`; empty if there is none.
  std::string result() const { return parse().result.str(); }
  /// Names the statement for a variant's comment: `%sum`, `the store` or
  /// `the call of @f`.
  std::string describe() const;
  /// The type of the result. Nothing if the line alone does not tell, as for
  /// `extractvalue`.
  std::optional<IrType> resultType() const;
  /// Each local name that the line mentions, apart from its result.
  std::vector<StringRef> usedValues() const;

  size_t operandCount() const { return parse().operands.size(); }
  std::string operand(size_t index) const;
  IrType operandType(size_t index) const;
  std::optional<IrConstant> constant(size_t index) const;
  std::optional<llvm::APInt> integer(size_t index) const;

  void setOperand(size_t index, StringRef value);
  void setConstant(size_t index, const IrConstant &constant);
  void swapOperands(size_t first, size_t second);
  void setOperandType(size_t index, const IrType &type);
  /// Changes the result type of a cast or an intrinsic, which spell that type.
  void setResultType(const IrType &type);
  void setPredicate(StringRef predicate);
  void setFlags(std::vector<std::string> flags);
  /// Changes the opcode or intrinsic, and drops the flags that `other` cannot
  /// have.
  void setOperation(const OpcodeFacts &other);
  void renameValue(StringRef from, StringRef to);

private:
  /// The type and value of an operand; empty if the line has no such operand.
  languages::IrInstruction::Operand partsOfOperand(size_t index) const;
  void replace(StringRef part, StringRef replacement);

  std::string line;
};

struct IrParameter {
  IrType type;
  /// The parameter's attributes, as in `noundef zeroext`.
  std::string attributes;
  std::string name;
};

struct IrFunction {
  /// Parses the function at `item` in `lines`, without its comments and its
  /// debug info. Nothing if the body shares a line with its `{` or `}`.
  static std::optional<IrFunction> parse(ArrayRef<Line> lines,
                                         const languages::SourceItem &item);
  std::string print() const;

  bool hasValue(StringRef value) const;
  /// `stem`, with a number added if a value has that name.
  std::string unusedName(StringRef stem) const;
  /// Adds a parameter that is named after `stem`, and gives its name.
  std::string addParameter(const IrType &type, StringRef stem);
  size_t countUses(StringRef value) const;

  /// A word that stands for the statement in the name of a variant: its opcode
  /// if no other statement has that, and else the name of its result.
  std::string labelOf(size_t index) const;
  /// The indices of the instructions to vary: the last few in the function
  /// whose opcode or intrinsic `recheck vary` knows.
  std::vector<size_t> subjects() const;

  /// The words between `define` and the return type.
  std::vector<std::string> prefix;
  IrType returnType;
  std::string name;
  std::vector<IrParameter> parameters;
  bool isVariadic = false;
  /// What stands between the parameters and the `{`.
  std::string attributes;
  std::vector<IrStatement> body;
};

/// `text` with `_` for each character that would need quotes or be noise in a
/// function's name, and without a sigil.
std::string asWordOfName(StringRef text);

} // namespace recheck::generate::vary
