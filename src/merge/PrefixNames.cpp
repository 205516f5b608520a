#include "recheck/merge/PrefixNames.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/lit/Directives.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace recheck::merge {
namespace {

constexpr size_t maxNameSize = 24;
/// Saying what the RUN lines are is worth so many more letters than saying what
/// they are not.
constexpr size_t negationPenalty = 8;

bool isNegative(StringRef name) { return name.starts_with("NO"); }

/// Whether a narrower prefix can build on `name`.
bool isDescriptive(StringRef name) {
  return !isNegative(name) && !name.contains("DEFAULT") &&
         !name.ends_with("-ETC") &&
         !consistsOf(name.rsplit('-').second, isDigit);
}

bool repeatsItself(StringRef name) {
  llvm::StringSet<> parts;
  return llvm::any_of(llvm::split(name, '-'), [&](StringRef part) {
    return !parts.insert(part).second;
  });
}

/// `X64-SSE` and `X64-AVX` make `X64-SSE-AVX`.
std::string hyphenate(StringRef first, StringRef second) {
  StringRef head = first.take_until([](char c) { return !llvm::isAlnum(c); });
  if (StringRef rest = second; rest.consume_front(head) && rest.size() > 1 &&
                               !llvm::isAlnum(rest.front()))
    second = rest.drop_front();
  return first.empty() ? second.str() : (first + "-" + second).str();
}

void addWord(StringRef name, const RunSet &runs,
             std::vector<NamedPrefix> &words) {
  auto known = llvm::find_if(
      words, [&](const NamedPrefix &word) { return word.name == name; });
  if (known == words.end())
    words.push_back({name.str(), runs});
  else
    known->runs |= runs;
}

/// `AVX512VL` has the stems `AVX512` and `AVX`.
void addStems(StringRef name, const RunSet &runs,
              std::vector<NamedPrefix> &words) {
  addWord(name, runs, words);
  for (size_t size = name.size(); size-- > 2;) {
    char last = name[size - 1];
    char next = name[size];
    if (llvm::isAlnum(last) &&
        (!llvm::isAlnum(next) || isDigit(last) != isDigit(next)))
      addWord(name.take_front(size), runs, words);
  }
}

} // namespace

bool isSoundPrefix(StringRef name) {
  return consistsOf(name, filecheck::isPrefixChar) && isAlpha(name.front()) &&
         !name.ends_with("-") && !filecheck::isReservedPrefix(name) &&
         !lit::endsInKeyword(name) && name != "NOTE";
}

PrefixNamer::PrefixNamer(ArrayRef<NamedPrefix> oldPrefixes,
                         ArrayRef<std::vector<std::string>> arguments,
                         std::string wholeName)
    : whole{std::move(wholeName), {}} {
  std::vector<NamedPrefix> options;
  for (auto [run, list] : llvm::enumerate(arguments)) {
    whole.runs.set(run);
    for (const std::string &word : wordsForOptions(list))
      addWord(word, RunSet().set(run), options);
  }
  std::erase_if(options, [&](const NamedPrefix &word) {
    return word.runs == whole.runs;
  });

  // `X64-AVX2` describes its RUN lines as `X64` and as `AVX2` too.
  for (const auto &[name, runs] : oldPrefixes)
    for (StringRef rest = name; !rest.empty();
         rest = rest.drop_while(llvm::isAlnum).substr(1))
      addStems(rest, runs, words);
  llvm::append_range(words, oldPrefixes);
  llvm::append_range(words, options);
  std::vector<NamedPrefix> stems;
  for (const auto &[name, runs] : options)
    if (!isNegative(name))
      addStems(name, runs, stems);
  llvm::append_range(words, stems);
  std::erase_if(words, [](const NamedPrefix &word) {
    return word.name == "CHECK" || word.name == "NO" || word.name.size() < 2 ||
           !isSoundPrefix(word.name);
  });
}

/// Empty unless some words, together, pick exactly `runs` out of `scope`.
std::string PrefixNamer::describe(const RunSet &runs,
                                  const RunSet &scope) const {
  std::vector<const NamedPrefix *> parts;
  for (RunSet rest = runs; rest.any(); rest &= ~parts.back()->runs) {
    const NamedPrefix *best = nullptr;
    size_t bestReach = 0;
    for (const NamedPrefix &word : words)
      if (RunSet reach = word.runs & scope;
          isSubset(reach, rest) && reach.count() > bestReach) {
        best = &word;
        bestReach = reach.count();
      }
    if (best == nullptr)
      return "";
    parts.push_back(best);
  }
  std::string name;
  for (size_t run = 0; run < runs.size(); ++run)
    for (const NamedPrefix *&part : parts)
      if (part != nullptr && runs[run] && part->runs[run])
        name = hyphenate(name, std::exchange(part, nullptr)->name);
  return name;
}

std::string PrefixNamer::nameFor(const RunSet &runs,
                                 ArrayRef<NamedPrefix> named,
                                 function_ref<bool(StringRef)> isFree) const {
  auto fits = [&](StringRef name) {
    return name.size() <= maxNameSize && isSoundPrefix(name) && isFree(name);
  };
  if (runs == whole.runs && fits(whole.name))
    return whole.name;
  for (const NamedPrefix &word : words)
    if (word.runs == runs && fits(word.name))
      return word.name;
  if (runs == whole.runs && fits("COMMON"))
    return "COMMON";

  // Else the shortest way to pick the RUN lines out of a wider set.
  std::vector<NamedPrefix> scopes{
      {whole.name == "CHECK" ? "" : whole.name, whole.runs}};
  for (const NamedPrefix &scope : llvm::concat<const NamedPrefix>(named, words))
    if (scope.runs != whole.runs && scope.runs != runs &&
        isSubset(runs, scope.runs) && isDescriptive(scope.name))
      scopes.push_back(scope);
  std::string best;
  size_t bestCost = SIZE_MAX;
  auto consider = [&](StringRef scope, StringRef description, size_t penalty) {
    std::string name = hyphenate(scope, description);
    if (!description.empty() && name.size() + penalty < bestCost &&
        !repeatsItself(name) && !StringRef(name).contains("-CHECK") &&
        fits(name)) {
      bestCost = name.size() + penalty;
      best = std::move(name);
    }
  };
  for (const NamedPrefix &scope : scopes) {
    consider(scope.name, describe(runs, scope.runs), 0);
    if (std::string others = describe(scope.runs & ~runs, scope.runs);
        !others.empty())
      consider(scope.name, isNegative(others) ? "DEFAULT" : "NO-" + others,
               negationPenalty);
  }
  // Else the start of a list that is too long.
  std::string list = describe(runs, whole.runs);
  for (StringRef start = list; best.empty() && start.contains('-');) {
    start = start.rsplit('-').first;
    consider(start, "ETC", 0);
  }
  for (unsigned number = 1; best.empty(); ++number)
    if (std::string name = whole.name + "-" + std::to_string(number);
        isFree(name))
      best = std::move(name);
  return best;
}

} // namespace recheck::merge
