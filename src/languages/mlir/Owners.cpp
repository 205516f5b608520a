#include "Owners.h"

#include "recheck/languages/mlir/ParsedSource.h"
#include "recheck/support/Text.h"

namespace recheck::languages::mlir {
namespace {

using filecheck::DirectiveKind;
using testfile::Check;

/// Whether `pattern` checks the definition of an alias, as in
/// `#[[$MAP:.+]] = affine_map<...>` or `[[MAP:#.*]] = ...`.
bool checksAlias(StringRef pattern) {
  if (!aliasDefinedBy(pattern).empty())
    return true;
  bool hasSigil = pattern.consume_front("#") || pattern.consume_front("!");
  if (!startsWithAny(pattern, {"[[", "{{"}))
    return false;
  filecheck::PatternPiece piece = filecheck::consumePiece(pattern);
  return pattern.ltrim().starts_with("=") &&
         (hasSigil || startsWithAny(piece.body, {"#", "!"}) ||
          pattern.ltrim("= ").starts_with("affine_"));
}

std::string symbolMatchedBy(StringRef pattern) {
  return decodeSymbol(filecheck::unescape(pattern));
}

class MlirCheckOwnerFinder {
public:
  MlirCheckOwnerFinder(ArrayRef<Line> lines, StringRef path, bool isGenerated)
      : lines(lines), source(lines, path), isGenerated(isGenerated),
        below(source.definitions()) {}

  /// The function or other top-level operation that `check` belongs to; empty
  /// if there is none. The checks must be passed in the order of the file.
  StringRef unitOf(const Check &check) {
    moveTo(check.index);
    if (std::string name = nameOpenedBy(check); !name.empty())
      open(name, check.prefix);
    else if (check.kind == DirectiveKind::Label)
      current.clear();
    else if (!isGenerated && !isOpened && isAtDefinition(check.index))
      current = below.front().unit;
    return current;
  }

private:
  /// Counts the operations of one name in a `// -----` chunk, and notes where
  /// and under which prefixes the latest of them has checks.
  struct Count {
    unsigned ordinal = 0;
    size_t stretch = 0;
    PrefixSet prefixes;
  };

  bool isComment(size_t index) const {
    return startsWithAny(StringRef(lines[index].text).ltrim(), {"//", ";"}) ||
           lines[index].owner;
  }

  void moveTo(size_t index) {
    followsCheck = index == next && next != 0;
    for (; next < index; ++next)
      stretch += isComment(next) ? 0 : 1;
    ++next;
    if (index >= endOfComments)
      for (endOfComments = index;
           endOfComments < lines.size() && isComment(endOfComments);)
        ++endOfComments;
    while (index > source.chunks()[chunk].end) {
      ++chunk;
      counts.clear();
      current.clear();
      sawOperation = false;
    }
    for (; !below.empty() && below.front().lastLine() < index;
         below.consume_front())
      isOpened = false;
  }

  /// Whether the line at `index` is inside the next definition, or among the
  /// comments right above it.
  bool isAtDefinition(size_t index) const {
    return !below.empty() && below.front().chunk == chunk &&
           below.front().firstLine() <= std::max(index, endOfComments);
  }

  /// The symbol that `word` in a label stands for; empty if there is none.
  /// People shorten `func.func @add_two(` to `add_two`, or even to `@add`.
  StringRef symbolLike(StringRef word) const {
    if (word.empty() || !source.definitionsOf(word).empty())
      return word;
    if (below.empty() ||
        below.front().item->sort != MlirTopLevelItem::Sort::Symbol)
      return "";
    StringRef next = below.front().item->name;
    return next.contains(word) ? next : "";
  }

  std::string symbolOfLabel(StringRef pattern) const {
    std::string symbol = symbolMatchedBy(firstSymbolIn(pattern));
    if (!symbol.empty())
      return isGenerated || symbolLike(symbol).empty()
                 ? symbol
                 : symbolLike(symbol).str();
    StringRef words = pattern.split('(').first.rtrim(": ");
    return symbolLike(words.substr(words.rfind(' ') + 1)).str();
  }

