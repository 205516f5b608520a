#include "FirstMentionFinder.h"

#include "recheck/support/Text.h"

namespace recheck::formats {

size_t FirstMentionFinder::add(StringRef word) {
  Node node = root;
  for (char c : word)
    node = edges.try_emplace(edge(node, c), edges.size() + 1).first->second;
  return numbers.try_emplace(node, numbers.size()).first->second;
}

std::vector<StringRef> FirstMentionFinder::linesIn(StringRef text) const {
  std::vector<StringRef> lines(numbers.size());
  while (!text.empty()) {
    StringRef line = consumeLine(text);
    for (size_t start = 0; start < line.size(); ++start) {
      Node node = root;
      for (char c : line.drop_front(start)) {
        node = edges.lookup(edge(node, c));
        if (node == root)
          break;
        if (auto word = numbers.find(node);
            word != numbers.end() && lines[word->second].empty())
          lines[word->second] = line;
      }
    }
  }
  return lines;
}

} // namespace recheck::formats
