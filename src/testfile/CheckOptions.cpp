#include "recheck/testfile/CheckOptions.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

namespace recheck::testfile {
namespace {

using List = std::vector<std::string>;

/// The values of `--check-globals`, in the order of `CheckGlobalsMode`.
constexpr std::array<StringLiteral, 3> globalsNames{"none", "smart", "all"};

/// Puts `value` in double quotes, and escapes only what `splitWords` would
/// otherwise misread.
std::string doubleQuote(StringRef value) {
  std::string quoted = "\"";
  for (size_t at = 0; at < value.size(); ++at) {
    char next = at + 1 < value.size() ? value[at + 1] : '"';
    if (value[at] == '"' ||
        (value[at] == '\\' && (next == '"' || next == '\\')))
      quoted += '\\';
    quoted += value[at];
  }
  return quoted + "\"";
}

bool looksLikeOption(StringRef word) {
  return word.size() > 1 && word[0] == '-' && !isDigit(word[1]) &&
         !word.contains(' ');
}

Error applySpecial(const HeaderOptionUse &use, CheckOptions &options) {
  StringRef value = use.values.empty() ? "all" : StringRef(use.values.front());
  if (std::get<HeaderOptionSpec::Special>(use.option->target) ==
      HeaderOptionSpec::Special::Version) {
    if (value.getAsInteger(10, options.version) ||
        options.version > newestFormatVersion)
      return makeError(ErrorCode::BadOption, unplaced,
                       "unknown format version '{}'", value)
          .withHint("this recheck knows versions 1 to {}", newestFormatVersion);
    return Error::success();
  }
  const auto *name = llvm::find(globalsNames, value);
  if (name == globalsNames.end())
    return makeError(ErrorCode::BadOption, unplaced,
                     "--check-globals takes none, smart or all, not '{}'",
                     value);
  options.checkGlobals =
      static_cast<CheckGlobalsMode>(name - globalsNames.begin());
  return Error::success();
}

class HeaderOptionSpeller {
public:
  HeaderOptionSpeller(const CheckOptions &options, const Quirks &quirks)
      : options(options), quirks(quirks) {}

  void add(const HeaderOptionSpec &option) {
    name = option.name;
    // Write `-p` and not its long form, since LLVM's scripts record an option
    // by the first spelling that they declare.
    if (option.alias == "-p")
      name = option.alias;
    std::visit([this](auto target) { spell(target); }, option.target);
  }

  std::string text() const { return llvm::join(words, " "); }

private:
  void spell(std::monostate /*unrecorded*/) {}

  void spell(HeaderOptionSpec::Switch flag) {
    bool implied =
        flag.field == &CheckOptions::resetNames ||
        (flag.field == &CheckOptions::functionSignature && quirks.typedLabels);
    if (!implied && options.*flag.field == flag.value &&
        CheckOptions().*flag.field != flag.value)
      words.push_back(name.str());
  }

  void spell(std::string CheckOptions::*field) {
    StringRef value = options.*field;
    if (value.empty() || (field == &CheckOptions::tool && value == "opt"))
      return;
    bool plain = value.find_first_of(" \t\"'\\") == StringRef::npos;
    words.push_back((name + (value.starts_with("-") ? "=" : " ")).str() +
                    (plain ? value.str() : doubleQuote(value)));
  }

  void spell(List CheckOptions::*field) {
    if ((options.*field).empty())
      return;
    words.push_back(name.str());
    for (const std::string &value : options.*field)
      words.push_back(
          field == &CheckOptions::alsoGenerate ? value : doubleQuote(value));
  }

  /// Writes all `--filter`, `--filter-out` and `--filter-out-after` options
  /// together, when called for `--filter`, since their order among each other
  /// matters.
  void spell(OutputFilter::Action action) {
    if (action != OutputFilter::Action::Keep)
      return;
    constexpr std::array<StringLiteral, 3> endings{"", "-out", "-out-after"};
    for (const OutputFilter &filter : options.filters)
      words.push_back((name + endings[static_cast<size_t>(filter.action)] +
                       (looksLikeOption(filter.pattern) ? "=" : " ") +
                       doubleQuote(filter.pattern))
                          .str());
  }

  void spell(HeaderOptionSpec::Special special) {
    if (special == HeaderOptionSpec::Special::Version) {
      if (options.version != CheckOptions().version)
        words.push_back((name + " " + Twine(options.version)).str());
      return;
    }
    CheckGlobalsMode globals = options.globalsIn(quirks);
    if (globals == CheckOptions().globalsIn(quirks))
      return;
    words.push_back(name.str());
    if (quirks.smartGlobalsByDefault || globals != CheckGlobalsMode::All)
      words.push_back(globalsNames[static_cast<size_t>(globals)].str());
  }

