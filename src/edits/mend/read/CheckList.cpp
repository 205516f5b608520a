#include "CheckList.h"

#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits::mending {
namespace {

using filecheck::PatternPiece;

/// Parses the number format at the start of `inside`, the text within a
/// `[[#...]]`: the `%x` of `%x,N:`.
std::optional<NumberFormat> formatOf(StringRef inside) {
  inside = inside.ltrim();
  if (!inside.consume_front("%"))
    return std::nullopt;
  NumberFormat format;
  format.prefixed = inside.consume_front("#");
  if (inside.consume_front(".") && inside.consumeInteger(10, format.digits))
    return std::nullopt;
  format.upper = inside.starts_with("X");
  format.radix = inside.starts_with_insensitive("x") ? 16 : 10;
  return format;
}

std::string regexOf(const NumberFormat &format) {
  if (format.radix == 10)
    return "-?[0-9]+";
  return fmt::format("{}[0-9{}]+", format.prefixed ? "0x" : "",
                     format.upper ? "A-F" : "a-f");
}

std::string narrow(StringRef regex) {
  if (!regex.ends_with(".*") && !regex.ends_with(".+"))
    return regex.str();
  regex = regex.drop_back(2);
  return regex.str() + (regex.ends_with("\\") ? ".+" : "[^] ,(){}[]+");
}

} // namespace

std::optional<int64_t> NumberFormat::parse(StringRef text) const {
  bool negative = text.consume_front("-");
  text.consume_front("0x");
  uint64_t number = 0;
  if (text.getAsInteger(radix, number))
    return std::nullopt;
  return static_cast<int64_t>(negative ? -number : number);
}

std::string NumberFormat::print(int64_t number) const {
  if (radix == 10)
    return fmt::format("{:0{}}", number, std::max(digits, 1U));
  return (prefixed ? "0x" : "") +
         llvm::utohexstr(
             static_cast<uint64_t>(number), !upper,
             std::max<unsigned>(digits, llvm::utohexstr(number).size()));
}

std::optional<std::pair<StringRef, int64_t>> splitOffset(StringRef expression) {
  expression = expression.trim();
  StringRef name = consumeWhile(
      expression, [](char c) { return isWordChar(c) || c == '$' || c == '@'; });
  expression = expression.ltrim();
  if (name.empty() || isDigit(name.front()))
    return std::nullopt;
  if (expression.empty())
    return std::pair(name, 0);
  bool negative = expression.consume_front("-");
  uint32_t offset = 0;
  if ((!negative && !expression.consume_front("+")) ||
      expression.ltrim().getAsInteger(10, offset))
    return std::nullopt;
  return std::pair(name, negative ? -int64_t{offset} : int64_t{offset});
}

std::string withOffset(StringRef piece, int64_t offset) {
  StringRef rest = piece;
  StringRef body = filecheck::consumePiece(rest).body;
  StringRef name = splitOffset(body)->first;
  StringRef head = piece.take_front(name.end() - piece.begin());
  if (offset == 0)
    return (head + "]]").str();
  StringRef blank = body.trim().contains(' ') ? " " : "";
  return fmt::format("{}{}{}{}{}]]", head, blank, offset < 0 ? '-' : '+', blank,
                     std::abs(offset));
}

TokenizedCheckList::TokenizedCheckList(ArrayRef<StringRef> lines,
                                       const filecheck::CallOptions &call)
    : call(call) {
  for (StringRef definition : call.definitions) {
    auto [name, value] = definition.split('=');
    CheckVariable variable{.wildcard = wildcardFor(".*"), .preset = value};
    if (name.consume_front("#")) {
      variable.format = formatOf(name).value_or(NumberFormat());
      name = name.substr(name.find(',') + 1).trim();
    }
    variable.name = name;
    define(variable);
  }
  for (StringRef pattern : call.implicitCheckNot) {
    TokenizedCheck &check = implicitNots.emplace_back();
    check.directive = {.pattern = pattern, .kind = DirectiveKind::Not};
    addAtoms(check, pattern);
  }

  filecheck::PrefixSet prefixes;
  prefixes.insert_range(call.prefixes);
  for (auto [index, line] : llvm::enumerate(lines)) {
    auto directive =
        filecheck::findDirective(line, prefixes, call.commentPrefixes);
    if (!directive)
      continue;
    // Under both `--strict-whitespace` and `--match-full-lines`, the blanks
    // around a pattern are part of it.
    if (call.strictWhitespace && call.matchFullLines)
      directive->pattern =
          line.substr(directive->suffix.end() + 1 - line.begin()).rtrim("\r");
    TokenizedCheck check{static_cast<unsigned>(index + 1), *directive};
    if (directive->literal)
      addText(check, directive->pattern);
    else
      addAtoms(check, directive->pattern);
    checks.push_back(std::move(check));
  }
}

