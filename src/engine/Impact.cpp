#include "Impact.h"

#include "recheck/support/Text.h"

namespace recheck::engine {
namespace {

/// The lines that a compiler may care about.
std::vector<const Line *> codeOf(const Document &document) {
  std::vector<const Line *> code;
  for (const Line &line : document.lines()) {
    StringRef text = line.text;
    bool isOurs = (line.owner && filecheck::parseComment(text)) ||
                  line.has(Owner::Role::Header) ||
                  line.has(Owner::Role::Footer) || text.contains("RUN:") ||
                  text.contains("UTC_ARGS:");
    if (!isOurs && !text.trim(" \t;#/.").empty())
      code.push_back(&line);
  }
  return code;
}

/// As in `a.s:12:3: error`, `line: 12` or `[[@LINE+1]]`.
bool mayHoldLineNumber(StringRef pattern) {
  for (StringRef rest = pattern; rest.contains(':');)
    if (rest = rest.split(':').second; !rest.empty() && isDigit(rest.front()))
      return true;
  return pattern.contains_insensitive("line") || pattern.contains(".loc");
}

} // namespace

Impact::Impact(const Document &before, const Document &after,
               const profiles::Catalog &catalog)
    : before(before), after(after), catalog(catalog) {
  std::vector<const Line *> olds = codeOf(before);
  std::vector<const Line *> news = codeOf(after);
  editsSource = olds.size() != news.size();
  for (auto [was, is] : llvm::zip(olds, news)) {
    editsSource |= StringRef(was->text).trim() != StringRef(is->text).trim();
    movesLines |= was - before.lines().begin() != is - after.lines().begin();
  }
}

bool Impact::mayChangeOutputOf(const lit::CheckCall &call) const {
  if (editsSource || !movesLines)
    return editsSource;
  // A frontend can turn `__LINE__` into any constant.
  return llvm::any_of(call.producers,
                      [&](const lit::Command &command) {
                        return catalog.isFrontend(command);
                      }) ||
         llvm::any_of(after.checksOf(call.check.prefixes),
                      [](const testfile::Check *check) {
                        return mayHoldLineNumber(check->pattern);
                      });
}

bool Impact::changesChecksOf(const lit::CheckCall &call,
                             ArrayRef<std::string> oldPrefixes) const {
  std::vector<const testfile::Check *> olds = before.checksOf(oldPrefixes);
  std::vector<const testfile::Check *> news =
      after.checksOf(call.check.prefixes);
  auto isFiller = [](const testfile::Check *check) {
    return check->owner->role == Owner::Role::Footer;
  };
  std::erase_if(olds, isFiller);
  std::erase_if(news, isFiller);
  return !std::ranges::equal(
      olds, news, [](const testfile::Check *was, const testfile::Check *is) {
        return was->suffix == is->suffix && was->pattern == is->pattern &&
               (was->index == is->index || !is->pattern.contains("@LINE"));
      });
}

bool Impact::mayFail(const lit::Step &step) const {
  return !step.endsInFileCheck && (editsSource || movesLines) &&
         llvm::any_of(step.pipeline.commands, [](const lit::Command &command) {
           return command.has("verify") || command.has("verify-diagnostics");
         });
}

} // namespace recheck::engine
