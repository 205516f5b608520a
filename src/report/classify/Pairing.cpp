#include "Pairing.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringExtras.h"

#include <deque>
#include <unordered_map>

namespace recheck::report {
namespace {

using Likeness = StatementPair::Likeness;
using Key = function_ref<uint64_t(const StatementReadFromChecks &,
                                  const CodeReadFromChecks &)>;

uint64_t hashOfTokens(const StatementReadFromChecks &statement,
                      const CodeReadFromChecks &listing, bool inAnyOrder) {
  llvm::SmallVector<StringRef> tokens;
  StringRef(statement.shape.text).split(tokens, ' ');
  for (const Operand &operand : statement.shape.operands)
    if (!operand.isHidden)
      tokens.emplace_back(listing.names[operand.name].spelling);
  if (inAnyOrder)
    llvm::sort(tokens);
  return llvm::hash_combine_range(tokens);
}

std::vector<const StatementReadFromChecks *>
withoutRemarks(const CodeReadFromChecks &listing) {
  std::vector<const StatementReadFromChecks *> statements;
  for (const StatementReadFromChecks &statement : listing.statements)
    if (statement.role != StatementReadFromChecks::StatementKind::Remark)
      statements.push_back(&statement);
  return statements;
}

class StatementPairer {
public:
  StatementPairer(const CodeReadFromChecks &before,
                  const CodeReadFromChecks &after)
      : before(before), after(after), olds(withoutRemarks(before)),
        news(withoutRemarks(after)), matcher(olds.size(), news.size()) {}

  /// Pairs statements with equal keys: those that kept their order, and then
  /// those that moved.
  void pairBy(Likeness likeness, Key keyOf) {
    auto oldKey = [&](size_t was) {
      return llvm::utohexstr(keyOf(*olds[was], before));
    };
    auto newKey = [&](size_t is) {
      return llvm::utohexstr(keyOf(*news[is], after));
    };
    auto join = [&](size_t was, size_t is) {
      matcher.pair(was, is);
      result.pairs.push_back({olds[was], news[is], likeness});
    };
    for (auto [was, is] : matcher.findInOrder(oldKey, newKey))
      join(was, is);
    std::unordered_map<uint64_t, std::deque<size_t>> moved;
    for (size_t is = 0; is < news.size(); ++is)
      if (matcher.partnerOfNew(is) == MultiPassItemPairer::unpaired)
        moved[keyOf(*news[is], after)].push_back(is);
    for (size_t was = 0; was < olds.size(); ++was)
      if (matcher.partnerOfOld(was) == MultiPassItemPairer::unpaired)
        if (auto found = moved.find(keyOf(*olds[was], before));
            found != moved.end() && !found->second.empty()) {
          join(was, found->second.front());
          found->second.pop_front();
        }
  }

  StatementPairing finish() {
    std::ranges::sort(result.pairs, {}, &StatementPair::before);
    for (auto [was, statement] : llvm::enumerate(olds))
      if (matcher.partnerOfOld(was) == MultiPassItemPairer::unpaired)
        result.removed.push_back(statement);
    for (auto [is, statement] : llvm::enumerate(news))
      if (matcher.partnerOfNew(is) == MultiPassItemPairer::unpaired)
        result.added.push_back(statement);
    return std::move(result);
  }

private:
  const CodeReadFromChecks &before;
  const CodeReadFromChecks &after;
  std::vector<const StatementReadFromChecks *> olds;
  std::vector<const StatementReadFromChecks *> news;
  MultiPassItemPairer matcher;
  StatementPairing result;
};

} // namespace

StatementPairing pairStatements(const CodeReadFromChecks &olds,
                                const CodeReadFromChecks &news) {
  using S = const StatementReadFromChecks &;
  using L = const CodeReadFromChecks &;
  StatementPairer pairer(olds, news);
  pairer.pairBy(Likeness::Same, [](S statement, L) { return statement.value; });
  pairer.pairBy(Likeness::Swapped,
                [](S statement, L) { return statement.unorderedValue; });
  pairer.pairBy(Likeness::Same, [](S statement, L listing) {
    return hashOfTokens(statement, listing, /*inAnyOrder=*/false);
  });
  pairer.pairBy(Likeness::Swapped, [](S statement, L listing) {
    return hashOfTokens(statement, listing, /*inAnyOrder=*/true);
  });
  pairer.pairBy(Likeness::Swapped, [](S statement, L) -> uint64_t {
    // Pair instructions with the same words in any order, by their raw text.
    // PowerPC writes registers as bare numbers, so a number that moves to
    // another operand may be read as a register of another bank.
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(statement.text, words, " ,");
    llvm::sort(words);
    return llvm::hash_combine_range(words);
  });
  pairer.pairBy(Likeness::Shape, [](S statement, L) -> uint64_t {
    return llvm::hash_value(statement.shape.text);
  });
  pairer.pairBy(Likeness::Opcode, [](S statement, L) -> uint64_t {
    // Pair instructions that are the same except for their constants.
    std::string form = statement.shape.text;
    std::erase_if(form, isDigit);
    return llvm::hash_value(statement.isInstruction() ? form : statement.text);
  });
  pairer.pairBy(Likeness::Opcode, [](S statement, L) -> uint64_t {
    // Pair by opcode and by effect on memory, so that a `movl` that loads is
    // paired with another that loads.
    return llvm::hash_combine(
        statement.opcode.empty() ? StringRef(statement.text).split(' ').first
                                 : StringRef(statement.opcode),
        statement.traits & (Loads | Stores | Spills), statement.callee);
  });
  pairer.pairBy(Likeness::Opcode, [](S statement, L) -> uint64_t {
    // Pair the rest by opcode alone. Any two atomics may be paired, since a
    // change of memory ordering can change the opcode.
    if (statement.has(Atomic))
      return 0;
    return llvm::hash_value(statement.isInstruction() ? statement.opcode
                                                      : statement.text);
  });
  return pairer.finish();
}

} // namespace recheck::report
