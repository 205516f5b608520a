#include "Preflight.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::filecheck {
namespace {

/// What is wrong with the way `piece` is written; empty if nothing is.
std::string findSyntaxFault(const PatternPiece &piece) {
  if (piece.type == PatternPiece::Type::Malformed && piece.whole == "[[")
    return "the brackets of a variable do not match";
  if (piece.type != PatternPiece::Type::Definition &&
      piece.type != PatternPiece::Type::Use)
    return "";
  StringRef name = piece.name;
  name.consume_front("$");
  if (!consistsOf(name, isWordChar) || isDigit(name.front()))
    return fmt::format("invalid variable name: {}", piece.name);
  return "";
}

class DefinedVariableScope {
public:
  explicit DefinedVariableScope(const CallOptions &call) {
    for (StringRef definition : call.definitions)
      define(definition.split('=').first);
  }

  void forgetLocals() { locals.clear(); }

  /// What is wrong with `pattern`; empty if nothing is. Numeric expressions are
  /// left to FileCheck.
  std::string read(StringRef pattern) {
    while (!pattern.empty()) {
      PatternPiece piece = consumePiece(pattern);
      if (std::string fault = findSyntaxFault(piece); !fault.empty())
        return fault;
      if (piece.type == PatternPiece::Type::Definition)
        define(piece.name);
      else if (piece.type == PatternPiece::Type::Use &&
               !locals.contains(piece.name) && !globals.contains(piece.name))
        return fmt::format("undefined variable: {}", piece.name);
    }
    return "";
  }

private:
  void define(StringRef name) {
    (name.starts_with("$") ? globals : locals).insert(name);
  }

  llvm::StringSet<> locals;
  llvm::StringSet<> globals;
};

} // namespace

std::vector<DirectiveWithLineNumber> directivesOf(const CallOptions &call,
                                                  StringRef checks) {
  PrefixSet prefixes(llvm::from_range, call.prefixes);
  std::vector<DirectiveWithLineNumber> directives;
  for (unsigned number = 1; !checks.empty(); ++number)
    if (std::optional<Directive> directive =
            findDirective(consumeLine(checks), prefixes, call.commentPrefixes))
      directives.push_back({*directive, number});
  return directives;
}

std::optional<Failure> preflight(const CallOptions &call,
                                 ArrayRef<DirectiveWithLineNumber> directives) {
  for (StringRef pattern : call.implicitCheckNot)
    while (!pattern.empty())
      if (std::string fault = findSyntaxFault(consumePiece(pattern));
          !fault.empty())
        return Failure{0, fault};

  DefinedVariableScope scope(call);
  for (const DirectiveWithLineNumber &directive : directives) {
    if (call.enableVarScope && directive.kind == DirectiveKind::Label)
      scope.forgetLocals();
    if (directive.literal)
      continue;
    if (std::string fault = scope.read(directive.pattern); !fault.empty())
      return Failure{directive.line, fault};
  }
  return std::nullopt;
}

} // namespace recheck::filecheck
