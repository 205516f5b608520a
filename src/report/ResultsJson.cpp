#include "recheck/report/ResultsJson.h"

#include "recheck/support/Json.h"
#include "llvm/Support/JSON.h"

namespace json = llvm::json;

namespace recheck::report {
namespace {

constexpr StringLiteral formatName = "recheck-results";
constexpr std::array<StringLiteral, 3> severityNames{"note", "warning",
                                                     "error"};
constexpr std::array<StringLiteral, 2> sideNames{"old", "new"};
constexpr size_t mostSavedEdits = 50;

template <typename Range> json::Value texts(const Range &range) {
  json::Array array;
  for (StringRef item : range)
    array.push_back(jsonText(item));
  return array;
}

void writeEdit(json::OStream &out, const OpcodeEdit &edit) {
  out.attribute("from", texts(edit.from));
  out.attribute("to", texts(edit.to));
}

/// An array with an object for each item, whose fields `writeFields` writes.
template <typename Range, typename Writer>
void writeObjects(json::OStream &out, StringRef key, const Range &items,
                  Writer writeFields) {
  out.attributeArray(key, [&] {
    for (const auto &item : items)
      out.object([&] { writeFields(out, item); });
  });
}

void writeDiagnostic(json::OStream &out, const Diagnostic &diagnostic) {
  out.attribute("severity",
                severityNames[static_cast<size_t>(diagnostic.severity)]);
  out.attribute("line", diagnostic.place.line);
  out.attribute("message", jsonText(diagnostic.message));
  out.attribute("hint", jsonText(diagnostic.hint));
  out.attribute("file", jsonText(diagnostic.file));
}

void writeRun(json::OStream &out, const RunLineRecord &run) {
  out.attribute("line", run.line);
  out.attribute("command", jsonText(run.command));
}

void writeFlag(json::OStream &out, const ReviewFlag &flag) {
  out.attribute("flag", flag.name().key);
  out.attribute("side", sideNames[static_cast<size_t>(flag.side)]);
  out.attribute("line", flag.line);
  out.attribute("text", jsonText(flag.text));
}

void writeChange(json::OStream &out, const FunctionChange &change) {
  out.attribute("function", jsonText(change.function));
  out.attribute("target", jsonText(change.target));
  out.attribute("runLines", json::Array(change.runLines));
  out.attribute("line", change.line);
  out.attribute("class", nameOf(change.changeClass).key);
  writeObjects(out, "flags", change.flags, writeFlag);
  if (change.cause)
    out.attribute("cause", causeNames[static_cast<size_t>(*change.cause)]);
  out.attribute("inputChanged", change.inputChanged);
  out.attribute("heldBack", change.heldBack);
  out.attribute("before", change.before);
  out.attribute("after", change.after);
  if (change.cycles)
    out.attribute("cycles", json::Object{{"before", change.cycles->before},
                                         {"after", change.cycles->after}});
  writeObjects(out, "edits", change.edits, writeEdit);
  out.attribute("diff", texts(change.diff));
}

void writeMend(json::OStream &out, const engine::LineEdit &mend) {
  out.attribute("line", mend.line);
  out.attribute("before", jsonText(mend.before));
  out.attribute("after", jsonText(mend.after));
}

void writeTotals(json::OStream &out, const RunSummary &summary) {
  out.attributeObject("tests", [&] {
    for (auto [name, count] : llvm::zip(outcomeNames, summary.outcomes))
      out.attribute(name, count);
  });
  out.attributeArray("classes", [&] {
    for (size_t at = 0; at < changeClassNames.size(); ++at)
      out.value(json::Object{{"class", changeClassNames[at].key},
                             {"title", changeClassNames[at].title},
                             {"changes", summary.classes[at]}});
  });
  out.attributeArray("flags", [&] {
    for (auto [name, count] : llvm::zip(flagNames, summary.flags))
      out.value(json::Object{
          {"flag", name.key}, {"title", name.title}, {"changes", count}});
  });
  out.attribute("before", summary.instructionsBefore);
  out.attribute("after", summary.instructionsAfter);
  writeObjects(out, "edits", summary.commonEdits(mostSavedEdits),
               [](json::OStream &out, const auto &common) {
                 writeEdit(out, common.first);
                 out.attribute("functions", common.second);
               });
  writeObjects(out, "mends", summary.commonMends(mostSavedEdits),
               [](json::OStream &out, const auto &common) {
                 out.attribute("from", jsonText(common.first.from));
                 out.attribute("to", jsonText(common.first.to));
                 out.attribute("tests", common.second);
               });
  out.attribute("compilers", texts(summary.compilers));
}

auto keysOf(ArrayRef<JsonKeyAndDisplayTitle> names) {
  return llvm::map_range(
      names, [](const JsonKeyAndDisplayTitle &name) { return name.key; });
}

/// Reads the field `key`, whose value is one of `names`.
template <typename Enum, typename Names>
bool readName(const json::Value &object, StringLiteral key, const Names &names,
              Enum &result, json::Path path) {
  std::string name;
  if (!json::ObjectMapper(object, path).map(key, name))
    return false;
  auto found = llvm::find(names, name);
  if (found == names.end()) {
    path.field(key).report("unknown value");
    return false;
  }
  result = static_cast<Enum>(std::distance(names.begin(), found));
  return true;
}

} // namespace

} // namespace recheck::report

