// Finds an instruction whose operands changed for no visible reason. When an
// optimization folds instructions away, the operands of their producers and
// users rightly change. Changes to any other operands are flagged.
#include "Flags.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace recheck::report {
namespace {

using StatementSet = llvm::DenseSet<const StatementReadFromChecks *>;

bool hasTwin(const StatementReadFromChecks &statement,
             const CodeReadFromChecks &listing) {
  auto isTwin = [&](const StatementReadFromChecks &other) {
    return other.shape.text == statement.shape.text;
  };
  return (&statement != &listing.statements.front() &&
          isTwin((&statement)[-1])) ||
         (&statement != &listing.statements.back() && isTwin((&statement)[1]));
}

/// Adds to `neighbours` the statements that compute an operand of a removed or
/// added statement (one of `singles`), or that use its result.
void addNeighbours(const CodeReadFromChecks &listing,
                   ArrayRef<const StatementReadFromChecks *> singles,
                   StatementSet &neighbours) {
  StatementSet folded;
  for (const StatementReadFromChecks *single : singles)
    // A removed or added copy, or one of two like instructions in a row, is not
    // a fold, and so does not explain changed operands nearby.
    if (!single->isCopy() && !hasTwin(*single, listing))
      folded.insert(single);
  for (const StatementReadFromChecks &statement : listing.statements)
    for (unsigned index : statement.producers) {
      const StatementReadFromChecks *producer = &listing.statements[index];
      if (folded.contains(producer))
        neighbours.insert(&statement);
      if (folded.contains(&statement) && !hasTwin(*producer, listing))
        neighbours.insert(producer);
    }
}

/// The number of tokens in a statement, not counting minus signs.
size_t tokenCountOf(const StatementReadFromChecks &statement) {
  StringRef text = statement.shape.text;
  return text.count(' ') - text.count("- ");
}

class OperandComparer {
public:
  OperandComparer(const CodeReadFromChecks &olds,
                  const CodeReadFromChecks &news,
                  const StatementPairing &pairing)
      : olds(olds), news(news), pairing(pairing) {}

  const StatementReadFromChecks *findChanged() const {
    StatementSet explained;
    addNeighbours(olds, pairing.removed, explained);
    addNeighbours(news, pairing.added, explained);
    llvm::DenseMap<unsigned, unsigned> renamed = findRenamedValues();
    for (auto [before, after, likeness] : pairing.pairs) {
      // Compare data directives such as `.long 4` as well as instructions,
      // since their constants can change too.
      bool isData =
          before->text.starts_with('.') &&
          before->role == StatementReadFromChecks::StatementKind::Other &&
          !before->text.starts_with(".reg");
      if ((!before->isInstruction() && !isData) || usesFrame(*before) ||
          before->has(FixesOrder) || explained.contains(before) ||
          explained.contains(after))
        continue;
      bool hasOtherComment = !before->comment.text.empty() &&
                             !after->comment.text.empty() &&
                             before->comment.text != after->comment.text;
      // A constant counts as changed only if the number of tokens is the same.
      // With more or fewer operands, this is another form of the instruction.
      bool hasOtherConstant = likeness == StatementPair::Likeness::Opcode &&
                              tokenCountOf(*before) == tokenCountOf(*after);
      if (likeness == StatementPair::Likeness::Swapped || hasOtherConstant ||
          hasOtherComment || swapsRegisters(*before, *after) ||
          movesOperand(*before, *after, renamed))
        return after;
    }
    return nullptr;
  }

private:
  /// Whether the statement uses the stack frame. Offsets in the frame change
  /// whenever a slot comes or goes.
  bool usesFrame(const StatementReadFromChecks &before) const {
    return llvm::any_of(before.shape.operands, [&](const Operand &operand) {
      return olds.names[operand.name].spelling == "<frame>";
    });
  }

  /// Whether the same registers are written in another order, as by
  /// `ldp x8, x9` and `ldp x9, x8`, which read the same operands.
  bool swapsRegisters(const StatementReadFromChecks &before,
                      const StatementReadFromChecks &after) const {
    auto spell = [](const StatementReadFromChecks &statement,
                    const CodeReadFromChecks &listing) {
      std::vector<StringRef> registers;
      for (const Operand &operand : statement.shape.operands)
        if (operand.isWritten && !listing.hasValues)
          registers.emplace_back(listing.names[operand.name].spelling);
      return registers;
    };
    std::vector<StringRef> from = spell(before, olds);
    std::vector<StringRef> to = spell(after, news);
    return from != to && std::ranges::is_permutation(from, to);
  }

  /// For each value of the old listing, its name in the new one.
  llvm::DenseMap<unsigned, unsigned> findRenamedValues() const {
    llvm::DenseMap<unsigned, unsigned> renamed;
    if (!olds.hasValues)
      return renamed;
    llvm::StringMap<unsigned> fixed;
    for (auto [index, name] : llvm::enumerate(news.names))
      if (name.isFixed)
        fixed[name.spelling] = index;
    for (auto [index, name] : llvm::enumerate(olds.names))
      if (auto same = fixed.find(name.spelling); same != fixed.end())
        renamed[index] = same->second;
    for (auto [before, after, likeness] : pairing.pairs)
      for (auto [was, is] :
           llvm::zip(before->shape.operands, after->shape.operands))
        if (was.isWritten && is.isWritten)
          renamed[was.name] = is.name;
    return renamed;
  }

  /// Whether a value has moved from one operand position to another.
  static bool movesOperand(const StatementReadFromChecks &before,
                           const StatementReadFromChecks &after,
                           const llvm::DenseMap<unsigned, unsigned> &renamed) {
    std::vector<unsigned> left;
    std::vector<unsigned> entered;
    for (auto [was, is] :
         llvm::zip(before.shape.operands, after.shape.operands)) {
      auto name = renamed.find(was.name);
      if (name != renamed.end() && name->second == is.name)
        continue;
      entered.push_back(is.name);
      if (name != renamed.end())
        left.push_back(name->second);
    }
    return llvm::any_of(
        left, [&](unsigned name) { return llvm::is_contained(entered, name); });
  }

  const CodeReadFromChecks &olds;
  const CodeReadFromChecks &news;
  const StatementPairing &pairing;
};

} // namespace

const StatementReadFromChecks *
findChangedOperands(const CodeReadFromChecks &olds,
                    const CodeReadFromChecks &news,
                    const StatementPairing &pairing) {
  // Flag no operands if the new code has added instructions other than copies.
  // In rewritten code, old and new instructions are paired by chance.
  if (llvm::any_of(pairing.added, [](const StatementReadFromChecks *statement) {
        return statement->isInstruction() && !statement->isCopy();
      }))
    return nullptr;
  return OperandComparer(olds, news, pairing).findChanged();
}

} // namespace recheck::report
