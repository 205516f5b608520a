// The words that people have for sets of RUN lines.
#pragma once

#include "recheck/merge/Agreement.h"

#include <string>

namespace recheck::merge {

struct NamedPrefix {
  std::string name;
  RunSet runs;
};

/// `runs` must not be empty.
size_t firstOf(const RunSet &runs);

/// Whether FileCheck and lit read `name` as a prefix and as nothing else.
bool isSoundPrefix(StringRef name);

/// Whether it is also short, and says something, as `CHECK-2` does not.
bool isGoodName(StringRef name);

/// What the options of a compiler's command could be called, in the order that
/// a name would have them: `-mattr=+avx2` gives `AVX2`.
using OptionWords = std::vector<std::string>;
OptionWords wordsForOptions(ArrayRef<std::string> arguments);

/// A RUN line of another test, with the prefixes that its author gave it.
struct NeighbourRun {
  OptionWords options;
  std::vector<std::string> prefixes;
};

struct CustomaryName {
  std::string text;
  /// The RUN lines whose likes have it.
  RunSet runs;
  /// All that have the options which it stands for.
  RunSet meant;
};

/// What the authors of `tests` would call some of `runs`, the commonest first.
std::vector<CustomaryName>
findCustomaryNames(ArrayRef<OptionWords> runs,
                   ArrayRef<ArrayRef<NeighbourRun>> tests);

/// A word, or several, and the RUN lines that it is true of.
struct Phrase {
  std::string text;
  RunSet runs;
  /// 0 if people have chosen it, and more the less readily they would.
  unsigned cost = 0;

  bool isNegative() const;
};

using Phrases = std::vector<Phrase>;

class Vocabulary {
public:
  Vocabulary(ArrayRef<NamedPrefix> oldPrefixes,
             ArrayRef<CustomaryName> customary, ArrayRef<OptionWords> ofRuns);

  /// Whether the other RUN lines of `wider` only add options to those of
  /// `runs`.
  bool arePlainAmong(const RunSet &runs, const RunSet &wider) const;

  /// Where the option that `word` stands for comes in the command of `run`.
  size_t positionOf(const Phrase &word, size_t run) const;

  RunSet all;
  std::vector<RunSet> oldPrefixes;
  /// Each is a name for its RUN lines. The best come first.
  Phrases names;
  /// For each set that has one, the best word to build longer names from.
  Phrases words;

private:
  std::vector<OptionWords> runs;
  /// With their families, such as `AVX`.
  Phrases options;
};

} // namespace recheck::merge