  /// The name of the item whose checks start with `check`, if any do.
  std::string nameOpenedBy(const Check &check) const {
    // For a label of LLVM IR, keep the function name that the IR format has
    // already read from it. That name may contain a regex.
    if (check.kind == DirectiveKind::Label &&
        check.pattern.starts_with("define "))
      return filecheck::unescape(check.owner->unit.name);
    if (check.kind == DirectiveKind::Label)
      return symbolOfLabel(check.pattern);
    if (check.kind == DirectiveKind::Not || check.kind == DirectiveKind::Same)
      return "";
    if (checksAlias(check.pattern))
      return sawOperation && (isGenerated || check.pattern.contains("loc("))
                 ? trailingAliases.str()
                 : leadingAliases.str();
    if (isGenerated)
      return check.kind == DirectiveKind::Plain &&
                     (!followsCheck || isInAliases())
                 ? nameOfOperations(check.pattern).str()
                 : "";
    MlirOperationHead head = readHead(check.pattern);
    std::string symbol = symbolMatchedBy(head.symbol);
    if (head.mnemonic() == "func" || head.isModule() ||
        (!below.empty() && symbol == below.front().item->name))
      return symbol;
    return "";
  }

  bool isInAliases() const {
    return StringRef(current).starts_with(leadingAliases);
  }

  /// Starts the checks of the operation called `name` under `prefix`. The
  /// blocks of several prefixes for one operation are adjacent, so a repeated
  /// prefix means the next operation of that name.
  void open(StringRef name, StringRef prefix) {
    bool isAliases = name == leadingAliases || name == trailingAliases;
    auto [entry, isNew] = counts.try_emplace(name);
    Count &count = entry->second;
    if (!isNew && !isAliases &&
        (count.prefixes.contains(prefix) ||
         (isGenerated && count.stretch != stretch))) {
      ++count.ordinal;
      count.prefixes.clear();
    }
    count.stretch = stretch;
    count.prefixes.insert(prefix);
    current = source.unitName(name, chunk, count.ordinal);
    isOpened = !isAliases;
    sawOperation |= !isAliases;
  }

  ArrayRef<Line> lines;
  ParsedMlirSource source;
  bool isGenerated;

  /// The line after the latest check.
  size_t next = 0;
  bool followsCheck = false;
  /// Counts the lines so far that are no comments. Two checks with the same
  /// count are in one unbroken run of comments.
  size_t stretch = 0;
  size_t endOfComments = 0;
  size_t chunk = 0;
  /// The definitions in the source that enclose the latest check or come after
  /// it.
  ArrayRef<ParsedMlirSource::Definition> below;

  llvm::StringMap<Count> counts;
  std::string current;
  /// A check such as a `-LABEL` has named the current operation since the last
  /// definition in the source ended.
  bool isOpened = false;
  bool sawOperation = false;
};

} // namespace

void assignUnits(llvm::MutableArrayRef<Line> lines, StringRef path,
                 bool isGenerated) {
  using Role = LineOwner::Role;
  MlirCheckOwnerFinder finder(lines, path, isGenerated);
  std::shared_ptr<const LineOwner> previous;
  // Read the checks from a copy of the lines, since each `Check` points into a
  // `LineOwner` that this loop replaces.
  Lines unrefined(lines.begin(), lines.end());
  for (const Check &check : testfile::findChecks(unrefined)) {
    // Leave the footer, and the checks of globals and attributes in translated
    // LLVM IR, with the owners that they have.
    if (check.owner->role == Role::Footer ||
        check.owner->role == Role::Globals ||
        check.pattern.starts_with("Function Attrs:"))
      continue;
    StringRef unit = finder.unitOf(check);
    LineOwner owner{unit.empty() ? Role::Loose : Role::Unit,
                    {check.owner->unit.part, unit.str()},
                    check.owner->prefix};
    if (!previous || *previous != owner)
      previous = std::make_shared<const LineOwner>(owner);
    lines[check.index].owner = previous;

    size_t after = check.index + 1;
    StringRef marker = StringRef(lines[check.index].text).ltrim();
    if (after == lines.size() ||
        StringRef(lines[after].text).trim() != marker.take_while(llvm::isPunct))
      continue;
    owner.prefix.clear();
    lines[after].owner =
        unit.empty() ? nullptr : std::make_shared<const LineOwner>(owner);
  }
}

} // namespace recheck::languages::mlir
