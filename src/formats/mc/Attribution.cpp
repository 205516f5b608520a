#include "Attribution.h"

#include "Rerun.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

namespace recheck::formats::mc {
namespace {

constexpr StringLiteral markerSymbol = "recheck_marker_";

/// How many of the test's own instructions to try as a separator, which is put
/// between statements to learn what each of them prints.
constexpr size_t maxSentinels = 3;

/// A rearranged copy of the test, which is run to learn which statement prints
/// what.
struct McProbeInput {
  std::string text;
  /// For each line of the copy, counted from 1, its line number in the test; 0
  /// for an added line.
  std::vector<unsigned> numbers{0};

  void add(StringRef line, unsigned number = 0) {
    text += line;
    text += '\n';
    numbers.push_back(number);
  }
};

class OutputToStatementMapper {
public:
  OutputToStatementMapper(const GeneratedRunLine &run,
                          ArrayRef<languages::AsmStatement> statements,
                          const SourceWithChecks &context, exec::Runner &runner)
      : run(run), statements(statements), runner(runner),
        decodes(languages::holdsBytes(context.path)),
        responses(statements.size()) {}

  Expected<StatementOutputs> attribute() {
    const std::string &path = runner.sourcePath();
    std::vector<AssemblerMessage> seen = findMessages(run.output->text, path);
    std::vector<AssemblerMessage> unseen =
        findMessages(run.output->errors, path);
    placeMessages(seen.empty() ? unseen : seen, statements, std::identity(),
                  responses);
    std::string mended;
    StringRef printed = run.output->text;
    if (!seen.empty())
      printed = mended = withoutMessages(printed, seen);
    if (Error error = placePrinted(splitInstructions(printed)))
      return error;

    if (decodes && seen.empty() && unseen.empty())
      if (Error error = requireWholeInstructions(printed))
        return error;
    if (seen.empty())
      for (McOutputForStatement &response : responses)
        response.messages.clear();
    return std::move(responses);
  }

private:
  Error placePrinted(ArrayRef<StringRef> instructions) {
    if (instructions.empty())
      return Error::success();
    bool counted = placeByCounting(instructions, statements, responses);
    if (counted && (!decodes || decodedLineByLine(statements, responses)))
      return Error::success();

    Expected<bool> placed = counted ? recount() : placeBetweenSymbols();
    if (placed && !*placed)
      for (const languages::AsmStatement *sentinel : sentinels())
        if (placed = placeBetween(*sentinel); !placed || *placed)
          break;
    if (!placed)
      return placed.takeError();
    return *placed ? Error::success() : placeOneByOne();
  }

  /// Adds `statement` to `copy`, and then a separator. That is a blank line,
  /// for a parser that skips a line to recover from an error, or empty
  /// brackets, which make the disassembler start afresh.
  void append(const languages::AsmStatement &statement,
              McProbeInput &copy) const {
    for (const Line &line : statement.lines)
      copy.add(line.text, line.number);
    copy.add(decodes ? "[]" : "");
  }

  void placeMessagesOf(const OutputOfAssemblerRerun &result,
                       const McProbeInput &copy) {
    placeMessages(
        findMessages(result.errors, result.path), statements,
        [&](unsigned line) {
          return line < copy.numbers.size() ? copy.numbers[line] : 0;
        },
        responses);
  }

  /// Forgets the output that was assigned to statements so far. An assembler's
  /// error messages are kept, since they may depend on any line of the real
  /// test.
  void startOver() {
    for (McOutputForStatement &response : responses)
      if (decodes)
        response = {};
      else
        response.printed.clear();
  }

  Expected<std::string> print(const McProbeInput &copy) {
    Expected<OutputOfAssemblerRerun> result =
        rerun(*run.source, copy.text, runner);
    if (!result)
      return result.takeError();
    startOver();
    if (decodes)
      placeMessagesOf(*result, copy);
    return std::move(result->printed);
  }

  /// Pairs instructions with statements by counting, on a copy of the test in
  /// which no instruction can reach into the next line.
  Expected<bool> recount() {
    McProbeInput copy;
    for (const languages::AsmStatement &statement : statements)
      append(statement, copy);
    Expected<std::string> printed = print(copy);
    if (!printed)
      return printed.takeError();
    return placeByCounting(splitInstructions(*printed), statements, responses);
  }

