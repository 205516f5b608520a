// Finds the functions in clang's `-ast-dump=json` as it streams by.
//
// With a header such as arm_sve.h the dump has hundreds of megabytes, so it is
// neither kept nor parsed as JSON: clang prints one key to a line, and the
// indentation tells which node the key belongs to.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::languages {

struct AstFunction {
  std::string spelling;
  /// The name as the assembler sees it, so on Darwin with a leading underscore.
  std::string symbol;
  /// The source line, from 1, that the function's checks belong to, and a text
  /// that must stand on that line. For a member of a class template
  /// specialization, both are those of the class.
  unsigned line = 0;
  std::string landmark;
  /// The function is not from an included file.
  bool inMainFile = true;
  bool isStatic = false;
  bool hasBody = false;
  /// LLVM's script takes the function for a definition. The script also takes a
  /// declaration with attributes for one. It misses a function in a template or
  /// a macro, and one whose line number the dump omits because it is the same
  /// as the last one printed.
  bool scriptSees = false;
};

class AstScanner {
public:
  /// `found` gets each function that has a body or that the script sees.
  explicit AstScanner(function_ref<void(const AstFunction &)> found)
      : found(found) {}

  /// Reads the next piece of the dump. A piece may end in the middle of a line.
  void feed(StringRef piece);

private:
  enum class Role { Other, Container, Specialization, Function, Method };
  enum class Key { Other, Location, Children };

  struct Node {
    Role role = Role::Other;
    /// The key whose value is being read.
    Key key = Key::Other;
    /// All ancestors of the node are containers, such as namespaces and
    /// classes.
    bool reachable = false;
    bool statesLine = false;
    bool isImplicit = false;
    bool isExtern = false;
    bool hasMoreThanParameters = false;
    AstFunction function;
  };

  void readLine(StringRef line);
  void readKey(StringRef text);
  void readKind(StringRef kind);
  void closeNode();

  function_ref<void(const AstFunction &)> found;
  std::string partialLine;
  std::vector<Node> nodes;
  unsigned lastLine = 0;
};

} // namespace recheck::languages