// `llvm::json::ObjectMapper` finds each `fromJSON` in the namespace of its
// argument's type.
namespace recheck::batch {

static bool fromJSON(const llvm::json::Value &value, batch::Shard &shard,
                     llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields && fields.map("number", shard.number) &&
         fields.map("count", shard.count);
}

} // namespace recheck::batch

namespace recheck::engine {

static bool fromJSON(const llvm::json::Value &value, LineEdit &edit,
                     llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields && fields.map("line", edit.line) &&
         fields.map("before", edit.before) && fields.map("after", edit.after);
}

} // namespace recheck::engine

namespace recheck::inline support {

static bool fromJSON(const llvm::json::Value &value, Diagnostic &diagnostic,
                     llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields &&
         report::readName(value, "severity", report::severityNames,
                          diagnostic.severity, path) &&
         fields.map("line", diagnostic.place.line) &&
         fields.map("message", diagnostic.message) &&
         fields.map("hint", diagnostic.hint) &&
         fields.map("file", diagnostic.file);
}

} // namespace recheck::inline support

namespace recheck::report {

static bool fromJSON(const json::Value &value, RunLineRecord &run,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("line", run.line) &&
         fields.map("command", run.command);
}

static bool fromJSON(const json::Value &value, OpcodeEdit &edit,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("from", edit.from) && fields.map("to", edit.to);
}

static bool fromJSON(const json::Value &value, ReviewFlag &flag,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields &&
         readName(value, "flag", keysOf(flagNames), flag.kind, path) &&
         readName(value, "side", sideNames, flag.side, path) &&
         fields.map("line", flag.line) && fields.map("text", flag.text);
}

static bool fromJSON(const json::Value &value, CycleEstimate &cycles,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("before", cycles.before) &&
         fields.map("after", cycles.after);
}

static bool fromJSON(const json::Value &value, FunctionChange &change,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("function", change.function) &&
         fields.map("target", change.target) &&
         fields.map("runLines", change.runLines) &&
         readName(value, "class", keysOf(changeClassNames), change.changeClass,
                  path) &&
         fields.map("before", change.before) &&
         fields.map("after", change.after) &&
         fields.map("edits", change.edits) && fields.map("diff", change.diff) &&
         fields.mapOptional("line", change.line) &&
         fields.map("cycles", change.cycles) &&
         fields.mapOptional("flags", change.flags) &&
         (value.getAsObject()->get("cause") == nullptr ||
          readName(value, "cause", causeNames, change.cause.emplace(), path)) &&
         fields.mapOptional("inputChanged", change.inputChanged) &&
         fields.mapOptional("heldBack", change.heldBack);
}

static bool fromJSON(const json::Value &value, TestRecord &test,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("path", test.path) &&
         readName(value, "status", outcomeNames, test.outcome, path) &&
         fields.map("skipReason", test.skipReason) &&
         fields.map("diagnostics", test.diagnostics) &&
         fields.map("compilers", test.compilers) &&
         fields.map("runs", test.runs) && fields.map("changes", test.changes) &&
         fields.mapOptional("mends", test.mends) &&
         fields.mapOptional("unnoticed", test.unnoticed) &&
         fields.mapOptional("oldPath", test.oldPath);
}

std::string encodeTest(const TestRecord &test) {
  std::string line;
  llvm::raw_string_ostream stream(line);
  json::OStream out(stream);
  out.object([&] {
    out.attribute("path", jsonText(test.path));
    if (!test.oldPath.empty())
      out.attribute("oldPath", jsonText(test.oldPath));
    out.attribute("status", outcomeNames[static_cast<size_t>(test.outcome)]);
    out.attribute("skipReason", jsonText(test.skipReason));
    writeObjects(out, "diagnostics", test.diagnostics, writeDiagnostic);
    out.attribute("compilers", texts(test.compilers));
    writeObjects(out, "runs", test.runs, writeRun);
    writeObjects(out, "changes", test.changes, writeChange);
    writeObjects(out, "mends", test.mends, writeMend);
    if (!test.unnoticed.empty())
      writeObjects(out, "unnoticed", test.unnoticed, writeMend);
  });
  return line;
}

std::optional<TestRecord> decodeTest(StringRef text) {
  std::optional<json::Value> value = llvm::expectedToOptional(parseJson(text));
  json::Path::Root root;
  TestRecord test;
  return value && fromJSON(*value, test, root) ? std::optional(std::move(test))
                                               : std::nullopt;
}

Error writeResults(const ResultsFileMetadata &facts, const RunSummary &summary,
                   SortedTextBuffer &tests,
                   function_ref<void(StringRef)> write) {
  std::string head;
  llvm::raw_string_ostream stream(head);
  json::OStream out(stream);
  out.object([&] {
    out.attribute("format", formatName);
    out.attribute("version", resultsVersion);
    out.attribute("written", facts.written);
    out.attribute("complete", facts.complete);
    if (facts.shard)
      out.attribute("shard", json::Object{{"number", facts.shard->number},
                                          {"count", facts.shard->count}});
    if (!facts.range.empty())
      out.attribute("git", jsonText(facts.range));
    out.attributeObject("totals", [&] { writeTotals(out, summary); });
  });
  // Reopen the JSON object, and append the tests one at a time as its last
  // field.
  write(StringRef(head).drop_back());
  write(",\"tests\":[");
  StringRef separator = "\n";
  Error error = tests.forEach([&](StringRef test) {
    write(std::exchange(separator, ",\n"));
    write(test);
  });
  if (!error)
    write("\n]}\n");
  return error;
}

Expected<SavedResults> parseResults(StringRef text) {
  constexpr StringLiteral hint = "write one with 'recheck --json FILE PATH...'";
  Expected<json::Value> value = parseJson(text);
  if (!value)
    return makeError(ErrorCode::BadInput, wholeFile,
                     "this is not a results file: {}",
                     toString(value.takeError()))
        .withHint("{}", hint);
  const json::Object *object = value->getAsObject();
  if (!object || object->getString("format") != formatName ||
      object->getInteger("version").value_or(0) < 1)
    return makeError(ErrorCode::BadInput, wholeFile,
                     "this is not a results file of recheck")
        .withHint("{}", hint);
  if (int64_t version = *object->getInteger("version");
      version > resultsVersion)
    return makeError(ErrorCode::BadInput, wholeFile,
                     "these results have format version {}, but this recheck "
                     "reads only up to version {}",
                     version, resultsVersion)
        .withHint("use the recheck that wrote them, or a newer one");

  SavedResults results;
  json::Path::Root root("results");
  json::ObjectMapper fields(*value, root);
  if (fields.map("written", results.facts.written) &&
      fields.map("complete", results.facts.complete) &&
      fields.map("shard", results.facts.shard) &&
      fields.mapOptional("git", results.facts.range) &&
      fields.map("tests", results.tests))
    return results;
  return makeError(ErrorCode::BadInput, wholeFile,
                   "the results are damaged: {}", toString(root.getError()));
}

} // namespace recheck::report
