// A check is weakened if it was demoted, as from `-NEXT` to plain or from plain
// to `-DAG`, or cut down, as from a whole instruction to its opcode.
#include "Flags.h"

#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

/// How closely a check ties its match to the one before; more is stricter.
int strictnessOf(const Check &check) {
  if (check.continues())
    return 2;
  return check.kind == filecheck::DirectiveKind::Dag ? 0 : 1;
}

/// Whether `token`, which `rest` follows, is a regex that the old check `whole`
/// did not have. The regexes that LLVM's scripts always write, for shuffle
/// masks, offsets and constant pools, do not count.
bool isNewPattern(StringRef token, ArrayRef<StringRef> rest, StringRef whole) {
  return (token.starts_with("{{") || token == "<anew>") &&
         !whole.contains(token) &&
         !containsAny(token, {"#+", "LCPI", "[l|q]", "[sb]"}) &&
         (rest.empty() || rest.front() != "(");
}

/// Whether the check `after` is `before` with tokens left out: at least half of
/// them, or all its registers and values, or some that a new regex replaces.
bool isCutDown(const StatementReadFromChecks &before,
               const StatementReadFromChecks &after) {
  llvm::SmallVector<StringRef> olds;
  llvm::SmallVector<StringRef> news;
  llvm::SplitString(before.shape.text, olds, " ,");
  llvm::SplitString(after.shape.text, news, " ,");
  // Ignore `<anew>`, which marks a result that is captured a second time. MIR
  // may define a register twice, so that does not make the check weaker.
  if (!news.empty() && news.front() == "<anew>")
    news.erase(news.begin());
  bool hasNewPattern = false;
  ArrayRef<StringRef> unseen = olds;
  for (ArrayRef<StringRef> rest = news; !rest.empty();) {
    StringRef token = rest.consume_front();
    if (isNewPattern(token, rest, before.shape.text)) {
      hasNewPattern = true;
      continue;
    }
    unseen = unseen.drop_until([&](StringRef old) { return old == token; });
    if (unseen.empty())
      return false;
    unseen.consume_front();
  }
  bool isStart = news.size() < olds.size() &&
                 ArrayRef(olds).take_front(news.size()) == ArrayRef(news);
  // A check that keeps at most half of its words was cut down. That does not
  // hold for a `-NEXT` or `-SAME`, as generated checks are: those have the
  // whole line, so it is the instruction that got shorter.
  return hasNewPattern ||
         (!after.check->continues() && news.size() * 2 <= olds.size() &&
          !std::ranges::search(olds, news).empty()) ||
         (isStart && after.shape.operands.empty() &&
          !before.shape.operands.empty());
}

} // namespace

const StatementReadFromChecks *
findWeakenedCheck(const CodeReadFromChecks &news,
                  const StatementPairing &pairing) {
  for (auto [before, after, likeness] : pairing.pairs) {
    if (!before->isInstruction())
      continue;
    // A `-NEXT` that became a plain check is weaker only if it follows another
    // instruction. After a label or a gap, a generated check may well be plain.
    bool followsCode =
        after != news.statements.data() && (after - 1)->isInstruction();
    int strictness = strictnessOf(*after->check);
    if ((strictness < strictnessOf(*before->check) &&
         (followsCode || strictness == 0)) ||
        isCutDown(*before, *after))
      return after;
  }
  return nullptr;
}

} // namespace recheck::report
