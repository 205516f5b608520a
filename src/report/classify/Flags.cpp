#include "Flags.h"

#include <map>

namespace recheck::report {
namespace {

using Likeness = StatementPair::Likeness;
using Statements = ArrayRef<const StatementReadFromChecks *>;

unsigned countWith(const CodeReadFromChecks &listing, unsigned trait,
                   StringRef callee) {
  unsigned count = 0;
  for (const StatementReadFromChecks &statement : listing.statements)
    if (statement.has(trait) && (trait != Calls || statement.callee == callee))
      count += statement.check->count;
  return count;
}

/// If `more` has more statements with `trait` (say, more loads) than `fewer`,
/// gives one of them; else null. Prefers `singles`, the statements without a
/// counterpart in `fewer`. Calls are counted for each callee separately.
const StatementReadFromChecks *findSurplus(const CodeReadFromChecks &more,
                                           const CodeReadFromChecks &fewer,
                                           Statements singles, unsigned trait) {
  llvm::StringMap<bool> hasSurplus;
  auto isSurplus = [&](const StatementReadFromChecks *statement) {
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
  for (const StatementReadFromChecks &statement : more.statements)
    if (isSurplus(&statement))
      return &statement;
  return nullptr;
}

class ReviewFlagFinder {
public:
  ReviewFlagFinder(const CodeReadFromChecks &olds,
                   const CodeReadFromChecks &news,
                   const StatementPairing &pairing)
      : olds(olds), news(news), pairing(pairing) {}

  const StatementReadFromChecks *gained(unsigned trait) const {
    return findSurplus(news, olds, pairing.added, trait);
  }

  /// Whether the old checks stopped in the middle of the function, and the new
  /// ones only continue to its return. The added instructions may then have
  /// been in the code all along.
  bool onlyChecksMore() const {
    return llvm::none_of(
               pairing.removed,
               std::mem_fn(&StatementReadFromChecks::isInstruction)) &&
           countWith(olds, Returns, "") == 0 &&
           countWith(news, Returns, "") != 0 &&
           llvm::all_of(pairing.pairs, [&](const StatementPair &pair) {
             return pairing.added.empty() || pair.after < pairing.added.front();
           });
  }

  const StatementReadFromChecks *lost(unsigned trait) const {
    return findSurplus(olds, news, pairing.removed, trait);
  }

  const StatementReadFromChecks *lostEffect() const {
    for (unsigned trait : {Stores, Calls, Fences, Atomic})
      if (const StatementReadFromChecks *statement = lost(trait);
          statement != nullptr && (trait != Stores || !storesBecameSpills()))
        return statement;
    return nullptr;
  }

  /// Whether each removed store saved a register that a new spill saves. Such a
  /// store was a spill already, and only lacked the `Spill` comment.
  bool storesBecameSpills() const {
    auto registersOf = [](const StatementReadFromChecks *statement) {
      llvm::SmallVector<StringRef> words;
      llvm::SplitString(StringRef(statement->text).split(' ').second, words,
                        " ,{}");
      return words;
    };
    llvm::StringSet<> spilled;
    for (const StatementReadFromChecks *statement : pairing.added)
      if (statement->has(Spills))
        spilled.insert_range(registersOf(statement));
    return !olds.hasValues && gained(Spills) != nullptr &&
           llvm::all_of(
               pairing.removed, [&](const StatementReadFromChecks *statement) {
                 llvm::SmallVector<StringRef> words = registersOf(statement);
                 return !statement->has(Stores) ||
                        (!words.empty() && spilled.contains(words.front()));
               });
  }

  /// Finds a lost vector instruction, if vector code became scalar. Fewer
  /// vector instructions alone are a gain, so there must also be more scalar
  /// ones.
  const StatementReadFromChecks *lostVectors() const {
    unsigned before = countWith(olds, Vector, "");
    unsigned after = countWith(news, Vector, "");
    bool hasMoreScalars =
        news.instructionCount() - after > olds.instructionCount() - before;
    return after * 2 <= before && hasMoreScalars ? lost(Vector) : nullptr;
  }

  const StatementReadFromChecks *lostNot() const {
    auto isNot = [](const StatementReadFromChecks *statement) {
      return statement->check->kind == filecheck::DirectiveKind::Not;
    };
    for (auto [before, after, likeness] : pairing.pairs)
      if (isNot(before) && likeness == Likeness::Opcode)
        return before;
    auto removed = llvm::find_if(pairing.removed, isNot);
    return removed == pairing.removed.end() ? nullptr : *removed;
  }

  const StatementReadFromChecks *droppedFlag() const {
    std::map<uint64_t, const StatementReadFromChecks *> heirs;
    for (auto [before, after, likeness] : pairing.pairs) {
      if (!keepsFlags(*before, *after))
        return after;
      heirs[before->value] = after;
    }
    // If one of two instructions with the same value was removed, either may be
    // the one that stayed. So the remaining one must also have the removed
    // one's flags, such as `nsw`.
    for (const StatementReadFromChecks *twin : pairing.removed)
      if (auto heir = heirs.find(twin->value);
          heir != heirs.end() && !keepsFlags(*twin, *heir->second))
        return heir->second;
    return nullptr;
  }

  /// Finds an instruction that stayed and gained a flag such as `nsw`, or a new
  /// instruction with a flag that no removed one had.
  const StatementReadFromChecks *addedFlag() const {
    for (auto [before, after, likeness] : pairing.pairs)
      if (!keepsFlags(*after, *before))
        return after;
    StatementReadFromChecks allOld;
    for (const StatementReadFromChecks *statement : pairing.removed)
      llvm::append_range(allOld.flags, statement->flags);
    for (const StatementReadFromChecks *statement : pairing.added)
      if (!pairing.removed.empty() && !keepsFlags(*statement, allOld))
        return statement;
    return nullptr;
  }

  /// Finds a removed return, if the new assembly has no return, call or branch
  /// at all. That is the only sign in assembly that the function became
  /// `unreachable`.
  const StatementReadFromChecks *lostReturn() const {
    bool leaves =
        llvm::any_of(news.statements, [](const StatementReadFromChecks &it) {
          return (it.has(Returns) && it.opcode != "ud2") ||
                 it.has(Calls | Branches);
        });
    if (olds.hasValues || leaves)
      return nullptr;
    for (const StatementReadFromChecks *statement : pairing.removed)
      if (statement->has(Returns))
        return statement;
    return nullptr;
  }

  bool hasFewer() const {
    return news.instructionCount() < olds.instructionCount();
  }

  /// Finds two memory accesses, at least one a write, that have changed places.
  /// Normally both must be in one basic block, since blocks may be laid out in
  /// any order. If the change saves instructions, any two accesses count, since
  /// nothing else would draw attention to such a change.
  const StatementReadFromChecks *reorderedMemory() const {
    struct Latest {
      const StatementReadFromChecks *access = nullptr;
      const StatementReadFromChecks *write = nullptr;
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
      const StatementReadFromChecks *rival =
          after->has(writing) ? latest.access : latest.write;
      if (rival != nullptr && rival > after)
        return after;
      latest.access = std::max(latest.access, after, std::less());
      if (after->has(writing))
        latest.write = std::max(latest.write, after, std::less());
    }
    return nullptr;
  }

private:
  static bool keepsFlags(const StatementReadFromChecks &before,
                         const StatementReadFromChecks &after) {
    auto has = [&](StringRef flag) {
      return llvm::is_contained(after.flags, flag);
    };
    return llvm::all_of(before.flags, [&](StringRef flag) {
      bool isFastMath = llvm::is_contained(
          {"nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"}, flag);
      // Compare how often each flag occurs, since each argument of a call may
      // have a `nonnull` of its own.
      return llvm::count(after.flags, flag) >=
                 llvm::count(before.flags, flag) ||
             (isFastMath && has("fast")) || (flag == "nusw" && has("inbounds"));
    });
  }

  static std::vector<unsigned>
  basicBlocksOf(const CodeReadFromChecks &listing) {
    std::vector<unsigned> blocks;
    unsigned block = 0;
    for (const StatementReadFromChecks &statement : listing.statements) {
      blocks.push_back(block);
      if (statement.role == StatementReadFromChecks::StatementKind::Label ||
          statement.has(Branches | Returns))
        ++block;
    }
    return blocks;
  }

  const CodeReadFromChecks &olds;
  const CodeReadFromChecks &news;
  const StatementPairing &pairing;
};

} // namespace

ReviewFlag flagAt(ReviewFlagKind kind, const Check &check,
                  ReviewFlag::Side side) {
  return {kind, side, static_cast<unsigned>(check.index + 1),
          check.pattern.str()};
}

std::vector<ReviewFlag> findFlags(const CodeReadFromChecks &olds,
                                  const CodeReadFromChecks &news,
                                  const StatementPairing &pairing) {
  std::vector<ReviewFlag> flags;
  auto add = [&](ReviewFlagKind kind, ReviewFlag::Side side,
                 const StatementReadFromChecks *statement) {
    if (statement != nullptr)
      flags.push_back(flagAt(kind, *statement->check, side));
  };
  using enum ReviewFlagKind;
  using enum ReviewFlag::Side;
  ReviewFlagFinder find(olds, news, pairing);
  add(EffectLost, Old, find.lostEffect());
  if (const StatementReadFromChecks *statement = find.gained(Undefined))
    add(BecameUnreachable, New, statement);
  else
    add(BecameUnreachable, Old, find.lostReturn());
  add(ChecksLost, Old, find.lostNot());
  add(ChecksWeakened, New, findWeakenedCheck(news, pairing));
  add(VectorsLost, Old, find.lostVectors());
  if (!find.onlyChecksMore()) {
    add(NewCall, New, find.gained(Calls));
    add(NewSpill, New, find.gained(Spills));
    add(NewBranch, New, find.gained(Branches));
  }
  add(FlagsDropped, New, find.droppedFlag());
  add(FlagsAdded, New, find.addedFlag());
  add(MemoryReordered, New, find.reorderedMemory());
  if (find.hasFewer())
    add(OperandsChanged, New, findChangedOperands(olds, news, pairing));
  std::ranges::stable_sort(flags, {}, &ReviewFlag::kind);
  return flags;
}

} // namespace recheck::report
