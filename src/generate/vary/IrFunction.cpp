#include "IrFunction.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::generate::vary {
namespace {

using languages::consumeIrToken;
using languages::IrInstruction;
using languages::splitIrList;
using languages::splitIrWords;

/// A fold starts from a function's result, so in a long function only this many
/// instructions before the end are varied.
constexpr size_t mostSubjects = 12;

/// Where the type starts in words that end with one, as in `noundef i8`.
size_t startOfFinalType(ArrayRef<StringRef> words) {
  bool hasSpace = words.size() > 1 && words.back().starts_with("addrspace(");
  return words.size() - (hasSpace ? 2 : 1);
}

IrType finalTypeOf(StringRef text) {
  std::vector<StringRef> words = splitIrWords(text);
  // Skip the parameter list if a call spells out the whole function type, as in
  // `i32 (ptr, ...)`.
  if (!words.empty() && words.back().starts_with("("))
    words.pop_back();
  if (words.empty())
    return {};
  return IrType::parse(spanning(words[startOfFinalType(words)], words.back()));
}

/// Removes the `!dbg` attachment from `code`. A variant cannot share the debug
/// info of its example.
std::string withoutDebugInfo(StringRef code) {
  auto [before, after] = code.split(" !dbg !");
  if (after.empty())
    return code.str();
  return (before.rtrim(',') + after.drop_while(isDigit)).str();
}

void readParameters(StringRef list, IrFunction &function) {
  unsigned unnamed = 0;
  for (StringRef text : splitIrList(list)) {
    if (text == "...") {
      function.isVariadic = true;
      continue;
    }
    IrParameter &parameter = function.parameters.emplace_back();
    parameter.type = IrType::parse(text);
    std::vector<StringRef> all = splitIrWords(text);
    ArrayRef<StringRef> words = ArrayRef(all).drop_front(
        all.size() > 1 && all[1].starts_with("addrspace(") ? 2 : 1);
    parameter.name = !words.empty() && words.back().starts_with("%")
                         ? words.consume_back().str()
                         : fmt::format("%{}", unnamed);
    unnamed += languages::isNumbered(parameter.name, "%") ? 1 : 0;
    parameter.attributes = llvm::join(words, " ");
  }
}

/// Parses `head`, which is all of a function's definition up to its `{`.
std::optional<IrFunction> readHead(StringRef head) {
  std::optional<languages::IrDefineLine> definition =
      languages::parseDefinition(head);
  if (!definition || definition->returnType.trim().empty())
    return std::nullopt;
  IrFunction function;
  function.name = definition->name();
  function.returnType = finalTypeOf(definition->returnType);
  std::vector<StringRef> words = splitIrWords(definition->returnType);
  function.prefix.assign(words.data(), words.data() + startOfFinalType(words));

  words = splitIrWords(definition->signature);
  auto [list, adjoining] = words.front().drop_front().rsplit(')');
  readParameters(list, function);
  words.front() = adjoining;
  // Drop a bare `comdat`. It is named after the function, so a variant's would
  // not exist.
  std::erase_if(
      words, [](StringRef word) { return word.empty() || word == "comdat"; });
  function.attributes =
      StringRef(withoutDebugInfo(" " + llvm::join(words, " "))).trim();
  return function;
}

/// Appends a line of code to `body`. A call whose arguments take several lines
/// becomes one statement.
void addBodyLine(StringRef code, std::vector<IrStatement> &body) {
  std::string text = code.str();
  if (StringRef last = body.empty() ? StringRef() : body.back().text();
      last.count('(') > last.count(')') && !last.contains("asm ")) {
    text = (last + (last.ends_with("(") ? "" : " ") + code.ltrim()).str();
    body.pop_back();
  }
  body.emplace_back(withoutDebugInfo(text));
}

std::string spellName(StringRef name) {
  if (consistsOf(name, languages::isNameChar) && !isDigit(name.front()))
    return name.str();
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printEscapedString(name, stream);
  return '"' + escaped + '"';
}

/// A short word for the statement's operation, such as `umin` for `llvm.umin`.
std::string shortNameOf(const IrStatement &statement) {
  const OpcodeFacts *operation = statement.operation();
  StringRef name = operation != nullptr ? StringRef(operation->name)
                                        : statement.parse().opcode;
  if (StringRef callee = statement.parse().callee;
      name == "call" && callee.starts_with("@") && !callee.contains('.'))
    name = callee;
  name.consume_front("llvm.");
  name.consume_front("vector.");
  name.consume_back("vector");
  name.consume_back("element");
  return name == "getelementptr" ? "gep" : asWordOfName(name);
}

} // namespace

