#include "Flags.h"

#include "llvm/ADT/DenseMap.h"

#include <map>

namespace recheck::report {
namespace {

using Likeness = Pair::Likeness;
using Statements = ArrayRef<const ListedStatement *>;

unsigned countWith(const Listing &listing, unsigned trait, StringRef callee) {
  unsigned count = 0;
  for (const ListedStatement &statement : listing.statements)
    if (statement.has(trait) && (trait != Calls || statement.callee == callee))
      count += statement.check->count;
  return count;
}

/// A statement with `trait`, of which `more` has more than `fewer`. `singles`
/// are those of `more` that have no partner. Calls count by their callee.
const ListedStatement *findSurplus(const Listing &more, const Listing &fewer,
                                   Statements singles, unsigned trait) {
  llvm::StringMap<bool> hasSurplus;
  auto isSurplus = [&](const ListedStatement *statement) {
    if (!statement->has(trait))
      return false;
    StringRef callee = trait == Calls ? StringRef(statement->callee) : "";
    auto [known, isNew] = hasSurplus.try_emplace(callee);
    if (isNew)
      known->second =
          countWith(more, trait, callee) > countWith(fewer, trait, callee);
    return known->second;
  };
  if (const auto *single = llvm::find_if(singles, isSurplus);
      single != singles.end())
    return *single;
  for (const ListedStatement &statement : more.statements)
    if (isSurplus(&statement))
      return &statement;
  return nullptr;
}

class FlagFinder {
public:
  FlagFinder(const Listing &olds, const Listing &news, const Pairing &pairing)
      : olds(olds), news(news), pairing(pairing) {}

  const ListedStatement *gained(unsigned trait) const {
    return findSurplus(news, olds, pairing.added, trait);
  }

  const ListedStatement *lost(unsigned trait) const {
    return findSurplus(olds, news, pairing.removed, trait);
  }

  const ListedStatement *lostEffect() const {
    for (unsigned trait : {Stores, Calls, Fences, Atomic})
      if (const ListedStatement *statement = lost(trait))
        return statement;
    return nullptr;
  }

  /// Fewer vector instructions alone are a gain. Scalar ones must stand in.
  const ListedStatement *lostVectors() const {
    unsigned before = countWith(olds, Vector, "");
    unsigned after = countWith(news, Vector, "");
    bool hasMoreScalars =
        news.instructionCount() - after > olds.instructionCount() - before;
    return after * 2 <= before && hasMoreScalars ? lost(Vector) : nullptr;
  }

  const ListedStatement *lostNot() const {
    auto isNot = [](const ListedStatement *statement) {
      return statement->check->kind == filecheck::Kind::Not;
    };
    for (auto [before, after, likeness] : pairing.pairs)
      if (isNot(before) && likeness == Likeness::Opcode)
        return before;
    auto removed = llvm::find_if(pairing.removed, isNot);
    return removed == pairing.removed.end() ? nullptr : *removed;
  }

  const ListedStatement *droppedFlag() const {
    std::map<uint64_t, const ListedStatement *> heirs;
    for (auto [before, after, likeness] : pairing.pairs) {
      if (!keepsFlags(*before, *after))
        return after;
      heirs[before->value] = after;
    }
    // Of two equal instructions, either may be the one that stayed.
    for (const ListedStatement *twin : pairing.removed)
      if (auto heir = heirs.find(twin->value);
          heir != heirs.end() && !keepsFlags(*twin, *heir->second))
        return heir->second;
    return nullptr;
  }

  bool hasFewer() const {
    return news.instructionCount() < olds.instructionCount();
  }

