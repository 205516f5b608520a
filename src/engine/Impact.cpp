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

/// Unlike a compiler, these see the checks.
bool readsComments(const lit::Command &command) {
  return (isFileCheck(command) ||
          llvm::is_contained({"awk", "cat", "cmp", "diff", "grep", "head",
                              "sed", "tail", "wc"},
                             command.name())) &&
         (llvm::is_contained(command.words, lit::placeholder::source) ||
          llvm::is_contained(command.redirects,
                             Redirect{Redirect::Mode::Read, 0,
                                      lit::placeholder::source.str()}));
}

/// With `-verify`, a compiler reads comments such as `expected-error@+1`. Other
/// commands name a line, as `-code-completion-at=%s:4:7` does.
bool countsLines(const lit::Command &command) {
  return command.has("verify") || command.has("verify-diagnostics") ||
         llvm::any_of(command.words, hasNumberAfterColon);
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
  ArrayRef<lit::Command> commands = step.pipeline.commands;
  if (step.endsInFileCheck && llvm::none_of(commands, lit::isFileCheck))
    return false;
  return llvm::any_of(commands, [&](const lit::Command &command) {
    return readsComments(command) ||
           ((editsSource || movesLines) && countsLines(command));
  });
}

} // namespace recheck::engine
