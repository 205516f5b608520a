#include "Combine.h"

#include "recheck/support/Terminal.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

namespace recheck::edits::mending {
namespace {

/// A set of the test's FileCheck calls, with a bit for each.
using CallSet = llvm::BitVector;

/// The new checks that some FileCheck calls need between two lines that stay.
struct ChecksToInsert {
  unsigned after = 0;
  /// The old line that must come after the new checks; 0 at the end of the
  /// test.
  unsigned before = 0;
  std::vector<const PlannedMendedCheck *> checks;
  CallSet readers;
};

bool isSameText(const ChecksToInsert &a, const ChecksToInsert &b) {
  return llvm::equal(
      a.checks, b.checks,
      [](const PlannedMendedCheck *x, const PlannedMendedCheck *y) {
        return x->origin == y->origin && x->wording == y->wording;
      });
}

/// Merges the edits that several FileCheck calls want to the same checks.
class CheckPlanCombiner {
public:
  explicit CheckPlanCombiner(ArrayRef<PlannedChecksOfFileCheckCall> calls)
      : calls(calls) {
    for (auto [index, call] : llvm::enumerate(calls)) {
      for (const std::string &prefix : call.checkList->call.prefixes) {
        readersOf[prefix].resize(calls.size());
        readersOf[prefix].set(index);
      }
      for (const TokenizedCheck &check : call.checkList->checks)
        checkAt.try_emplace(check.line, &check);
      gather(index);
    }
  }

  Expected<LineChanges> run() && {
    for (const auto &[line, wishes] : wishesAt)
      if (Error error = replace(*checkAt.at(line), wishes))
        return error;
    for (const ChecksToInsert &insertion : llvm::make_second_range(insertions))
      if (Error error = insert(insertion))
        return error;
    return std::move(changes);
  }

private:
  /// For one check line: each text that is wanted, and the FileCheck calls that
  /// want it. An unset text stands for removing the check.
  using WantedTexts = std::map<std::optional<DirectiveText>, CallSet>;

  void gather(size_t call) {
    std::map<unsigned, std::optional<DirectiveText>> wanted;
    for (const TokenizedCheck &check : calls[call].checkList->checks)
      wanted[check.line] = calls[call].plan
                               ? std::nullopt
                               : std::optional(wordingOf(check.directive));
    ChecksToInsert insertion;
    for (const PlannedMendedCheck &planned :
         calls[call].plan ? ArrayRef(*calls[call].plan)
                          : ArrayRef<PlannedMendedCheck>()) {
      if (planned.origin == 0 || planned.moved) {
        insertion.checks.push_back(&planned);
        continue;
      }
      wanted[planned.origin] = planned.wording;
      insertion.before = planned.origin;
      share(std::exchange(insertion, {.after = planned.origin}), call);
    }
    share(std::move(insertion), call);
    for (auto &[line, wording] : wanted) {
      CallSet &readers = wishesAt[line][wording];
      readers.resize(calls.size());
      readers.set(call);
    }
  }

  /// Records `insertion` for `call`. If another call inserts the same checks
  /// and one place suits both, the two share one insertion.
  void share(ChecksToInsert insertion, size_t call) {
    if (insertion.checks.empty())
      return;
    auto endOf = [](const ChecksToInsert &it) {
      return it.before == 0 ? UINT_MAX : it.before;
    };
    for (ChecksToInsert *other :
         byFirstPattern[insertion.checks.front()->wording.pattern]) {
      unsigned after = std::max(other->after, insertion.after);
      unsigned before = std::min(endOf(*other), endOf(insertion));
      if (after < before && !other->readers.test(call) &&
          isSameText(*other, insertion)) {
        other->after = after;
        other->before = before == UINT_MAX ? 0 : before;
        other->readers.set(call);
        return;
      }
    }
    insertion.readers.resize(calls.size());
    insertion.readers.set(call);
    ChecksToInsert &kept = insertions[insertions.size()] = std::move(insertion);
    byFirstPattern[kept.checks.front()->wording.pattern].push_back(&kept);
  }

  /// Chooses prefixes so that each call of `readers` reads exactly one, and no
  /// other call reads any. `preferred` are tried first, and then the prefixes
  /// with the most readers.
  std::optional<std::vector<StringRef>>
  cover(CallSet readers, ArrayRef<StringRef> preferred) const {
    for (StringRef prefix : preferred)
      if (readersOf.lookup(prefix) == readers)
        return std::vector{prefix};
    std::vector<StringRef> candidates;
    llvm::append_range(candidates, llvm::make_first_range(readersOf));
    llvm::stable_sort(candidates, [&](StringRef a, StringRef b) {
      return readersOf.find(a)->second.count() >
             readersOf.find(b)->second.count();
    });
    std::vector<StringRef> chosen;
    for (StringRef prefix : candidates) {
      const CallSet &own = readersOf.find(prefix)->second;
      if (own.test(readers))
        continue;
      readers.reset(own);
      chosen.push_back(prefix);
    }
    return readers.none() ? std::optional(chosen) : std::nullopt;
  }

