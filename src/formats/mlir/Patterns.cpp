#include "Patterns.h"

#include "Locations.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::formats::mlir {
namespace {

using namespace languages::mlir;

/// FileCheck can refer back to only nine captures of a line, and takes long
/// over a regex with many of them, or with much text.
constexpr size_t mostDefinitions = 8;
constexpr size_t longestRegex = 400;
/// The longest text after the symbol that may stay in the `-LABEL`. A longer
/// rest goes on a `-SAME` line.
constexpr size_t longestLabelRest = 120;

std::string escape(StringRef text) {
  std::string pattern = filecheck::escape(text.str());
  if (text.contains(wildcard)) {
    std::string any(1, wildcard);
    pattern = replaceAll(replaceAll(pattern, "{" + any, "{{[{]}}" + any), any,
                         "{{.*}}");
  }
  // Disguise `// ---` and `expected-`, which the tool would act on even in a
  // check's comment.
  if (text.contains("// ---"))
    pattern = replaceAll(pattern, "// ---", "{{//}} ---");
  if (text.contains("expected-"))
    pattern = replaceAll(pattern, "expected-", "expected{{-}}");
  return pattern;
}

/// A piece of an MLIR check: literal text, and then perhaps a variable.
struct LiteralThenCapture {
  /// The literal text, up to and including the variable's sigil.
  StringRef text;
  std::string variable;
  bool defines = false;
  /// The text of the output line that follows the variable.
  StringRef after;
};

/// The regex that defines the segment's variable, chosen to stop where the
/// value's name does.
std::string regexOf(const LiteralThenCapture &segment, bool isWholeRow) {
  if (segment.variable.starts_with("$") && segment.after.starts_with(" ="))
    return ".+";
  if (isWholeRow &&
      (segment.after.starts_with(" =") || segment.text.ltrim() == "%"))
    return ".*";
  char next = segment.after.empty() ? ' ' : segment.after.front();
  // Use a regex such as `[^,]+` only before these characters, and else list the
  // characters of a name. FileCheck counts the square brackets in a variable's
  // regex, so `[^]]+` would not do.
  if (!StringRef(" ,:)(>#").contains(next))
    return "[-$.a-zA-Z0-9_]+";
  return fmt::format("[^{}]+", next);
}

class MlirFunctionCheckWriter {
public:
  MlirFunctionCheckWriter(const MlirFunctionLines &body, Aliases &aliases,
                          MlirCheckStyle style)
      : body(body), aliases(aliases), style(style),
        isDefined(body.variables.size()),
        margin(indentOf(body.rows.front().text).size()) {}

  std::string run() {
    for (const MlirOutputLine &row : body.rows) {
      size_t indent = indentOf(row.text).size();
      indent -= std::min(indent, margin);
      if (&row == body.rows.data() && !style.symbol.empty())
        addHead(row);
      else
        addRow(row.follows && !style.skipsLines ? "-NEXT:" : ":", indent,
               segmentsOf(row, row.text));
      pinEnd(row);
    }
    return std::move(checks);
  }

private:
  /// Anchors the last check at the end of its line if needed, so that `to i1`
  /// does not match `to i16`.
  void pinEnd(const MlirOutputLine &row) {
    StringRef last = StringRef(checks).drop_back();
    if (filecheck::lastTokenMayGrow(last.substr(last.rfind('\n') + 1),
                                    row.text))
      checks.insert(checks.size() - 1,
                    row.endsInBlank ? "{{ *$}}" : filecheck::lineEnd);
  }

  /// Cuts `part` of an output line into segments of literal text that each end
  /// in a variable. `part` must reach the end of the line, and have all its
  /// values.
  std::vector<LiteralThenCapture> segmentsOf(const MlirOutputLine &row,
                                             StringRef part) {
    std::vector<LiteralThenCapture> segments;
    bool definesAlias = !aliasDefinedBy(row.text).empty();
    const size_t *next = row.variables.begin();
    StringRef rest = part.ltrim();
    for (StringRef mention : findMentions(row.text)) {
      if (mention.begin() < part.begin())
        continue;
      LiteralThenCapture segment;
      if (auto alias = aliases.find(mention); alias != aliases.end()) {
        segment.variable = "$" + alias->second.name;
        segment.defines = !std::exchange(alias->second.isDefined, true);
      } else if (!isAlias(mention) && !definesAlias) {
        segment.variable = body.variables[*next].name;
        segment.defines = !isDefined[*next];
        isDefined[*next++] = true;
      }
      if (segment.variable.empty())
        continue;
      segment.text = rest.take_front(mention.begin() + 1 - rest.begin());
      segment.after = rest = rest.drop_front(mention.end() - rest.begin());
      segments.push_back(std::move(segment));
    }
    segments.push_back({rest});
    return segments;
  }

  void add(StringRef suffix, size_t indent, StringRef pattern) {
    if (!pattern.trim().empty())
      checks +=
          fmt::format("{:8}{:{}}{}\n", suffix, "", indent, pattern.trim());
  }

