// Git cuts such a conflict wherever the two functions happen to share a line,
// as their closing brace. So this compares the whole sides, by their top-level
// items. It goes by looks; the compiler and the gate judge the result.

#include "AppendedFunctions.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace recheck::edits {
namespace {

enum class Syntax { IR, MIR, Braces };

/// A function, a declaration or the like, with the comments above it.
struct Item {
  /// Indices of lines.
  size_t begin = 0;
  size_t firstCode = 0;
  size_t end = 0;
  /// Without comments and blank lines.
  std::string code;
  /// Empty unless it is a function.
  std::string function;
  bool hasRunLine = false;

  /// What it defines: two items with one head cannot both stay.
  StringRef head() const {
    if (!function.empty())
      return function;
    return StringRef(code).take_front(code.find_first_of("=(\n"));
  }

  /// As does `#pragma`, which would govern the other side's functions too.
  bool bearsOnOthers() const {
    return hasRunLine ||
           (code.starts_with("#") && !code.starts_with("#include"));
  }
};

Syntax syntaxOf(StringRef text) {
  if (text.contains("\n---") && text.contains("\nname:"))
    return Syntax::MIR;
  return text.contains("// RUN:") ? Syntax::Braces : Syntax::IR;
}

/// Gives `line` without its comment, and counts its brackets.
StringRef codeOf(StringRef line, Syntax syntax, int &depth) {
  line = line.trim();
  if (syntax == Syntax::MIR && (line.starts_with("#") || line == "..."))
    return "";
  bool inString = false;
  for (size_t at = 0; at < line.size(); ++at)
    if (line[at] == '"' && (at == 0 || line[at - 1] != '\\'))
      inString = !inString;
    else if (inString)
      continue;
    else if (line.substr(at).starts_with(syntax == Syntax::Braces ? "//" : ";"))
      return line.take_front(at).rtrim();
    else if (StringRef("{(").contains(line[at]))
      ++depth;
    else if (StringRef("})").contains(line[at]))
      --depth;
  return line;
}

bool isComplete(StringRef code, Syntax syntax) {
  if (syntax == Syntax::IR)
    return !code.starts_with("define") || code.ends_with("}\n");
  return code.ends_with("}\n") || code.ends_with(";\n") ||
         code.starts_with("#");
}

std::string functionIn(StringRef code, Syntax syntax) {
  if (syntax == Syntax::MIR)
    return code.split("\nname:").second.split('\n').first.trim().str();
  if (!code.ends_with("}\n") ||
      (syntax == Syntax::IR && !code.starts_with("define")))
    return "";
  if (StringRef head = code.split('(').first;
      syntax == Syntax::IR || head.contains('@'))
    return code.split('@').second.split('(').first.trim().str();
  // Attributes have parentheses too, but come first.
  StringRef head = code.split('{').first;
  while (head.contains("))") && head.split("))").second.contains('('))
    head = head.split("))").second;
  head = head.contains('(') ? head.split('(').first.rtrim() : "";
  return head.substr(head.find_last_of(" *&\n") + 1).str();
}

/// The comments at the end belong to none.
std::vector<Item> itemsOf(StringRef text, Syntax syntax) {
  std::vector<Item> items;
  Item open;
  auto close = [&] {
    open.function = functionIn(open.code, syntax);
    items.push_back(std::exchange(open, {.begin = open.end}));
  };
  int depth = 0;
  for (auto [index, line] : llvm::enumerate(splitLines(text))) {
    if (syntax == Syntax::MIR && line.starts_with("---") && !open.code.empty())
      close();
    StringRef code = codeOf(line, syntax, depth);
    open.hasRunLine |= line.contains("RUN:");
    if (!code.empty() || line.rtrim() == "...")
      open.end = index + 1;
    if (code.empty())
      continue;
    if (open.code.empty())
      open.firstCode = index;
    open.code.append(code).push_back('\n');
    if (syntax != Syntax::MIR && depth == 0 && isComplete(open.code, syntax))
      close();
  }
  if (!open.code.empty())
    close();
  return items;
}

std::vector<StringRef> codesOf(ArrayRef<Item> items) {
  auto codes = llvm::map_range(items, std::mem_fn(&Item::code));
  return {codes.begin(), codes.end()};
}

/// The items that only one side has.
using NewItems = std::array<std::vector<const Item *>, 2>;

/// False unless they come after the last function that the sides share. Only
/// declarations may stand anywhere.
bool findNewItems(const std::array<std::vector<Item>, 2> &items,
                  ArrayRef<DiffRange> edits, NewItems &added) {
  bool isAtEnd = true;
  size_t next = items[0].size();
  for (const DiffRange &edit : llvm::reverse(edits)) {
    for (; next > edit.oldEnd(); --next)
      isAtEnd &= items[0][next - 1].function.empty();
    next = edit.oldStart;
    std::array ranges{ArrayRef(items[0]).slice(edit.oldStart, edit.oldSize),
                      ArrayRef(items[1]).slice(edit.newStart, edit.newSize)};
    for (auto [range, list] : llvm::zip(ranges, added))
      for (const Item &item : llvm::reverse(range)) {
        if (item.bearsOnOthers() ||
            (!isAtEnd && !item.code.starts_with("declare ")))
          return false;
        list.insert(list.begin(), &item);
      }
  }
  return true;
}

bool clash(const Item &ours, const Item &theirs, bool knowsAncestor) {
  if (ours.head() == theirs.head())
    return !ours.function.empty() || ours.code != theirs.code;
  // It may be one function, which each side has renamed.
  return !knowsAncestor && !ours.function.empty() && !theirs.function.empty() &&
         replaceAll(ours.code, ours.function, "") ==
             replaceAll(theirs.code, theirs.function, "");
}

bool onlyAdd(const NewItems &added,
             const std::array<std::vector<Item>, 2> &items,
             ArrayRef<Item> ancestor) {
  for (const Item *ours : added[0])
    for (const Item *theirs : added[1])
      if (clash(*ours, *theirs, !ancestor.empty()))
        return false;
  // What the ancestor has and one side lacks was removed or renamed.
  std::array<llvm::StringSet<>, 2> heads;
  for (auto [side, known] : llvm::zip(items, heads))
    for (const Item &item : side)
      known.insert(item.head());
  return llvm::all_of(ancestor, [&](const Item &item) {
    return heads[0].contains(item.head()) == heads[1].contains(item.head()) &&
           (item.function.empty() || heads[0].contains(item.head()));
  });
}

/// Copies lines of the sides, with their origins.
class Weaver {
public:
  explicit Weaver(const std::array<ConflictSide, 2> &sides)
      : sides(sides),
        lines{splitLines(sides[0].text), splitLines(sides[1].text)} {}

