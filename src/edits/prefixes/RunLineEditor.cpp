// A `RunPlan` knows a FileCheck call only after lit's substitutions. To find
// the call in the source, the RUN line is read again as written, and the call
// is recognized by its prefixes.

#include "RunLineEditor.h"

#include "recheck/lit/JoinedRunLine.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits {
namespace {

constexpr StringLiteral keyword = "RUN:";

using lit::ShellToken;

/// A site where prefixes can be given: a FileCheck call, or a `%if` branch
/// among its arguments.
struct PrefixOptionSiteInRunLine {
  /// The tokens of the `--check-prefix` options, and the names that they give.
  std::vector<ShellToken> options;
  std::vector<std::string> prefixes;
  /// The call's last word, after which an option can be added.
  ShellToken last;
};

bool isFileCheck(const ShellToken &token) {
  return lit::isFileCheck({.words = {token.text}});
}

void consumeArgument(ArrayRef<ShellToken> &tokens,
                     PrefixOptionSiteInRunLine &site) {
  site.last = tokens.consume_front();
  StringRef word = site.last.text;
  auto [name, value] = word.ltrim('-').split('=');
  if (!word.starts_with("-") ||
      (name != "check-prefix" && name != "check-prefixes"))
    return;
  site.options.push_back(site.last);
  if (!word.contains('=') && !tokens.empty()) {
    site.options.push_back(site.last = tokens.consume_front());
    value = site.last.text;
  }
  for (StringRef prefix : llvm::split(value, ','))
    if (!llvm::is_contained(site.prefixes, prefix))
      site.prefixes.push_back(prefix.str());
}

/// Consumes the tokens of a FileCheck call. Adds one entry to `sites` for the
/// call, and one more for each `%if` branch in it.
void consumeCall(ArrayRef<ShellToken> &tokens,
                 std::vector<PrefixOptionSiteInRunLine> &sites) {
  std::vector<size_t> open{sites.size()};
  sites.push_back({.last = tokens.consume_front()});
  while (!tokens.empty() && tokens.front().type != ShellToken::Type::Operator) {
    if (tokens.front().type == ShellToken::Type::Word) {
      consumeArgument(tokens, sites[open.back()]);
    } else if (tokens.front().type == ShellToken::Type::BranchStart) {
      open.push_back(sites.size());
      sites.push_back({.last = tokens.consume_front()});
    } else if (open.size() > 1) {
      open.pop_back();
      sites[open.back()].last = tokens.consume_front();
    } else {
      break;
    }
  }
}

/// Each FileCheck call or `%if` branch of a RUN line, and whether it alone
/// decides the prefixes of a call.
using AllPrefixOptions =
    std::vector<std::pair<PrefixOptionSiteInRunLine, bool>>;

AllPrefixOptions findSites(ArrayRef<ShellToken> tokens) {
  AllPrefixOptions result;
  for (bool negated = false; !tokens.empty();) {
    if (negated || !isFileCheck(tokens.front())) {
      negated = tokens.consume_front().text == "not";
      continue;
    }
    std::vector<PrefixOptionSiteInRunLine> sites;
    consumeCall(tokens, sites);
    bool inCall = !sites.front().options.empty();
    bool inBranch = llvm::any_of(llvm::drop_begin(sites),
                                 [](const PrefixOptionSiteInRunLine &site) {
                                   return !site.options.empty();
                                 });
    for (auto [index, site] : llvm::enumerate(sites))
      result.emplace_back(site, index == 0 ? !inBranch : inBranch && !inCall);
  }
  return result;
}

/// The indices, in what `findSites` returns for the RUN line, of the sites that
/// give the FileCheck call `run` its prefixes.
Expected<std::vector<size_t>> sitesOf(const lit::RunPlan &plan,
                                      const lit::CheckCall &run) {
  Expected<std::vector<ShellToken>> tokens =
      lit::JoinedRunLine(run.directive.text).tokenize();
  if (!tokens)
    return locate(tokens.takeError(), run.directive.line);
  std::vector<size_t> found;
  for (auto [index, entry] : llvm::enumerate(findSites(*tokens)))
    if (const auto &[site, decides] = entry;
        decides &&
        (run.check.defaultPrefix ? site.prefixes.empty()
                                 : site.prefixes == run.check.prefixes))
      found.push_back(index);

  std::vector<const lit::CheckCall *> alike;
  bool inOrder = true;
  for (const lit::CheckCall &other : plan.calls)
    if (other.directive.line == run.directive.line &&
        other.check.prefixes == run.check.prefixes &&
        other.check.defaultPrefix == run.check.defaultPrefix) {
      alike.push_back(&other);
      inOrder &= !other.hypothetical;
    }
  // If several `%if` branches lead to the same FileCheck call, edit the
  // prefixes in all of them.
  if (!found.empty() && alike.size() == 1)
    return found;
  if (inOrder && found.size() == alike.size())
    return std::vector{found[llvm::find(alike, &run) - alike.begin()]};
  return makeError(ErrorCode::Unsupported, run.directive.line,
                   "cannot change the prefixes of this RUN line: a "
                   "substitution or a '%if' supplies them")
      .withHint("write 'FileCheck %s --check-prefixes={}' out on the RUN line",
                llvm::join(run.check.prefixes, ","));
}

/// Spells a `--check-prefix` option for `prefixes`. Keeps the dashes, the
/// plural and the separator of the first such option of `site`.
std::string spellOption(const PrefixOptionSiteInRunLine &site,
                        ArrayRef<std::string> prefixes) {
  StringRef old = "--check-prefix=";
  if (!site.options.empty())
    old = site.options.front().text;
  bool plural = prefixes.size() > 1 || old.split('=').first.ends_with("es");
  return std::string(old.starts_with("--") ? "--" : "-") +
         (plural ? "check-prefixes" : "check-prefix") +
         (old.contains('=') ? "=" : " ") + llvm::join(prefixes, ",");
}

void erase(const ShellToken &token, std::string &text) {
  StringRef before = StringRef(text).take_front(token.range.begin).rtrim();
  // When erasing the first word after `RUN:`, remove the blanks after it, so
  // that the next word takes over its indentation. Otherwise remove the blanks
  // before the word.
  if (before.ends_with(keyword))
    text.erase(token.range.begin,
               text.find_first_not_of(" \t", token.range.end) -
                   token.range.begin);
  else
    text.erase(before.size(), token.range.end - before.size());
}

void rewrite(const PrefixOptionSiteInRunLine &site,
             ArrayRef<std::string> prefixes, Lines &lines) {
  bool isDefault = prefixes.size() == 1 && prefixes.front() == "CHECK";
  std::string option = spellOption(site, prefixes);
  if (site.options.empty() && !isDefault)
    lines[site.last.range.line].text.insert(site.last.range.end, " " + option);
  for (const ShellToken &token : llvm::reverse(site.options))
    if (&token == &site.options.front() && !isDefault)
      lines[token.range.line].text.replace(token.range.begin,
                                           token.range.size(), option);
    else
      erase(token, lines[token.range.line].text);
}

/// Removes each continuation line that an edit has left empty. `indices` are
/// the lines of one RUN directive.
void eraseEmptyContinuations(std::vector<size_t> indices, Lines &lines) {
  while (indices.size() > 1) {
    size_t index = indices.back();
    indices.pop_back();
    StringRef rest = StringRef(lines[index].text).split(keyword).second.trim();
    if (rest.empty()) {
      std::string &above = lines[indices.back()].text;
      above = StringRef(above).rtrim().drop_back().rtrim().str();
    }
    if (rest.empty() || rest == "\\")
      lines.erase(lines.begin() + static_cast<ptrdiff_t>(index));
  }
}

} // namespace