const TokenizedCheck &TokenizedCheckList::checkNear(unsigned line) const {
  auto found = llvm::partition_point(
      checks, [&](const TokenizedCheck &check) { return check.line < line; });
  return found == checks.end() ? checks.back() : *found;
}

void TokenizedCheckList::addAtoms(TokenizedCheck &check, StringRef pattern) {
  while (!pattern.empty()) {
    char before =
        check.atoms.empty() ? ' ' : check.atoms.back().spelling.back();
    PatternPiece piece = filecheck::consumePiece(pattern);
    PatternToken atom{.type = PatternToken::Type::Capture,
                      .spelling = piece.whole};
    switch (piece.type) {
    case PatternPiece::Type::Text:
    case PatternPiece::Type::Malformed:
      addText(check, piece.whole);
      continue;
    case PatternPiece::Type::Regex:
      atom.type = PatternToken::Type::Regex;
      atom.wildcard = wildcardFor(piece.body);
      break;
    case PatternPiece::Type::Definition:
      atom.wildcard = wildcardFor(piece.body);
      atom.defines = true;
      atom.variable = define({piece.name, piece.whole, 0, atom.wildcard,
                              std::nullopt, wildcardFor(narrow(piece.body))});
      break;
    case PatternPiece::Type::Use:
      atom.variable = variableNamed(piece.name);
      atom.wildcard = variables[atom.variable].narrow
                          ? variables[atom.variable].narrow
                          : variables[atom.variable].wildcard;
      break;
    case PatternPiece::Type::Numeric:
      atom = numericAtom(piece);
      break;
    }
    if (atom.defines && isSigil(before))
      variables[atom.variable].sigil = before;
    check.atoms.push_back(std::move(atom));
  }
}

void TokenizedCheckList::addText(TokenizedCheck &check, StringRef text) const {
  while (!text.empty()) {
    StringRef token = consumeWordOrMark(text);
    PatternToken atom{.spelling = token,
                      .text = call.ignoreCase ? token.lower() : token.str()};
    if (isBlank(token.front())) {
      atom.type = PatternToken::Type::Blank;
      atom.text = call.strictWhitespace ? token : " ";
    } else if (!isWordChar(token.front())) {
      atom.type = PatternToken::Type::Mark;
    }
    check.atoms.push_back(std::move(atom));
  }
}

PatternToken TokenizedCheckList::numericAtom(const PatternPiece &piece) {
  PatternToken atom{.type = PatternToken::Type::Regex,
                    .spelling = piece.whole,
                    .format = formatOf(piece.whole.drop_front(3))};
  auto reference = splitOffset(piece.body);
  if (reference && piece.name.empty()) {
    atom.offset = reference->second;
    atom.type = PatternToken::Type::Line;
    if (reference->first != "@LINE") {
      atom.variable = variableNamed(reference->first);
      atom.type = atom.offset != 0 || atom.format ? PatternToken::Type::Offset
                                                  : PatternToken::Type::Capture;
    }
  }
  // A numeric expression without a format of its own, such as `[[#N+1]]`, takes
  // that of its first variable.
  filecheck::MentionedVariables mentioned;
  mentioned.add(piece);
  if (!atom.format && !mentioned.used.empty())
    atom.format = variables[variableNamed(mentioned.used.front())].format;
  atom.format = atom.format.value_or(NumberFormat());
  atom.wildcard = wildcardFor(regexOf(*atom.format));
  if (!piece.name.empty()) {
    atom.type = PatternToken::Type::Capture;
    atom.defines = true;
    atom.variable =
        define({piece.name, piece.whole, 0, atom.wildcard, atom.format});
  }
  return atom;
}

unsigned TokenizedCheckList::variableNamed(StringRef name) {
  auto found = latest.find(name);
  return found != latest.end()
             ? found->second
             : define({.name = name, .wildcard = wildcardFor(".*")});
}

unsigned TokenizedCheckList::define(const CheckVariable &variable) {
  variables.push_back(variable);
  return latest[variable.name] = variables.size() - 1;
}

const PatternRegex *TokenizedCheckList::wildcardFor(StringRef regex) {
  // FileCheck makes each run of blanks one space in its checks, too.
  std::string canonical;
  for (StringRef rest = regex; !rest.empty();) {
    StringRef token = consumeWordOrMark(rest);
    canonical += isBlank(token.front()) && !call.strictWhitespace ? " " : token;
  }
  regex = canonical;
  std::unique_ptr<PatternRegex> &wildcard = wildcards[regex];
  if (!wildcard)
    wildcard = std::make_unique<PatternRegex>(regex, call.ignoreCase);
  return wildcard.get();
}

size_t countFields(ArrayRef<PatternToken> atoms) {
  size_t fields = 0;
  for (auto [index, atom] : llvm::enumerate(atoms))
    fields +=
        atom.type != PatternToken::Type::Blank &&
        (index == 0 || atoms[index - 1].type == PatternToken::Type::Blank);
  return fields;
}

} // namespace recheck::edits::mending
