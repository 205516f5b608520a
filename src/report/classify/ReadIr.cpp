// Reads checks of LLVM IR, MIR and MLIR, which all name their values.
//
// Renaming a value is harmless only if the checks show its definition. Checks
// in older formats first mention an argument where it is used, so such a name
// must stay the same.
#include "IrTraits.h"

#include "recheck/formats/OutputSyntax.h"
#include "recheck/languages/Items.h"
#include "recheck/languages/ir/IrInstruction.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"

namespace recheck::report {
namespace {

using languages::isNameChar;
using StatementKind = StatementReadFromChecks::StatementKind;

/// The text after the ` = ` that follows the results, if there are any.
StringRef withoutResults(StringRef text) {
  if (!startsWithAny(text, {"%", "[[", "{{", "$", "dead ", "undef ",
                            "renamable ", "early-clobber ", "internal "}))
    return text;
  for (StringRef rest = text; !rest.empty();) {
    StringRef token = consumePatternToken(rest);
    if (token == "=")
      return rest.ltrim();
    // Stop at these tokens, after which an `=` is not that of a result. A check
    // may start amid the operands, as in `%a, %b {size = 4}`.
    if (llvm::is_contained({"{", "[", "@", "!"}, token))
      break;
  }
  return text;
}

StringRef opcodeIn(StringRef operation) {
  while (operation.starts_with("{{")) {
    consumePatternToken(operation);
    operation = operation.ltrim();
  }
  // MLIR's generic form has the name in quotes.
  operation.consume_front("\"");
  StringRef word = consumeWhile(operation, isNameChar);
  if (formats::isMachineFlag(word) ||
      llvm::is_contained({"tail", "musttail", "notail"}, word))
    return opcodeIn(operation.ltrim());
  bool isCode =
      !word.empty() && isAlpha(word.front()) && !operation.starts_with(":") &&
      !startsWithAny(word, {"DBG_", "SEH_"}) &&
      !llvm::is_contained({"declare", "attributes", "Function", "BUNDLE",
                           "CFI_INSTRUCTION", "target", "distinct", "type",
                           "private", "internal", "global", "constant"},
                          word);
  return isCode ? word : "";
}

/// Whether `pattern` is one of the later lines of a `switch`, an `invoke` or a
/// `landingpad`.
bool continuesInstruction(StringRef pattern) {
  StringRef word = pattern.take_until(isBlank);
  return (word.starts_with("i") && consistsOf(word.drop_front(), isDigit)) ||
         llvm::is_contained({"to", "cleanup", "catch", "filter", "]"}, word);
}

class IrReader {
public:
  explicit IrReader(const HashOfEachGlobal *globals) : globals(globals) {}

  CodeReadFromChecks read(Checks checks) {
    while (!checks.empty()) {
      const Check &check = *checks.front();
      std::string text = consumeCheck(checks);
      while (check.kind != filecheck::DirectiveKind::Not && !checks.empty() &&
             checks.front()->continues() &&
             continuesInstruction(checks.front()->pattern))
        text += " " + consumeCheck(checks);
      readStatement(listing.add(check, std::move(text)));
    }
    bindNames();
    listing.hasValues = true;
    listing.finish();
    return std::move(listing);
  }

private:
  void readStatement(StatementReadFromChecks &statement) {
    StringRef text = statement.text;
    if (startsWithAny(text, {"; preds", "; predecessors"})) {
      statement.role = StatementKind::Remark;
      return;
    }
    if (readLabel(statement))
      return;
    if (statement.check->kind == filecheck::DirectiveKind::Label ||
        languages::isSignature(text) || text.starts_with("^")) {
      addTokens(statement, text, /*defines=*/true);
      return;
    }
    StringRef operation = withoutResults(text);
    StringRef results = text.drop_back(operation.size());
    addTokens(statement, results, /*defines=*/true);
    addTokens(statement, operation, /*defines=*/false);
    statement.opcode = opcodeIn(operation);
    if (statement.opcode.empty() ||
        statement.check->owner->role == LineOwner::Role::Globals)
      return;
    statement.role = StatementKind::Instruction;
    findIrTraits(statement, results, operation);
    if (statement.has(SharesState))
      listing.addHidden(statement, "state");
    // Keep the MIR instructions that use physical registers, such as `$eax`, in
    // order with those that write any. Only the target knows which registers
    // overlap.
    if (isUpper(statement.opcode.front()) && text.contains('$'))
      listing.addHidden(statement, "registers",
                        results.contains('$') || statement.has(Calls) ||
                            operation.contains("def "));
  }

