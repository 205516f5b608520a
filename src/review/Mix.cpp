#include "Mix.h"

#include "recheck/support/Diff.h"

namespace recheck::review {
namespace {

using testfile::Document;

/// A line without an owner, such as a blank one, goes with the checks above it.
std::vector<Entry> entriesOf(const Document &document, const Document &named) {
  std::vector<Entry> entries;
  for (auto [line, twin] : llvm::zip_equal(document.lines(), named.lines())) {
    std::optional<StringRef> function;
    if (!twin.owner && StringRef(line.text).trim(" \t;#/").empty() &&
        !entries.empty())
      function = entries.back().function;
    else if (twin.owner && !twin.has(Owner::Role::Header) &&
             !twin.has(Owner::Role::Footer))
      function = twin.owner->unit.name;
    entries.push_back({&line, function});
  }
  return entries;
}

/// The lines of one function and prefix, with the blank ones below them.
struct Block {
  std::string key;
  ArrayRef<Entry> entries;
};

std::vector<Block> blocksOf(ArrayRef<Entry> entries) {
  std::vector<Block> blocks;
  StringRef prefix;
  for (const Entry &entry : entries) {
    if (entry.line->owner && !entry.line->owner->prefix.empty())
      prefix = entry.line->owner->prefix;
    // The `;.` above the globals has no prefix of its own.
    std::string key = entry.function ? entry.function->str() + "\n" : "";
    key += entry.function && !entry.function->empty() ? prefix : "";
    if (blocks.empty() || blocks.back().key != key)
      blocks.push_back({std::move(key), entry});
    else
      blocks.back().entries = {blocks.back().entries.begin(), &entry + 1};
  }
  return blocks;
}

/// The old lines, with those of the taken functions from the new.
class Mixer {
public:
  explicit Mixer(const Names &taken) : taken(taken) {}

  std::vector<Entry> mix(ArrayRef<Entry> olds, ArrayRef<Entry> news) {
    size_t next = 0;
    while (!news.empty()) {
      ArrayRef<Entry> added =
          news.take_while([](const Entry &it) { return it.line->isAdded(); });
      news = news.drop_front(added.size());
      size_t end = news.empty() ? olds.size() : news.front().line->number - 1;
      mixStretch(olds.slice(next, end - next), added);
      next = end;
      if (news.empty())
        break;
      const Entry &kept = news.consume_front();
      mixed.push_back(isTaken(kept) && isTaken(olds[next]) ? kept : olds[next]);
      ++next;
    }
    mixStretch(olds.drop_front(next), {});
    return std::move(mixed);
  }

private:
  bool isTaken(const Entry &entry) const {
    return entry.function && taken.contains(entry.function->str());
  }

  /// Between two lines of source there may be many functions, whose order must
  /// stay that of the output.
  void mixStretch(ArrayRef<Entry> removed, ArrayRef<Entry> added) {
    std::vector<Block> olds = blocksOf(removed);
    std::vector<Block> news = blocksOf(added);
    auto keysOf = [](ArrayRef<Block> blocks) {
      return llvm::to_vector_of<StringRef>(
          llvm::map_range(blocks, std::mem_fn(&Block::key)));
    };
    CommonItem next;
    auto addUpTo = [&](size_t oldEnd, size_t newEnd) {
      for (; next.oldIndex < oldEnd; ++next.oldIndex)
        if (!isTaken(olds[next.oldIndex].entries.front()))
          llvm::append_range(mixed, olds[next.oldIndex].entries);
      for (; next.newIndex < newEnd; ++next.newIndex)
        if (isTaken(news[next.newIndex].entries.front()))
          llvm::append_range(mixed, news[next.newIndex].entries);
    };
    for (auto [was, is] : commonSubsequence(keysOf(olds), keysOf(news))) {
      addUpTo(was, is);
      addUpTo(was + 1, is + 1);
    }
    addUpTo(olds.size(), news.size());
  }

  const Names &taken;
  std::vector<Entry> mixed;
};

} // namespace

std::vector<Entry> mixVersions(const engine::Proposal &whole,
                               const engine::Proposal &named,
                               const Names &taken) {
  return Mixer(taken).mix(entriesOf(whole.before(), named.before()),
                          entriesOf(whole.after(), named.after()));
}

} // namespace recheck::review