  const CheckOptions &options;
  const Quirks &quirks;
  StringRef name;
  List words;
};

} // namespace

CheckGlobalsMode CheckOptions::globalsIn(const Quirks &quirks) const {
  return checkGlobals.value_or(quirks.smartGlobalsByDefault
                                   ? CheckGlobalsMode::Smart
                                   : CheckGlobalsMode::None);
}

std::string expandAbbreviation(StringRef word,
                               ArrayRef<const HeaderOptionSpec *> known) {
  StringRef start = word.split('=').first;
  std::vector<StringRef> candidates;
  if (start.size() > 2 && start.starts_with("--"))
    for (const HeaderOptionSpec *option : known)
      for (StringRef name : {option->name, option->alias})
        if (name.starts_with(start))
          candidates.push_back(name);
  if (candidates.size() != 1)
    return word.str();
  return (candidates.front() + word.drop_front(start.size())).str();
}

Expected<std::optional<HeaderOptionUse>>
consumeOption(ArrayRef<std::string> &words,
              ArrayRef<const HeaderOptionSpec *> known,
              function_ref<bool(StringRef)> isOperand) {
  StringRef word = words.front();
  auto [name, attached] = word.split('=');
  const auto *found = llvm::find_if(known, [&](const HeaderOptionSpec *option) {
    return option->name == name || (!name.empty() && option->alias == name);
  });
  if (found == known.end())
    return std::nullopt;
  words.consume_front();

  using enum HeaderOptionSpec::Values;
  HeaderOptionUse use{*found};
  HeaderOptionSpec::Values wanted = use.option->values;
  if (name.size() < word.size()) {
    if (wanted == None)
      return makeError(ErrorCode::BadOption, unplaced, "{} takes no value",
                       name);
    use.values.push_back(attached.str());
    return use;
  }
  if (wanted == One || wanted == Several) {
    if (words.empty() || looksLikeOption(words.front()))
      return makeError(ErrorCode::BadOption, unplaced, "{} needs a value", name)
          .withHint("write {}=VALUE if it starts with a dash", name);
    use.values.push_back(words.consume_front());
  }
  // Always take a known value such as the `none` of `--check-globals none`,
  // even if a file of that name exists.
  if (wanted == Optional && !words.empty() &&
      llvm::is_contained(globalsNames, words.front()))
    use.values.push_back(words.consume_front());
  while ((wanted == Several || (wanted == Optional && use.values.empty())) &&
         !words.empty() && !looksLikeOption(words.front()) &&
         !(isOperand && isOperand(words.front())))
    use.values.push_back(words.consume_front());
  return use;
}

Expected<HeaderOptionUses>
parseOptions(StringRef text, ArrayRef<const HeaderOptionSpec *> known) {
  Expected<List> words = splitWords(text);
  if (!words)
    return words.takeError();
  for (std::string &word : *words)
    word = expandAbbreviation(word, known);
  HeaderOptionUses uses;
  for (ArrayRef<std::string> rest = *words; !rest.empty();) {
    if (rest.front().empty()) {
      rest.consume_front();
      continue;
    }
    Expected<std::optional<HeaderOptionUse>> use = consumeOption(rest, known);
    if (!use)
      return use.takeError();
    std::optional<HeaderOptionUse> &taken = *use;
    if (!taken)
      return makeError(ErrorCode::BadOption, unplaced, "unknown option '{}'",
                       rest.front())
          .withHint("correct it, or use a newer recheck");
    uses.push_back(std::move(*taken));
  }
  return uses;
}

Error applyOptions(ArrayRef<HeaderOptionUse> uses, CheckOptions &options) {
  for (const HeaderOptionUse &use : uses) {
    const HeaderOptionSpec::Target &target = use.option->target;
    if (llvm::any_of(use.values, [](StringRef v) { return v.contains('\n'); }))
      return makeError(ErrorCode::BadOption, unplaced,
                       "the value of {} must fit on one line",
                       use.option->name);
    if (const auto *flag = std::get_if<HeaderOptionSpec::Switch>(&target)) {
      options.*flag->field = flag->value;
    } else if (const auto *text =
                   std::get_if<std::string CheckOptions::*>(&target)) {
      options.**text = use.values.front();
    } else if (const auto *list = std::get_if<List CheckOptions::*>(&target)) {
      options.**list = use.values;
    } else if (const auto *action =
                   std::get_if<OutputFilter::Action>(&target)) {
      OutputFilter filter{*action, use.values.front()};
      if (!llvm::is_contained(options.filters, filter))
        options.filters.push_back(std::move(filter));
    } else if (std::holds_alternative<HeaderOptionSpec::Special>(target)) {
      if (Error error = applySpecial(use, options))
        return error;
    }
  }
  return Error::success();
}

std::string spellOptions(const CheckOptions &options, const Quirks &quirks,
                         ArrayRef<const HeaderOptionSpec *> which) {
  HeaderOptionSpeller speller(options, quirks);
  for (const HeaderOptionSpec *option : which)
    speller.add(*option);
  return speller.text();
}

} // namespace recheck::testfile
