#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace recheck::formats {

/// Looks for many words in one pass over a text.
class FirstMentionFinder {
public:
  /// Gives the word's number, which is the same each time it is added.
  size_t add(StringRef word);

  /// For each added word, by its number, the first line of `text` that has the
  /// word; empty if none does.
  std::vector<StringRef> linesIn(StringRef text) const;

private:
  using Node = uint32_t;
  static constexpr Node root = 0;

  static uint64_t edge(Node from, char c) {
    return (uint64_t{from} << 8U) | static_cast<uint8_t>(c);
  }

  /// A trie of the words, and the number of the word that ends at a node.
  llvm::DenseMap<uint64_t, Node> edges;
  llvm::DenseMap<Node, size_t> numbers;
};

} // namespace recheck::formats
