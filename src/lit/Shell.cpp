#include "recheck/lit/Shell.h"

#include "recheck/lit/Substitutions.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include <optional>

namespace recheck::lit {
namespace {

bool endsWord(char c) { return StringRef(" \t\r|&;<>").contains(c); }

Expected<std::string> consumeArgument(StringRef &text) {
  if (text.empty() || endsWord(text.front()))
    return makeError(
        ErrorCode::BadInput, unplaced, "cannot read the RUN line at {}",
        text.empty() ? "its end" : "'" + spellPlaceholders(text) + "'");
  return consumeWord(
      text,
      {.endsWord = [](StringRef ahead) { return endsWord(ahead.front()); },
       .escapedInQuotes = "\"\\$",
       .globMark = globMark});
}

/// Consumes an operator such as `<`, `2>>` or `2>&`.
std::optional<Redirect> consumeRedirectOperator(StringRef &text) {
  StringRef rest = text;
  StringRef number = consumeWhile(rest, isDigit);
  Redirect redirect{.descriptor = 1};
  if (rest.consume_front(">&"))
    redirect.mode = Redirect::Mode::Duplicate;
  else if (rest.consume_front(">>"))
    redirect.mode = Redirect::Mode::Append;
  else if (rest.consume_front(">"))
    redirect.mode = Redirect::Mode::Write;
  else if (rest.consume_front("<"))
    redirect.descriptor = 0;
  else
    return std::nullopt;
  number.getAsInteger(10, redirect.descriptor);
  text = rest;
  return redirect;
}

void addRedirect(Command &command, Redirect redirect, bool bothStreams) {
  // `>& file` is another spelling of `&> file`.
  if (redirect.mode == Redirect::Mode::Duplicate &&
      !consistsOf(redirect.target, isDigit)) {
    redirect.mode = Redirect::Mode::Write;
    bothStreams = true;
  }
  command.redirects.push_back(std::move(redirect));
  if (bothStreams)
    command.redirects.push_back({Redirect::Mode::Duplicate, 2, "1"});
}

/// Moves leading `env` and `not` out of the command's words.
void unwrap(Command &command) {
  ArrayRef<std::string> words = command.words;
  // Accept `not` with a full path too, since LLVM's suites substitute that for
  // a `not` after a `|`.
  auto isNot = [](StringRef word) {
    return word == "not" || (word.starts_with("/") && word.ends_with("/not"));
  };
  while (words.size() > 1 && (isNot(words[0]) || words[0] == "env")) {
    if (isNot(words.consume_front())) {
      if (words.size() > 1 && words[0] == "--crash") {
        words.consume_front();
        command.expect = Command::Expect::Crash;
        llvm::append_values(command.environment, "LLVM_DISABLE_CRASH_REPORT=1",
                            "LLVM_DISABLE_SYMBOLIZATION=1");
      } else {
        command.expect = command.expect == Command::Expect::Success
                             ? Command::Expect::Failure
                             : Command::Expect::Success;
      }
      continue;
    }
    while (words.size() > 1) {
      if (words[0] == "-u" && words.size() > 2)
        words.consume_front();
      else if (words[0] != clearEnvironment &&
               !StringRef(words[0]).contains('='))
        break;
      command.environment.push_back(words.consume_front());
    }
  }
  command.wrappers = ArrayRef(command.words).drop_back(words.size());
  command.words = words.vec();
}

Expected<Command> consumeCommand(StringRef &text) {
  Command command;
  while (true) {
    text = text.ltrim();
    bool bothStreams = text.starts_with("&>") && text.consume_front("&");
    std::optional<Redirect> redirect = consumeRedirectOperator(text);
    text = text.ltrim();
    if (!redirect && !command.words.empty() &&
        (text.empty() || endsWord(text.front())))
      break;
    Expected<std::string> word = consumeArgument(text);
    if (!word)
      return word.takeError();
    if (redirect) {
      redirect->target = std::move(*word);
      addRedirect(command, std::move(*redirect), bothStreams);
    } else {
      command.words.push_back(std::move(*word));
    }
  }
  unwrap(command);
  return command;
}

/// If `word` is `-option` or `--option`, what follows the name.
std::optional<StringRef> afterOption(StringRef word, StringRef option) {
  if ((word.consume_front("--") || word.consume_front("-")) &&
      word.consume_front(option) && (word.empty() || word.front() == '='))
    return word;
  return std::nullopt;
}

} // namespace

StringRef Command::name() const {
  StringRef program = words.front();
  return program.substr(program.rfind('/') + 1);
}

StringRef Command::valueOf(StringRef option) const {
  for (size_t index = 1; index < words.size(); ++index)
    if (std::optional<StringRef> rest = afterOption(words[index], option)) {
      if (!rest->empty())
        return rest->drop_front();
      return index + 1 < words.size() ? StringRef(words[index + 1]) : "";
    }
  return "";
}

bool Command::has(StringRef option) const {
  return llvm::any_of(words, [&](StringRef word) {
    return afterOption(word, option).has_value();
  });
}

Expected<std::vector<Pipeline>> parseCommandLine(StringRef line) {
  std::vector<Pipeline> pipelines;
  bool piped = false;
  while (piped || !line.trim().empty()) {
    Expected<Command> command = consumeCommand(line);
    if (!command)
      return command.takeError();
    if (!piped)
      pipelines.emplace_back();
    Pipeline &pipeline = pipelines.back();
    pipeline.commands.push_back(std::move(*command));
    piped = false;
    if (line.consume_front("&&"))
      pipeline.then = Pipeline::Then::IfSucceeded;
    else if (line.consume_front("||"))
      pipeline.then = Pipeline::Then::IfFailed;
    else if (line.consume_front(";"))
      pipeline.then = Pipeline::Then::Always;
    else
      piped = line.consume_front("|");
  }
  if (!pipelines.empty())
    pipelines.back().then = Pipeline::Then::End;
  return pipelines;
}

} // namespace recheck::lit
