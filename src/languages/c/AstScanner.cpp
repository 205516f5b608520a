#include "AstScanner.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"

namespace recheck::languages {
namespace {

/// The indentation step of clang's JSON dump. A node's keys are one step deeper
/// than the node, and its children, which are in an array, two steps.
constexpr size_t step = 2;

std::string stringValue(StringRef text) {
  text.consume_back(",");
  if (!text.contains('\\'))
    return text.trim('"').str();
  auto value = llvm::expectedToOptional(llvm::json::parse(text));
  return value ? value->getAsString().value_or("").str() : "";
}

} // namespace

void AstScanner::feed(StringRef piece) {
  while (true) {
    size_t end = piece.find('\n');
    if (end == StringRef::npos)
      break;
    if (partialLine.empty()) {
      readLine(piece.take_front(end));
    } else {
      partialLine += piece.take_front(end);
      readLine(std::exchange(partialLine, {}));
    }
    piece = piece.drop_front(end + 1);
  }
  partialLine += piece;
}

void AstScanner::readLine(StringRef line) {
  size_t indent = consumeWhile(line, [](char c) { return c == ' '; }).size();
  size_t childIndent = nodes.size() * 2 * step;
  if (indent == childIndent && line == "{" &&
      (nodes.empty() || nodes.back().key == Key::Children)) {
    nodes.emplace_back();
    return;
  }
  if (nodes.empty())
    return;
  if (indent == childIndent - step)
    return readKey(line);
  if (indent == childIndent - 2 * step) {
    closeNode();
    // `}{` starts another dump. clang's driver prints one for each offload
    // target, with no line break between them.
    if (line == "}{")
      nodes.emplace_back();
    return;
  }

  Node &node = nodes.back();
  bool statesLine =
      line.consume_front("\"line\": ") && !line.consumeInteger(10, lastLine);
  if (node.key != Key::Location)
    return;
  // Keep the last line number in the node's location. For a function from a
  // macro, that is where the macro is expanded.
  node.function.line = lastLine;
  node.statesLine |= statesLine && indent == childIndent;
  if (line.starts_with("\"expansionLoc\""))
    node.function.inMainFile = true;
  else if (line.starts_with("\"includedFrom\""))
    node.function.inMainFile = false;
}

void AstScanner::readKey(StringRef text) {
  Node &node = nodes.back();
  node.key = text == "\"inner\": [" ? Key::Children
             : text == "\"loc\": {" ? Key::Location
                                    : Key::Other;
  if (text.consume_front("\"kind\": "))
    readKind(text.trim("\","));
  else if (node.role == Role::Other)
    return;
  else if (text.consume_front("\"name\": "))
    node.function.spelling = stringValue(text);
  else if (text.consume_front("\"mangledName\": "))
    node.function.symbol = stringValue(text);
  else if (text.starts_with("\"isImplicit\": true"))
    node.isImplicit = true;
  else if (text.starts_with("\"storageClass\": \"extern\""))
    node.isExtern = true;
  else if (text.starts_with("\"storageClass\": \"static\""))
    node.function.isStatic = true;
}

void AstScanner::readKind(StringRef kind) {
  Node &node = nodes.back();
  node.role = llvm::StringSwitch<Role>(kind)
                  .Cases({"TranslationUnitDecl", "NamespaceDecl",
                          "LinkageSpecDecl", "CXXRecordDecl"},
                         Role::Container)
                  .Case("ClassTemplateSpecializationDecl", Role::Specialization)
                  .Cases({"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl",
                          "CXXDestructorDecl", "CXXConversionDecl"},
                         Role::Function)
                  .Case("ObjCMethodDecl", Role::Method)
                  .Default(Role::Other);
  node.reachable = nodes.size() == 1;
  if (node.reachable)
    return;
  Node &parent = nodes[nodes.size() - 2];
  node.reachable = parent.reachable && (parent.role == Role::Container ||
                                        parent.role == Role::Specialization);
  parent.hasMoreThanParameters |= kind != "ParmVarDecl";
  parent.function.hasBody |= kind.ends_with("Stmt");
}

void AstScanner::closeNode() {
  Node node = std::move(nodes.back());
  nodes.pop_back();
  if (node.role != Role::Function && node.role != Role::Method)
    return;
  AstFunction &function = node.function;
  if (function.symbol.empty())
    function.symbol = function.spelling;
  function.landmark = function.spelling;
  if (node.reachable && !nodes.empty() &&
      nodes.back().role == Role::Specialization) {
    const Node &owner = nodes.back();
    function.line = owner.function.line;
    function.landmark = owner.function.spelling;
    function.inMainFile = owner.function.inMainFile;
    node.statesLine = owner.statesLine;
  }
  function.scriptSees = node.role == Role::Function && node.reachable &&
                        node.statesLine && node.hasMoreThanParameters &&
                        !(node.isImplicit && node.isExtern);
  if (function.scriptSees || function.hasBody)
    found(function);
}

} // namespace recheck::languages
