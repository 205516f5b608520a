// The tie-breaking follows LLVM's script step for step; see NOTICE.
//
// Old and new lines are paired by shape, with names that are not settled yet
// as wildcards. The largest set of pairs that agree about names settles those
// names. That tells more lines apart, so the gaps between the pairs are tried
// again, until no gap yields a pair.
//
// Which pairs win decides the bytes of the result.
// On repetitive code a round settles only a line or two and the
// whole is quadratic, so past a budget lines are paired by position instead.

#include "StableNames.h"

#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Sequence.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"

#include <optional>

namespace recheck::formats {
namespace {

/// How many lines may be examined in one function before the rest are paired by
/// position. The scripts need some 15 s for as many.
constexpr size_t lineBudget = 3'000'000;

using Name = unsigned;

struct HashedCheckWithNames {
  uint64_t shape;
  llvm::SmallVector<Name, 4> names;
};

struct OldAndNewCheck {
  size_t old;
  size_t fresh;
};

/// A range of old checks and a range of new ones, from `begin` up to `end`,
/// that are yet to be paired.
struct UnpairedCheckRanges {
  OldAndNewCheck begin;
  OldAndNewCheck end;

  size_t size() const { return end.old - begin.old + end.fresh - begin.fresh; }
  bool hasBothSides() const {
    return begin.old < end.old && begin.fresh < end.fresh;
  }
};

/// A set of pairs of an old and a new check, whose renamings of variables do
/// not contradict each other.
struct ConsistentRenaming {
  std::vector<OldAndNewCheck> pairs;
  llvm::SmallDenseMap<Name, Name, 4> oldNameOf;
  llvm::SmallDenseSet<Name, 4> taken;

  bool allows(Name fresh, Name old) const {
    auto known = oldNameOf.find(fresh);
    return known != oldNameOf.end() ? known->second == old
                                    : !taken.contains(old);
  }

  void add(Name fresh, Name old) {
    oldNameOf[fresh] = old;
    taken.insert(old);
  }
};

/// Pairs old and new lines that have equal keys, in a longest chain that keeps
/// their order. Rare keys are preferred: frequent ones join only while the
/// number of candidates stays linear.
std::vector<OldAndNewCheck> pairEqualKeys(ArrayRef<uint64_t> old,
                                          ArrayRef<uint64_t> fresh) {
  struct Group {
    llvm::SmallVector<size_t, 1> old, fresh;
    size_t pairCount() const { return old.size() * fresh.size(); }
  };
  std::vector<Group> groups;
  llvm::DenseMap<uint64_t, size_t> groupOf;
  for (auto [index, key] : llvm::enumerate(old)) {
    auto [entry, isNew] = groupOf.try_emplace(key, groups.size());
    (isNew ? groups.emplace_back() : groups[entry->second])
        .old.push_back(index);
  }
  for (auto [index, key] : llvm::enumerate(fresh))
    if (auto entry = groupOf.find(key); entry != groupOf.end())
      groups[entry->second].fresh.push_back(index);
  llvm::stable_sort(groups, [](const Group &a, const Group &b) {
    return a.pairCount() < b.pairCount();
  });

  std::vector<OldAndNewCheck> candidates;
  for (const Group &group : groups) {
    if (candidates.size() + group.pairCount() > 2 * (old.size() + fresh.size()))
      break;
    for (size_t left : group.old)
      for (size_t right : group.fresh)
        candidates.push_back({left, right});
  }
  // Sort the candidates of one old line by descending new line, so that an
  // increasing subsequence uses that old line at most once.
  llvm::sort(candidates, [](OldAndNewCheck a, OldAndNewCheck b) {
    return a.old != b.old ? a.old < b.old : a.fresh > b.fresh;
  });
  std::vector<size_t> rights;
  rights.reserve(candidates.size());
  for (OldAndNewCheck pair : candidates)
    rights.push_back(pair.fresh);
  std::vector<OldAndNewCheck> chain;
  for (size_t index : longestIncreasing(rights))
    chain.push_back(candidates[index]);
  return chain;
}

class CaptureNameStabilizer {
public:
  CaptureNameStabilizer(ArrayRef<CheckWithoutVariables> oldChecks,
                        ArrayRef<CheckWithoutVariables> freshChecks,
                        function_ref<bool(StringRef)> isFixed)
      : isFixed(isFixed), fresh(number(freshChecks)), freshNames(names.size()),
        old(number(oldChecks)) {}