Error setCheckPrefixes(Lines &lines, const lit::RunPlan &plan,
                       const lit::CheckCall &run,
                       ArrayRef<std::string> prefixes) {
  Expected<std::vector<size_t>> positions = sitesOf(plan, run);
  if (!positions)
    return positions.takeError();

  lit::JoinedRunLine current;
  std::vector<size_t> indices;
  for (auto [index, line] : llvm::enumerate(lines))
    if (line.number >= run.directive.line &&
        line.number <= run.directive.lastLine &&
        current.addLine(line.text, index))
      indices.push_back(index);
  Expected<std::vector<ShellToken>> tokens = current.tokenize();
  if (!tokens)
    return locate(tokens.takeError(), run.directive.line);
  AllPrefixOptions sites = findSites(*tokens);
  // Refuse if a word that must be edited is quoted and continues on the next
  // line.
  auto isSplit = [&](const ShellToken &token) {
    return token.range.end > lines[token.range.line].text.size();
  };
  if (positions->back() >= sites.size() ||
      llvm::any_of(*positions, [&](size_t position) {
        const PrefixOptionSiteInRunLine &site = sites[position].first;
        return site.options.empty() ? isSplit(site.last)
                                    : llvm::any_of(site.options, isSplit);
      }))
    return makeError(ErrorCode::Unsupported, run.directive.line,
                     "cannot find the FileCheck call of this RUN line")
        .withHint("put the call on one line");
  for (size_t position : llvm::reverse(*positions))
    rewrite(sites[position].first, prefixes, lines);
  eraseEmptyContinuations(std::move(indices), lines);
  return Error::success();
}

Error writePrefixes(engine::InputForGeneratingChecks &piece) {
  for (const engine::GeneratedRunLine &run : piece.runs)
    if (run.prefixes != run.oldPrefixes)
      if (Error error = setCheckPrefixes(piece.lines, *run.plan, *run.source,
                                         run.prefixes))
        return error;
  return Error::success();
}

} // namespace recheck::edits
