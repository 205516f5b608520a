#include "Pairing.h"

#include "recheck/support/Diff.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringExtras.h"

#include <deque>
#include <unordered_map>

namespace recheck::report {
namespace {

using Likeness = Pair::Likeness;
using Key = function_ref<uint64_t(const Statement &, const Listing &)>;

uint64_t hashOfTokens(const Statement &statement, const Listing &listing,
                      bool inAnyOrder) {
  llvm::SmallVector<StringRef> tokens;
  StringRef(statement.shape.text).split(tokens, ' ');
  for (const Operand &operand : statement.shape.operands)
    if (!operand.isHidden)
      tokens.emplace_back(listing.names[operand.name].spelling);
  if (inAnyOrder)
    llvm::sort(tokens);
  return llvm::hash_combine_range(tokens);
}

class Pairer {
public:
  Pairer(const Listing &olds, const Listing &news) : olds(olds), news(news) {}

  /// Among those that are still single. The ones that are paired already help
  /// to tell equal statements apart by their place.
  void pairBy(Likeness likeness, Key keyOf) {
    std::vector<uint64_t> from = olds.keys(keyOf);
    std::vector<uint64_t> to = news.keys(keyOf);
    for (auto [was, is] : commonSubsequence(asBytes(from), asBytes(to)))
      if (olds.isSingle(was) && news.isSingle(is))
        join(was, is, likeness);

    std::unordered_map<uint64_t, std::deque<size_t>> moved;
    for (size_t is = 0; is < to.size(); ++is)
      if (news.isSingle(is))
        moved[to[is]].push_back(is);
    for (size_t was = 0; was < from.size(); ++was)
      if (auto found = moved.find(from[was]); olds.isSingle(was) &&
                                              found != moved.end() &&
                                              !found->second.empty()) {
        join(was, found->second.front(), likeness);
        found->second.pop_front();
      }
  }

  Pairing finish() {
    std::ranges::sort(pairs, {}, &Pair::before);
    return {std::move(pairs), olds.singles(), news.singles()};
  }

private:
  struct Side {
    explicit Side(const Listing &listing) : listing(listing) {
      for (const Statement &statement : listing.statements)
        if (statement.role != Statement::Role::Remark)
          statements.push_back(&statement);
      pairNumbers.resize(statements.size());
    }

    bool isSingle(size_t index) const { return pairNumbers[index] == 0; }

    std::vector<uint64_t> keys(Key keyOf) const {
      std::vector<uint64_t> list = pairNumbers;
      for (auto [key, statement] : llvm::zip(list, statements))
        if (key == 0)
          key = keyOf(*statement, listing);
      return list;
    }

    std::vector<const Statement *> singles() const {
      std::vector<const Statement *> list;
      for (auto [index, statement] : llvm::enumerate(statements))
        if (isSingle(index))
          list.push_back(statement);
      return list;
    }

    const Listing &listing;
    std::vector<const Statement *> statements;
    /// From 1; 0 for a statement that has no partner.
    std::vector<uint64_t> pairNumbers;
  };

  static std::vector<StringRef> asBytes(const std::vector<uint64_t> &keys) {
    std::vector<StringRef> bytes;
    for (const uint64_t &key : keys)
      bytes.emplace_back(reinterpret_cast<const char *>(&key), sizeof key);
    return bytes;
  }

  void join(size_t was, size_t is, Likeness likeness) {
    pairs.push_back({olds.statements[was], news.statements[is], likeness});
    olds.pairNumbers[was] = news.pairNumbers[is] = pairs.size();
  }

  Side olds;
  Side news;
  std::vector<Pair> pairs;
};

} // namespace

Pairing pairStatements(const Listing &olds, const Listing &news) {
  using S = const Statement &;
  using L = const Listing &;
  Pairer pairer(olds, news);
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
    // On PowerPC, a number that moves may name a register of another bank.
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(statement.text, words, " ,");
    llvm::sort(words);
    return llvm::hash_combine_range(words);
  });
  pairer.pairBy(Likeness::Shape, [](S statement, L) -> uint64_t {
    return llvm::hash_value(statement.shape.text);
  });
  pairer.pairBy(Likeness::Opcode, [](S statement, L) -> uint64_t {
    // A `movl` that loads is more like another that does.
    return llvm::hash_combine(
        statement.opcode.empty() ? StringRef(statement.text).split(' ').first
                                 : StringRef(statement.opcode),
        statement.traits & (Loads | Stores | Spills), statement.callee);
  });
  pairer.pairBy(Likeness::Opcode, [](S statement, L) -> uint64_t {
    // The ordering of an atomic may be a part of its opcode.
    if (statement.has(Atomic))
      return 0;
    return llvm::hash_value(statement.isInstruction() ? statement.opcode
                                                      : statement.text);
  });
  return pairer.finish();
}

} // namespace recheck::report
