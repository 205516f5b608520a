#include "MlirUnits.h"

#include "Locations.h"
#include "Names.h"
#include "Patterns.h"
#include "Pieces.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::formats::mlir {
namespace {

using namespace languages::mlir;
using Sort = MlirTopLevelItem::Sort;

struct SplitInputChunk {
  std::vector<MlirCodeLine> statements;
  std::vector<MlirTopLevelItem> items;
};

/// Drops the comment after a block's label, where the printer lists the
/// predecessors in no particular order.
StringRef withoutPredecessors(StringRef line) {
  return line.ltrim().starts_with("^") ? withoutComment(line) : line.rtrim();
}

std::vector<SplitInputChunk> readChunks(StringRef output) {
  std::vector<SplitInputChunk> chunks(1);
  MlirBracketTracker reader;
  for (size_t number = 0; !output.empty(); ++number) {
    StringRef printed = consumeLine(output);
    StringRef line = withoutPredecessors(printed);
    // Restart the counting of brackets at each chunk and module, since text
    // that a pass prints beside the IR may leave a bracket open.
    if (line == splitMarker ||
        startsWithAny(line, {"module ", "\"builtin.module\""}))
      reader = {};
    if (line == splitMarker) {
      chunks.emplace_back();
    } else if (!line.empty()) {
      chunks.back().statements.push_back(
          reader.read(withoutComment(line), number));
      chunks.back().statements.back().text = line;
      chunks.back().statements.back().endsInBlank = printed != printed.rtrim();
    }
  }
  for (SplitInputChunk &chunk : chunks)
    chunk.items = findItems(chunk.statements);
  return chunks;
}

/// Whether any RUN line runs the transform dialect's interpreter. The other RUN
/// lines then merely carry the transform script along.
bool runsScripts(const lit::RunPlan &plan) {
  for (const lit::CheckCall &call : plan.calls)
    for (const lit::Command &command : call.producers)
      for (StringRef word : command.words)
        if (word.contains("transform") && word.contains("interpreter"))
          return true;
  return false;
}

/// Drops transform scripts from the output, since a script that has been
/// applied is input. They stay if there is nothing else to check.
void dropScripts(std::vector<SplitInputChunk> &chunks) {
  auto isPayload = [](const MlirTopLevelItem &item) {
    return !item.isScript && item.sort != Sort::Aliases;
  };
  if (llvm::any_of(chunks, [&](const SplitInputChunk &chunk) {
        return llvm::any_of(chunk.items, isPayload);
      }))
    for (SplitInputChunk &chunk : chunks)
      std::erase_if(chunk.items, std::mem_fn(&MlirTopLevelItem::isScript));
}

/// Drops the empty module that is printed for a chunk without code, as after a
/// stray `// -----`.
void dropEmptyChunks(std::vector<SplitInputChunk> &chunks,
                     const ParsedMlirSource &source) {
  if (chunks.size() == 1 || chunks.size() != source.chunks().size())
    return;
  for (auto [chunk, input] : llvm::zip(chunks, source.chunks()))
    if (input.statements.empty() && chunk.statements.size() == 2 &&
        isBareModule(readHead(chunk.statements.front().text)))
      chunk.items.clear();
}

/// Adds checks for the `module {` lines above an empty module, whose own check
/// would otherwise match one of them.
void checkEnclosingModules(std::vector<SplitInputChunk> &chunks) {
  bool isNeeded = false;
  for (SplitInputChunk &chunk : llvm::reverse(chunks)) {
    std::vector<MlirTopLevelItem> items;
    ArrayRef<MlirTopLevelItem> rest = chunk.items;
    for (const MlirCodeLine *next = ArrayRef(chunk.statements).end();
         next != chunk.statements.data();) {
      if (!rest.empty() && rest.back().statements.end() == next) {
        items.push_back(rest.consume_back());
        next = items.back().statements.begin();
        isNeeded = isBareModule(readHead(next->text));
      } else if (--next; isNeeded && isBareModule(readHead(next->text))) {
        items.push_back({Sort::Operations, unnamedModule.str(), *next});
      }
    }
    chunk.items.assign(items.rbegin(), items.rend());
  }
}

/// Drops the check of the `module attributes` line, where a frontend records
/// the host and its own version.
void dropModuleAttributes(std::vector<SplitInputChunk> &chunks) {
  for (SplitInputChunk &chunk : chunks)
    std::erase_if(chunk.items, [](const MlirTopLevelItem &item) {
      return item.name == unnamedModule && item.statements.size() == 1;
    });
}

using ChecksByUnit = llvm::StringMap<std::vector<const testfile::Check *>>;

class MlirCheckBuilder {
public:
  MlirCheckBuilder(const GeneratedRunLine &run, const SourceWithChecks &context)
      : context(context), source(ParsedMlirSource::of(context)),
        tiesMatches(!StringRef(run.source->program).ends_with("filecheck")) {
    for (const lit::CheckCall &call : run.plan->calls)
      prefixes.insert_range(call.check.prefixes);
    if (context.options.resetNames)
      return;
    for (const testfile::Check &check : context.oldChecks.all())
      if (llvm::is_contained(run.oldPrefixes, check.prefix))
        oldChecks[check.owner->unit.name].push_back(&check);
  }

