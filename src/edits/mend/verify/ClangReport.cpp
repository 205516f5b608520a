// Reads the result of clang's `-verify` from two sources. The diagnostic log is
// a property list that has every diagnostic. Only the verifier knows which
// expectations the preprocessor has let through, and it says that in prose.

#include "Verdict.h"
#include "recheck/support/Text.h"

namespace recheck::edits::verifying {
namespace {

/// The value of `key` in one `<dict>` of the log.
std::string logValue(StringRef entry, StringRef key) {
  std::string value = entry.split("<key>" + key.str() + "</key>")
                          .second.split('>')
                          .second.split('<')
                          .first.str();
  for (auto [entity, text] :
       {std::pair("&lt;", "<"), std::pair("&gt;", ">"),
        std::pair("&apos;", "'"), std::pair("&quot;", "\""),
        std::pair("&amp;", "&")})
    value = replaceAll(value, entity, text);
  return value;
}

std::vector<EmittedDiagnostic> readLog(StringRef errors,
                                       PlaceResolver resolve) {
  std::vector<EmittedDiagnostic> all;
  DiagnosticSourceLine parent;
  for (StringRef entry :
       llvm::drop_begin(llvm::split(errors, "\n    <dict>\n"))) {
    entry = entry.split("</dict>").first;
    unsigned line = 0;
    llvm::to_integer(logValue(entry, "line"), line);
    EmittedDiagnostic emitted{
        replaceAll(logValue(entry, "level"), "fatal ", ""),
        resolve(logValue(entry, "filename"), line), logValue(entry, "message")};
    if (emitted.severity != "note")
      parent = emitted.place;
    emitted.parent = parent;
    emitted.lineInFile = line;
    emitted.isFatal = logValue(entry, "level") == "fatal error";
    all.push_back(std::move(emitted));
  }
  return all;
}

/// One item of the verifier's lists, such as
/// `File a.c Line 3 (directive at a.c:2) 'c-error': text`.
std::optional<MissingDiagnostic> readItem(StringRef item,
                                          PlaceResolver resolve) {
  if (item.consume_front("  (frontend): "))
    return MissingDiagnostic{.text = item.str()};
  if (!item.starts_with("  File ") && !item.starts_with("  Line "))
    return std::nullopt;
  auto [file, rest] = item.split(" Line ");
  file = file.substr(StringRef("  File ").size());
  unsigned line = 0;
  if (!rest.consume_front("*") && rest.consumeInteger(10, line))
    return std::nullopt;
  MissingDiagnostic unmet{.target = resolve(file, line)};
  unmet.comment = unmet.target;
  if (rest.consume_front(" (directive at ")) {
    size_t end = std::min(rest.find("): "), rest.find(") '"));
    auto [path, number] = rest.take_front(end).rsplit(':');
    llvm::to_integer(number, line);
    unmet.comment = resolve(path, line);
    rest = rest.substr(end);
  }
  unmet.text = rest.split(": ").second;
  return unmet;
}

/// The log's entry for an unexpected diagnostic, which has its whole message
/// and the file of a macro's expansion.
EmittedDiagnostic takeFromLog(const MissingDiagnostic &item,
                              std::vector<EmittedDiagnostic> &unclaimed) {
  auto entry = llvm::find_if(unclaimed, [&](const EmittedDiagnostic &each) {
    return each.severity == item.severity &&
           StringRef(each.message).split('\n').first == item.text &&
           each.place == item.target;
  });
  if (entry == unclaimed.end())
    return {item.severity, item.target, item.text};
  EmittedDiagnostic found = std::move(*entry);
  unclaimed.erase(entry);
  return found;
}

} // namespace

void readClangReport(StringRef errors, PlaceResolver resolve,
                     DiagnosticsOfVerifyRun &verdict) {
  verdict.all = readLog(errors, resolve);
  verdict.lacksDirectives = errors.contains("no expected directives found");
  std::vector<EmittedDiagnostic> unclaimed = verdict.all;
  StringRef severity;
  bool listsUnmet = false;
  // A diagnostic from a macro is listed with its line, but without a file.
  auto resolveItem = [&](StringRef file, unsigned line) {
    for (const EmittedDiagnostic &each : unclaimed)
      if (file.empty() && each.severity == severity && each.lineInFile == line)
        return each.place;
    return resolve(file, line);
  };
  for (StringRef line : splitLines(errors)) {
    if (line.rtrim().ends_with("expected but not seen:") ||
        line.rtrim().ends_with("seen but not expected:")) {
      listsUnmet = line.contains("but not seen");
      severity = line.split('\'').second.split('\'').first;
      severity = severity.substr(severity.rfind('-') + 1);
      continue;
    }
    std::optional<MissingDiagnostic> item =
        severity.empty() ? std::nullopt : readItem(line, resolveItem);
    if (!item)
      continue;
    item->severity = severity;
    if (listsUnmet)
      verdict.unmet.push_back(std::move(*item));
    else
      verdict.unexpected.push_back(takeFromLog(*item, unclaimed));
  }
}

} // namespace recheck::edits::verifying
