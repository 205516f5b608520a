// What llvm-mc prints, and what counting alone can prove about it.
#pragma once

#include "Messages.h"
#include "recheck/languages/assembly/Statements.h"

namespace recheck::formats::mc {

/// What one statement gave.
struct StatementOutput {
  /// Without indentation. An empty line stands for lines not worth a check.
  std::string printed;
  /// One a line: `LINE:COLUMN: error: ...`, or from inside a macro only
  /// `error: ...`.
  std::string messages;
  /// Of the first message.
  unsigned column = 0;
  /// A message says that it was neither assembled nor decoded.
  bool rejected = false;
};

using Responses = std::vector<StatementOutput>;

/// Cuts `printed` into instructions, each with the comment lines below it.
std::vector<StringRef> splitInstructions(StringRef printed);

/// `printed` as `StatementOutput` holds it.
std::string stripListing(StringRef printed);

/// Gives each message to the statement it is about. `testLine` maps a line of
/// the tool's input to the test's line number.
void placeMessages(ArrayRef<AssemblerMessage> messages,
                   ArrayRef<languages::AsmStatement> statements,
                   function_ref<unsigned(unsigned)> testLine,
                   Responses &responses);

/// Every instruction that is not rejected prints at least once. So if there are
/// no more `instructions` than those, each printed exactly one. Fills in
/// `printed` and returns true in that case.
bool placeByCounting(ArrayRef<StringRef> instructions,
                     ArrayRef<languages::AsmStatement> statements,
                     Responses &responses);

/// The disassembler reads on across line ends, which defeats counting. This
/// says whether encodings, brackets and messages show that it did not.
bool decodedLineByLine(ArrayRef<languages::AsmStatement> statements,
                       ArrayRef<StatementOutput> responses);

} // namespace recheck::formats::mc
