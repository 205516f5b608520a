#include "FixedNames.h"

#include "Convention.h"

namespace recheck::report {
namespace {

/// Marks the names that must not be renamed, judging by their uses. A register
/// that is read before it is written comes from the caller, and one that is
/// never read is meant for the caller. Only a label may be used before it
/// appears.
void fixByUse(CodeReadFromChecks &listing,
              const llvm::DenseSet<unsigned> &labels) {
  llvm::DenseSet<unsigned> written;
  llvm::DenseSet<unsigned> read;
  for (const StatementReadFromChecks &statement : listing.statements) {
    for (const Operand &operand : statement.shape.operands)
      if (operand.isRead && read.insert(operand.name).second)
        listing.names[operand.name].isFixed |=
            !written.contains(operand.name) && !labels.contains(operand.name);
    for (const Operand &operand : statement.shape.operands)
      if (labels.contains(operand.name)
              ? statement.role == StatementReadFromChecks::StatementKind::Label
              : operand.isWritten)
        written.insert(operand.name);
  }
  for (auto [index, name] : llvm::enumerate(listing.names))
    name.isFixed |= !(labels.contains(index) ? written : read).contains(index);
}

/// Whether some instruction may read or change any register. A callee may: a
/// retpoline thunk jumps to `%r11`, and `__chkstk` takes a size in `x15`.
bool exposesAllRegisters(const CodeReadFromChecks &listing) {
  bool areCleared = false;
  for (const StatementReadFromChecks &statement : listing.statements) {
    if (!statement.isInstruction())
      continue;
    bool leaves = statement.has(Calls) ||
                  (statement.has(Branches) && statement.has(Implicit));
    if (leaves || (areCleared && !statement.has(Returns)))
      return true;
    areCleared = statement.has(ClearsRegisters);
  }
  return false;
}

} // namespace

void fixNames(CodeReadFromChecks &listing,
              const llvm::DenseSet<unsigned> &labels,
              const TargetFacts &machine,
              const FunctionTargetAndSignature &context) {
  fixByUse(listing, labels);
  unsigned traits = 0;
  bool isUnderstood = true;
  for (const StatementReadFromChecks &statement : listing.statements) {
    traits |= statement.traits;
    isUnderstood &= !statement.isInstruction() || statement.has(Understood);
  }
  const CallingConvention *convention =
      isUnderstood ? findConvention(machine, context) : nullptr;
  listing.keepsOrder = convention == nullptr || (traits & FixesOrder) != 0;

  bool fixesAll = convention == nullptr || exposesAllRegisters(listing);
  for (auto [index, name] : llvm::enumerate(listing.names))
    name.isFixed |= !labels.contains(index) &&
                    !name.spelling.starts_with("[[") &&
                    (fixesAll || !isAmong(name.spelling, convention->scratch));
  if (!fixesAll)
    for (const std::string &family : conventionalRegisters(
             *convention, context, /*takesAll=*/(traits & Implicit) != 0))
      listing.fix(family);
}

} // namespace recheck::report
