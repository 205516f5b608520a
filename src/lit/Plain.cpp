#include "Plain.h"

#include "recheck/lit/RunPlan.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"

namespace recheck::lit {
namespace {

using Arguments = ArrayRef<std::string>;

bool isOneOf(char c, StringRef characters) { return characters.contains(c); }

/// Scans a RUN line for the first syntax on which lit's shell and bash could
/// disagree.
class ShellSyntaxScanner {
public:
  explicit ShellSyntaxScanner(StringRef line) : rest(line) {}

  std::string scan() {
    bool startsCommand = true;
    while (found.empty() && !(rest = rest.ltrim(" \t")).empty()) {
      if (consumeAny({"&&", "||", "|", ";"})) {
        if (std::exchange(startsCommand, true) || rest.trim().empty())
          found = "an operator without a command";
      } else if (consumeRedirection()) {
        if (startsCommand)
          found = "a redirection before the command";
      } else {
        startsCommand = false;
        scanWord();
      }
    }
    return found;
  }

private:
  bool consumeAny(ArrayRef<StringLiteral> tokens) {
    return llvm::any_of(
        tokens, [&](StringRef token) { return rest.consume_front(token); });
  }

  bool endsWord() const {
    return rest.empty() || isOneOf(rest.front(), " \t|&;<>");
  }

  bool consumeRedirection() {
    StringRef start = rest;
    if (rest.consume_front("2>&1") && endsWord())
      return true;
    rest = start;
    if (!consumeAny({"2>>", "2>", "&>", ">&", ">>", ">", "<"}))
      return false;
    // Reject `>&2` and the like. bash copies a descriptor, but lit's shell
    // writes to a file called `2`.
    bool copiesDescriptor = start.starts_with(">&");
    rest = rest.ltrim(" \t");
    if (endsWord() ||
        (copiesDescriptor && (isDigit(rest.front()) || rest.front() == '-')))
      found = fmt::format("the redirection '{}'",
                          start.take_until(isBlank).take_front(4));
    return true;
  }

  void scanWord() {
    StringRef start = rest;
    if (endsWord())
      found = fmt::format("an unquoted '{}'", rest.front());
    while (found.empty() && !endsWord()) {
      StringRef before = start.drop_back(rest.size());
      if (rest.consume_front("'"))
        rest = rest.split('\'').second;
      else if (rest.consume_front("\""))
        scanDoubleQuoted();
      else if (!before.empty() && rest.size() > 1 && rest.consume_front("\\"))
        rest = rest.drop_front();
      else
        scanBare(before);
    }
    StringRef word = start.drop_back(rest.size());
    if (found.empty() && startsWithAny(rest, {"<", ">"}) &&
        consistsOf(word,
                   [](char c) { return isDigit(c) || isOneOf(c, "'\""); }))
      found = fmt::format("the redirection '{}{}'", word, rest.front());
    if (found.empty() && word.find_first_of("'\"\\") != StringRef::npos &&
        std::exchange(hasWildcard, false))
      found = "a word with both a wildcard and quotes";
    hasWildcard = false;
  }

  /// Reads one unquoted character. `before` is the part of the word that has
  /// been read.
  void scanBare(StringRef before) {
    char c = rest.front();
    rest = rest.drop_front();
    hasWildcard |= isOneOf(c, "*?");
    // bash expands `{a,b}` and `{1..3}`, but not FileCheck's `{{a}}`.
    StringRef ahead = rest.take_until(isBlank);
    bool isLoneBrace =
        isOneOf(c, "{}") && !ahead.contains(',') && !ahead.contains("..");
    bool isPlain = isWordChar(c) || c == placeholder::mark ||
                   isOneOf(c, "-+=,./:@%^*?") ||
                   (!before.empty() && (isLoneBrace || isOneOf(c, "#!")));
    if (!isPlain)
      found = llvm::isPrint(c) ? fmt::format("an unquoted '{}'", c)
                               : "an unquoted character outside ASCII";
  }

  void scanDoubleQuoted() {
    while (found.empty() && !rest.empty() && !rest.consume_front("\"")) {
      // A `$` that no name follows stands for itself, as in "foo$".
      if (consumeAny({"\\\\", "\\\"", "$ ", "$}", "$|", "$)", "$/"}))
        continue;
      if (rest.starts_with("`") ||
          (rest.starts_with("$") && !rest.starts_with("$\"")))
        found = fmt::format("a '{}' between double quotes", rest.front());
      rest = rest.drop_front();
    }
  }

