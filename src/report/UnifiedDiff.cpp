#include "recheck/report/UnifiedDiff.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Files.h"
#include "recheck/support/Format.h"
#include "recheck/support/Terminal.h"

namespace recheck::report {
namespace {

constexpr size_t contextLines = 3;

std::vector<StringRef> linesWithEnds(StringRef text) {
  std::vector<StringRef> lines;
  while (!text.empty()) {
    lines.push_back(
        text.take_front(std::min(text.find('\n'), text.size()) + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

/// A file name as git spells it in a patch.
std::string spellName(const std::string &name) {
  auto isSpecial = [](unsigned char c) {
    return c < ' ' || c == '"' || c == '\\';
  };
  // Without the tab, `patch` would end the name at its first space.
  StringRef end = StringRef(name).contains(' ') ? "\t" : "";
  if (llvm::none_of(name, isSpecial))
    return name + end.str();
  std::string quoted = "\"";
  for (char c : name)
    quoted +=
        isSpecial(c) ? fmt::format("\\{:03o}", int{c}) : std::string(1, c);
  return fmt::format("{}\"{}", quoted, end);
}

/// A range of lines as a hunk's header spells it. An empty range is named by
/// the line before it.
std::string spellRange(size_t start, size_t end) {
  return fmt::format("{},{}", start == end ? start : start + 1, end - start);
}

class PatchWriter {
public:
  PatchWriter(ArrayRef<StringRef> olds, ArrayRef<StringRef> news, bool color)
      : olds(olds), news(news), color(color) {}

  void addLine(std::optional<TerminalStyle> style, StringRef mark,
               StringRef line) {
    bool ended = line.consume_back("\n");
    std::string text = (mark + line).str();
    patch += style && color ? paint(text, *style, true) : text;
    patch += '\n';
    if (!ended)
      patch += "\\ No newline at end of file\n";
  }

  void addHunk(ArrayRef<DiffRange> edits) {
    const DiffRange &first = edits.front();
    const DiffRange &last = edits.back();
    size_t above = std::min(contextLines, first.oldStart);
    size_t below = std::min(contextLines, olds.size() - last.oldEnd());
    size_t at = first.oldStart - above;
    addLine(
        TerminalStyle::Position, "@@ -",
        fmt::format("{} +{} @@\n", spellRange(at, last.oldEnd() + below),
                    spellRange(first.newStart - above, last.newEnd() + below)));
    for (const DiffRange &edit : edits) {
      addLines({}, " ", olds.slice(at, edit.oldStart - at));
      addLines(TerminalStyle::Removed, "-",
               olds.slice(edit.oldStart, edit.oldSize));
      addLines(TerminalStyle::Added, "+",
               news.slice(edit.newStart, edit.newSize));
      at = edit.oldEnd();
    }
    addLines({}, " ", olds.slice(at, below));
  }

  std::string patch;

private:
  void addLines(std::optional<TerminalStyle> style, StringRef mark,
                ArrayRef<StringRef> lines) {
    for (StringRef line : lines)
      addLine(style, mark, line);
  }

  ArrayRef<StringRef> olds;
  ArrayRef<StringRef> news;
  bool color;
};

} // namespace

std::string unifiedDiff(StringRef path, StringRef oldText, StringRef newText,
                        bool color) {
  if (oldText == newText)
    return "";
  std::vector<StringRef> olds = linesWithEnds(oldText);
  std::vector<StringRef> news = linesWithEnds(newText);
  PatchWriter writer(olds, news, color);
  std::string name = path.ltrim('/').str();
  writer.addLine(TerminalStyle::Bold, "--- ", spellName("a/" + name) + "\n");
  writer.addLine(TerminalStyle::Bold, "+++ ", spellName("b/" + name) + "\n");
  std::vector<DiffRange> edits = diffSequences(olds, news);
  for (ArrayRef<DiffRange> hunk : groupIntoHunks(edits, contextLines))
    writer.addHunk(hunk);
  return std::move(writer.patch);
}

std::string pathInPatch(StringRef path) {
  std::string absolute = absolutePath(path);
  StringRef inside = absolute;
  bool isInside = inside.consume_front(absolutePath(".") + "/");
  return (isInside ? inside : path).str();
}

std::string gitDiffHeader(StringRef path, bool color) {
  auto spell = [&](StringRef side) {
    return StringRef(spellName((side + path).str())).rtrim('\t').str();
  };
  return paint(fmt::format("diff --git {} {}", spell("a/"), spell("b/")),
               TerminalStyle::Bold, color) +
         "\n";
}

} // namespace recheck::report