  Error add(const SplitInputChunk &chunk, const OutputOfSplitInputChunk &piece,
            OutputUnits &units) {
    std::vector<std::vector<MlirCodeLine>> checked;
    for (const MlirTopLevelItem &item : chunk.items)
      if (Error error = chooseStatements(item).moveInto(checked.emplace_back()))
        return error;
    dropUnusedAliases(chunk, checked);
    Aliases aliases = nameAliases(chunk, checked, piece);
    for (auto [item, statements, name] :
         llvm::zip(chunk.items, checked, piece.units))
      if (!statements.empty())
        units.push_back(makeUnit(item, statements, name, aliases));
    return Error::success();
  }

private:
  Expected<std::vector<MlirCodeLine>>
  chooseStatements(const MlirTopLevelItem &item) const {
    ArrayRef<MlirCodeLine> all = item.statements;
    if (item.sort == Sort::Symbol && all.size() > 1 &&
        all.back().text.ltrim() == "}")
      all = all.drop_back();
    if (context.options.filters.empty() || item.sort == Sort::Aliases)
      return all.vec();
    std::vector<MlirCodeLine> chosen =
        all.take_front(item.sort == Sort::Symbol ? 1 : 0);
    all = all.drop_front(chosen.size());
    if (all.empty())
      return chosen;
    Expected<std::vector<StringRef>> kept =
        context.filtered(spanning(all.front().text, all.back().text));
    if (!kept)
      return kept.takeError();
    llvm::DenseSet<const char *> starts(
        llvm::from_range,
        llvm::map_range(*kept, std::mem_fn(&StringRef::begin)));
    llvm::copy_if(all, std::back_inserter(chosen),
                  [&](const MlirCodeLine &each) {
                    return starts.contains(each.text.begin());
                  });
    return chosen;
  }

  /// Leaves out aliases that no checked line uses, such as a module's location.
  static void
  dropUnusedAliases(const SplitInputChunk &chunk,
                    std::vector<std::vector<MlirCodeLine>> &checked) {
    llvm::StringMap<StringRef> unused;
    std::vector<StringRef> users;
    for (auto [item, statements] : llvm::zip(chunk.items, checked))
      for (const MlirCodeLine &statement : statements)
        if (item.sort == Sort::Aliases)
          unused[aliasDefinedBy(statement.text)] = statement.text;
        else
          users.push_back(statement.text);
    while (!users.empty() && !unused.empty()) {
      StringRef user = users.back();
      users.pop_back();
      for (StringRef mention : findMentions(user))
        if (auto alias = unused.find(mention); alias != unused.end()) {
          users.push_back(alias->second);
          unused.erase(alias);
        }
    }
    for (auto [item, statements] : llvm::zip(chunk.items, checked))
      if (item.sort == Sort::Aliases)
        std::erase_if(statements, [&](const MlirCodeLine &statement) {
          return unused.contains(aliasDefinedBy(statement.text));
        });
  }

