#include "Template.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

namespace recheck::languages {
namespace {

constexpr StringLiteral opening = "//  INSTS=";
constexpr StringLiteral nameIndent = "//  ";
constexpr StringLiteral valueIndent = "//      ";

constexpr unsigned maxDepth = 256;
constexpr size_t maxInstructions = 1'000'000;

/// A name that a template defines, and the values that replace it.
struct TemplatePlaceholder {
  StringRef name;
  unsigned line = 0;
  std::vector<StringRef> values;
};

StringRef withoutRemark(const Line &line) {
  return StringRef(line.text).split('#').first.rtrim();
}

bool opensTemplate(const Line &line) {
  return StringRef(line.text).starts_with(opening);
}

bool isComment(const Line &line) {
  return StringRef(line.text).starts_with("//");
}

/// Removes `indent` from the start of `text`, and gives true, if `text` is
/// indented by exactly that much.
bool consumeIndent(StringRef &text, StringRef indent) {
  if (!text.starts_with(indent) || isBlank(text[indent.size()]))
    return false;
  return text.consume_front(indent);
}

Expected<std::vector<TemplatePlaceholder>> parseTokens(ArrayRef<Line> lines) {
  std::vector<TemplatePlaceholder> tokens;
  bool open = false;
  for (const Line &line : lines) {
    StringRef text = withoutRemark(line);
    if (text == "//") {
      // An empty `//` line ends the current placeholder's list of values. A
      // line that holds only a remark does not.
      open &= text.size() != line.text.size();
    } else if (open && consumeIndent(text, valueIndent)) {
      tokens.back().values.push_back(text);
    } else if (consumeIndent(text, nameIndent) && text.consume_back("=") &&
               !text.empty()) {
      if (std::ranges::count(tokens, text, &TemplatePlaceholder::name) != 0)
        return makeError(ErrorCode::BadInput, line.number,
                         "the template defines '{}' twice", text);
      tokens.push_back({text, line.number});
      open = true;
    } else {
      return makeError(ErrorCode::BadInput, line.number,
                       "this line does not fit the template")
          .withHint("write 'NAME=' after '//' and 2 spaces, and its values "
                    "directly below, after '//' and 6");
    }
  }
  for (const TemplatePlaceholder &token : tokens)
    if (token.values.empty())
      return makeError(ErrorCode::BadInput, token.line, "'{}' has no values",
                       token.name);
  return tokens;
}

Error expand(StringRef text, ArrayRef<TemplatePlaceholder> tokens,
             unsigned depth, std::vector<std::string> &instructions) {
  const TemplatePlaceholder *token =
      llvm::find_if(tokens, [&](const TemplatePlaceholder &next) {
        return text.contains(next.name);
      });
  if (token == tokens.end()) {
    instructions.push_back(text.str());
    if (instructions.size() <= maxInstructions)
      return Error::success();
    return makeError(ErrorCode::Limit, tokens.front().line,
                     "the template gives more than {} instructions",
                     maxInstructions);
  }
  if (depth == maxDepth)
    return makeError(ErrorCode::BadInput, token->line,
                     "'{}' expands without end", token->name);
  auto [before, after] = text.split(token->name);
  for (StringRef value : token->values)
    if (Error error = expand((before + value + after).str(), tokens, depth + 1,
                             instructions))
      return error;
  return Error::success();
}

} // namespace

size_t templateExtent(ArrayRef<Line> lines) {
  lines = lines.take_while(
      [](const Line &line) { return line.text.empty() || isComment(line); });
  return llvm::any_of(lines, opensTemplate) ? lines.size() : 0;
}

Expected<std::optional<std::string>> expandTemplate(StringRef test) {
  if (!test.contains(opening))
    return std::nullopt;
  testfile::TestFile file(test);
  Lines lines = trimmed(file.lines());
  lines.resize(templateExtent(lines));
  if (lines.empty())
    return std::nullopt;
  while (lines.back().text.empty())
    lines.pop_back();

  Expected<std::vector<TemplatePlaceholder>> tokens = parseTokens(
      ArrayRef(lines).drop_until(opensTemplate).take_while(isComment));
  if (!tokens)
    return tokens.takeError();
  std::vector<std::string> instructions;
  if (Error error = expand(tokens->front().name, *tokens, 0, instructions))
    return error;
  for (std::string &instruction : instructions) {
    lines.emplace_back();
    lines.push_back({std::move(instruction)});
  }
  return file.join(lines);
}

} // namespace recheck::languages
