// Splits llvm-mc's output into instructions and messages, and assigns them to
// statements where counting alone proves the answer.
#pragma once

#include "Messages.h"
#include "recheck/languages/assembly/Statements.h"

namespace recheck::formats::mc {

/// What llvm-mc printed for one statement of the test.
struct McOutputForStatement {
  /// The statement's listing, without indentation. An empty line stands for
  /// lines not worth a check.
  std::string printed;
  /// The statement's messages, one a line: `LINE:COLUMN: error: ...`, or from
  /// inside a macro only `error: ...`.
  std::string messages;
  /// The column of the first message.
  unsigned column = 0;
  /// A message says that the statement was neither assembled nor decoded.
  bool rejected = false;
};

using StatementOutputs = std::vector<McOutputForStatement>;

/// Cuts `printed` into instructions, each with the comment lines below it.
std::vector<StringRef> splitInstructions(StringRef printed);

/// Strips indentation and `.text` lines from llvm-mc's output, which gives the
/// form of `McOutputForStatement::printed`.
std::string stripListing(StringRef printed);

/// Gives each message to the statement it is about. `testLine` maps a line of
/// the tool's input to the test's line number.
void placeMessages(ArrayRef<AssemblerMessage> messages,
                   ArrayRef<languages::AsmStatement> statements,
                   function_ref<unsigned(unsigned)> testLine,
                   StatementOutputs &responses);

/// Pairs llvm-mc's output with the statements by counting. Each source
/// instruction that is not rejected prints at least one instruction. So if
/// there are no more `instructions` than those, each printed exactly one. Fills
/// in `printed` and returns true in that case.
bool placeByCounting(ArrayRef<StringRef> instructions,
                     ArrayRef<languages::AsmStatement> statements,
                     StatementOutputs &responses);

/// Whether encodings, brackets and messages show that the disassembler decoded
/// each line by itself. It can read on across line ends, which defeats
/// counting.
bool decodedLineByLine(ArrayRef<languages::AsmStatement> statements,
                       ArrayRef<McOutputForStatement> responses);

} // namespace recheck::formats::mc