IrInstruction IrStatement::parse() const {
  return languages::parseInstruction(line).value_or(IrInstruction());
}

std::string IrStatement::describe() const {
  IrInstruction instruction = parse();
  if (!instruction.result.empty())
    return instruction.result.str();
  return fmt::format("the {}{}{}", instruction.opcode,
                     instruction.callee.empty() ? "" : " of ",
                     instruction.callee);
}

std::optional<IrType> IrStatement::resultType() const {
  IrInstruction instruction = parse();
  StringRef opcode = instruction.opcode;
  if (instruction.result.empty())
    return std::nullopt;
  if (!instruction.resultType.empty())
    return finalTypeOf(instruction.resultType);
  if (instruction.operands.empty())
    return std::nullopt;
  IrType first = operandType(0);
  if (!instruction.predicate.empty())
    return first.withElement("i1");
  if (opcode == "select" || opcode == "getelementptr")
    return operandType(1);
  if (opcode == "extractelement")
    return IrType{first.element};
  if (opcode == "shufflevector")
    return operandType(2).withElement(first.element);
  if (opcode == "load" && !instruction.operands[0].value.empty())
    return IrType::parse(instruction.operands[0].value);
  if (operation() != nullptr || opcode == "phi" || opcode == "insertvalue")
    return first;
  return std::nullopt;
}

std::vector<StringRef> IrStatement::usedValues() const {
  std::vector<StringRef> values;
  for (StringRef rest = line; !rest.empty();)
    if (StringRef token = consumeIrToken(rest);
        token.starts_with("%") && !rest.ltrim().starts_with("="))
      values.push_back(token);
  return values;
}

IrInstruction::Operand IrStatement::partsOfOperand(size_t index) const {
  std::vector<IrInstruction::Operand> operands = parse().operands;
  return index < operands.size() ? operands[index] : IrInstruction::Operand();
}

std::string IrStatement::operand(size_t index) const {
  return partsOfOperand(index).value.str();
}

IrType IrStatement::operandType(size_t index) const {
  StringRef type = partsOfOperand(index).type;
  return type.empty() ? IrType() : IrType::parse(type);
}

std::optional<IrConstant> IrStatement::constant(size_t index) const {
  return IrConstant::parse(operand(index), operandType(index));
}

std::optional<llvm::APInt> IrStatement::integer(size_t index) const {
  std::optional<IrConstant> literal = constant(index);
  return literal ? literal->asInteger(operandType(index)) : std::nullopt;
}

void IrStatement::replace(StringRef part, StringRef replacement) {
  // Do nothing if the line lacks `part`. Such a line is not valid IR, and the
  // test's tools will reject it.
  if (part.data() != nullptr)
    line.replace(part.data() - line.data(), part.size(), replacement.str());
}

void IrStatement::setOperand(size_t index, StringRef value) {
  // If the old operand touches its type, as in `i8%x`, add a blank. A new value
  // such as `0` would otherwise merge with the type.
  StringRef old = partsOfOperand(index).value;
  bool touchesType = old.data() != nullptr && old.data() != line.data() &&
                     languages::isNameChar(old.data()[-1]);
  replace(old, (touchesType ? " " : "") + value.str());
}

void IrStatement::setConstant(size_t index, const IrConstant &constant) {
  setOperand(index, constant.str(operandType(index)));
}

void IrStatement::swapOperands(size_t first, size_t second) {
  std::string saved = operand(first);
  setOperand(first, operand(second));
  setOperand(second, saved);
}

void IrStatement::setOperandType(size_t index, const IrType &type) {
  replace(partsOfOperand(index).type, type.str());
}

void IrStatement::setResultType(const IrType &type) {
  replace(parse().resultType, type.str());
  if (StringRef callee = parse().callee; !callee.empty())
    replace(callee, fmt::format("@{}.{}", operation()->name, type.mangled()));
}

void IrStatement::setPredicate(StringRef predicate) {
  replace(parse().predicate, predicate);
}

void IrStatement::setFlags(std::vector<std::string> flags) {
  IrInstruction old = parse();
  flags.insert(flags.begin(), old.opcode.str());
  replace(old.flags.empty() ? old.opcode
                            : spanning(old.opcode, old.flags.back()),
          llvm::join(flags, " "));
}

