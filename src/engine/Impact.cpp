#include "Impact.h"

#include "recheck/lit/Effects.h"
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

bool hasNumberAfterColon(StringRef text) {
  while (text.contains(':'))
    if (text = text.split(':').second; !text.empty() && isDigit(text.front()))
      return true;
  return false;
}

/// As in `a.s:12:3: error`, `line: 12` or `[[@LINE+1]]`.
bool mayHoldLineNumber(StringRef pattern) {
  return hasNumberAfterColon(pattern) || pattern.contains_insensitive("line") ||
         pattern.contains(".loc");
}

/// With `-verify`, a compiler reads comments such as `expected-error@+1`. Other
/// commands name a line, as `-code-completion-at=%s:4:7` does.
bool countsLines(const lit::Command &command) {
  return command.has("verify") || command.has("verify-diagnostics") ||
         llvm::any_of(command.words, hasNumberAfterColon);
}

} // namespace

Impact::Impact(const Document &before, const Document &after,
               const lit::Plan &plan, const profiles::Catalog &catalog)
    : before(before), after(after), plan(plan) {
  std::vector<const Line *> olds = codeOf(before);
  std::vector<const Line *> news = codeOf(after);
  editsSource = olds.size() != news.size();
  for (auto [was, is] : llvm::zip(olds, news)) {
    editsSource |= StringRef(was->text).trim() != StringRef(is->text).trim();
    movesLines |= was - before.lines().begin() != is - after.lines().begin();
  }
  if (std::ranges::equal(before.lines(), after.lines(), {}, &Line::text,
                         &Line::text))
    return;
  bool hasParts = false;
  for (auto [index, step] : llvm::enumerate(plan.steps))
    for (const lit::Command &command : step.pipeline.commands) {
      hasParts |= command.name() == "split-file";
      if (mayReadComments(command, hasParts))
        firstReader = std::min(firstReader, index);
      // By `__LINE__`, or in a table of debug information.
      if (catalog.isFrontend(command) || command.has("g"))
        firstLineCounter = std::min(firstLineCounter, index);
    }
}

bool Impact::mayChangeOutputOf(const lit::CheckCall &call) const {
  if (editsSource || call.step >= firstReader)
    return true;
  if (!movesLines)
    return false;
  return call.step >= firstLineCounter || !call.readsTest() ||
         llvm::any_of(after.checksOf(call.check.prefixes),
                      [](const testfile::Check *check) {
                        return mayHoldLineNumber(check->pattern);
                      });
}

bool Impact::changesChecksOf(const lit::CheckCall &call) const {
  std::vector<const testfile::Check *> olds =
      before.checksOf(call.check.prefixes);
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

bool Impact::mayFail(size_t step) const {
  return editsSource || step >= firstReader ||
         (movesLines &&
          llvm::any_of(plan.steps[step].pipeline.commands, countsLines));
}

} // namespace recheck::engine
