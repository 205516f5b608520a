// Names for new prefixes, as a person would pick them.
#pragma once

#include "recheck/merge/Vocabulary.h"

#include <optional>
#include <unordered_map>

namespace recheck::merge {

/// Makes up prefix names, such as `X64-AVX2`, for sets of RUN lines. Not for
/// use by several threads at once.
class PrefixNamer {
public:
  /// `wholeName` is for the prefix that all RUN lines share.
  PrefixNamer(PrefixNameVocabulary vocabulary, std::string wholeName)
      : vocabulary(std::move(vocabulary)), wholeName(std::move(wholeName)) {}

  /// How clumsy the best name for `runs` is: 0 for one plain word such as
  /// `AVX`, and more for a name such as `NO-AVX-OR-SSE`. Nothing if no name
  /// says what they have in common. A single RUN line always has a name.
  std::optional<unsigned> namePenalty(const RunSet &runs) const;

  /// The sets of RUN lines that a single word, such as `AVX`, describes.
  std::vector<RunSet> describedSets() const;

  /// Cuts `runs` into few sets that each have a name.
  std::vector<RunSet> divide(RunSet runs) const;

  /// Gives each set of RUN lines a prefix name of its own.
  std::vector<std::string> name(ArrayRef<RunSet> sets,
                                function_ref<bool(StringRef)> isFree) const;

private:
  /// The possible names for a set of RUN lines, the best first.
  const PrefixPhrases &namesFor(const RunSet &runs) const;
  PrefixPhrases phrasesTrueOf(const RunSet &runs) const;
  void addExceptions(const PartOfPrefixName &wider, const RunSet &runs,
                     PrefixPhrases &names) const;
  void addAlternatives(const PartOfPrefixName &wider, const RunSet &runs,
                       PrefixPhrases &names) const;
  void alignWords(std::vector<std::string> &names,
                  function_ref<bool(StringRef)> isFree) const;

  PrefixNameVocabulary vocabulary;
  std::string wholeName;
  mutable std::unordered_map<RunSet, PrefixPhrases> known;
};

} // namespace recheck::merge