void IrStatement::setOperation(const OpcodeFacts &other) {
  IrInstruction old = parse();
  std::vector<std::string> flags;
  for (StringRef flag : old.flags)
    if (llvm::is_contained(other.allowedFlags(), flag))
      flags.push_back(flag.str());
  replace(old.callee.empty() ? old.opcode
                             : old.callee.substr(1, operation()->name.size()),
          other.name);
  setFlags(std::move(flags));
}

void IrStatement::renameValue(StringRef from, StringRef to) {
  std::string renamed;
  for (StringRef rest = line; !rest.empty();) {
    StringRef token = consumeIrToken(rest);
    renamed += token == from ? to : token;
  }
  line = std::move(renamed);
}

std::optional<IrFunction> IrFunction::parse(ArrayRef<Line> lines,
                                            const languages::SourceItem &item) {
  std::string head;
  std::optional<IrFunction> function;
  for (const Line &line :
       lines.slice(item.firstCode, item.end - item.firstCode - 1)) {
    StringRef code = languages::withoutIrComment(line.text).rtrim();
    if (!function) {
      bool endsHead = code.consume_back("{");
      head += code.trim().str() + " ";
      if (endsHead)
        function = readHead(head);
      if (endsHead && !function)
        return std::nullopt;
    } else if (!code.empty() && !code.ltrim().starts_with("#dbg_") &&
               !code.contains("@llvm.dbg.")) {
      // Drop the comments of the example function, which may be wrong for a
      // variant. Only InstCombine's usual "thwart complexity" comment stays,
      // since it holds for each variant.
      bool keepsComment = StringRef(line.text).contains("thwart complexity");
      addBodyLine(keepsComment ? StringRef(line.text) : code, function->body);
    }
  }
  return StringRef(lines[item.end - 1].text).ltrim().starts_with("}")
             ? function
             : std::nullopt;
}

std::string IrFunction::print() const {
  auto joinWords = [](std::vector<std::string> words) {
    std::erase(words, "");
    return llvm::join(words, " ");
  };
  std::vector<std::string> list;
  for (const IrParameter &parameter : parameters)
    list.push_back(joinWords(
        {parameter.type.str(), parameter.attributes, parameter.name}));
  if (isVariadic)
    list.emplace_back("...");
  std::string text = joinWords(
      {"define", joinWords(prefix), returnType.str(),
       fmt::format("@{}({})", spellName(name), llvm::join(list, ", ")),
       attributes, "{\n"});
  for (const IrStatement &statement : body) {
    bool startsBlock =
        statement.text().ends_with(":") && &statement != &body.front();
    text += (startsBlock ? "\n" : "") + statement.text() + "\n";
  }
  return text + "}\n";
}

bool IrFunction::hasValue(StringRef value) const {
  return llvm::is_contained(
             llvm::map_range(parameters, std::mem_fn(&IrParameter::name)),
             value) ||
         llvm::any_of(body, [&](const IrStatement &statement) {
           return statement.result() == value ||
                  statement.text() == value.drop_front().str() + ":";
         });
}

std::string IrFunction::unusedName(StringRef stem) const {
  std::string candidate = stem.str();
  for (unsigned number = 2; hasValue(candidate); ++number)
    candidate = fmt::format("{}{}", stem, number);
  return candidate;
}

std::string IrFunction::addParameter(const IrType &type, StringRef stem) {
  parameters.push_back({type, "", unusedName(stem)});
  return parameters.back().name;
}

size_t IrFunction::countUses(StringRef value) const {
  size_t count = 0;
  for (const IrStatement &statement : body)
    count += llvm::count(statement.usedValues(), value);
  return count;
}

std::string IrFunction::labelOf(size_t index) const {
  std::string opcode = shortNameOf(body[index]);
  std::string result = body[index].result();
  if (llvm::count(llvm::map_range(body, shortNameOf), opcode) == 1 ||
      result.empty())
    return opcode;
  std::string word = asWordOfName(result);
  return consistsOf(word, isDigit) || word.empty() ? opcode + word : word;
}

std::vector<size_t> IrFunction::subjects() const {
  std::vector<size_t> indices;
  for (auto [index, statement] : llvm::enumerate(body))
    if (const OpcodeFacts *operation = statement.operation();
        operation != nullptr &&
        (!operation->isPure() ||
         (!statement.result().empty() &&
          !statement.operand(statement.operandCount() - 1).empty())))
      indices.push_back(index);
  return ArrayRef(indices).take_back(mostSubjects).vec();
}

std::string asWordOfName(StringRef text) {
  std::string word = text.ltrim("%@").str();
  std::ranges::replace_if(word, std::not_fn(isWordChar), '_');
  return StringRef(word).trim('_').str();
}

} // namespace recheck::generate::vary
