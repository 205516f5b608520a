// Names for new prefixes, as a person would pick them.
#pragma once

#include "recheck/merge/Vocabulary.h"

#include <optional>
#include <unordered_map>

namespace recheck::merge {

/// Not for use by several threads at once.
class PrefixNamer {
public:
  /// `wholeName` is for the prefix that all RUN lines share.
  PrefixNamer(Vocabulary vocabulary, std::string wholeName)
      : vocabulary(std::move(vocabulary)), wholeName(std::move(wholeName)) {}

  /// 0 for one plain word, and more for each turn that the best name needs.
  /// Nothing if no name says what `runs` have in common. A single RUN line
  /// always has one.
  std::optional<unsigned> namePenalty(const RunSet &runs) const;

  /// The sets that one word describes.
  std::vector<RunSet> describedSets() const;

  /// Cuts `runs` into few sets that each have a name.
  std::vector<RunSet> divide(RunSet runs) const;

  /// A different name for each.
  std::vector<std::string> name(ArrayRef<RunSet> sets,
                                function_ref<bool(StringRef)> isFree) const;

private:
  /// The best first.
  const Phrases &namesFor(const RunSet &runs) const;
  Phrases phrasesTrueOf(const RunSet &runs) const;
  void addExceptions(const Phrase &wider, const RunSet &runs,
                     Phrases &names) const;
  void addAlternatives(const Phrase &wider, const RunSet &runs,
                       Phrases &names) const;
  void alignWords(std::vector<std::string> &names,
                  function_ref<bool(StringRef)> isFree) const;

  Vocabulary vocabulary;
  std::string wholeName;
  mutable std::unordered_map<RunSet, Phrases> known;
};

} // namespace recheck::merge
