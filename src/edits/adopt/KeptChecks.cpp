#include "KeptChecks.h"

#include "recheck/support/Text.h"

namespace recheck::edits {
namespace {

using filecheck::PatternPiece;

struct KeptHandWrittenLine {
  Line line;
  /// The line has no comment marker yet, and needs the one that suits its new
  /// place.
  bool isBare = false;
};

std::string bareText(const testfile::Check &check, StringRef suffix,
                     StringRef pattern) {
  return fmt::format("{}{}: {}", check.prefix, suffix, pattern);
}

/// Rewrites the hand-written checks that `--adopt` keeps, so that they no
/// longer rely on removed ones. `rewrite` must get the checks in the order of
/// the file.
class KeptCheckRewriter {
public:
  explicit KeptCheckRewriter(const testfile::Document &before)
      : before(before) {}

  /// The check's new line; nothing if the check is removed.
  std::optional<KeptHandWrittenLine> rewrite(FateOfOldCheck &disposition) {
    const testfile::Check &check = *disposition.check;
    std::optional<std::string> pattern =
        check.literal ? check.pattern.str() : patternFor(disposition);
    bool followsKept = previous != nullptr &&
                       previous->type == FateOfOldCheck::Type::Kept &&
                       previous->place <= disposition.place;
    bool isOrphan = check.continues() && !followsKept;
    if (check.kind != filecheck::DirectiveKind::Not)
      previous = &disposition;
    if (disposition.type == FateOfOldCheck::Type::Kept &&
        (!pattern || (isOrphan && check.pattern.empty())))
      disposition.type = FateOfOldCheck::Type::Dropped;
    if (disposition.type != FateOfOldCheck::Type::Kept)
      return std::nullopt;

    Line line = before.lines()[check.index];
    disposition.isWeakened |= isOrphan || *pattern != check.pattern;
    bool isBare = disposition.isWeakened || !check.standsAlone ||
                  disposition.place != line.number;
    if (isBare)
      line.text = bareText(check, isOrphan ? "" : check.suffix, *pattern);
    line.text.resize(StringRef(line.text).rtrim().size());
    return KeptHandWrittenLine{std::move(line), isBare};
  }

private:
  /// The new pattern of a kept check. A variable whose definition is removed is
  /// defined anew at its first use that stays; returns nothing if that use
  /// cannot become a definition.
  std::optional<std::string> patternFor(const FateOfOldCheck &disposition) {
    bool stays = disposition.type == FateOfOldCheck::Type::Kept;
    std::string pattern;
    for (StringRef rest = disposition.check->pattern; !rest.empty();) {
      PatternPiece piece = filecheck::consumePiece(rest);
      filecheck::MentionedVariables variables;
      variables.add(piece);
      StringRef text = piece.whole;
      for (StringRef name : stays ? variables.used : std::vector<StringRef>()) {
        auto gone = undefined.find(name);
        if (gone == undefined.end())
          continue;
        if (piece.type != PatternPiece::Type::Use ||
            disposition.check->kind == filecheck::DirectiveKind::Not)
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
  const FateOfOldCheck *previous = nullptr;
  /// The variables whose latest definition is in a removed check, each with the
  /// text of that definition.
  llvm::StringMap<StringRef> undefined;
};

/// The comment marker for a check that is inserted below the lines `above`. A
/// block of MIR's YAML needs an indented `;`, since a `#` at the margin would
/// end the block.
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

Lines withKeptChecks(ArrayRef<Line> source,
                     std::vector<FateOfOldCheck> &dispositions,
                     const testfile::Document &before, StringRef comment) {
  std::multimap<unsigned, KeptHandWrittenLine> kept;
  KeptCheckRewriter rewriter(before);
  for (FateOfOldCheck &disposition : dispositions)
    if (std::optional<KeptHandWrittenLine> line =
            rewriter.rewrite(disposition)) {
      for (unsigned place : disposition.placesOfCopies)
        kept.emplace(place,
                     KeptHandWrittenLine{{bareText(*disposition.check,
                                                   disposition.check->suffix,
                                                   disposition.check->pattern)},
                                         true});
      kept.emplace(disposition.place, std::move(*line));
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