  llvm::StringMap<std::string> run() {
    std::vector<UnpairedCheckRanges> gaps{{{0, 0}, {old.size(), fresh.size()}}};
    for (size_t spent = 0; !gaps.empty();) {
      UnpairedCheckRanges gap = gaps.back();
      gaps.pop_back();
      if (!gap.hasBothSides())
        continue;
      spent += gap.size();
      if (spent > lineBudget && gap.size() > 64)
        pairByPosition(gap, gaps);
      else
        pairByShape(gap, gaps);
    }
    return finalNames();
  }

private:
  struct NameState {
    StringRef text;
    /// This name is the final name of some variable, so no other variable may
    /// get it.
    bool taken = false;
    /// For a variable of the new checks: its final name, once that is settled.
    std::optional<Name> settled;
  };

  Name intern(StringRef text) {
    auto [entry, isNew] = ids.try_emplace(text, names.size());
    if (isNew) {
      NameState &state = names.emplace_back(NameState{entry->first()});
      if (isFixed(text))
        state = {state.text, true, entry->second};
    }
    return entry->second;
  }

  std::vector<HashedCheckWithNames>
  number(ArrayRef<CheckWithoutVariables> checks) {
    std::vector<HashedCheckWithNames> lines;
    lines.reserve(checks.size());
    for (const CheckWithoutVariables &check : checks) {
      HashedCheckWithNames &line = lines.emplace_back(
          HashedCheckWithNames{llvm::hash_value(check.text)});
      for (StringRef variable : check.variables)
        line.names.push_back(intern(variable));
    }
    return lines;
  }

  static uint64_t mix(uint64_t key, std::optional<Name> name) {
    // Clear the top bit, so that the hash is never a key that `DenseMap`
    // reserves.
    return ((key ^ (key >> 29)) * 0x9E3779B97F4A7C15 + (name ? *name + 1 : 0)) &
           (UINT64_MAX >> 1);
  }

  uint64_t oldKey(size_t index) const {
    uint64_t key = old[index].shape >> 1;
    for (Name name : old[index].names)
      key = mix(key, names[name].taken ? std::optional(name) : std::nullopt);
    return key;
  }

  uint64_t freshKey(size_t index) const {
    uint64_t key = fresh[index].shape >> 1;
    for (Name name : fresh[index].names)
      key = mix(key, names[name].settled);
    return key;
  }

  /// The renamings that pairing an old and a new line would settle. Nothing if
  /// they contradict each other or a settled name.
  std::optional<ConsistentRenaming> demandsOf(OldAndNewCheck pair) const {
    ConsistentRenaming demands;
    demands.pairs.push_back(pair);
    for (auto [oldName, freshName] :
         llvm::zip(old[pair.old].names, fresh[pair.fresh].names)) {
      if (names[freshName].settled == oldName)
        continue;
      if (names[freshName].settled || names[oldName].taken ||
          !demands.allows(freshName, oldName))
        return std::nullopt;
      demands.add(freshName, oldName);
    }
    return demands;
  }

  void settle(const ConsistentRenaming &agreement) {
    for (auto [freshName, oldName] : agreement.oldNameOf) {
      names[freshName].settled = oldName;
      names[oldName].taken = true;
    }
  }

  /// Groups the pairs of lines whose renamings agree. Each pair joins the
  /// largest group so far that it fits.
  std::vector<ConsistentRenaming>
  groupByAgreement(ArrayRef<OldAndNewCheck> pairs) const {
    std::vector<ConsistentRenaming> agreements;
    for (OldAndNewCheck pair : pairs) {
      std::optional<ConsistentRenaming> demands = demandsOf(pair);
      if (!demands)
        continue;
      ConsistentRenaming *best = nullptr;
      for (ConsistentRenaming &candidate : agreements)
        if ((best == nullptr || candidate.pairs.size() > best->pairs.size()) &&
            llvm::all_of(demands->oldNameOf, [&](auto demand) {
              return candidate.allows(demand.first, demand.second);
            }))
          best = &candidate;
      if (best == nullptr) {
        agreements.push_back(std::move(*demands));
        continue;
      }
      best->pairs.push_back(pair);
      for (auto [freshName, oldName] : demands->oldNameOf)
        best->add(freshName, oldName);
    }
    return agreements;
  }

  void pairByShape(UnpairedCheckRanges gap,
                   std::vector<UnpairedCheckRanges> &gaps) {
    std::vector<uint64_t> oldKeys;
    std::vector<uint64_t> freshKeys;
    for (size_t index = gap.begin.old; index < gap.end.old; ++index)
      oldKeys.push_back(oldKey(index));
    for (size_t index = gap.begin.fresh; index < gap.end.fresh; ++index)
      freshKeys.push_back(freshKey(index));
    std::vector<OldAndNewCheck> pairs = pairEqualKeys(oldKeys, freshKeys);
    for (OldAndNewCheck &pair : pairs)
      pair = {pair.old + gap.begin.old, pair.fresh + gap.begin.fresh};

    std::vector<ConsistentRenaming> agreements = groupByAgreement(pairs);
    if (agreements.empty())
      return;
    const ConsistentRenaming &best = *std::ranges::max_element(
        agreements, {},
        [](const ConsistentRenaming &a) { return a.pairs.size(); });
    settle(best);
    // Push the ranges of unpaired lines from the last to the first, so that the
    // topmost is popped first.
    OldAndNewCheck end = gap.end;
    for (OldAndNewCheck pair : llvm::reverse(best.pairs)) {
      gaps.push_back({{pair.old + 1, pair.fresh + 1}, end});
      end = pair;
    }
    gaps.push_back({gap.begin, end});
  }