  void copy(size_t side, size_t begin, size_t end, ConflictSide &into) const {
    for (size_t index = begin; index < std::min(end, lines[side].size());
         ++index) {
      into.text.append(lines[side][index]).push_back('\n');
      into.origins.push_back(sides[side].origins[index]);
    }
  }

private:
  const std::array<ConflictSide, 2> &sides;
  std::array<std::vector<StringRef>, 2> lines;
};

std::array<ConflictSide, 2> weave(const std::array<ConflictSide, 2> &sides,
                                  const std::array<std::vector<Item>, 2> &items,
                                  ArrayRef<DiffRange> edits,
                                  const NewItems &added) {
  Weaver weaver(sides);
  llvm::StringSet<> ours;
  for (const Item *item : added[0])
    ours.insert(item->code);
  // Git may have merged one that we added further up.
  for (const Item &item : items[0])
    if (item.code.starts_with("declare "))
      ours.insert(item.code);
  std::array<ConflictSide, 2> woven;
  for (size_t side : {0, 1}) {
    auto endOf = [&](size_t count) {
      return count == 0 ? 0 : items[side][count - 1].end;
    };
    size_t copied = 0;
    for (const DiffRange &edit : edits) {
      weaver.copy(side, copied,
                  endOf(side == 0 ? edit.oldStart : edit.newStart),
                  woven[side]);
      copied = endOf(side == 0 ? edit.oldEnd() : edit.newEnd());
      for (const Item &item :
           ArrayRef(items[0]).slice(edit.oldStart, edit.oldSize))
        weaver.copy(0, item.begin, item.end, woven[side]);
      for (const Item &item :
           ArrayRef(items[1]).slice(edit.newStart, edit.newSize))
        // Of a declaration that both have added, only their comments are new.
        weaver.copy(1, item.begin,
                    ours.contains(item.code) ? item.firstCode : item.end,
                    woven[side]);
    }
    weaver.copy(side, copied, SIZE_MAX, woven[side]);
  }
  return woven;
}

} // namespace

std::optional<Additions>
keepBothAdditions(const std::array<ConflictSide, 2> &sides,
                  StringRef ancestor) {
  Syntax syntax = syntaxOf(sides[0].text);
  std::array items{itemsOf(sides[0].text, syntax),
                   itemsOf(sides[1].text, syntax)};
  std::vector<DiffRange> edits =
      diffSequences(codesOf(items[0]), codesOf(items[1]));
  NewItems added;
  if (!findNewItems(items, edits, added) ||
      !onlyAdd(added, items, itemsOf(ancestor, syntax)))
    return std::nullopt;
  Additions result{weave(sides, items, edits, added)};
  for (auto [list, names] : llvm::zip(added, result.names)) {
    for (const Item *item : list)
      if (!item->function.empty())
        names.push_back(item->function);
    if (names.empty())
      return std::nullopt;
  }
  return result;
}

} // namespace recheck::edits
