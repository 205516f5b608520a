#include "recheck/merge/Vocabulary.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/lit/Directives.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <map>

namespace recheck::merge {
namespace {

constexpr size_t maxNameSize = 24;
constexpr size_t maxParts = 4;

enum Cost : unsigned { OfPeople, OfOptions, OfTwoWords, OfSpan };

void addWord(StringRef text, const RunSet &runs, Cost cost,
             PrefixPhrases &words) {
  auto known = std::ranges::find(words, text, &PartOfPrefixName::text);
  if (known == words.end())
    words.push_back({text.str(), runs, cost});
  else
    known->runs |= runs;
}

/// Adds `runs` to each family of `word`: `AVX512VL` is of the families `AVX512`
/// and `AVX`.
void addFamilies(StringRef word, const RunSet &runs, PrefixPhrases &families) {
  for (StringRef family :
       {"ARM", "AVX512", "AVX", "CORTEX", "DARWIN", "IOS", "MACOS", "MIPS64",
        "MIPS", "PPC64", "SSE", "THUMB", "ZNVER"})
    if ((word.starts_with(family) && word != "ARM64") ||
        (family == "SSE" && word == "SSSE3"))
      addWord(family, runs, OfOptions, families);
}

bool namesProcessorWithAvx(const OptionWords &words) {
  if ((!llvm::is_contained(words, "X64") &&
       !llvm::is_contained(words, "X86")) ||
      llvm::is_contained(words, "NO-AVX1"))
    return false;
  llvm::SmallVector<StringRef> features;
  for (StringRef word : words)
    for (const std::string &name : {word.lower(), "x86-64-" + word.lower()})
      if (llvm::X86::parseArchX86(name) != llvm::X86::CK_None)
        llvm::X86::getFeaturesForCPU(name, features);
  return llvm::any_of(features,
                      [](StringRef it) { return it.starts_with("avx"); });
}

/// Adds words for ranges, such as `GFX10PLUS`, `PRE-GFX10` and `GFX8TO10`, for
/// a family whose numbers are generations.
void addRanges(StringRef family, const PrefixPhrases &options,
               PrefixPhrases &ranges) {
  std::map<unsigned, RunSet> generations;
  for (const PartOfPrefixName &word : options)
    if (StringRef rest = word.text; rest.consume_front(family))
      if (unsigned number = 0;
          !rest.getAsInteger(10, number) && (family != "GFX" || number < 20))
        generations[number] |= word.runs;
  for (auto first = generations.begin(); first != generations.end(); ++first) {
    RunSet runs = first->second;
    for (auto last = std::next(first); last != generations.end(); ++last) {
      runs |= last->second;
      bool isOldest = first == generations.begin();
      if (std::next(last) == generations.end())
        ranges.push_back({fmt::format("{}{}PLUS", family, first->first), runs,
                          isOldest ? OfSpan : OfOptions});
      else if (last == std::next(first))
        ranges.push_back(
            {fmt::format("{}{}OR{}", family, first->first, last->first), runs,
             OfTwoWords});
      else if (isOldest)
        ranges.push_back(
            {fmt::format("PRE-{}{}", family, std::next(last)->first), runs,
             OfTwoWords});
      else
        ranges.push_back(
            {fmt::format("{}{}TO{}", family, first->first, last->first), runs,
             OfSpan});
    }
  }
}

/// If some RUN line has `-global-isel`, gives the word `SDAG` to the others.
std::vector<OptionWords> withImpliedWords(std::vector<OptionWords> runs) {
  auto has = [](const OptionWords &words) {
    return llvm::is_contained(words, "GISEL");
  };
  if (llvm::any_of(runs, has))
    for (OptionWords &words : runs)
      if (!has(words))
        words.emplace_back("SDAG");
  return runs;
}

/// Whether each part of the prefix `name` describes all its RUN lines, as in
/// `X64-AVX` but not in `NO-AVX`.
bool isConjunction(StringRef name) {
  return !containsAny(name, {"NO", "OR", "PRE", "BASE"});
}

/// Splits the test's prefixes into words for new names: `GFX9-SDAG` shows that
/// `GFX9` and `SDAG` both describe its RUN lines. If a word also comes from a
/// compiler option, it describes the RUN lines with that option instead, since
/// the prefix may be on only some of them.
PrefixPhrases partsOf(ArrayRef<PrefixWithRunLines> prefixes,
                      const PrefixPhrases &ofOptions) {
  PrefixPhrases parts;
  for (const auto &[name, runs] : prefixes) {
    llvm::SmallVector<StringRef> pieces;
    llvm::SplitString(isConjunction(name) ? StringRef(name) : "", pieces, "-_");
    for (StringRef piece : pieces)
      addWord(piece, runs, OfPeople, parts);
  }
  for (PartOfPrefixName &part : parts)
    if (auto same =
            std::ranges::find(ofOptions, part.text, &PartOfPrefixName::text);
        same != ofOptions.end())
      part.runs = same->runs;
  return parts;
}

} // namespace

bool isSoundPrefix(StringRef name) {
  return consistsOf(name, filecheck::isPrefixChar) && isAlpha(name.front()) &&
         !name.ends_with("-") && !filecheck::isReservedPrefix(name) &&
         !lit::endsInKeyword(name) && name != "NOTE";
}

bool isGoodName(StringRef name) {
  llvm::StringSet<> parts;
  return name.size() > 1 && name.size() <= maxNameSize &&
         name.count('-') < maxParts && isSoundPrefix(name) &&
         name.rtrim("0123456789") != "CHECK" && name != "ETC" &&
         !containsAny(name, {"DEFAULT", "-ETC", "-CHECK"}) &&
         llvm::all_of(
             llvm::split(name, '-'),
             [&](StringRef part) {
               return !consistsOf(part, isDigit) && parts.insert(part).second;
             });
}

size_t firstOf(const RunSet &runs) {
  size_t index = 0;
  while (!runs[index])
    ++index;
  return index;
}

bool PartOfPrefixName::isNegative() const {
  return startsWithAny(text, {"NO", "PRE"}) || StringRef(text).contains("-NO");
}

PrefixNameVocabulary::PrefixNameVocabulary(
    ArrayRef<PrefixWithRunLines> old, ArrayRef<CustomaryPrefixName> customary,
    ArrayRef<OptionWords> ofRuns)
    : runs(withImpliedWords(ofRuns)) {
  PrefixPhrases families;
  for (auto [index, list] : llvm::enumerate(runs)) {
    all.set(index);
    for (const std::string &word : list) {
      addWord(word, RunSet().set(index),
              word.starts_with("NO-") ? OfTwoWords : OfOptions, options);
      addFamilies(word, RunSet().set(index), families);
    }
  }
  // If `SSE` is among the words, give `AVX` to the RUN lines whose processor
  // has AVX. Otherwise they would be called `NO-SSE`, which is false.
  if (std::ranges::count(families, "SSE", &PartOfPrefixName::text) != 0 ||
      std::ranges::count(customary, "SSE", &CustomaryPrefixName::text) != 0)
    for (auto [index, list] : llvm::enumerate(runs))
      if (namesProcessorWithAvx(list))
        addWord("AVX", RunSet().set(index), OfOptions, families);
  llvm::append_range(options, families);
  PrefixPhrases ofOptions = options;
  for (StringRef family : {"AVX", "GFX", "PWR", "SM", "Z"})
    addRanges(family, options, ofOptions);

  for (const PrefixWithRunLines &prefix : old)
    oldPrefixes.push_back(prefix.runs);
  PrefixPhrases parts = partsOf(old, ofOptions);
  words = names = parts;
  for (const CustomaryPrefixName &name : customary) {
    if (name.runs == name.meant || arePlainAmong(name.runs, name.meant))
      names.push_back({name.text, name.runs, OfPeople});
    if (name.runs == name.meant && !StringRef(name.text).contains('-') &&
        std::ranges::count(ofOptions, name.runs, &PartOfPrefixName::runs) != 0)
      words.push_back(names.back());
  }
  // Among words of equal cost, prefer those whose option comes early in the
  // command.
  std::ranges::stable_sort(ofOptions, {}, [&](const PartOfPrefixName &word) {
    return std::pair(word.cost, positionOf(word, firstOf(word.runs)));
  });
  for (PrefixPhrases *list : {&names, &words}) {
    llvm::append_range(*list, ofOptions);
    std::erase_if(*list, [&](const PartOfPrefixName &word) {
      return word.runs == all ||
             (word.text.size() > 1 && !isGoodName(word.text));
    });
  }
  std::vector<RunSet> seen;
  std::erase_if(words, [&](const PartOfPrefixName &word) {
    seen.push_back(word.runs);
    return llvm::count(seen, word.runs) > 1;
  });
}

bool PrefixNameVocabulary::arePlainAmong(const RunSet &some,
                                         const RunSet &wider) const {
  RunSet others = wider & ~some;
  RunSet richerThanAny;
  for (size_t run = 0; run < runs.size(); ++run) {
    RunSet richer = others;
    for (const PartOfPrefixName &option : options)
      if (option.runs[run] && option.text != "SDAG")
        richer &= option.runs;
    if (some[run] && richer.none())
      return false;
    if (some[run])
      richerThanAny |= richer;
  }
  RunSet withExtras;
  for (const PartOfPrefixName &option : options)
    if ((option.runs & some).none())
      withExtras |= option.runs;
  return isSubset(others, richerThanAny & withExtras);
}

size_t PrefixNameVocabulary::positionOf(const PartOfPrefixName &word,
                                        size_t run) const {
  if (auto own = llvm::find(runs[run], word.text); own != runs[run].end())
    return own - runs[run].begin();
  return llvm::find_if(
             runs[run],
             [&](const std::string &text) {
               return isSubset(
                   std::ranges::find(options, text, &PartOfPrefixName::text)
                       ->runs,
                   word.runs);
             }) -
         runs[run].begin();
}

} // namespace recheck::merge
