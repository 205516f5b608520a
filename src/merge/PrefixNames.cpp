// Names the prefix for a set of RUN lines. A name is made of words that each
// describe some RUN lines. It may join two or three (`X64-AVX2`), make one
// exception (`RV32-NO-ZBB`), or offer two (`AVX1OR2`). A set that needs more
// than that has no descriptive name.

#include "recheck/merge/PrefixNames.h"

#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

#include <map>

namespace recheck::merge {
namespace {

/// The penalty for each way of building a prefix name from words, such as
/// `X64-AVX2` or `RV32-NO-ZBB`. It is added to the cost of the words.
enum NameConstructionCost : unsigned {
  Conjunction = 3,
  Plainness = 3,
  Siblings = 3,
  Exception = 5,
  Base = 8,
  Alternative = 9,
};
constexpr unsigned lettersPerCost = 6;
constexpr unsigned costPerPenalty = 4;

/// The letters of a word such as `GFX10`; empty if it has another form.
StringRef familyOf(StringRef word) {
  StringRef letters = consumeWhile(word, isAlpha);
  return consistsOf(word, isDigit) && word.size() < 3 ? letters : "";
}

std::string hyphenate(StringRef first, StringRef joint, StringRef second) {
  // Do not repeat a common stem: write `AVX512VL-NO-BW` for
  // `AVX512VL-NO-AVX512BW`, and `RV32-NO-ZBB` for `RV32-NO-RV32ZBB`.
  for (StringRef stem : {"AVX512", "RV32", "RV64"})
    if (first.contains(stem) && second.size() > stem.size() + 1)
      second.consume_front(stem);
  return fmt::format("{}{}{}{}", first, first.empty() ? "" : "-", joint,
                     second);
}

PartOfPrefixName either(const PartOfPrefixName &first,
                        const PartOfPrefixName &second) {
  PartOfPrefixName both{"", first.runs | second.runs, first.cost + second.cost};
  StringRef family = familyOf(first.text);
  if (!family.empty() && family == familyOf(second.text)) {
    both.text = first.text + "OR" + second.text.substr(family.size());
    both.cost += Siblings;
  } else if (first.text.size() == 2 && second.text.size() == 2 &&
             consistsOf(first.text + second.text, isAlpha)) {
    // Join two names of two letters directly, as AMDGPU's tests write `SICI`
    // for `SI` or `CI`.
    both.text = first.text + second.text;
  } else {
    both.text = hyphenate(first.text, "OR-", second.text);
    both.cost += Alternative;
  }
  return both;
}

} // namespace

/// The words, and conjunctions of words, that describe all of `runs` and
/// perhaps more. The first is the empty phrase, which is true of every RUN
/// line.
PrefixPhrases PrefixNamer::phrasesTrueOf(const RunSet &runs) const {
  PrefixPhrases words;
  for (const PartOfPrefixName &word : vocabulary.words)
    if (isSubset(runs, word.runs))
      words.push_back(word);
  std::ranges::stable_sort(words, {}, [&](const PartOfPrefixName &word) {
    return std::pair(word.text.starts_with("NO"),
                     vocabulary.positionOf(word, firstOf(runs)));
  });
  PrefixPhrases phrases{
      {wholeName == "CHECK" ? "" : wholeName, vocabulary.all}};
  for (const PartOfPrefixName &word : words) {
    for (size_t index = 1, count = phrases.size(); index < count; ++index)
      if (PartOfPrefixName start = phrases[index];
          !isSubset(start.runs, word.runs) &&
          !isSubset(word.runs, start.runs) && start.cost < 2 * Conjunction)
        phrases.push_back({hyphenate(start.text, "", word.text),
                           start.runs & word.runs,
                           start.cost + word.cost + Conjunction});
    phrases.push_back(word);
  }
  return phrases;
}

void PrefixNamer::addExceptions(const PartOfPrefixName &wider,
                                const RunSet &runs,
                                PrefixPhrases &names) const {
  if (vocabulary.arePlainAmong(runs, wider.runs)) {
    // The RUN lines without further options may take the wider name: `AVX2`
    // will do beside `AVX2-XOP`, unless both also share a prefix named `AVX2`.
    if (wider.runs != vocabulary.all && !wider.isNegative() &&
        !containsAny(wider.text, {"OR", "PLUS", "TO"})) {
      names.push_back({wider.text, runs, wider.cost + Plainness});
      for (const PartOfPrefixName &other : vocabulary.names)
        if (other.runs == wider.runs && other.text.starts_with(wider.text))
          names.push_back({other.text, runs, other.cost + Plainness});
    }
    names.push_back(
        {hyphenate(wider.text, "", "BASE"), runs, wider.cost + Base});
  }
  for (const PartOfPrefixName &word : vocabulary.words)
    if ((wider.runs & ~word.runs) == runs && !word.isNegative() &&
        !wider.isNegative() && !word.text.ends_with("PLUS"))
      names.push_back({hyphenate(wider.text, "NO-", word.text), runs,
                       wider.cost + word.cost + Exception -
                           (wider.runs == vocabulary.all ? 1 : 0)});
}

void PrefixNamer::addAlternatives(const PartOfPrefixName &wider,
                                  const RunSet &runs,
                                  PrefixPhrases &names) const {
  std::vector<const PartOfPrefixName *> parts;
  for (const PartOfPrefixName &word : vocabulary.words)
    if (RunSet part = word.runs & wider.runs;
        part.any() && part != runs && isSubset(part, runs) &&
        !word.text.starts_with("NO") && !StringRef(word.text).contains("OR") &&
        (wider.runs == vocabulary.all || !StringRef(word.text).contains('-')))
      parts.push_back(&word);
  for (const PartOfPrefixName *first : parts)
    for (const PartOfPrefixName *second : parts) {
      if (((first->runs | second->runs) & wider.runs) != runs ||
          firstOf(first->runs & runs) >= firstOf(second->runs & runs))
        continue;
      PartOfPrefixName both = either(*first, *second);
      if (wider.runs != vocabulary.all)
        both = {hyphenate(wider.text, "", both.text), runs,
                wider.cost + both.cost + Conjunction};
      names.push_back(std::move(both));
    }
}

const PrefixPhrases &PrefixNamer::namesFor(const RunSet &runs) const {
  auto [entry, isNew] = known.try_emplace(runs);
  PrefixPhrases &names = entry->second;
  if (!isNew)
    return names;
  if (runs == vocabulary.all)
    return names = {{wholeName}, {"COMMON"}, {"ALL"}};
  for (const PartOfPrefixName &name : vocabulary.names)
    if (name.runs == runs)
      names.push_back(name);
  for (const PartOfPrefixName &phrase : phrasesTrueOf(runs))
    if (phrase.runs == runs) {
      names.push_back(phrase);
      // Also offer `NAME-ALL`, in case `NAME` is already the prefix of just one
      // of these RUN lines.
      if (runs.count() > 1)
        names.push_back(
            {phrase.text + "-ALL", runs, phrase.cost + Conjunction});
    } else {
      addExceptions(phrase, runs, names);
      if (phrase.cost < Conjunction)
        addAlternatives(phrase, runs, names);
    }
  std::erase_if(names, [](const PartOfPrefixName &name) {
    return !isGoodName(name.text);
  });
  for (PartOfPrefixName &name : names)
    if (name.cost >= Conjunction)
      name.cost += name.text.size() / lettersPerCost;
  std::ranges::stable_sort(names, {}, &PartOfPrefixName::cost);
  return names;
}

std::optional<unsigned> PrefixNamer::namePenalty(const RunSet &runs) const {
  constexpr unsigned numberedNamePenalty = 4;
  if (llvm::is_contained(vocabulary.oldPrefixes, runs))
    return 0;
  if (const PrefixPhrases &names = namesFor(runs); !names.empty())
    return names.front().cost / costPerPenalty;
  return runs.count() == 1 ? std::optional(numberedNamePenalty) : std::nullopt;
}

std::vector<RunSet> PrefixNamer::describedSets() const {
  auto sets =
      llvm::map_range(vocabulary.words, std::mem_fn(&PartOfPrefixName::runs));
  return {sets.begin(), sets.end()};
}

std::vector<RunSet> PrefixNamer::divide(RunSet runs) const {
  std::vector<RunSet> scopes = describedSets();
  scopes.push_back(vocabulary.all);
  std::vector<RunSet> pieces;
  for (; runs.any(); runs &= ~pieces.back()) {
    RunSet &largest = pieces.emplace_back().set(firstOf(runs));
    for (const RunSet &scope : scopes)
      if (RunSet piece = runs & scope;
          piece.count() > largest.count() && namePenalty(piece))
        largest = piece;
  }
  return pieces;
}

std::vector<std::string>
PrefixNamer::name(ArrayRef<RunSet> sets,
                  function_ref<bool(StringRef)> isFree) const {
  // Offer the names in order of cost, so that each goes to the set of RUN lines
  // that it fits best.
  std::multimap<unsigned, std::pair<size_t, std::string>> offers;
  for (auto [index, runs] : llvm::enumerate(sets))
    for (const PartOfPrefixName &name : namesFor(runs))
      offers.insert({name.cost, {index, name.text}});
  // As a last resort, name a set of RUN lines after its first RUN line.
  constexpr unsigned ofAMember = 100;
  for (auto [index, runs] : llvm::enumerate(sets))
    for (const PartOfPrefixName &name : namesFor(RunSet().set(firstOf(runs))))
      offers.insert({name.cost + ofAMember, {index, name.text}});
  // Do not name a set of RUN lines `AVX` if it has only some of those that the
  // word describes, and the set of all of them gets a prefix too.
  std::erase_if(offers, [&](const auto &offer) {
    const auto &[index, text] = offer.second;
    return llvm::any_of(vocabulary.words, [&](const PartOfPrefixName &word) {
      return word.text == text && word.runs != sets[index] &&
             isSubset(sets[index], word.runs) &&
             llvm::is_contained(sets, word.runs);
    });
  });
  std::vector<std::string> names(sets.size());
  auto offer = [&](size_t index, const std::string &name) {
    if (names[index].empty() && !llvm::is_contained(names, name) &&
        isFree(name))
      names[index] = name;
  };
  for (const auto &[index, name] : llvm::make_second_range(offers))
    offer(index, name);
  // Number the sets that are still unnamed: no option tells them apart.
  for (auto [index, runs] : llvm::enumerate(sets))
    for (size_t number = firstOf(runs) + 1; names[index].empty(); ++number)
      offer(index, fmt::format("CONFIG{}", number));
  alignWords(names, isFree);
  return names;
}

/// Gives related prefix names the same order of words. Beside `GISEL-X86`,
/// `X86-SDAG` becomes `SDAG-X86`.
void PrefixNamer::alignWords(std::vector<std::string> &names,
                             function_ref<bool(StringRef)> isFree) const {
  auto runsOf = [&](StringRef text) {
    auto word =
        std::ranges::find(vocabulary.names, text, &PartOfPrefixName::text);
    return word == vocabulary.names.end() ? RunSet() : word->runs;
  };
  auto areRivals = [&](StringRef one, StringRef other) {
    return runsOf(one).any() && runsOf(other).any() &&
           (runsOf(one) & runsOf(other)).none();
  };
  std::vector<StringRef> settled;
  auto countAlike = [&](StringRef first, StringRef second) {
    return llvm::count_if(settled, [&](StringRef other) {
      auto [front, back] = other.split('-');
      return (front == first && areRivals(back, second)) ||
             (back == second && areRivals(front, first));
    });
  };
  // Go through the names that people have chosen first, so that new names
  // follow their order of words.
  auto order = llvm::to_vector(llvm::make_pointer_range(names));
  std::ranges::stable_partition(
      order, [&](const std::string *name) { return runsOf(*name).any(); });
  for (std::string &name : llvm::make_pointee_range(order)) {
    auto [front, back] = StringRef(name).split('-');
    std::string turned = fmt::format("{}-{}", back, front);
    if (runsOf(front).any() && runsOf(back).any() &&
        countAlike(back, front) > countAlike(front, back) &&
        isGoodName(turned) && !llvm::is_contained(names, turned) &&
        isFree(turned))
      name = turned;
    settled.emplace_back(name);
  }
}

} // namespace recheck::merge
