// What can be told about a line of MLIR without knowing its dialect.
#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/SmallVector.h"

#include <string>

namespace recheck::languages::mlir {

/// Where `-split-input-file` cuts, and what it prints between the results.
inline constexpr StringLiteral splitMarker = "// -----";

/// Removes the string literal that opens `text`, and gives it with its quotes.
StringRef consumeString(StringRef &text);

/// Removes the name that follows a `%`, `^`, `#`, `!` or `@`.
StringRef consumeName(StringRef &text);

StringRef withoutComment(StringRef line);

/// The first symbol that `text` mentions, without its `@` and quotes, or else
/// its `sym_name`. It is a part of `text`.
StringRef firstSymbolIn(StringRef text);

/// The name that a symbol's `spelling` stands for. The source, the printer and
/// LLVM may each spell it another way, as in `a\"b` and `a\22b`.
std::string decodeSymbol(StringRef spelling);

/// `#map` for `#map = affine_map<...>`; empty for any other line.
StringRef aliasDefinedBy(StringRef text);

/// Each `%value` and `^block` of `text`, and what may be an `#alias` or
/// `!alias`, with its sigil. They are parts of `text`.
llvm::SmallVector<StringRef, 8> findMentions(StringRef text);

inline bool isAlias(StringRef mention) {
  return mention.front() == '#' || mention.front() == '!';
}

/// The start of an MLIR operation, in parts. All parts point into the
/// operation's text, which may also be the pattern of a check.
struct MlirOperationHead {
  /// The values that the operation defines, as in `%a, %b:2`.
  StringRef results;
  /// The operation's name, without the quotes of the generic form.
  StringRef operation;
  bool isGeneric = false;
  /// The symbol that the operation seems to define.
  StringRef symbol;
  /// The text after the symbol; without a symbol, after the operation's name.
  StringRef rest;

  /// `addi` for `arith.addi`. The printer leaves some dialects out.
  StringRef mnemonic() const {
    return operation.substr(operation.rfind('.') + 1);
  }
  /// `module`, `gpu.module` and the like. `hw.module @m(...)` is a function.
  bool isModule() const {
    return mnemonic() == "module" &&
           (isGeneric || !rest.ltrim().starts_with("("));
  }
};

MlirOperationHead readHead(StringRef text);

/// One line of code.
struct MlirCodeLine {
  /// The line's text with its indentation, and without a comment.
  StringRef text;
  /// The line's index among all lines of the test.
  size_t line = 0;
  /// How many braces are open around the line. A `}` at its start closes one
  /// before this is counted.
  unsigned depth = 0;
  /// The line starts an operation or an alias. It is not a block's label, a
  /// closing brace or a continuation.
  bool starts = false;
  /// The line opens a brace and does not close it.
  bool opens = false;
  /// The line ends in a blank, which `text` leaves out. Some operations print
  /// one.
  bool endsInBlank = false;
};

/// Follows the brackets of one chunk, line by line.
class MlirBracketTracker {
public:
  /// Reads the next line of the chunk. `code` must have no comment, and must
  /// not be blank.
  MlirCodeLine read(StringRef code, size_t line);

private:
  void follow(StringRef code);
  void close(char bracket);

  std::string open;
  unsigned braces = 0;
};

} // namespace recheck::languages::mlir
