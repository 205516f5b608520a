#include "Places.h"
#include "SourceIndex.h"
#include "Symbols.h"
#include "recheck/support/Text.h"

#include <map>
#include <set>

namespace recheck::languages {
namespace {

/// The key of a function in `CSourceIndex::definitions`: `operator` for any
/// operator, the class's name for a destructor, and else the function's name.
StringRef keyFor(StringRef spelling) {
  StringRef word = spelling.take_while(isWordChar);
  return word == "operator" ? word : spelling.ltrim('~');
}

/// Finds where each function's checks go without running clang. Each step gives
/// false as soon as there is doubt.
class TextBasedCheckPlacer {
public:
  TextBasedCheckPlacer(const OldLabelChecks &labels,
                       const SourceWithChecks &context)
      : labels(labels), context(context), source(indexSource(context.lines)) {}

  std::optional<CandidateCheckPositions> read(ArrayRef<CompilerOutput> runs) {
    if (!source.reliable || !llvm::all_of(runs, [&](const CompilerOutput &run) {
          return placeUnits(run);
        }))
      return std::nullopt;
    llvm::stable_sort(
        places, [](const FunctionCheckPosition &a,
                   const FunctionCheckPosition &b) { return a.line < b.line; });
    if (!accountsForBareComments(runs.size()) || !accountsForLeadingGlobals())
      return std::nullopt;
    return CandidateCheckPositions{.ofScript = std::move(places)};
  }

private:
  /// Places the functions that `run` prints. Gives false unless each has a line
  /// of its own and overloads keep their order, since a function may otherwise
  /// have moved away from its checks.
  bool placeUnits(const CompilerOutput &run) {
    std::set<size_t> taken;
    llvm::StringMap<size_t> lastOverloads;
    for (StringRef function : run.functions) {
      auto [entry, isNew] = known.try_emplace(function);
      if (isNew) {
        size_t index = places.size();
        if (!placeFunction(function))
          return false;
        if (index < places.size())
          entry->second = index;
      }
      if (std::optional<size_t> index = entry->second) {
        const FunctionCheckPosition &place = places[*index];
        size_t &lastOverload = lastOverloads[place.spelling];
        if (!taken.insert(place.line).second || place.line < lastOverload)
          return false;
        lastOverload = place.line;
        ++runsByLine[place.line];
      }
    }
    return true;
  }

  bool placeFunction(StringRef function) {
    if (labels.isHandWritten(function) && labels.linesOf(function).empty())
      return true;
    std::optional<std::string> spelling = spellingOf(function);
    if (!spelling)
      return false;
    std::optional<size_t> line;
    if (context.followsScript && !labels.linesOf(function).empty())
      line = lineBelowLabels(function, *spelling);
    else if (!mayBeDeclared(function, *spelling))
      return !context.options.allFunctions && labels.linesOf(function).empty();
    else
      line = onlyDefinition(*spelling);
    if (line)
      places.push_back({*line, function.str(), std::move(*spelling)});
    return line.has_value();
  }

  /// Whether the source may declare `function`. A member of a class template is
  /// filed under the name of the class, so any template may declare one.
  bool mayBeDeclared(StringRef function, StringRef spelling) const {
    return !spelling.empty() && (source.mentions.contains(keyFor(spelling)) ||
                                 (function.starts_with("_ZN") &&
                                  source.mentions.contains("template")));
  }

  ArrayRef<CSourceIndex::Definition> definitionsOf(StringRef spelling) const {
    auto found = source.definitions.find(keyFor(spelling));
    if (found == source.definitions.end())
      return {};
    return found->second;
  }

  std::optional<size_t> lineBelowLabels(StringRef function,
                                        StringRef spelling) const {
    ArrayRef<size_t> labelLines = labels.linesOf(function);
    size_t line = labelLines.front();
    while (line < context.lines.size() && isGenerated(line))
      ++line;
    bool defines = llvm::any_of(definitionsOf(spelling), [&](auto definition) {
      return definition.line == line;
    });
    if (!defines || line < labelLines.back() ||
        !StringRef(context.lines[line].text).contains(spelling))
      return std::nullopt;
    return line;
  }

  /// The line of the only definition of `spelling`, if that is certain. Nothing
  /// for a source without headers: there an AST dump is cheap, and also knows
  /// the library functions that clang declares by itself, whose definitions
  /// LLVM's script misses.
  std::optional<size_t> onlyDefinition(StringRef spelling) const {
    ArrayRef<CSourceIndex::Definition> definitions = definitionsOf(spelling);
    if (!source.includesFiles || definitions.size() != 1 ||
        !definitions.front().plain || source.mentions.lookup(spelling) != 1)
      return std::nullopt;
    return definitions.front().line;
  }

  bool isStale(size_t line) const {
    return isCheckOf(context.lines[line], context.prefixes) ||
           isGlobalsSeparator(context.lines[line]);
  }

  bool isGenerated(size_t line) const {
    return isStale(line) || isBareComment(context.lines[line]);
  }

  /// Whether the places found explain each bare `//` line. LLVM's script also
  /// swallows the `//` above a function that it writes no checks for, and
  /// leaves one for each such function that shares a line.
  bool accountsForBareComments(size_t runCount) const {
    // For each line with checks, whether a function without checks may share
    // it.
    std::map<size_t, bool> mayShare;
    for (const FunctionCheckPosition &place : places)
      mayShare[place.line] =
          runsByLine.at(place.line) < runCount ||
          llvm::none_of(
              definitionsOf(place.spelling),
              [&](auto definition) {
                return definition.line == place.line && definition.plain;
              });
    bool below = false;
    bool opensStretch = false;
    bool belowChecks = false;
    for (auto [index, line] : llvm::enumerate(context.lines)) {
      if (!context.optionSpans.at(index).enabled) {
        below = opensStretch = belowChecks = false;
      } else if (isBareComment(line)) {
        opensStretch |= !belowChecks;
        below = true;
      } else if (isStale(index)) {
        belowChecks |= !isGlobalsSeparator(line);
      } else {
        auto placed = mayShare.find(index);
        if (placed != mayShare.end()
                ? placed->second && opensStretch && belowChecks
                : below && source.mayDeclare[index])
          return false;
        below = opensStretch = belowChecks = false;
      }
    }
    return true;
  }

  /// Whether the first place found is sure to be right for the checks of
  /// globals. They go above the first function, even if that gets no checks.
  bool accountsForLeadingGlobals() const {
    if (context.options.globalsIn(context.quirks) !=
        testfile::CheckGlobalsMode::All)
      return true;
    if (places.empty())
      return false;
    ArrayRef<Line> above = context.lines.take_front(places.front().line);
    const Line *separator = llvm::find_if(above, isGlobalsSeparator);
    if (separator == above.end())
      return source.firstDeclarationEnd >= above.size();
    for (size_t line = separator - above.begin(); line < above.size(); ++line)
      if (!isGenerated(line))
        return false;
    return true;
  }

  const OldLabelChecks &labels;
  const SourceWithChecks &context;
  CSourceIndex source;
  std::vector<FunctionCheckPosition> places;
  /// For each source line, how many RUN lines print a function that is defined
  /// on it.
  std::map<size_t, size_t> runsByLine;
  /// For each function seen so far, its index in `places`, if it is there.
  llvm::StringMap<std::optional<size_t>> known;
};

} // namespace

std::optional<CandidateCheckPositions>
findPlacesInText(ArrayRef<CompilerOutput> runs, const OldLabelChecks &labels,
                 const SourceWithChecks &context) {
  return TextBasedCheckPlacer(labels, context).read(runs);
}

} // namespace recheck::languages