  /// Reads the statement as a block's label, if it is one: `exit:`,
  /// `[[EXIT]]:`, `[[ENTRY:.*:]]` or `bb.1.exit:`.
  bool readLabel(StatementReadFromChecks &statement) {
    StringRef rest = statement.text;
    std::string spelling;
    if (rest.consume_front("bb.") && !rest.empty() && isDigit(rest.front()) &&
        statement.text.ends_with(':') && !rest.starts_with("[[")) {
      spelling = ("%bb." + consumeWhile(rest, isDigit)).str();
      consumeWhile(rest, isNameChar);
    } else if (rest = statement.text; rest.starts_with("[[")) {
      StringRef token = consumePatternToken(rest);
      if (TokensWithoutNames unused;
          rest == ":" || (rest.empty() && token.ends_with(":]]")))
        spelling = listing.readCapture(token, unused);
    } else if (StringRef word = consumeWhile(rest, isNameChar);
               !word.empty() && rest == ":") {
      spelling = ("%" + word).str();
      labelsByCapture[captureNameOf(word)] = listing.nameFor(spelling);
    }
    if (spelling.empty())
      return false;
    statement.role = StatementKind::Label;
    statement.shape.add({listing.nameFor(spelling), false, true});
    addTokens(statement, rest.rtrim(':'), /*defines=*/false);
    return true;
  }

  /// The name of the capture that LLVM's scripts make for a label. Before
  /// format version 5, only this name ties `label [[IF_THEN:%.*]]` to
  /// `if.then:`.
  static std::string captureNameOf(StringRef label) {
    std::string name = (isDigit(label.front()) ? "TMP" : "") + label.upper();
    std::ranges::replace_if(name, std::not_fn(isWordChar), '_');
    return name;
  }

  void addTokens(StatementReadFromChecks &statement, StringRef text,
                 bool defines) {
    while (!(text = text.ltrim()).empty()) {
      // In `%[[A]]` and `^[[B]]`, skip the sigil: the capture's name identifies
      // the value or block.
      if (startsWithAny(text, {"%[[", "^[["}))
        text = text.drop_front();
      StringRef spelling = consumeLiteralName(text);
      StringRef token = spelling.empty() ? consumePatternToken(text) : "";
      if (spelling.empty())
        spelling = listing.readCapture(token, statement.shape);
      if (!spelling.empty())
        // A name before ` = ` is a definition even among the operands, as `%i`
        // is in MLIR's `scf.for %i = %a to %b`.
        addName(statement, spelling, defines || text.starts_with(" = "));
      else if (languages::isInstructionFlag(token) &&
               !isPartOfName(statement, token))
        statement.flags.push_back(token.str());
      else
        statement.shape.add(token);
      if (isPromiseAboutValue(statement, token))
        statement.flags.push_back(token.str());
    }
  }

  /// Whether `token` is an attribute or a kind of metadata that, like `nsw`,
  /// makes a value poison if it does not hold.
  static bool isPromiseAboutValue(const StatementReadFromChecks &statement,
                                  StringRef token) {
    return llvm::is_contained({"nonnull", "range", "nofpclass"}, token) &&
           (!isPartOfName(statement, token) || token.begin()[-1] == '!');
  }

  /// Whether `token` is part of a name, as `fast` is in `@fast`, and in
  /// `@f.fast`.
  static bool isPartOfName(const StatementReadFromChecks &statement,
                           StringRef token) {
    return token.begin() != statement.text.data() &&
           StringRef("@.!").contains(token.begin()[-1]);
  }

  static StringRef consumeLiteralName(StringRef &text) {
    if (text.size() < 2 || (text[0] != '%' && text[0] != '^'))
      return "";
    StringRef rest = text.drop_front();
    // A numbered name ends with its digits, so that MIR's subregister
    // `%2.sub_xmm` counts as a mention of `%2`.
    if (rest.starts_with("\"") || isDigit(rest.front()))
      consumePatternToken(rest);
    else if (consumeWhile(rest, isNameChar).empty())
      return "";
    StringRef spelling = text.drop_back(rest.size());
    text = rest;
    return spelling;
  }

  void addName(StatementReadFromChecks &statement, StringRef spelling,
               bool defines) {
    unsigned name = listing.nameFor(spelling);
    if (globals == nullptr || !globals->contains(spelling)) {
      statement.shape.add({name, !defines, defines});
      return;
    }
    statement.referents =
        llvm::hash_combine(statement.referents, globals->lookup(spelling));
    statement.shape.add(Operand{name});
    bound.insert(name);
  }

  void bindNames() {
    for (const StatementReadFromChecks &statement : listing.statements)
      for (const Operand &operand : statement.shape.operands)
        if (operand.isWritten && !operand.isHidden)
          bound.insert(operand.name);
    for (StatementReadFromChecks &statement : listing.statements)
      for (Operand &operand : statement.shape.operands) {
        if (bound.contains(operand.name))
          continue;
        RegisterOrValueName &name = listing.names[operand.name];
        auto label = labelsByCapture.find(name.spelling);
        if (label != labelsByCapture.end())
          operand.name = label->second;
        else
          name.isFixed = true;
      }
  }

  const HashOfEachGlobal *globals;
  CodeReadFromChecks listing;
  llvm::DenseSet<unsigned> bound;
  llvm::StringMap<unsigned> labelsByCapture;
};

} // namespace

CodeReadFromChecks readIr(Checks checks, const HashOfEachGlobal *globals) {
  return IrReader(globals).read(checks);
}

} // namespace recheck::report
