#include "SourceIndex.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringSet.h"

namespace recheck::languages {
namespace {

bool isIdentifierChar(char c) { return isWordChar(c) || c == '$'; }

/// A word, a number, a quoted literal or one other character.
StringRef consumeCToken(StringRef &text) {
  char first = text.front();
  if (isIdentifierChar(first))
    return consumeWhile(text, [&](char c) {
      return isIdentifierChar(c) || (c == '\'' && isDigit(first));
    });
  size_t size = 1;
  if (first == '"' || first == '\'') {
    while (size < text.size() && text[size] != first)
      size += text[size] == '\\' ? 2 : 1;
    ++size;
  }
  StringRef token = text.take_front(size);
  text = text.substr(size);
  return token;
}

class CSourceIndexer {
public:
  CSourceIndex run(ArrayRef<Line> lines) {
    index.mayDeclare.resize(lines.size());
    for (; line < lines.size(); ++line) {
      index.reliable &= !lines[line].inLiteral;
      readLine(lines[line].text);
    }
    index.reliable &= bodyDepth == 0 && scopes.empty();
    return std::move(index);
  }

private:
  enum class Scope { Namespace, Record };

  /// The tokens since the last `;`, `{` or `}` outside a function.
  struct Head {
    /// The words that a parenthesis follows, with their lines.
    std::vector<std::pair<StringRef, size_t>> names;
    StringRef lastToken;
    size_t lastLine = 0;
    unsigned parentheses = 0;
    bool namesRecord = false;
    bool namesNamespace = false;
    bool isQualifiedOrTemplate = false;
    bool maySetLinkage = false;
  };

  void readLine(StringRef text) {
    bool continues = text.ends_with("\\");
    while (skipToToken(text)) {
      StringRef token = consumeCToken(text);
      if (inDirective)
        addToDirective(token);
      else if (token == "#")
        inDirective = true;
      else if (bodyDepth > 0)
        addToBody(token);
      else
        addToHead(token);
      previous = token;
    }
    inDirective &= continues;
  }

  bool skipToToken(StringRef &text) {
    while (true) {
      if (inComment) {
        inComment = !text.contains("*/");
        text = text.split("*/").second;
      }
      text = text.ltrim();
      if (!text.consume_front("/*"))
        return !text.empty() && !text.starts_with("//");
      inComment = true;
    }
  }

  void mention(StringRef token) {
    if (isIdentifierChar(token.front()) || token.front() == '"')
      ++index.mentions[token.trim('"')];
  }

  void addToDirective(StringRef token) {
    if (previous == "#")
      index.includesFiles |= token == "include" || token == "import";
    else if (previous == "define")
      macros.insert(token);
    mention(token);
  }

  void addToBody(StringRef token) {
    if (token == "{")
      ++bodyDepth;
    else if (token == "}" && --bodyDepth == 0)
      addDefinition();
  }

  void addToHead(StringRef token) {
    mention(token);
    if (token == "(" && head.parentheses++ == 0 && !head.lastToken.empty())
      head.names.emplace_back(head.lastToken, head.lastLine);
    else if (token == ")" && head.parentheses > 0)
      --head.parentheses;
    else if (head.parentheses > 0)
      return;
    else if (token == ";" || token == "{" || token == "}")
      return endHead(token);

    if (token == "operator")
      head.names.emplace_back(token, line);
    head.namesRecord |= llvm::is_contained({"struct", "class", "union"}, token);
    head.namesNamespace |= token == "namespace";
    head.isQualifiedOrTemplate |= token == "template" || token == ":";
    head.maySetLinkage |= token == "extern" || macros.contains(token);
    head.lastToken = token;
    head.lastLine = line;
  }

  void endHead(StringRef token) {
    for (auto [name, nameLine] : head.names)
      index.mayDeclare[nameLine] = true;
    if (head.namesRecord)
      index.mayDeclare[head.lastLine] = true;
    if (!head.names.empty() || head.namesRecord)
      index.firstDeclarationEnd = std::min(index.firstDeclarationEnd, line);
    if (token == "{") {
      bool opensNamespace =
          head.namesNamespace || head.lastToken.starts_with("\"");
      if (!opensNamespace && !head.names.empty() &&
          (!head.namesRecord || head.lastToken == ")")) {
        bodyDepth = 1;
        return;
      }
      scopes.push_back(opensNamespace ? Scope::Namespace : Scope::Record);
    } else if (token == "}" && scopes.empty()) {
      index.reliable = false;
    } else if (token == "}") {
      scopes.pop_back();
    }
    startHead();
  }

  void addDefinition() {
    bool free = !head.isQualifiedOrTemplate &&
                !llvm::is_contained(scopes, Scope::Record);
    // In clang's AST, `extern "C" void f() {}` is a linkage declaration around
    // the function, and both end on the line where the body does.
    for (auto [name, nameLine] : head.names)
      index.definitions[name].push_back(
          {nameLine, free && nameLine != previousEnd &&
                         (!head.maySetLinkage || nameLine != line)});
    startHead();
  }

  void startHead() {
    head = {};
    previousEnd = line;
  }

  CSourceIndex index;
  size_t line = 0;
  /// The line on which the previous declaration ended.
  std::optional<size_t> previousEnd;
  StringRef previous;
  Head head;
  std::vector<Scope> scopes;
  llvm::StringSet<> macros;
  unsigned bodyDepth = 0;
  bool inComment = false;
  bool inDirective = false;
};

} // namespace

CSourceIndex indexSource(ArrayRef<Line> lines) {
  return CSourceIndexer().run(lines);
}

} // namespace recheck::languages
