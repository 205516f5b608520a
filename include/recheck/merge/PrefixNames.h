// Names for new prefixes, as a person would pick them.
#pragma once

#include "recheck/merge/Agreement.h"

#include <string>

namespace recheck::merge {

struct NamedPrefix {
  std::string name;
  RunSet runs;
};

/// Whether FileCheck and lit read `name` as a prefix and as nothing else.
bool isSoundPrefix(StringRef name);

/// What the options of a compiler's command could be called, best first:
/// `-mattr=+avx2` gives `AVX2`.
std::vector<std::string> wordsForOptions(ArrayRef<std::string> arguments);

class PrefixNamer {
public:
  /// `arguments` has those of each RUN line's compiler. `wholeName` is for the
  /// prefix that all of them share.
  PrefixNamer(ArrayRef<NamedPrefix> oldPrefixes,
              ArrayRef<std::vector<std::string>> arguments,
              std::string wholeName);

  /// `named` are the prefixes that have a name already.
  std::string nameFor(const RunSet &runs, ArrayRef<NamedPrefix> named,
                      function_ref<bool(StringRef)> isFree) const;

private:
  std::string describe(const RunSet &runs, const RunSet &scope) const;

  /// Each word with the RUN lines that it describes, best first.
  std::vector<NamedPrefix> words;
  NamedPrefix whole;
};

} // namespace recheck::merge
