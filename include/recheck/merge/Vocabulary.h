// Collects the words, such as `AVX`, from which prefix names are built. They
// come from the RUN lines' options, the test's prefixes and nearby tests.
#pragma once

#include "recheck/merge/Agreement.h"

#include <string>

namespace recheck::merge {

struct PrefixWithRunLines {
  std::string name;
  RunSet runs;
};

/// The index of the first RUN line in `runs`. `runs` must not be empty.
size_t firstOf(const RunSet &runs);

/// Whether FileCheck and lit read `name` as a prefix and as nothing else.
bool isSoundPrefix(StringRef name);

/// Whether `name` is a sound prefix that is also short and says something, as
/// `CHECK-2` does not.
bool isGoodName(StringRef name);

/// What the options of a compiler's command could be called, in the order that
/// a name would have them: `-mattr=+avx2` gives `AVX2`.
using OptionWords = std::vector<std::string>;
OptionWords wordsForOptions(ArrayRef<std::string> arguments);

/// A RUN line of another test, with the prefixes that its author gave it.
struct RunLineOfNeighbourTest {
  OptionWords options;
  std::vector<std::string> prefixes;
};

/// A prefix name that neighbouring tests use, and the RUN lines that it fits.
struct CustomaryPrefixName {
  std::string text;
  /// The RUN lines of this test that resemble those which have the prefix in
  /// other tests.
  RunSet runs;
  /// All RUN lines of this test that have the options which the prefix stands
  /// for.
  RunSet meant;
};

/// The prefix names that the neighbouring `tests` give to RUN lines like some
/// of `runs`, the commonest first.
std::vector<CustomaryPrefixName>
findCustomaryNames(ArrayRef<OptionWords> runs,
                   ArrayRef<ArrayRef<RunLineOfNeighbourTest>> tests);

/// A word or several for a prefix, such as `AVX`, and the RUN lines that it
/// describes.
struct PartOfPrefixName {
  std::string text;
  RunSet runs;
  /// How unusual the name is: 0 if people have chosen it for such RUN lines,
  /// and more the less readily they would.
  unsigned cost = 0;

  bool isNegative() const;
};

using PrefixPhrases = std::vector<PartOfPrefixName>;

class PrefixNameVocabulary {
public:
  PrefixNameVocabulary(ArrayRef<PrefixWithRunLines> oldPrefixes,
                       ArrayRef<CustomaryPrefixName> customary,
                       ArrayRef<OptionWords> ofRuns);

  /// Whether each other RUN line of `wider` has the options of one of `runs`
  /// and some more, as `llc -mattr=+avx` has beside a plain `llc`.
  bool arePlainAmong(const RunSet &runs, const RunSet &wider) const;

  /// Where the option that `word` stands for comes in the command of `run`.
  size_t positionOf(const PartOfPrefixName &word, size_t run) const;

  RunSet all;
  std::vector<RunSet> oldPrefixes;
  /// Complete names for sets of RUN lines, the best first.
  PrefixPhrases names;
  /// For each set of RUN lines, the best single word from which to build longer
  /// names.
  PrefixPhrases words;

private:
  std::vector<OptionWords> runs;
  /// The words for the RUN lines' options, and for families of them such as
  /// `AVX`.
  PrefixPhrases options;
};

} // namespace recheck::merge
