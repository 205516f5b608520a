#include "../Expect.h"
#include "languages/c/AstScanner.h"
#include "languages/c/SourceIndex.h"
#include "languages/c/Symbols.h"

#include "llvm/Support/JSON.h"

using namespace recheck;
using namespace recheck::languages;

namespace {

/// A node of clang's syntax tree.
struct Node {
  std::string kind;
  std::string name;
  /// 0 leaves it out, as clang does if it is the last line printed.
  unsigned line = 0;
  std::vector<Node> inner;
  std::string symbol;
  bool isIncluded = false;
};

/// Clang prints its dump with this class, too.
void print(const Node &node, llvm::json::OStream &json) {
  json.object([&] {
    json.attribute("kind", node.kind);
    json.attributeObject("loc", [&] {
      if (node.line != 0)
        json.attribute("line", node.line);
      json.attribute("col", 1);
      if (node.isIncluded)
        json.attributeObject("includedFrom",
                             [&] { json.attribute("file", "a.c"); });
    });
    json.attribute("name", node.name);
    if (!node.symbol.empty())
      json.attribute("mangledName", node.symbol);
    if (!node.inner.empty())
      json.attributeArray("inner", [&] {
        for (const Node &child : node.inner)
          print(child, json);
      });
  });
}

std::string dumpOf(std::vector<Node> declarations) {
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::json::OStream json(out, 2);
  print({"TranslationUnitDecl", "", 0, std::move(declarations)}, json);
  return text;
}

Node definition(std::string name, unsigned line, std::string symbol = "") {
  return {"FunctionDecl",
          std::move(name),
          line,
          {{"CompoundStmt"}},
          std::move(symbol)};
}

/// `symbol@line` for each function, and a `?` if the script misses it.
Strings scan(StringRef dump, size_t pieceSize = StringRef::npos) {
  Strings found;
  auto add = [&](const AstFunction &function) {
    found.push_back(fmt::format("{}@{}{}{}", function.symbol, function.line,
                                function.scriptSees ? "" : "?",
                                function.inMainFile ? "" : " included"));
  };
  AstScanner scanner(add);
  for (; !dump.empty(); dump = dump.substr(pieceSize))
    scanner.feed(dump.take_front(pieceSize));
  scanner.feed("\n");
  return found;
}

CSourceIndex indexOf(StringRef source) {
  return indexSource(testfile::TestFile(source.str()).lines());
}

} // namespace

TEST_CASE("the dump gives definitions, however it is cut into pieces") {
  std::string dump = dumpOf(
      {{"FunctionDecl", "declared", 1, {{"ParmVarDecl", "x"}}},
       definition("plain", 2),
       {"NamespaceDecl", "n", 3, {definition("inner", 4, "_ZN1n5innerEv")}}});
  for (size_t size : {size_t{1}, size_t{7}, StringRef::npos})
    CHECK(scan(dump, size) == Strings{"plain@2", "_ZN1n5innerEv@4"});
}

TEST_CASE("the script misses templates, and a line that the dump leaves out") {
  CHECK(
      scan(dumpOf({definition("first", 5),
                   definition("second", 0),
                   {"FunctionTemplateDecl", "t", 6, {definition("t", 7)}}})) ==
      Strings{"first@5", "second@5?", "t@7?"});
}

TEST_CASE("the script takes a declaration with an attribute for a definition") {
  CHECK(scan(dumpOf({{"FunctionDecl", "f", 3, {{"NoThrowAttr"}}}})) ==
        Strings{"f@3"});
}

TEST_CASE("a member of a specialization is filed under its class") {
  CHECK(scan(dumpOf({{"ClassTemplateSpecializationDecl",
                      "Box",
                      9,
                      {definition("get", 2)}}})) == Strings{"get@9"});
}

TEST_CASE("the dump may have headers, escapes and several targets") {
  Node included = definition("helper", 8);
  included.isIncluded = true;
  CHECK(scan(dumpOf({included}) + dumpOf({definition("f", 1, "\1a\"b")})) ==
        Strings{"helper@8 included", "\1a\"b@1"});
}

TEST_CASE("the index tells plain definitions from members and templates") {
  CSourceIndex index =
      indexOf("int declared(int);\n"
              "int plain(void) { return called(); }\n"
              "struct S {\n"
              "  int member() { return 1; }\n"
              "};\n"
              "template <class T> T generic(T x) { return x; }\n"
              "namespace n {\n"
              "void nested() {}\n"
              "}\n");
  auto describe = [&](StringRef name) {
    Strings places;
    for (auto [line, plain] : index.definitions.lookup(name))
      places.push_back(fmt::format("{}{}", line, plain ? " plain" : ""));
    return places;
  };
  CHECK(index.reliable);
  CHECK(describe("declared").empty());
  CHECK(describe("plain") == Strings{"1 plain"});
  CHECK(describe("member") == Strings{"3"});
  CHECK(describe("generic") == Strings{"5"});
  CHECK(describe("nested") == Strings{"7 plain"});
  CHECK(index.mentions.contains("declared"));
  CHECK_FALSE(index.mentions.contains("called"));
  CHECK(index.firstDeclarationEnd == 0);
}

TEST_CASE("braces in comments, literals and macros do not count") {
  CSourceIndex index = indexOf("#include <a.h>\n"
                               "#define OPEN \\\n"
                               "  {\n"
                               "/* void hidden() {\n"
                               "*/ // {\n"
                               "void f() { g(\"}\\\"}\", '}', 1'000); }\n");
  CHECK(index.reliable);
  CHECK(index.includesFiles);
  CHECK(index.definitions.size() == 1);
  CHECK(index.mayDeclare ==
        std::vector{false, false, false, false, false, true});
}

TEST_CASE("conditionals that unbalance braces make the index unreliable") {
  CHECK_FALSE(
      indexOf("#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n}\n").reliable);
  CHECK_FALSE(indexOf("}\n").reliable);
}

TEST_CASE("a symbol gives back its spelling in the source") {
  auto spelling = [](StringRef symbol) {
    return spellingOf(symbol).value_or("(unknown)");
  };
  CHECK(spelling("plain") == "plain");
  CHECK(spelling("_ZN1n4NodeD2Ev") == "~Node");
  CHECK(spelling("_Zpl1AS_") == "operator+");
  CHECK(spelling("_Z21__device_stub__kernelv") == "kernel");
  CHECK(spelling("?get@Box@@QEAAHXZ") == "get");
  CHECK(spelling("_ZThn8_N1B1fEv").empty());
  CHECK(spelling("??0Box@@QEAA@XZ") == "(unknown)");
  CHECK(spelling("\1label") == "(unknown)");
  CHECK(spelling("_Z999") == "(unknown)");
}

TEST_CASE("variants of one function share a key, and overloads do not") {
  CHECK(variantKeyOf("_ZN1AC1Ev") == variantKeyOf("_ZN1AC2Ev"));
  CHECK(variantKeyOf("f.avx2.0") == variantKeyOf("f.resolver"));
  CHECK(variantKeyOf("_Z1fi") != variantKeyOf("_Z1fl"));
}
