// Half of the mutations take whole lines and words. libFuzzer's own change a
// few bytes, which rarely gives a scanner an odd but plausible text.

#include "recheck/support/Text.h"

#include <array>
#include <random>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t limit);

namespace recheck {
namespace {

/// Those that open or close something, and numbers at the ends of their types.
constexpr auto oddWords = std::to_array<StringRef>({"",
                                                    "\"",
                                                    "(",
                                                    ")",
                                                    "{",
                                                    "}",
                                                    "[[",
                                                    "]]",
                                                    "{{",
                                                    "}}",
                                                    "<",
                                                    ">",
                                                    "\\",
                                                    "\r",
                                                    "\t",
                                                    "\n",
                                                    "/*",
                                                    "0",
                                                    "-1",
                                                    "2147483647",
                                                    "4294967295",
                                                    "9223372036854775807",
                                                    "18446744073709551615"});

class Mutator {
public:
  Mutator(StringRef text, unsigned seed) : text(text), random(seed) {}

  std::string mutate() {
    switch (below(8)) {
    case 0:
      return replace(someLine(), "");
    case 1: {
      StringRef place = someLine().take_front(0);
      return replace(place, someLine());
    }
    case 2: {
      StringRef line = someLine();
      return replace(line.substr(below(line.size())), "\n");
    }
    case 3: {
      // A name must change in the source and in the output alike.
      StringRef word = someWord();
      return replaceAll(text, word, otherWord());
    }
    case 4: {
      StringRef place = someWord().take_front(0);
      return replace(place, otherWord());
    }
    default:
      StringRef word = someWord();
      return replace(word, otherWord());
    }
  }

private:
  size_t below(size_t limit) { return random() % limit; }

  /// With its line feed.
  StringRef someLine() {
    size_t at = below(text.size());
    return text.slice(text.rfind('\n', at) + 1,
                      std::min(text.find('\n', at), text.size()) + 1);
  }

  /// Or one other character.
  StringRef someWord() {
    size_t at = below(text.size());
    if (!isWordChar(text[at]))
      return text.substr(at, 1);
    while (at > 0 && isWordChar(text[at - 1]))
      --at;
    return text.substr(at).take_while(isWordChar);
  }

  StringRef otherWord() {
    return below(2) == 0 ? someWord() : oddWords[below(oddWords.size())];
  }

  std::string replace(StringRef part, StringRef other) const {
    return (text.take_front(part.begin() - text.begin()) + other +
            text.substr(part.end() - text.begin()))
        .str();
  }

  StringRef text;
  std::mt19937 random;
};

} // namespace
} // namespace recheck

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t limit,
                                          unsigned seed) {
  if (size != 0 && seed % 2 == 0)
    if (std::string text = recheck::Mutator({data, size}, seed).mutate();
        !text.empty())
      return text.copy(data, limit);
  return LLVMFuzzerMutate(data, size, limit);
}
