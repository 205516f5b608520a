#include "Listing.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/Hashing.h"

namespace recheck::report {
namespace {

using filecheck::PatternPiece;
using StatementKind = StatementReadFromChecks::StatementKind;

CodeReadFromChecks readText(Checks checks) {
  CodeReadFromChecks listing;
  while (!checks.empty()) {
    const Check &check = *checks.front();
    StatementReadFromChecks &statement =
        listing.add(check, consumeCheck(checks));
    for (StringRef word : llvm::split(statement.text, ' '))
      statement.shape.add(word);
  }
  listing.finish();
  return listing;
}

/// Hashes what `statement` computes, into its `value` and `unorderedValue`.
/// `values` has the hash of what each register or name holds, and is updated.
void computeValue(StatementReadFromChecks &statement,
                  std::vector<uint64_t> &values) {
  std::vector<uint64_t> inputs;
  for (const Operand &operand : statement.shape.operands)
    if (operand.isRead && !operand.isHidden)
      inputs.push_back(values[operand.name]);
  auto hashInputs = [&] {
    return llvm::hash_combine(statement.shape.text,
                              llvm::hash_combine_range(inputs));
  };
  statement.value = hashInputs();
  llvm::sort(inputs);
  statement.unorderedValue = hashInputs();
  for (auto [position, operand] : llvm::enumerate(statement.shape.operands))
    if (operand.isWritten)
      values[operand.name] =
          statement.isCopy() && inputs.size() == 1
              ? inputs.front()
              : uint64_t{llvm::hash_combine(statement.value, position)};
}

/// Sets the statement's `producers`. `writers` has the index of the statement
/// whose result each name holds.
void findProducers(StatementReadFromChecks &statement, unsigned index,
                   std::vector<std::optional<unsigned>> &writers) {
  for (const Operand &operand : statement.shape.operands)
    if (const std::optional<unsigned> &writer = writers[operand.name];
        operand.isRead && !operand.isHidden && writer)
      statement.producers.push_back(*writer);
  for (const Operand &operand : statement.shape.operands)
    if (operand.isWritten)
      writers[operand.name] = statement.isCopy() && !statement.producers.empty()
                                  ? statement.producers.front()
                                  : index;
}

} // namespace

bool StatementReadFromChecks::isCopy() const {
  ArrayRef<Operand> operands = shape.operands;
  return operands.size() == 2 && operands[0].isRead != operands[1].isRead &&
         !has(Loads | Stores | SharesState) &&
         startsWithAny(opcode, {"mov", "vmov", "fmov", "v_mov", "s_mov", "mv",
                                "fmv", "mr", "fmr", "vmr", "COPY"});
}

void TokensWithoutNames::add(Operand operand, StringRef view) {
  text += nameMark;
  add(view);
  operands.push_back(operand);
}

StatementReadFromChecks &CodeReadFromChecks::add(const Check &check,
                                                 std::string text) {
  statements.push_back({.check = &check, .text = std::move(text)});
  if (check.isHandWritten())
    statements.back().shape.add(check.suffix);
  return statements.back();
}

unsigned CodeReadFromChecks::nameFor(StringRef spelling) {
  auto [entry, isNew] = indices.try_emplace(spelling, names.size());
  if (isNew)
    names.push_back({spelling.str()});
  return entry->second;
}

void CodeReadFromChecks::addHidden(StatementReadFromChecks &statement,
                                   StringRef state, bool isWritten) {
  unsigned name = nameFor(("<" + state + ">").str());
  names[name].isFixed = true;
  statement.shape.operands.push_back(
      {.name = name, .isWritten = isWritten, .isHidden = true});
}

void CodeReadFromChecks::fix(StringRef spelling) {
  if (auto entry = indices.find(spelling); entry != indices.end())
    names[entry->second].isFixed = true;
}

StringRef CodeReadFromChecks::readCapture(StringRef token,
                                          TokensWithoutNames &shape) {
  if (!token.starts_with("[["))
    return "";
  PatternPiece piece = filecheck::consumePiece(token);
  if (piece.type != PatternPiece::Type::Definition &&
      piece.type != PatternPiece::Type::Use)
    return "";
  // Mark a capture that is defined a second time. It matches any value, so it
  // must not compare equal to a use, which demands the first value.
  if (!captures.insert(piece.name).second &&
      piece.type == PatternPiece::Type::Definition)
    shape.add("<anew>");
  // Keep what the capture's regex demands of the value, so that a change to
  // that is noticed: `[[N:4]]` checks a constant, `[[N:[1-4]]]` a range, and
  // `[[N:-.*]]` a sign.
  std::string demanded = piece.body.str();
  for (StringRef anything : {"0-9", "a-z", "A-Z", "a-f"})
    demanded = replaceAll(demanded, anything, "");
  std::erase_if(demanded, [](char c) { return !llvm::isAlnum(c); });
  if (piece.body.starts_with("-") && !piece.body.starts_with("-?"))
    demanded += '-';
  if (!demanded.empty())
    shape.add(demanded);
  return piece.name;
}

void CodeReadFromChecks::finish() {
  std::vector<uint64_t> values;
  for (const RegisterOrValueName &name : names)
    values.push_back(name.isFixed ? uint64_t{llvm::hash_value(name.spelling)}
                                  : 0);
  std::vector<std::optional<unsigned>> writers(names.size());
  unsigned block = 0;
  bool followsPhi = false;
  for (auto [index, statement] : llvm::enumerate(statements)) {
    if (statement.check->kind == filecheck::DirectiveKind::Not) {
      statement.role = StatementKind::Other;
      statement.traits = 0;
    }
    bool standsAlone = statement.isInstruction()
                           ? statement.has(Barrier | Branches | Returns)
                           : statement.role != StatementKind::Remark;
    // A run of phis is a group of its own for reordering, since phis must stay
    // at the top of their basic block.
    bool isPhi = llvm::is_contained({"phi", "PHI", "G_PHI"}, statement.opcode);
    bool endsPhis = std::exchange(followsPhi, isPhi) != isPhi;
    block += standsAlone || endsPhis || !statement.check->continues() ? 1 : 0;
    statement.block = block;
    block += standsAlone ? 1 : 0;
    computeValue(statement, values);
    findProducers(statement, index, writers);
  }
}

unsigned CodeReadFromChecks::instructionCount() const {
  unsigned count = 0;
  for (const StatementReadFromChecks &statement : statements)
    count += statement.isInstruction() ? statement.check->count : 0;
  return count;
}

CodeReadFromChecks readListing(Checks checks,
                               const FunctionTargetAndSignature &surroundings) {
  switch (surroundings.style) {
  case formats::LanguageOfCheckedCode::Assembly:
    return readAssembly(checks, surroundings);
  case formats::LanguageOfCheckedCode::IR:
    return readIr(checks, surroundings.globals);
  default:
    return readText(checks);
  }
}

std::string consumeCheck(Checks &checks) {
  std::string text;
  do {
    StringRef pattern = checks.consume_front()->pattern;
    // Drop the anchors at either end, which make a check stricter but say
    // nothing about the code.
    pattern.consume_front(filecheck::previousMatchEnd);
    pattern.consume_back(filecheck::lineEnd);
    for (char c : pattern.ltrim())
      if (!isBlank(c) || !text.ends_with(' '))
        text += isBlank(c) ? ' ' : c;
    text += ' ';
  } while (!checks.empty() &&
           checks.front()->kind == filecheck::DirectiveKind::Same);
  text.pop_back();
  return text;
}

} // namespace recheck::report
