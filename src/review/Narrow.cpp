// A function that is held back keeps its bytes and may fail anywhere, so no
// other can count on the variables that it defines. A generated check then
// defines them anew, which the next full update undoes. A hand-written one
// would stay weaker for good, so its function is held back too.
#include "Narrow.h"

#include "recheck/support/Diff.h"
#include "recheck/testfile/Conflicts.h"

namespace recheck::review {
namespace {

using engine::Proposal;
using filecheck::Piece;
using testfile::Check;
using testfile::Document;
using Names = std::set<std::string>;

/// A line, and the function that it comes and goes with.
struct Entry {
  const Line *line;
  std::optional<StringRef> function;
};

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

/// A use of a variable that may have no value, or an old one.
struct LooseUse {
  size_t index;
  size_t column;
  std::string name;

  auto operator<=>(const LooseUse &) const = default;
};

/// For each variable, its first definition, such as `[[META0:![0-9]+]]`.
llvm::StringMap<StringRef> definitionsIn(const Document &document) {
  llvm::StringMap<StringRef> definitions;
  for (const Check &check : document.checks())
    for (StringRef rest = check.literal ? "" : check.pattern; !rest.empty();)
      if (Piece piece = filecheck::consumePiece(rest);
          piece.type == Piece::Type::Definition)
        definitions.try_emplace(piece.name, piece.whole);
  return definitions;
}

/// The first such use of each variable, for one RUN line. A function that did
/// not change relies on those that are held back no more than it did.
void findLooseUses(const Document &document, ArrayRef<Entry> entries,
                   ArrayRef<std::string> prefixes, const Names &taken,
                   const Reasons &held, std::set<LooseUse> &uses) {
  llvm::StringMap<bool> isSure;
  for (const Check *check : document.checksOf(prefixes)) {
    std::string function = entries[check->index].function.value_or("").str();
    bool isHeld = held.contains(function);
    for (StringRef rest = check->literal ? "" : check->pattern;
         !rest.empty();) {
      Piece piece = filecheck::consumePiece(rest);
      if (piece.type == Piece::Type::Definition)
        isSure[piece.name] = !isHeld;
      if (piece.type != Piece::Type::Use || isHeld ||
          isSure.lookup(piece.name) ||
          (isSure.contains(piece.name) && !taken.contains(function)))
        continue;
      isSure[piece.name] = true;
      const char *start = document.lines()[check->index].text.data();
      uses.insert({check->index,
                   static_cast<size_t>(piece.whole.data() - start),
                   piece.name.str()});
    }
  }
}

/// Otherwise the RUN lines or the source change with the checks.
bool canBeSplit(const Proposal &whole) {
  std::vector<unsigned> numbers;
  for (const Line &line : whole.after().lines())
    if (!line.isAdded())
      numbers.push_back(line.number);
  return std::ranges::adjacent_find(numbers, std::greater_equal()) ==
             numbers.end() &&
         testfile::findConflicts(whole.file().bytes()).lines.empty() &&
         llvm::all_of(whole.runs, [](const engine::RunSummary &run) {
           return run.prefixes == run.oldPrefixes;
         });
}

/// Gives nothing if it had to move a function from `taken` to `held`.
std::optional<Lines> mixLines(const Proposal &whole, const Proposal &named,
                              Names &taken, Reasons &held) {
  std::vector<Entry> entries =
      Mixer(taken).mix(entriesOf(whole.before(), named.before()),
                       entriesOf(whole.after(), named.after()));
  Lines lines;
  for (const Entry &entry : entries)
    lines.push_back(*entry.line);
  Document document(lines);
  std::set<LooseUse> uses;
  for (const engine::RunSummary &run : named.runs)
    findLooseUses(document, entries, run.prefixes, taken, held, uses);

  llvm::StringMap<StringRef> definitions = definitionsIn(whole.after());
  bool isComplete = true;
  for (const auto &[index, column, name] : llvm::reverse(uses)) {
    // The others come from FileCheck's command line.
    StringRef definition = definitions.lookup(name);
    std::string function = entries[index].function.value_or("").str();
    if (definition.empty())
      continue;
    if (whole.generation) {
      std::string &text = lines[index].text;
      text.replace(column, text.find("]]", column) + 2 - column, definition);
    } else if (taken.erase(function) != 0) {
      held[function] = fmt::format(
          "it needs the variable '{}' from checks that are held back", name);
      isComplete = false;
    }
  }
  return isComplete ? std::optional(std::move(lines)) : std::nullopt;
}

} // namespace

Proposal narrow(const Proposal &whole, const Proposal &named, Names taken,
                Reasons &held) {
  if (!canBeSplit(whole))
    for (const std::string &function : std::exchange(taken, {}))
      held[function] = "this test can only be changed as a whole";
  std::optional<Lines> lines;
  while (!lines && !taken.empty())
    lines = mixLines(whole, named, taken, held);

  Proposal part = lines ? whole.endingIn(std::move(*lines))
                        : Proposal::unchanged(whole.file());
  if (part.generation)
    part.generation->narrowTo(
        [&](const UnitId &unit) { return taken.contains(unit.name); });
  part.remainder = {std::make_shared<const Proposal>(whole)};
  part.remainder->units.insert(llvm::make_first_range(held).begin(),
                               llvm::make_first_range(held).end());
  // A function that did not change may lack a variable, but FileCheck stops at
  // a label that fails, and would not see the functions below.
  for (const Check &check : named.before().checks())
    if (const std::string &function = check.owner->unit.name;
        held.contains(function) ||
        (!taken.contains(function) && check.kind != filecheck::Kind::Label))
      part.remainder->mayFail.insert(
          named.before().lines()[check.index].number);
  part.mustPass = true;
  return part;
}

} // namespace recheck::review