  /// Runs a copy of the test with an assignment to a marker symbol between any
  /// two statements, and cuts the output there. The assembler echoes an
  /// assignment, which changes nothing around it.
  Expected<bool> placeBetweenSymbols() {
    if (decodes || run.source->producers.back().has("disassemble"))
      return false;
    McProbeInput copy;
    auto mark = [&](size_t index) {
      copy.add((markerSymbol + Twine(index) + " = 0").str());
    };
    for (auto [index, statement] : llvm::enumerate(statements)) {
      mark(index);
      append(statement, copy);
    }
    mark(statements.size());
    Expected<std::string> printed = print(copy);
    if (!printed)
      return printed.takeError();

    StringRef rest = StringRef(*printed).split(markerSymbol).second;
    bool survived = !rest.empty();
    for (size_t index = 0; !rest.consumeInteger(10, index);) {
      auto [piece, next] = rest.split(markerSymbol);
      // Cut the first and the last line off the piece, which are the remains of
      // the lines with the marker symbols.
      if (!next.empty())
        piece = piece.take_front(piece.rfind('\n'));
      if (index < responses.size())
        responses[index].printed = stripListing(piece.split('\n').second);
      rest = next;
    }
    return survived;
  }

  /// Picks instructions to try as separators between statements: a few from all
  /// over the test, for which llvm-mc printed no error or warning.
  std::vector<const languages::AsmStatement *> sentinels() const {
    std::vector<const languages::AsmStatement *> usable;
    for (auto [statement, response] : llvm::zip(statements, responses))
      if (statement.isInstruction() && response.messages.empty())
        usable.push_back(&statement);
    size_t count = std::min(maxSentinels, usable.size());
    std::vector<const languages::AsmStatement *> chosen;
    for (size_t index = 0; index < count; ++index)
      chosen.push_back(usable[index * usable.size() / count]);
    return chosen;
  }

  /// Runs a copy of the test with `sentinel` between any two statements, and
  /// cuts the output there. A disassembler prints only instructions, so
  /// `sentinel` is one of the test's. The copy starts with it twice, to learn
  /// how it is printed. False if another statement prints the same.
  Expected<bool> placeBetween(const languages::AsmStatement &sentinel) {
    McProbeInput copy;
    append(sentinel, copy);
    append(sentinel, copy);
    std::vector<size_t> others;
    for (auto [index, statement] : llvm::enumerate(statements))
      if (statement.text() != sentinel.text()) {
        others.push_back(index);
        append(statement, copy);
        append(sentinel, copy);
      }
    Expected<std::string> printed = print(copy);
    if (!printed)
      return printed.takeError();
    std::vector<StringRef> all = splitInstructions(*printed);
    if (all.size() < 2 || all[0] != all[1] ||
        !responses[&sentinel - statements.begin()].messages.empty() ||
        static_cast<size_t>(llvm::count(all, all[0])) != others.size() + 2)
      return false;

    for (McOutputForStatement &response : responses)
      response.printed = stripListing(all[0]);
    ArrayRef<StringRef> rest = ArrayRef(all).drop_front(2);
    for (size_t index : others) {
      ArrayRef<StringRef> own =
          rest.take_until([&](StringRef next) { return next == all[0]; });
      responses[index].printed =
          own.empty() ? "" : stripListing(spanning(own.front(), own.back()));
      rest = rest.drop_front(own.size() + 1);
    }
    return true;
  }

  /// Runs llvm-mc once for each statement, in parallel. Each task touches only
  /// the response of its own statement.
  Error placeOneByOne() {
    startOver();
    return runner.workers().tryEach(
        statements.size(), [&](size_t index) -> Error {
          McProbeInput copy;
          append(statements[index], copy);
          Expected<OutputOfAssemblerRerun> result =
              rerun(*run.source, copy.text, runner);
          if (!result)
            return result.takeError();
          if (decodes)
            placeMessagesOf(*result, copy);
          responses[index].printed = stripListing(result->printed);
          return Error::success();
        });
  }

  /// Fails if a line of bytes ends inside an instruction. Only for a test that
  /// decodes without complaint as a whole.
  Error requireWholeInstructions(StringRef printed) const {
    size_t placed = 0;
    const languages::AsmStatement *broken = nullptr;
    for (auto [statement, response] : llvm::zip(statements, responses)) {
      placed += response.printed.empty() ? 0 : 1;
      if (response.rejected && broken == nullptr)
        broken = &statement;
    }
    if (broken == nullptr || placed >= splitInstructions(printed).size())
      return Error::success();
    return makeError(ErrorCode::BadInput, broken->lines.front().number,
                     "this line ends inside an instruction, for the RUN line "
                     "at line {}",
                     run.line)
        .withHint("put all the bytes of an instruction on one line");
  }

  const GeneratedRunLine &run;
  ArrayRef<languages::AsmStatement> statements;
  exec::Runner &runner;
  bool decodes;
  StatementOutputs responses;
};

} // namespace

Expected<StatementOutputs>
attribute(const GeneratedRunLine &run,
          ArrayRef<languages::AsmStatement> statements,
          const SourceWithChecks &context, exec::Runner &runner) {
  return OutputToStatementMapper(run, statements, context, runner).attribute();
}

} // namespace recheck::formats::mc
