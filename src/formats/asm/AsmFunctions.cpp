// In assembly, a function is a label, some lines that are not checked, the
// body, and a line that ends it. The target's own rules for these are tried
// first, since they give the same checks as LLVM's scripts. Generic rules catch
// the functions that they miss.

#include "AsmFunctions.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Document.h"

#include <optional>

namespace recheck::formats {
namespace {

using Step = AsmDialect::Step;
using Rest = ArrayRef<StringRef>;

bool isCommentChar(char c) { return StringRef("#@;!/*").contains(c); }

/// `symbol:`, and perhaps a comment such as `# @name`.
struct AsmLabel {
  StringRef symbol;
  char comment = 0;
  StringRef mention;
};

std::optional<AsmLabel> parseLabel(StringRef line) {
  if (line.empty() || isBlank(line.front()))
    return std::nullopt;
  size_t colon = line.find(':', line.front() == '"' ? line.find('"', 1) : 0);
  if (colon == StringRef::npos || colon == 0)
    return std::nullopt;
  AsmLabel label{line.take_front(colon)};
  StringRef rest = line.drop_front(colon + 1).ltrim();
  if (rest.empty())
    return label;
  if (!isCommentChar(rest.front()))
    return std::nullopt;
  label.comment = rest.front();
  rest = rest.ltrim(label.comment).ltrim();
  if (rest.consume_front("@") || rest.consume_front(beginComment))
    label.mention = rest.take_front(
        rest.starts_with("\"") ? rest.find('"', 1) + 1 : rest.find(' '));
  return label;
}

bool isDirective(StringRef line, ArrayRef<StringLiteral> names) {
  return startsWithAny(line.ltrim(), names);
}

bool isFuncBegin(StringRef line) {
  return startsWithAny(line, {".Lfunc_begin", "Lfunc_begin"});
}

bool isLocalAlias(StringRef line) { return line.ends_with("$local:"); }

bool isAliasType(StringRef line) { return line.ends_with("$local,@function"); }

bool isUnwindInfo(StringRef line) {
  return isDirective(line, {".cfi_startproc", ".cfi_personality", ".cfi_lsda",
                            ".seh_proc", ".seh_handler"});
}

bool isPreamble(StringRef line) {
  return line.trim().empty() || isFuncBegin(line) || isLocalAlias(line) ||
         line.contains("$local,") || isUnwindInfo(line) ||
         isDirective(line,
                     {".fnstart", ".loc", ".file", ".cv_", "$func_begin"});
}

bool isBlockComment(StringRef line, char comment) {
  StringRef text = line.ltrim(comment);
  return text.size() < line.size() && !text.empty() && isBlank(text.front());
}

bool isMipsFrame(StringRef line) {
  return isDirective(line, {".frame", ".mask", ".fmask", ".set"});
}

bool isFuncEnd(StringRef line) {
  // On AIX, a label such as `L..name0:` ends a function, but those of blocks,
  // temporaries, constants and jump tables do not.
  if (startsWithAny(line, {"L..BB", "L..tmp", "L..C", "L..JTI", "L..func_b"}))
    return false;
  return startsWithAny(line, {".Lfunc_end", "Lfunc_end", "$func_end",
                              "L#func_end", "L.."}) &&
         line.consume_back(":") && isDigit(line.back());
}

bool isEnd(Rest rest, uint16_t ends) {
  StringRef line = rest.front();
  StringRef text = line.ltrim(" \t");
  auto has = [&](AsmDialect::End end) { return (ends & end) != 0; };
  if (text.empty())
    return false;
  if (StringRef label = line.take_until(isBlank); label.ends_with(":"))
    return (has(AsmDialect::FuncEnd) && isFuncEnd(label)) ||
           (has(AsmDialect::NextSymbol) && label == line && rest.size() > 1 &&
            isDirective(rest[1], {".size"}));
  if (isCommentChar(text.front()))
    return has(AsmDialect::EndComment) && text.ends_with("-- End function");
  if (text.front() != '.')
    return has(AsmDialect::WasmEnd) && text.starts_with("end_function");
  return (has(AsmDialect::EndProc) && text.starts_with(".cfi_endproc")) ||
         (has(AsmDialect::Section) && text.starts_with(".section")) ||
         (has(AsmDialect::DataRegion) && text == ".data_region") ||
         (has(AsmDialect::NextSymbol) &&
          startsWithAny(text, {".globl", ".comm", ".subsection"})) ||
         (has(AsmDialect::AnyBoundary) &&
          startsWithAny(text, {".size", ".seh_endproc", ".cc_bottom", ".fnend",
                               ".def\t", ".type", ".ident", ".end\t", ".csect",
                               ".lglobl", ".toc"}));
}

/// The `.f` of AIX's `.csect .f[PR],5`, if its storage mapping class, here
/// `[PR]`, is `kind`; else empty.
StringRef csectOf(StringRef line, StringRef kind) {
  line = line.ltrim();
  if (!line.consume_front(".csect "))
    return "";
  line = line.split(',').first;
  return line.consume_back(kind) ? line : "";
}

bool skipIf(Rest &rest, function_ref<bool(StringRef)> matches) {
  bool found = !rest.empty() && matches(rest.front());
  rest = rest.drop_front(found ? 1 : 0);
  return found;
}

/// Skips the lines between a function's label and its body that `step`
/// describes. False if a line that the target requires there is missing.
bool takeStep(Step step, char comment, Rest &rest) {
  auto opensBlock = [&](StringRef line) {
    return isBlockComment(line, comment);
  };
  switch (step) {
  case Step::Done:
    return true;
  case Step::SkipFuncBegin:
    skipIf(rest, isFuncBegin);
    return true;
  case Step::SkipLocalAlias:
    skipIf(rest, isLocalAlias);
    skipIf(rest, isAliasType);
    return true;
  case Step::SkipStartProc:
  case Step::SkipStartProcAndIndent:
    skipIf(rest,
           [](StringRef line) { return line.trim() == ".cfi_startproc"; });
    return true;
  case Step::SkipUnwindInfo:
    rest = rest.drop_while(isUnwindInfo);
    return true;
  case Step::SkipAnyPreamble:
    rest = rest.drop_while(isPreamble);
    return true;
  case Step::NeedFnStart:
    return skipIf(rest,
                  [](StringRef line) { return line.trim() == ".fnstart"; });
  case Step::FindBlockComment:
    rest = rest.drop_until(
        [&](StringRef line) { return opensBlock(line) || line.contains(':'); });
    [[fallthrough]];
  case Step::NeedBlockComment:
    return !rest.empty() && opensBlock(rest.front());
  case Step::FindAnyComment:
    rest = rest.drop_until([&](StringRef l) { return l.contains(comment); });
    return true;
  case Step::FindMipsFrame:
    rest = rest.drop_until([](StringRef line) {
      return isMipsFrame(line) ||
             (line.contains(':') && !startsWithAny(line, {".Ltmp", "Ltmp"}));
    });
    if (!skipIf(rest, isMipsFrame))
      return false;
    rest = rest.drop_while(isMipsFrame);
    return true;
  }
  return false;
}

Rest trimBody(Rest body, AsmDialect::Trim trim) {
  auto dropLast = [&](function_ref<bool(StringRef)> matches) {
    while (!body.empty() && matches(body.back()))
      body = body.drop_back();
  };
  auto dropDirectives = [&](ArrayRef<StringLiteral> names) {
    dropLast([&](StringRef line) { return isDirective(line, names); });
  };
  using enum AsmDialect::Trim;
  if (trim == EndProc)
    dropDirectives({".cfi_endproc"});
  if (trim == MipsEnd) {
    dropDirectives({".end"});
    dropDirectives({".set"});
  }
  if (trim == Traceback)
    dropDirectives({".long", ".quad", ".byte", ".vbyte"});
  if (trim == Blanks)
    dropLast([](StringRef line) { return line.trim().empty(); });
  else if (trim != EndProc && !body.empty() && body.back().empty())
    body = body.drop_back();
  return body;
}

class AsmFunctionFinder {
public:
  AsmFunctionFinder(const AsmDialect &dialect, const testfile::Quirks &quirks,
                    const llvm::StringSet<> &defined)
      : dialect(dialect), quirks(quirks), defined(defined) {}