  Aliases nameAliases(const SplitInputChunk &chunk,
                      ArrayRef<std::vector<MlirCodeLine>> checked,
                      const OutputOfSplitInputChunk &piece) {
    std::vector<StringRef> definitions;
    // Take only the first definition of each alias. The output may have several
    // dumps of the IR, each of which defines its aliases again.
    llvm::StringSet<> seen;
    std::vector<const testfile::Check *> checks;
    for (auto [item, statements, name] :
         llvm::zip(chunk.items, checked, piece.units))
      if (item.sort == Sort::Aliases) {
        for (const MlirCodeLine &statement : statements)
          if (seen.insert(aliasDefinedBy(statement.text)).second)
            definitions.push_back(statement.text);
        llvm::append_range(checks, oldChecks[name]);
      }
    std::vector<MlirCodeLine> written;
    for (size_t index = piece.firstChunk; index <= piece.lastChunk; ++index)
      for (const MlirTopLevelItem &item : source.chunks()[index].items)
        if (item.sort == Sort::Aliases)
          llvm::append_range(written, item.statements);

    MlirFunctionLines body = listAliases(definitions);
    chooseNames(body, {readChecks(checks), readSource(written)},
                /*hasHead=*/false, prefixes);
    Aliases aliases;
    for (CapturedName &variable : body.variables)
      aliases[variable.printed] = {std::move(variable.name)};
    return aliases;
  }

  OutputUnit makeUnit(const MlirTopLevelItem &item,
                      ArrayRef<MlirCodeLine> statements,
                      const std::string &name, Aliases &aliases) {
    bool hasHead = item.sort == Sort::Symbol;
    MlirFunctionLines body = resolveValues(statements);
    const ParsedMlirSource::Definition *definition =
        source.definitionOfUnit(name);
    chooseNames(body,
                {readChecks(oldChecks[name]),
                 definition != nullptr
                     ? readSource(definition->item->statements)
                     : LinesThatSuggestCaptureNames()},
                hasHead, prefixes);
    MlirCheckStyle style{
        .symbol = hasHead ? readHead(statements.front().text).symbol : "",
        .skipsLines = item.sort == Sort::Aliases || context.filter.leavesGaps(),
        .tiesMatches = tiesMatches};
    return {.name = name,
            .label = style.symbol.str(),
            .body = writeChecks(body, aliases, style)};
  }

  const SourceWithChecks &context;
  const ParsedMlirSource &source;
  bool tiesMatches;
  PrefixSet prefixes;
  ChecksByUnit oldChecks;
};

} // namespace

Expected<OutputUnits> findUnits(const GeneratedRunLine &run,
                                const SourceWithChecks &context,
                                StringRef path) {
  std::string output = hideLocations(run.output->text, path);
  std::vector<SplitInputChunk> chunks = readChunks(output);
  if (runsScripts(*run.plan))
    dropScripts(chunks);
  dropEmptyChunks(chunks, ParsedMlirSource::of(context));
  if (context.path.ends_with(".mlir") || context.path.ends_with(".ll"))
    checkEnclosingModules(chunks);
  else
    dropModuleAttributes(chunks);
  std::vector<OutputOfSplitInputChunk> pieces(chunks.size());
  for (auto [chunk, piece] : llvm::zip(chunks, pieces))
    for (const MlirTopLevelItem &item : chunk.items)
      piece.names.push_back(item.name);
  locatePieces(pieces, ParsedMlirSource::of(context));

  OutputUnits units;
  MlirCheckBuilder maker(run, context);
  for (auto [chunk, piece] : llvm::zip(chunks, pieces))
    if (Error error = maker.add(chunk, piece, units))
      return error;
  return units;
}

} // namespace recheck::formats::mlir
