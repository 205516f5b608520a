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
  return check.kind == filecheck::Kind::Dag ? 0 : 1;
}

/// Whether `after` is `before` with tokens left out: at its ends, or where it
/// has a new `{{.*}}`.
bool isCutDown(const ListedStatement &before, const ListedStatement &after) {
  constexpr StringLiteral anything = "{{.*}} ";
  std::string whole = " " + before.shape.text;
  std::string part = replaceAll(after.shape.text, "{{.+}} ", anything);
  // An instruction of assembly ends each operand with a comma.
  StringRef pieces = StringRef(part).rtrim(", ");
  bool hasNewWildcard =
      StringRef(part).count(anything) > StringRef(whole).count(anything);
  // A generated check has the whole line, so there the instruction got shorter.
  bool isFragment =
      !after.check->continues() && part.size() * 2 <= whole.size();
  if (!hasNewWildcard && !isFragment)
    return false;
  size_t at = 0;
  for (StringRef piece : llvm::split(pieces, anything.rtrim())) {
    if (piece = piece.trim(", "); piece.empty())
      continue;
    at = whole.find((" " + piece + " ").str(), at);
    if (at == std::string::npos)
      return false;
    at += piece.size();
  }
  return true;
}

} // namespace

const ListedStatement *findWeakenedCheck(const Listing &news,
                                         const Pairing &pairing) {
  for (auto [before, after, likeness] : pairing.pairs) {
    if (!before->isInstruction())
      continue;
    // After a label or a gap, the first instruction may be generated as plain.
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