  AsmFunctions find(Rest rest) {
    while (!rest.empty()) {
      StringRef line = rest.consume_front();
      if (line.contains(beginComment)) {
        announced = line.split(beginComment).second;
        isExported = isDirective(line, {".globl"});
      } else if (line.ends_with("function") && isDirective(line, {".type"})) {
        typed = line.ltrim().drop_front(5).rsplit(',').first.trim();
      } else if (line.starts_with("\t.csect ")) {
        readCsect(line, rest);
      }
      std::optional<AsmLabel> label = parseLabel(line);
      if (!label)
        continue;
      if (StringRef name = nameForScript(*label); !name.empty())
        if (add(languages::unquoteName(name), name + ":", dialect, rest)) {
          completeLast(*label);
          continue;
        }
      // Check `_f:` as `f:`, so that targets with and without the leading
      // underscore can share the `-LABEL`.
      if (std::string name = functionOf(*label); !name.empty())
        add(name,
            (label->symbol == "_" + name ? StringRef(name) : label->symbol) +
                ":",
            genericDialect(), rest);
    }
    return std::move(functions);
  }

private:
  /// Adds the AIX function that starts at this `.csect` line, if one does. With
  /// function sections, AIX has no label: the code follows the descriptor, in a
  /// section of its own.
  void readCsect(StringRef line, Rest &rest) {
    StringRef described = std::exchange(descriptor, csectOf(line, "[DS]"));
    StringRef code = csectOf(line, "[PR]");
    if (described.empty() || code.substr(1) != described)
      return;
    described.consume_front("L..");
    add(announced.empty() ? described : announced, ".csect " + code + "[PR]",
        genericDialect(), rest);
  }