  bool trySettle(OldAndNewCheck pair) {
    if (old[pair.old].shape != fresh[pair.fresh].shape)
      return false;
    std::optional<ConsistentRenaming> demands = demandsOf(pair);
    if (demands)
      settle(*demands);
    return demands.has_value();
  }

  /// Pairs old and new checks by position, from both ends of `gap`, until two
  /// differ in more than variable names or contradict an earlier renaming.
  void pairByPosition(UnpairedCheckRanges gap,
                      std::vector<UnpairedCheckRanges> &gaps) {
    size_t before = gap.size();
    while (gap.hasBothSides() && trySettle(gap.begin))
      gap.begin = {gap.begin.old + 1, gap.begin.fresh + 1};
    while (gap.hasBothSides() &&
           trySettle({gap.end.old - 1, gap.end.fresh - 1}))
      gap.end = {gap.end.old - 1, gap.end.fresh - 1};
    if (gap.size() < before / 2)
      gaps.push_back(gap);
  }

  llvm::StringMap<std::string> finalNames() {
    llvm::StringMap<std::string> renamed;
    std::vector<Name> displaced;
    for (Name name = 0; name < freshNames; ++name) {
      NameState &state = names[name];
      if (state.settled && *state.settled != name)
        renamed[state.text] = names[*state.settled].text;
      else if (!state.settled && state.taken)
        displaced.push_back(name);
      else
        state.taken = true;
    }

    // For each stem, the range of numbers just tried in the search for a free
    // name, so that the next search can skip them.
    llvm::StringMap<std::pair<uint64_t, uint64_t>> tried;
    for (Name name : displaced) {
      StringRef text = names[name].text;
      StringRef stem = text.rtrim("0123456789");
      uint64_t first = 1;
      text.drop_front(stem.size()).getAsInteger(10, first);
      auto &[low, next] = tried[stem];
      if (first < low || first > next)
        low = next = first;
      Name free = 0;
      do
        free = intern((stem + Twine(next++)).str());
      while (names[free].taken);
      names[free].taken = true;
      renamed[text] = names[free].text;
    }
    return renamed;
  }

  function_ref<bool(StringRef)> isFixed;
  llvm::StringMap<Name> ids;
  std::vector<NameState> names;
  std::vector<HashedCheckWithNames> fresh;
  /// The ids below this number are those of the variable names in the new
  /// checks.
  size_t freshNames;
  std::vector<HashedCheckWithNames> old;
};

/// Whether LLVM's scripts would recognise `piece` as a variable. The scripts
/// see only variables with capital names, and no `]` in a pattern.
bool isRenamable(const filecheck::PatternPiece &piece) {
  using enum filecheck::PatternPiece::Type;
  return (piece.type == Use ||
          (piece.type == Definition && !piece.body.empty() &&
           !piece.body.contains(']'))) &&
         consistsOf(piece.name, [](char c) {
           return isUpper(c) || isDigit(c) || c == '_';
         });
}

} // namespace

CheckWithoutVariables shapeOfCheck(StringRef pattern, bool wholeBlocks) {
  CheckWithoutVariables shape;
  shape.text.reserve(pattern.size());
  while (!pattern.empty()) {
    filecheck::PatternPiece piece = filecheck::consumePiece(pattern);
    if (!isRenamable(piece)) {
      shape.text += piece.whole;
      continue;
    }
    constexpr StringLiteral label = "label %";
    if (wholeBlocks && shape.text.empty())
      pattern.consume_front(":");
    if (wholeBlocks && StringRef(shape.text).ends_with(label))
      shape.text.resize(shape.text.size() - label.size());
    shape.text += CheckWithoutVariables::hole;
    shape.variables.push_back(piece.name);
  }
  return shape;
}

llvm::StringMap<std::string>
stabilizeNames(ArrayRef<CheckWithoutVariables> old,
               ArrayRef<CheckWithoutVariables> fresh,
               function_ref<bool(StringRef)> isFixed) {
  if (old == fresh)
    return {};
  return CaptureNameStabilizer(old, fresh, isFixed).run();
}

} // namespace recheck::formats
