#include "recheck/lit/JoinedRunLine.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

namespace recheck::lit {
namespace {

bool endsCommand(StringRef ahead) {
  return startsWithAny(ahead, {"|", ";", "&&"});
}

} // namespace

bool JoinedRunLine::addLine(StringRef line, size_t index) {
  size_t keyword = std::min(line.find("RUN:"), line.find("DEFINE:"));
  if (keyword == StringRef::npos)
    return false;
  size_t column = line.find(':', keyword) + 1;
  line = line.rtrim();
  line.consume_back("\\");
  starts.push_back({text.size(), index, column});
  text.append(line.substr(column)).push_back(' ');
  return true;
}

SourceRange JoinedRunLine::rangeOf(StringRef part) const {
  auto offset = static_cast<size_t>(part.data() - text.data());
  const Start &start = *std::prev(llvm::partition_point(
      starts, [&](const Start &each) { return each.offset <= offset; }));
  size_t begin = start.column + offset - start.offset;
  return {start.line, begin, begin + part.size()};
}

Expected<std::vector<ShellToken>> JoinedRunLine::tokenize() const {
  std::vector<ShellToken> tokens;
  bool awaitsBranch = false;
  for (StringRef rest = text; !(rest = rest.ltrim()).empty();) {
    StringRef start = rest;
    ShellToken token;
    if (awaitsBranch && rest.consume_front("%{")) {
      token.type = ShellToken::Type::BranchStart;
      awaitsBranch = false;
    } else if (rest.consume_front("%}")) {
      token.type = ShellToken::Type::BranchEnd;
    } else if (endsCommand(rest)) {
      // Between `%if` and its `%{`, an `&&` or `||` belongs to the condition,
      // and is no operator of the shell.
      token.type = awaitsBranch ? token.type : ShellToken::Type::Operator;
      rest = rest.drop_front();
    } else {
      awaitsBranch |= rest.starts_with("%if ") || rest.starts_with("%else");
      auto endsWord = [&](StringRef ahead) {
        return endsCommand(ahead) || ahead.starts_with("%}") ||
               (awaitsBranch && ahead.starts_with("%{"));
      };
      if (Error error = consumeWord(rest, {endsWord}).moveInto(token.text))
        return error;
    }
    token.range = rangeOf(start.drop_back(rest.size()));
    tokens.push_back(std::move(token));
  }
  return tokens;
}

std::vector<ShellToken> JoinedRunLine::findPrefixes() const {
  std::vector<ShellToken> prefixes;
  bool awaitsValue = false;
  for (StringRef rest = text; !rest.empty();) {
    consumeWhile(rest, std::not_fn(filecheck::isPrefixChar));
    StringRef word = consumeWhile(rest, filecheck::isPrefixChar);
    if (awaitsValue && !word.empty())
      prefixes.push_back({ShellToken::Type::Word, word.str(), rangeOf(word)});
    awaitsValue =
        (awaitsValue && rest.starts_with(",")) ||
        llvm::is_contained({"check-prefix", "check-prefixes"}, word.ltrim('-'));
  }
  return prefixes;
}

} // namespace recheck::lit