  /// Two accesses, one of which writes, that change places. Blocks may be laid
  /// out in any order, so it takes one block to tell. But nothing else would
  /// speak against a change that saves instructions, so there any two count.
  const ListedStatement *reorderedMemory() const {
    struct Latest {
      const ListedStatement *access = nullptr;
      const ListedStatement *write = nullptr;
    };
    constexpr unsigned writing = Stores | Calls | Fences | Atomic;
    std::map<std::pair<unsigned, unsigned>, Latest> seen;
    std::vector<unsigned> oldBlocks = basicBlocksOf(olds);
    std::vector<unsigned> newBlocks = basicBlocksOf(news);
    if (hasFewer()) {
      std::ranges::fill(oldBlocks, 0);
      std::ranges::fill(newBlocks, 0);
    }
    for (auto [before, after, likeness] : pairing.pairs) {
      if (!before->has(Loads | writing) || !after->has(Loads | writing) ||
          likeness == Likeness::Opcode)
        continue;
      Latest &latest = seen[{oldBlocks[before - olds.statements.data()],
                             newBlocks[after - news.statements.data()]}];
      const ListedStatement *rival =
          after->has(writing) ? latest.access : latest.write;
      if (rival != nullptr && rival > after)
        return after;
      latest.access = std::max(latest.access, after, std::less());
      if (after->has(writing))
        latest.write = std::max(latest.write, after, std::less());
    }
    return nullptr;
  }

  const ListedStatement *changedOperands() const {
    llvm::DenseMap<unsigned, unsigned> renamed = findRenamedValues();
    for (auto [before, after, likeness] : pairing.pairs) {
      // Data, such as `.long 4`, has constants too.
      bool isData = before->text.starts_with('.') &&
                    before->role == ListedStatement::Role::Other &&
                    !before->text.starts_with(".reg");
      if (!before->isInstruction() && !isData)
        continue;
      bool hasOtherComment = !before->comment.text.empty() &&
                             before->comment.text != after->comment.text;
      if (likeness == Likeness::Swapped || likeness == Likeness::Opcode ||
          hasOtherComment || swapsRegisters(*before, *after) ||
          movesOperand(*before, *after, renamed))
        return after;
    }
    return nullptr;
  }

private:
  static bool keepsFlags(const ListedStatement &before,
                         const ListedStatement &after) {
    auto has = [&](StringRef flag) {
      return llvm::is_contained(after.flags, flag);
    };
    return llvm::all_of(before.flags, [&](StringRef flag) {
      bool isFastMath = llvm::is_contained(
          {"nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"}, flag);
      return has(flag) || (isFastMath && has("fast")) ||
             (flag == "nusw" && has("inbounds"));
    });
  }

  /// `ldp x8, x9` and `ldp x9, x8` read the same.
  bool swapsRegisters(const ListedStatement &before,
                      const ListedStatement &after) const {
    auto spell = [](const ListedStatement &statement, const Listing &listing) {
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

  static std::vector<unsigned> basicBlocksOf(const Listing &listing) {
    std::vector<unsigned> blocks;
    unsigned block = 0;
    for (const ListedStatement &statement : listing.statements) {
      blocks.push_back(block);
      if (statement.role == ListedStatement::Role::Label ||
          statement.has(Branches | Returns))
        ++block;
    }
    return blocks;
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

  /// Whether a value is gone from its place, and stands where it did not.
  static bool movesOperand(const ListedStatement &before,
                           const ListedStatement &after,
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

  const Listing &olds;
  const Listing &news;
  const Pairing &pairing;
};

} // namespace

Flag flagAt(FlagKind kind, const Check &check, Flag::Side side) {
  return {kind, side, static_cast<unsigned>(check.index + 1),
          check.pattern.str()};
}

std::vector<Flag> findFlags(const Listing &olds, const Listing &news,
                            const Pairing &pairing) {
  std::vector<Flag> flags;
  auto add = [&](FlagKind kind, Flag::Side side,
                 const ListedStatement *statement) {
    if (statement != nullptr)
      flags.push_back(flagAt(kind, *statement->check, side));
  };
  using enum FlagKind;
  using enum Flag::Side;
  FlagFinder find(olds, news, pairing);
  add(EffectLost, Old, find.lostEffect());
  add(ChecksLost, Old, find.lostNot());
  add(NewCall, New, find.gained(Calls));
  add(VectorsLost, Old, find.lostVectors());
  add(NewSpill, New, find.gained(Spills));
  add(NewBranch, New, find.gained(Branches));
  add(FlagsDropped, New, find.droppedFlag());
  add(MemoryReordered, New, find.reorderedMemory());
  if (find.hasFewer())
    add(OperandsChanged, New, find.changedOperands());
  return flags;
}

} // namespace recheck::report