  static Diagnostic needsPrefix(const TokenizedCheck &check,
                                ArrayRef<std::string> wanted) {
    std::string message = fmt::format(
        "cannot mend: the RUN lines that read this check now differ, and have "
        "no prefixes to split it under\n  {}{}: {}",
        check.directive.prefix, check.directive.suffix,
        printable(check.directive.pattern));
    for (const std::string &pattern : wanted)
      message += fmt::format("\n  some now have: {}", printable(pattern));
    return makeError(ErrorCode::CheckFails, check.line, "{}", message)
        .withHint("give those RUN lines prefixes of their own, and mend again");
  }

  Error replace(const TokenizedCheck &check, const WantedTexts &wishes) {
    DirectiveText old = wordingOf(check.directive);
    if (wishes.size() == 1 && wishes.begin()->first == old)
      return Error::success();
    std::vector<NewCheck> &checks = changes.replaced[check.line];
    std::vector<std::pair<int, NewCheck>> split;
    std::vector<std::string> patterns;
    const DirectiveText *edited = nullptr;
    bool covered = true;
    for (const auto &[wording, readers] : wishes) {
      if (wording != old)
        patterns.push_back(wording ? wording->pattern : "no such line");
      if (!wording)
        continue;
      if (wording != old && !edited)
        edited = &*wording;
      auto prefixes = wishes.size() == 1 ? std::vector{check.directive.prefix}
                                         : cover(readers, {});
      covered &= prefixes.has_value();
      for (StringRef prefix : prefixes.value_or(std::vector<StringRef>()))
        split.push_back({readersOf.lookup(prefix).find_first(),
                         {prefix, *wording, check.line, check.line}});
    }
    if (covered) {
      llvm::stable_sort(split, llvm::less_first());
      llvm::append_range(checks, llvm::make_second_range(split));
      return Error::success();
    }
    // If some RUN line needs this shared check removed or unchanged, fail and
    // ask for another prefix. Removing text from the check would pass for all
    // RUN lines, but weaken it for those whose output has not changed.
    if (wishes.contains(std::nullopt) || wishes.contains(old))
      return needsPrefix(check, patterns);
    if (!changes.conflict)
      changes.conflict = needsPrefix(check, patterns);
    checks.push_back({check.directive.prefix, *edited, check.line, check.line});
    return Error::success();
  }

  Error insert(const ChecksToInsert &insertion) {
    // A new `-NEXT` copies the prefix and layout of the check after it.
    unsigned neighbour = insertion.before ? insertion.before : insertion.after;
    // A new plain check or label is put right above the check that follows it,
    // and not below the one before.
    DirectiveKind kind = insertion.checks.front()->wording.kind;
    bool leads =
        insertion.after == 0 ||
        (insertion.before != 0 && (kind == DirectiveKind::Label ||
                                   (kind == DirectiveKind::Plain &&
                                    insertion.checks.front()->origin == 0)));
    // If no old check stays, the new ones start where the old ones did.
    unsigned before =
        neighbour != 0 ? insertion.before : checkAt.begin()->first;
    unsigned place = leads && before != 0 ? before - 1 : insertion.after;
    for (const PlannedMendedCheck *planned : insertion.checks) {
      unsigned model = planned->origin ? planned->origin : neighbour;
      if (model == 0)
        model = checkAt.begin()->first;
      const TokenizedCheck &check = *checkAt.at(model);
      std::vector<StringRef> preferred = {check.directive.prefix};
      if (insertion.after)
        preferred.push_back(checkAt.at(insertion.after)->directive.prefix);
      auto prefixes = cover(insertion.readers, preferred);
      if (!prefixes)
        return needsPrefix(check, planned->wording.pattern);
      for (StringRef prefix : *prefixes)
        changes.added[place].push_back(
            {prefix, planned->wording, model, planned->origin});
    }
    return Error::success();
  }

  ArrayRef<PlannedChecksOfFileCheckCall> calls;
  llvm::MapVector<StringRef, CallSet> readersOf;
  std::map<unsigned, const TokenizedCheck *> checkAt;
  std::map<unsigned, WantedTexts> wishesAt;
  std::map<size_t, ChecksToInsert> insertions;
  llvm::StringMap<std::vector<ChecksToInsert *>> byFirstPattern;
  LineChanges changes;
};

} // namespace

Expected<LineChanges> combine(ArrayRef<PlannedChecksOfFileCheckCall> calls) {
  return CheckPlanCombiner(calls).run();
}

} // namespace recheck::edits::mending
