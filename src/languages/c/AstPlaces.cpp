#include "AstScanner.h"
#include "Places.h"
#include "Symbols.h"
#include "recheck/support/Files.h"
#include "recheck/testfile/Parts.h"

#include "llvm/ADT/DenseMap.h"

#include <set>

namespace recheck::languages {
namespace {

/// The clang command of a RUN line, or else its first command. The last command
/// of the pipeline will not do, since it may be `opt`.
const lit::Command &frontendOf(const CompilerOutput &run) {
  for (const lit::Command &command : run.call->producers)
    if (command.role == "clang")
      return command;
  return run.call->producers.front();
}

lit::Command dumpCommand(const lit::Command &compiler) {
  lit::Command command = compiler;
  std::erase_if(command.redirects, [](const Redirect &redirect) {
    return redirect.mode != Redirect::Mode::Read;
  });
  std::vector<std::string> &words = command.words;
  words.insert(words.end(), {"-fsyntax-only", "-o", "-"});
  if (!llvm::is_contained(words, "-cc1"))
    words.emplace_back("-Xclang");
  words.emplace_back("-ast-dump=json");
  return command;
}

/// Whether the data layout in `ir` puts an underscore before each symbol.
bool prefixesSymbols(StringRef ir) {
  StringRef layout = ir.split("target datalayout = ").second.split('\n').first;
  return layout.contains("m:o") || layout.contains("m:x");
}

/// Finds where each function's checks go, from clang's `-ast-dump=json`.
class AstBasedCheckPlacer {
public:
  AstBasedCheckPlacer(ArrayRef<CompilerOutput> runs,
                      const OldLabelChecks &labels,
                      const SourceWithChecks &context, exec::Runner &runner)
      : runs(runs), labels(labels), context(context), runner(runner) {
    for (auto [index, line] : llvm::enumerate(context.lines))
      indexByNumber[line.number] = index;
    for (const CompilerOutput &run : runs)
      for (StringRef function : run.functions)
        printed.insert(function);
  }

  Expected<CandidateCheckPositions> read() {
    // A RUN line that compiles IR has no syntax tree, so a failed dump is an
    // error only if no dump succeeds.
    std::optional<Diagnostic> failure;
    bool answered = false;
    for (const CompilerOutput &run : runs) {
      if (answered && !mayTellMore(run))
        continue;
      lit::Command command = dumpCommand(frontendOf(run));
      if (llvm::is_contained(asked, command))
        continue;
      asked.push_back(command);
      Expected<PipelineResult> result = dump(run, command);
      if (!result)
        return locate(result.takeError(), run.call->directive.line);
      if (result->statuses.front().succeeded()) {
        answered = true;
        for (StringRef function : run.functions)
          covered.insert(function);
      } else if (!failure) {
        failure = describeFailure(run, *result);
      }
    }
    if (failure && !answered)
      return *failure;
    llvm::stable_sort(places.ofScript, [](const FunctionCheckPosition &a,
                                          const FunctionCheckPosition &b) {
      return a.line < b.line;
    });
    return std::move(places);
  }

private:
  static Diagnostic describeFailure(const CompilerOutput &run,
                                    const PipelineResult &result) {
    StringRef said = StringRef(result.errors).split('\n').first;
    return makeError(ErrorCode::ToolFailed, run.call->directive.line,
                     "cannot find the functions in the source: with "
                     "-ast-dump=json, clang {}{}{}",
                     result.statuses.front().describe(),
                     said.empty() ? "" : ": ", said)
        .withHint("--include-generated-funcs puts all checks at the end");
  }

  /// Whether an AST dump of `run` may place a function that earlier dumps have
  /// not. RUN lines mostly differ in options that move no function.
  bool mayTellMore(const CompilerOutput &run) const {
    return llvm::any_of(run.functions, [&](StringRef function) {
      if (placed.contains(function))
        return false;
      if (!covered.contains(function))
        return mayBeInSource(function);
      return hasConditionals && !labels.linesOf(function).empty();
    });
  }

  /// Whether the test's source may define `function`. Rules out the helpers
  /// that clang makes up for one target or option.
  bool mayBeInSource(StringRef function) const {
    std::optional<std::string> spelling = spellingOf(function);
    if (!spelling || context.options.allFunctions)
      return true;
    return !spelling->empty() &&
           llvm::any_of(context.lines, [&](const Line &line) {
             StringRef text = line.text;
             return !text.starts_with("//") && text.contains(*spelling);
           });
  }