  /// Notes, for the function just found with the target's dialect, whether the
  /// script would miss it and what the source calls it.
  void completeLast(const AsmLabel &label) {
    AsmFunction &function = functions.back();
    function.missedByScript = isHiddenFromScript(label);
    if (defined.contains(function.name))
      return;
    if (std::string name = functionOf(label); defined.contains(name))
      function.nameInSource = std::move(name);
  }

  bool isHiddenFromScript(const AsmLabel &label) const {
    if (dialect.label == AsmDialect::Label::Exported)
      return !isExported;
    if (dialect.lettersFirst == nullptr || !(quirks.*dialect.lettersFirst))
      return false;
    StringRef name = label.symbol.ltrim('_');
    return name.empty() || !isAlpha(name.front()) ||
           (label.symbol.starts_with("__") &&
            !quirks.leadingUnderscoresInAArch64);
  }

  /// The name under which the scripts know the function at `label`, if they do.
  StringRef nameForScript(const AsmLabel &label) const {
    using enum AsmDialect::Label;
    StringRef symbol = label.symbol;
    if (dialect.label == Typed) {
      if (symbol != typed)
        return "";
      if (quirks.privateAmdgpuFunctions)
        symbol.consume_front(".L");
      return label.mention.empty() || symbol == label.mention.trim('"') ? symbol
                                                                        : "";
    }
    if (dialect.label == Announced)
      return !announced.contains('.') && (symbol == announced ||
                                          (symbol.drop_front() == announced &&
                                           StringRef("._").contains(symbol[0])))
                 ? announced
                 : "";
    bool isUnderscored =
        dialect.label == Underscored || dialect.label == Exported;
    if (dialect.label == Any || (isUnderscored && !symbol.consume_front("_")))
      return "";
    if (label.comment == 0)
      return dialect.commentOptional != nullptr &&
                     quirks.*dialect.commentOptional &&
                     !functionOf(label).empty()
                 ? symbol
                 : "";
    if (label.comment != dialect.comment ||
        (dialect.label == Unquoted && label.mention.starts_with("\"")))
      return "";
    for (StringRef name : {label.mention.trim('"'), label.mention})
      if (symbol == name || (!isUnderscored && symbol.starts_with("_") &&
                             symbol.substr(1) == name))
        return name;
    return "";
  }

