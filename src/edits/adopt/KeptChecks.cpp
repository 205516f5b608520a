#include "KeptChecks.h"

#include "recheck/support/Text.h"

namespace recheck::edits {
namespace {

using filecheck::Piece;

struct KeptLine {
  Line line;
  /// It needs the comment marker that suits its new place.
  bool isBare = false;
};

std::string bareText(const testfile::Check &check, StringRef suffix,
                     StringRef pattern) {
  return fmt::format("{}{}: {}", check.prefix, suffix, pattern);
}

/// Rewrites the checks that stay, from the top.
class Rewriter {
public:
  explicit Rewriter(const testfile::Document &before) : before(before) {}

  /// Gives nothing if the check does not stay.
  std::optional<KeptLine> rewrite(Fate &fate) {
    const testfile::Check &check = *fate.check;
    std::optional<std::string> pattern =
        check.literal ? check.pattern.str() : patternFor(fate);
    bool followsKept = previous != nullptr &&
                       previous->type == Fate::Type::Kept &&
                       previous->place <= fate.place;
    bool isOrphan = check.continues() && !followsKept;
    if (check.kind != filecheck::Kind::Not)
      previous = &fate;
    if (fate.type == Fate::Type::Kept &&
        (!pattern || (isOrphan && check.pattern.empty())))
      fate.type = Fate::Type::Dropped;
    if (fate.type != Fate::Type::Kept)
      return std::nullopt;

    Line line = before.lines()[check.index];
    fate.isWeakened |= isOrphan || *pattern != check.pattern;
    bool isBare =
        fate.isWeakened || !check.standsAlone || fate.place != line.number;
    if (isBare)
      line.text = bareText(check, isOrphan ? "" : check.suffix, *pattern);
    line.text.resize(StringRef(line.text).rtrim().size());
    return KeptLine{std::move(line), isBare};
  }

private:
  /// A variable whose definition goes is defined anew at its first use that
  /// stays.
  std::optional<std::string> patternFor(const Fate &fate) {
    bool stays = fate.type == Fate::Type::Kept;
    std::string pattern;
    for (StringRef rest = fate.check->pattern; !rest.empty();) {
      Piece piece = filecheck::consumePiece(rest);
      filecheck::Variables variables;
      variables.add(piece);
      StringRef text = piece.whole;
      for (StringRef name : stays ? variables.used : std::vector<StringRef>()) {
        auto gone = undefined.find(name);
        if (gone == undefined.end())
          continue;
        if (piece.type != Piece::Type::Use ||
            fate.check->kind == filecheck::Kind::Not)
          return std::nullopt;
        text = gone->second;
        undefined.erase(gone);
      }
      for (StringRef name : variables.defined)
        if (stays)
          undefined.erase(name);
        else
          undefined[name] = piece.whole;
      pattern += text;
    }
    return pattern;
  }

  const testfile::Document &before;
  const Fate *previous = nullptr;
  /// The variables whose latest definition goes, with that definition.
  llvm::StringMap<StringRef> undefined;
};

/// What opens a comment below `above`. In a block of MIR's YAML, a `#` at the
/// margin would end the block.
std::string markerBelow(ArrayRef<Line> above, StringRef next,
                        StringRef comment) {
  if (comment != "#")
    return comment.str();
  StringRef indent = indentOf(next);
  for (const Line &line : llvm::reverse(above)) {
    StringRef text = StringRef(line.text).rtrim();
    if (!indentOf(text).empty())
      indent = indentOf(text);
    else if (startsWithAny(text, {"---", "body:"}) && text.ends_with("|") &&
             !indent.empty())
      return indent.str() + ";";
    else if (!text.empty())
      break;
  }
  return comment.str();
}

Line fence(const Line &beside, StringRef option) {
  StringRef text = StringRef(beside.text).ltrim();
  return {fmt::format("{}{} UTC_ARGS: {}", indentOf(beside.text),
                      text.take_front(text.starts_with("//") ? 2 : 1), option)};
}

} // namespace

Lines withKeptChecks(ArrayRef<Line> source, std::vector<Fate> &fates,
                     const testfile::Document &before, StringRef comment) {
  std::multimap<unsigned, KeptLine> kept;
  Rewriter rewriter(before);
  for (Fate &fate : fates)
    if (std::optional<KeptLine> line = rewriter.rewrite(fate)) {
      for (unsigned place : fate.placesOfCopies)
        kept.emplace(place, KeptLine{{bareText(*fate.check, fate.check->suffix,
                                               fate.check->pattern)},
                                     true});
      kept.emplace(fate.place, std::move(*line));
    }

  Lines lines;
  auto addKeptUpTo = [&](unsigned number, StringRef next) {
    auto end = kept.upper_bound(number);
    if (end == kept.begin())
      return;
    size_t first = lines.size();
    for (auto &[line, isBare] :
         llvm::make_second_range(llvm::make_range(kept.begin(), end))) {
      if (isBare)
        line.text.insert(0, markerBelow(lines, next, comment) + " ");
      lines.push_back(line);
    }
    lines.insert(lines.begin() + static_cast<ptrdiff_t>(first),
                 fence(lines[first], "--disable"));
    lines.push_back(fence(lines.back(), "--enable"));
    kept.erase(kept.begin(), end);
  };
  for (const Line &line : source) {
    if (!line.inLiteral &&
        (lines.empty() || !lines.back().text.ends_with("\\")))
      addKeptUpTo(line.number, line.text);
    lines.push_back(line);
  }
  addKeptUpTo(endOfSection, "");
  return lines;
}

} // namespace recheck::edits