  Expected<PipelineResult> dump(const CompilerOutput &run,
                                const lit::Command &command) {
    std::vector<unsigned> offsets;
    if (Error error = lineOffsets(run).moveInto(offsets))
      return error;
    bool underscore = prefixesSymbols(run.output);
    auto add = [&](const AstFunction &function) {
      addFunction(function, offsets, underscore);
    };
    AstScanner scanner(add);
    return runner.runBeside(*run.call, command, [&](StringRef piece) {
      scanner.feed(piece);
      return true;
    });
  }

  /// What to add to clang's line numbers. `split-file` starts a part at line 1,
  /// unless it has `--leading-lines`.
  Expected<std::vector<unsigned>> lineOffsets(const CompilerOutput &run) const {
    ArrayRef<std::string> words = frontendOf(run).words;
    if (llvm::is_contained(words, lit::placeholder::source))
      return std::vector{0U};
    // Read the whole test from disk to find where the `split-file` part starts.
    // `context` has only the lines of the part, without its separator.
    Expected<std::string> text = readFile(runner.sourcePath());
    if (!text)
      return text.takeError();
    Lines lines = testfile::TestFile(*text).lines();
    for (StringRef word : words)
      for (; !word.empty(); word = word.split('/').second)
        if (ArrayRef<Line> part = testfile::findPart(lines, word);
            !part.empty())
          return std::vector{part.front().number - 1, 0U};
    return std::vector{0U};
  }

  std::optional<size_t> lineAt(unsigned number) const {
    auto found = indexByNumber.find(number);
    if (found == indexByNumber.end() ||
        isCheckOf(context.lines[found->second], context.prefixes))
      return std::nullopt;
    return found->second;
  }

  /// The index of the line that clang gives for `function`, if its name stands
  /// there. Like LLVM's script, this also accepts a function from a header, if
  /// the test's line of the same number happens to contain the name.
  std::optional<size_t> lineNaming(const AstFunction &function,
                                   ArrayRef<unsigned> offsets) const {
    for (unsigned offset : offsets)
      if (std::optional<size_t> line = lineAt(function.line + offset);
          line &&
          StringRef(context.lines[*line].text).contains(function.landmark))
        return line;
    return std::nullopt;
  }

  void addFunction(const AstFunction &function, ArrayRef<unsigned> offsets,
                   bool underscore) {
    std::optional<size_t> line = lineNaming(function, offsets);
    bool scriptPlaces = function.scriptSees && line;
    if (!line && function.inMainFile)
      line = lineAt(function.line + offsets.front());
    if (!line)
      return;
    FunctionCheckPosition place{*line, nameInIr(function.symbol, underscore),
                                function.spelling, function.hasBody};
    if (function.hasBody && function.inMainFile)
      places.others.try_emplace(variantKeyOf(place.function), place);
    if (!scriptPlaces)
      return;
    // Keep the target's leading underscore on a static function, as LLVM's
    // script does. The name then differs from that in the IR, so the script
    // misses the function.
    if (function.isStatic && underscore)
      place.function = function.symbol;
    if (context.optionSpans.at(*line).enabled && function.hasBody)
      placed.insert(place.function);
    if (seen.emplace(*line, place.function).second)
      places.ofScript.push_back(std::move(place));
  }

  /// Removes the underscore that some targets put before a symbol. Assembly has
  /// no data layout that tells of it, so there the printed names decide.
  std::string nameInIr(StringRef symbol, bool underscore) const {
    if (underscore ||
        (!printed.contains(symbol) && printed.contains(symbol.substr(1))))
      symbol.consume_front("_");
    return symbol.str();
  }

  ArrayRef<CompilerOutput> runs;
  const OldLabelChecks &labels;
  const SourceWithChecks &context;
  exec::Runner &runner;
  bool hasConditionals = llvm::any_of(context.lines, [](const Line &line) {
    return StringRef(line.text).ltrim().starts_with("#if");
  });
  llvm::DenseMap<unsigned, size_t> indexByNumber;
  std::vector<lit::Command> asked;
  /// `printed` has the functions of all RUN lines, `covered` those of the RUN
  /// lines whose AST dump has been read, and `placed` those that have a line
  /// where their checks can go.
  llvm::StringSet<> printed;
  llvm::StringSet<> covered;
  llvm::StringSet<> placed;
  std::set<std::pair<size_t, std::string>> seen;
  CandidateCheckPositions places;
};

} // namespace

Expected<CandidateCheckPositions>
findPlacesInAst(ArrayRef<CompilerOutput> runs, const OldLabelChecks &labels,
                const SourceWithChecks &context, exec::Runner &runner) {
  return AstBasedCheckPlacer(runs, labels, context, runner).read();
}

} // namespace recheck::languages