  static std::string patternOf(const LiteralThenCapture &segment,
                               bool isWholeRow) {
    if (segment.variable.empty())
      return "";
    return segment.defines ? fmt::format("[[{}:{}]]", segment.variable,
                                         regexOf(segment, isWholeRow))
                           : fmt::format("[[{}]]", segment.variable);
  }

  /// Writes `segments` as one check, but starts a `-SAME` line at the space
  /// before the variable of each segment for which `breaksBefore` holds.
  void addBroken(StringRef suffix, size_t indent,
                 ArrayRef<LiteralThenCapture> segments,
                 function_ref<bool(const LiteralThenCapture &)> breaksBefore) {
    bool isHead = suffix == "-SAME:";
    size_t sameIndent = isHead ? indent : indent + 4;
    std::string pattern;
    bool followsBlank = false;
    // Start each `-SAME` of a signature with `{{^}}`. Otherwise it could skip
    // text, and so would still pass if an argument were added.
    StringRef tie =
        isHead && style.tiesMatches ? filecheck::previousMatchEnd : "";
    auto flush = [&] {
      if (StringRef(pattern).trim().empty())
        return;
      bool endsInBlank = pattern.ends_with(' ');
      pattern.insert(
          0,
          fmt::format("{}{}", tie,
                      std::exchange(followsBlank, endsInBlank) && isHead ? " "
                                                                         : ""));
      add(std::exchange(suffix, "-SAME:"), std::exchange(indent, sameIndent),
          std::exchange(pattern, ""));
    };
    for (const LiteralThenCapture &segment : segments) {
      StringRef text = segment.text;
      // Give very long text a check without variables, which FileCheck searches
      // for without a regex.
      if (text.size() > longestRegex) {
        StringRef start = consumeWhile(text, std::not_fn(isBlank));
        pattern +=
            escape(start.size() < longestRegex ? start : start.take_front());
        text = segment.text.drop_front(
            start.size() < longestRegex ? start.size() : 1);
        flush();
      }
      if (!segment.variable.empty() &&
          (breaksBefore(segment) || text.size() > longestRegex)) {
        pattern += escape(text.drop_back());
        text = text.take_back();
        flush();
      }
      pattern += escape(text) + patternOf(segment, /*isWholeRow=*/false);
    }
    flush();
  }

  void addRow(StringRef suffix, size_t indent,
              ArrayRef<LiteralThenCapture> segments) {
    size_t size = 0;
    for (const LiteralThenCapture &segment : segments)
      size += segment.text.size();
    size_t definitions =
        llvm::count_if(segments, std::mem_fn(&LiteralThenCapture::defines));
    if (segments.size() > 1 &&
        (definitions > mostDefinitions || size > 2 * longestRegex)) {
      size_t count = 0;
      size = 0;
      addBroken(suffix, indent, segments,
                [&](const LiteralThenCapture &segment) {
                  count += segment.defines ? 1 : 0;
                  size += segment.text.size();
                  if (count <= mostDefinitions / 2 && size <= longestRegex)
                    return false;
                  count = segment.defines ? 1 : 0;
                  size = 0;
                  return true;
                });
      return;
    }
    std::string pattern;
    for (const LiteralThenCapture &segment : segments)
      pattern += escape(segment.text) + patternOf(segment, true);
    add(suffix, indent, pattern);
  }

  /// Writes the `-LABEL` for the row that defines the symbol. A label cannot
  /// hold a variable, so each argument goes on a `-SAME` line.
  void addHead(const MlirOutputLine &row) {
    StringRef rest = row.text.drop_front(style.symbol.end() - row.text.begin());
    rest.consume_front("\"");
    if (rest.consume_front("("))
      rest.consume_front(")");
    StringRef start = row.text.drop_back(rest.size());
    std::vector<LiteralThenCapture> segments = segmentsOf(row, rest);
    // Keep the blank after the symbol, as in `@g = `, in the text that the
    // first segment matches.
    segments.front().text = spanning(rest, segments.front().text);
    if (segments.size() == 1 && rest.size() <= longestLabelRest) {
      add("-LABEL:", 0, withoutAliases(row.text));
      return;
    }
    add("-LABEL:", 0, withoutAliases(start));
    addBroken("-SAME:", 4, segments, [](const LiteralThenCapture &segment) {
      return segment.defines && segment.text.ends_with("%");
    });
  }

  std::string withoutAliases(StringRef text) const {
    std::string result;
    for (StringRef mention : findMentions(text))
      if (aliases.contains(mention)) {
        result.append(text.begin(), mention.begin() + 1).push_back(wildcard);
        text = text.drop_front(mention.end() - text.begin());
      }
    return escape(result.append(text));
  }

  const MlirFunctionLines &body;
  Aliases &aliases;
  MlirCheckStyle style;
  std::vector<bool> isDefined;
  size_t margin;
  std::string checks;
};

} // namespace

std::string writeChecks(const MlirFunctionLines &body, Aliases &aliases,
                        MlirCheckStyle style) {
  return body.rows.empty()
             ? ""
             : MlirFunctionCheckWriter(body, aliases, style).run();
}

} // namespace recheck::formats::mlir