  StringRef rest;
  bool hasWildcard = false;
  std::string found;
};

/// Whether `name` is a keyword or builtin of bash or lit that we do not
/// imitate. Any other word is the name of a program. The list is from bash's
/// manual.
bool isShellWord(StringRef name) {
  constexpr StringLiteral words =
      ". @echo alias bg bind break builtin caller case command compgen "
      "complete compopt continue coproc declare dirs disown do done elif else "
      "enable env esac eval exec exit fc fg fi for function getopts hash help "
      "history if in jobs kill let local logout mapfile not pwd read readarray "
      "readonly return select set shift shopt source suspend then time times "
      "trap type typeset ulimit umask unalias unset until wait while";
  return name.contains('=') ||
         llvm::is_contained(llvm::split(words, ' '), name);
}

bool isOperand(StringRef word) {
  return !word.empty() && !word.starts_with("-");
}

bool hasWildcard(StringRef word) { return word.contains(globMark); }

/// Whether `word` is a `NAME=value` that our shell can apply. `PATH` is
/// excluded, since we look programs up before the assignment applies.
bool isAssignment(StringRef word) {
  auto [name, value] = word.split('=');
  return name != word && consistsOf(name, isWordChar) && name != "PATH" &&
         !hasWildcard(value);
}

/// Whether all shells run this `echo` alike. It may have `-n`, and `-e` if the
/// only escapes are `\n`, `\t` and `\\`.
bool isPlainEcho(Arguments arguments) {
  bool readsEscapes = false;
  while (!arguments.empty() && llvm::is_contained({"-n", "-e"}, arguments[0]))
    readsEscapes |= arguments.consume_front() == "-e";
  if (!arguments.empty() && arguments[0].starts_with('-'))
    return false;
  return llvm::none_of(arguments, [&](StringRef word) {
    std::string text = word.str();
    for (StringRef escape : {"\\\\", "\\n", "\\t"})
      text = replaceAll(text, escape, "");
    return hasWildcard(word) ||
           (readsEscapes &&
            (StringRef(text).contains('\\') || !llvm::isASCII(text)));
  });
}

/// Whether `arguments` are any of `options`, and then one or more operands.
bool hasOperandsAfter(Arguments arguments,
                      std::initializer_list<StringRef> options) {
  arguments = arguments.drop_while(
      [&](StringRef word) { return llvm::is_contained(options, word); });
  return !arguments.empty() && llvm::all_of(arguments, isOperand);
}

/// For a command of which lit has its own version: whether that does what the
/// system's does. Nothing for any other command.
std::optional<bool> isPlainBuiltin(const Command &command,
                                   const Pipeline &pipeline) {
  StringRef name = command.words.front();
  Arguments arguments = Arguments(command.words).drop_front();
  bool isUnwrapped = command.wrappers.empty();
  bool standsAlone =
      isUnwrapped && pipeline.commands.size() == 1 && command.redirects.empty();
  bool redirectsOnlyOutput =
      llvm::all_of(command.redirects, [](const Redirect &redirect) {
        return redirect.descriptor == 1;
      });
  if (name == "cd" || name == "pushd")
    return standsAlone && arguments.size() == 1 && isOperand(arguments[0]) &&
           !hasWildcard(arguments[0]);
  if (name == "popd" || name == ":")
    return standsAlone && (name == ":" || arguments.empty());
  if (name == "export")
    return standsAlone && arguments.size() == 1 && isAssignment(arguments[0]);
  if (name == "mkdir")
    return standsAlone && hasOperandsAfter(arguments, {"-p"});
  if (name == "rm")
    return standsAlone &&
           hasOperandsAfter(arguments, {"-f", "-r", "-R", "-rf", "-fr", "-Rf"});
  if (name == "echo")
    return isUnwrapped && redirectsOnlyOutput && isPlainEcho(arguments);
  if (name == "cat")
    return isUnwrapped && hasOperandsAfter(arguments, {});
  // lit's built-in `diff` and the system's agree only on equal files, for which
  // they print nothing. So accept `diff` only where a difference fails the RUN
  // line.
  if (name == "diff")
    return isUnwrapped && &command == &pipeline.commands.back() &&
           pipeline.then != Pipeline::Then::IfFailed &&
           pipeline.then != Pipeline::Then::Always &&
           command.redirects.empty() &&
           llvm::all_of(arguments, [](StringRef word) {
             return isOperand(word) || word == "-" || word == "-u";
           });
  return std::nullopt;
}

/// Whether our shell can imitate the command's wrappers: one `not` or `not
/// --crash`, and `env` with assignments or `-u NAME`.
bool hasPlainWrappers(const Command &command) {
  auto negations = llvm::count_if(command.wrappers, [](StringRef word) {
    return word == "not" || word.ends_with("/not");
  });
  return negations <= 1 &&
         llvm::all_of(command.environment, [](StringRef change) {
           return isAssignment(change) ||
                  (consistsOf(change, isWordChar) && change != "PATH");
         });
}

/// Whether a path such as `%t` in `word` can be filled in after parsing. lit
/// pastes the path into the line. That is the same as filling it in later if it
/// stands as a path, as in `%t/a.o`, `-I%S` or `@%t.rsp`, but not in a script
/// for `sed`.
bool usesPathAsPath(StringRef word) {
  StringRef before = word.split(placeholder::mark).first;
  return before.size() == word.size() || before.empty() ||
         startsWithAny(before, {"-", "@"}) || before.ends_with("=");
}

/// Whether lit and bash expand the wildcards of `word` alike. lit turns a
/// relative wildcard into absolute paths, and bash does not. In an option, as
/// in `-Rpass=.*`, a wildcard matches no file.
bool hasPlainWildcards(StringRef word, bool mayMatch) {
  return !hasWildcard(word) || word.starts_with("-") ||
         (mayMatch &&
          (word.starts_with("/") ||
           startsWithAny(word, {placeholder::sourceFolder, placeholder::source,
                                placeholder::temporary})));
}

std::string findUnplainWord(const Command &command) {
  auto quote = [](StringRef what, StringRef word) {
    return fmt::format("{} '{}'", what, spellPlaceholders(word));
  };
  for (const std::string &word : command.words) {
    if (!usesPathAsPath(word))
      return quote("a path inside", word);
    if (!hasPlainWildcards(word, &word != command.words.data() &&
                                     !isFileCheck(command)) ||
        (isFileCheck(command) && hasWildcard(word) &&
         StringRef(word).contains("-input-file")))
      return quote("the wildcard", word);
  }
  for (const Redirect &redirect : command.redirects)
    if (hasWildcard(redirect.target) ||
        (StringRef(redirect.target).starts_with("/dev/") &&
         redirect.target != "/dev/null"))
      return quote("a redirection to", redirect.target);
  return "";
}

/// Names a use of FileCheck that our shell cannot run. We do not start
/// FileCheck, but match its input later. So nothing may depend on what
/// FileCheck prints, or go on after it has failed.
std::string findUnplainFileCheck(const Command &command,
                                 const Pipeline &pipeline) {
  if (!isFileCheck(command) || command.expect != Command::Expect::Success)
    return "";
  if (&command != &pipeline.commands.back() ||
      llvm::any_of(command.redirects, [](const Redirect &redirect) {
        return redirect.mode == Redirect::Mode::Write ||
               redirect.mode == Redirect::Mode::Append;
      }))
    return "a use of FileCheck's own output";
  return "";
}

} // namespace

std::string findUnplainSyntax(StringRef line) {
  if (!llvm::json::isUTF8(line))
    return "bytes that are not UTF-8";
  return ShellSyntaxScanner(line).scan();
}

std::string findUnplainCommand(const Pipeline &pipeline) {
  for (const Command &command : pipeline.commands) {
    if (isShellWord(command.words.front()))
      return fmt::format("the shell's '{}'",
                         spellPlaceholders(command.words.front()));
    if (isPlainBuiltin(command, pipeline) == false)
      return fmt::format("this use of '{}', which lit has built in",
                         command.words.front());
    if (!hasPlainWrappers(command))
      return fmt::format("'{}'",
                         spellPlaceholders(llvm::join(command.wrappers, " ")));
    for (const std::string &found :
         {findUnplainWord(command), findUnplainFileCheck(command, pipeline)})
      if (!found.empty())
        return found;
  }
  return "";
}

} // namespace recheck::lit