  /// The function that `label` starts, without what any target adds to a
  /// symbol, such as a leading `_` or `.L`.
  std::string functionOf(const AsmLabel &label) const {
    std::string mention = languages::unquoteName(label.mention);
    StringRef symbol = label.symbol.trim('"');
    // Skip z/OS's entry point marker, `L#EPM_...`. It has the comment that
    // names the function, but stands before the function's own label.
    if (symbol.starts_with("L#EPM_"))
      return "";
    // Skip a label that does not contain the name in its `@name` comment. That
    // comment may stand on a label that precedes the function's own.
    if (!symbol.contains(StringRef(mention).ltrim('\1')) &&
        !symbol.contains("__unnamed_"))
      return "";
    if (defined.contains(mention))
      return mention;
    for (StringRef lead : {"", "_", ".L", "L_", "l_", "L#", ".", "#", "@"})
      if (StringRef name = symbol; name.consume_front(lead))
        for (StringRef candidate : {name, name.split('@').first})
          if (defined.contains(candidate) &&
              (label.comment == 0 || !mention.empty()))
            return candidate.str();
    if (label.symbol == typed && !symbol.ends_with("$local"))
      return mention.empty() ? symbol.str() : mention;
    return !mention.empty() && mention == announced ? mention : "";
  }

  bool startsFunction(StringRef line) const {
    std::optional<AsmLabel> label = parseLabel(line);
    return line.contains(beginComment) ||
           (label && !functionOf(*label).empty());
  }

  /// Records the function whose label was just read, and moves `rest` past it.
  /// False if its lines do not have the layout that `with` describes.
  bool add(StringRef name, const Twine &label, const AsmDialect &with,
           Rest &rest) {
    Rest body = rest;
    for (Step step : with.steps)
      if (!takeStep(step, with.comment, body))
        return false;
    bool bounded = (with.ends & AsmDialect::AnyBoundary) != 0;
    if (!bounded && noEndLeft)
      return false;
    Rest after = body;
    while (!after.empty() && !isEnd(after, with.ends) &&
           !(bounded && startsFunction(after.front())))
      after = after.drop_front();
    if (!bounded && after.empty()) {
      noEndLeft = true;
      return false;
    }

    bool losesIndent = with.steps[0] == Step::SkipStartProcAndIndent &&
                       body.size() < rest.size();
    body = trimBody(body.drop_back(after.size()), with.trim);
    StringRef text;
    if (!body.empty()) // With its line feed, so that a blank last line counts.
      text = {body.front().begin(), spanning(body.front(), body.back()).size() +
                                        (after.empty() ? 0 : 1)};
    functions.push_back({name.str(), label.str(),
                         losesIndent ? text.ltrim() : text, &with != &dialect});
    rest = after;
    announced = typed = "";
    return true;
  }

  const AsmDialect &dialect;
  const testfile::Quirks &quirks;
  const llvm::StringSet<> &defined;
  /// The function names in the latest "Begin function" comment and in the
  /// latest `.type` directive.
  StringRef announced;
  StringRef typed;
  /// The latest "Begin function" comment stood on a `.globl` line.
  bool isExported = false;
  /// AIX: the function whose descriptor the latest section holds.
  StringRef descriptor;
  bool noEndLeft = false;
  AsmFunctions functions;
};

} // namespace

AsmFunctions findAsmFunctions(StringRef output, const AsmDialect &dialect,
                              const testfile::Quirks &quirks,
                              const llvm::StringSet<> &defined) {
  return AsmFunctionFinder(dialect, quirks, defined).find(splitLines(output));
}

} // namespace recheck::formats
