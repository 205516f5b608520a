// The choice of prefixes follows LLVM's script step for step; see NOTICE.

#include "IrGlobals.h"

#include "../common/Scrub.h"
#include "IrValues.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <re2/re2.h>

namespace recheck::formats {
namespace {

using Global = IrGlobals::Global;
using Group = IrGlobals::Group;

std::optional<Group> groupOf(StringRef line) {
  if (line.empty() || (line[0] != '@' && line[0] != '!' && line[0] != 'a'))
    return std::nullopt;
  auto [name, value] = line.split(" = ");
  if (value.empty())
    return std::nullopt;
  if (name.consume_front("@")) {
    if (consistsOf(name, isDigit))
      return IrGlobals::Numbered;
    if (consistsOf(name, isGlobalNameChar))
      return IrGlobals::Named;
  } else if (name.consume_front("attributes #")) {
    if (consistsOf(name, isDigit) && value.find('}') == value.size() - 1)
      return IrGlobals::Attributes;
  } else if (name.consume_front("!") && consistsOf(name, isDigit) &&
             (value.starts_with("!") || value.starts_with("distinct !"))) {
    return IrGlobals::Metadata;
  }
  return std::nullopt;
}

bool mentionsNumbered(StringRef line) {
  while (!(line = line.split(" @").second).empty())
    if (isDigit(line.front()))
      return true;
  return false;
}

IrGlobals::Groups findGroups(StringRef output, DeparturesFromScript repairs) {
  IrGlobals::Groups groups;
  size_t offset = 0;
  // Set once a named global has mentioned a numbered one, as in `@a = ptr @0`.
  // Later numbered globals then join the group of named ones. Each group gets
  // its captures before the next, so `@0` would otherwise be used above its
  // definition.
  bool isMentionedAbove = false;
  while (!output.empty()) {
    StringRef line = consumeLine(output);
    if (std::optional<Group> group = groupOf(line)) {
      if (group == IrGlobals::Numbered && isMentionedAbove)
        group = IrGlobals::Named;
      isMentionedAbove |= repairs.safeGlobals && group == IrGlobals::Named &&
                          mentionsNumbered(line);
      groups[*group].push_back({offset, line});
    }
    // Leave the `ModuleID` and `source_filename` lines out of the byte offsets,
    // since they differ between `opt %s` and `opt < %s`.
    if (!startsWithAny(line, {"; ModuleID = ", "source_filename = "}))
      offset += line.size() + 1;
  }
  return groups;
}

/// The metadata that `roots` lead to.
std::vector<Global> reachableFrom(std::vector<StringRef> roots,
                                  ArrayRef<Global> nodes) {
  llvm::StringMap<StringRef> unvisited;
  for (const Global &node : nodes)
    unvisited.insert(node.text.split(" = "));
  while (!roots.empty()) {
    auto node = unvisited.find(roots.back());
    roots.pop_back();
    if (node == unvisited.end())
      continue;
    for (StringRef text = node->second;
         !(text = text.substr(text.find('!'))).empty();) {
      size_t size = text.find_first_not_of("0123456789", 1);
      roots.push_back(text.take_front(size));
      text = text.substr(size);
    }
    unvisited.erase(node);
  }
  std::vector<Global> reached;
  for (const Global &node : nodes)
    if (!unvisited.contains(node.text.split(" = ").first))
      reached.push_back(node);
  return reached;
}

std::string withHexIntegers(StringRef line) {
  static const RE2 integer(R"((.*?\bi[0-9]+ )([0-9]+))", RE2::Latin1);
  std::string result;
  std::string before;
  uint64_t number = 0;
  re2::StringPiece rest(line.data(), line.size());
  while (RE2::Consume(&rest, integer, &before, &number))
    result += before + "[[#0x" + llvm::utohexstr(number, true) + "]]";
  return result.append(rest.data(), rest.size());
}

/// Replaces compiler versions and folders in metadata by `{{.*}}`, since they
/// differ from one machine to the next.
void blurUnstableMetadata(std::string &line, const SourceWithChecks &context) {
  if (StringRef(line).contains(" version ")) {
    static const RE2 version(
        R"("(?:.+ )?(\w+ version )[\d.]+[^" ]*(?: \([^)]+\))?)", RE2::Latin1);
    RE2::GlobalReplace(&line, version, R"("{{.*}}\1{{.*}})");
  }
  if (StringRef(line).contains("!DIFile(")) {
    static const RE2 toLastQuote(
        R"re((!DIFile\(filename: ")(?:.+/)?([^/]+", directory: )".+")re",
        RE2::Latin1);
    static const RE2 toNextQuote(
        R"re((!DIFile\(filename: ")(?:.+/)?([^/]+", directory: )"[^"]*")re",
        RE2::Latin1);

    bool onlyPath = context.quirks.script.leaksBarePaths &&
                    StringRef(line).contains("filename: \"/") &&
                    line.ends_with("directory: \"\")");
    RE2::GlobalReplace(&line,
                       context.quirks.keepFileChecksums || onlyPath
                           ? toNextQuote
                           : toLastQuote,
                       R"(\1{{.*}}\2{{.*}})");
  }
}

Error compileAll(ArrayRef<std::string> names, StringRef sigils,
                 std::vector<UserRegex> &regexes) {
  for (const std::string &name : names)
    if (Error error =
            UserRegex::compile(("^(?:" + sigils + name + " = )").str())
                .moveInto(regexes.emplace_back()))
      return error;
  return Error::success();
}

} // namespace

Expected<IrGlobals> IrGlobals::find(ArrayRef<const GeneratedRunLine *> runs,
                                    const SourceWithChecks &context,
                                    DeparturesFromScript repairs) {
  IrGlobals globals(runs, context, repairs);
  const CheckOptions &options = context.optionSpans.last();
  if (options.globalsIn(context.quirks) == testfile::CheckGlobalsMode::None &&
      context.options.globalsIn(context.quirks) ==
          testfile::CheckGlobalsMode::None)
    return globals;
  if (Error error = compileAll(options.globalValues, "[@!]", globals.wanted))
    return error;
  if (Error error =
          compileAll(options.globalHexValues, "@", globals.hexadecimal))
    return error;
  for (const GeneratedRunLine *run : runs)
    globals.merge(*run, findGroups(run->output->text, repairs));
  return globals;
}

void IrGlobals::merge(const GeneratedRunLine &run, const Groups &groups) {
  for (const std::string &prefix : run.prefixes) {
    auto [known, isNew] = byPrefix.try_emplace(prefix, groups);
    if (isNew)
      continue;
    for (auto [kept, next] : llvm::zip(known->second, groups)) {
      // As in LLVM's scripts, two RUN lines disagree on a group of globals even
      // if only the byte offsets of the lines differ. The prefix then checks
      // none of the group, unless it is the RUN line's last prefix, which takes
      // the latest lines.
      if (kept == next)
        continue;
      if (prefix != run.prefixes.back())
        kept.clear();
      else
        kept = next;
    }
  }
}

Expected<std::string> IrGlobals::toPattern(StringRef definition) const {
  std::string pattern = filecheck::escape(withoutComment(definition).str());
  Expected<bool> inHex = anyFoundIn(hexadecimal, definition);
  if (!inHex)
    return inHex.takeError();
  return *inHex ? withHexIntegers(pattern) : pattern;
}

Expected<IrGlobals::Checks> IrGlobals::render(ArrayRef<std::string> prefixes,
                                              Group group,
                                              const CheckOptions &options,
                                              CaptureAssigner &captures) const {
  std::vector<Global> globals = byPrefix.at(prefixes.back())[group];
  if (options.globalsIn(context.quirks) == testfile::CheckGlobalsMode::Smart) {
    if (group != Metadata)
      return Checks();
    globals =
        reachableFrom(captures.globalsOf(
                          repairs.safeGlobals ? prefixes.take_back() : prefixes,
                          metadataSpace),
                      globals);
  }

  std::vector<size_t> offsets;
  std::vector<std::string> lines;
  for (const Global &global : globals) {
    Expected<bool> isWanted = anyFoundIn(wanted, global.text);
    if (!isWanted)
      return isWanted.takeError();
    if (!*isWanted && !wanted.empty())
      continue;
    offsets.push_back(global.offset);
    if (Error error = toPattern(global.text).moveInto(lines.emplace_back()))
      return error;
  }
  if (!options.preserveNames)
    captures.apply(lines,
                   [&](StringRef line, std::vector<IrValueMention> &refs) {
                     scanGlobalLine(line, context.quirks, refs);
                   },
                   {.prefixes = prefixes});

  Checks checks;
  for (auto [offset, line] : llvm::zip(offsets, lines)) {
    blurUnstableMetadata(line, context);
    checks.emplace_back(
        offset,
        (context.checkComment + " " + prefixes.back() + ": " + line).str());
  }
  return checks;
}

Expected<IrGlobals::ChecksByPrefix>
IrGlobals::renderGroup(Group group, const CheckOptions &options,
                       CaptureAssigner &captures) const {
  ChecksByPrefix result;
  PrefixSet taken;
  for (const GeneratedRunLine *run : runs)
    for (ArrayRef<std::string> all = run->prefixes;
         size_t count : llvm::seq_inclusive<size_t>(1, all.size())) {
      StringRef prefix = all[count - 1];
      if (taken.contains(prefix))
        break;
      Expected<Checks> checks =
          render(all.take_front(count), group, options, captures);
      if (!checks)
        return checks.takeError();
      if (checks->empty())
        continue;
      taken.insert(prefix);
      result.emplace_back(prefix, std::move(*checks));
      break;
    }
  return result;
}

Error IrGlobals::write(const CheckSlot &slot, CaptureAssigner &captures,
                       Lines &out) const {
  if (byPrefix.empty() || slot.options->globalsIn(context.quirks) ==
                              testfile::CheckGlobalsMode::None)
    return Error::success();

  Line separator{.text = (context.checkComment + ".").str(),
                 .owner = context.makeOwner(LineOwner::Role::Globals, "", "")};
  llvm::StringMap<Checks> pending;
  auto flush = [&](StringRef prefix, Checks &checks) {
    if (!checks.empty())
      out.push_back(separator);
    llvm::sort(checks);
    auto owner = context.makeOwner(LineOwner::Role::Globals, "", prefix);
    for (auto &[offset, text] : checks)
      out.push_back({.text = std::move(text), .owner = owner});
    checks.clear();
  };

  bool leading = slot.holds == CheckSlot::Holds::LeadingGlobals;
  for (Group group : leading ? std::array{Numbered, Named}
                             : std::array{Attributes, Metadata}) {
    Expected<ChecksByPrefix> rendered =
        renderGroup(group, *slot.options, captures);
    if (!rendered)
      return rendered.takeError();
    for (auto &[prefix, checks] : *rendered) {
      // Keep the checks of numbered and named global variables in one block,
      // since the output mixes the two.
      if (group != Named)
        flush(prefix, pending[prefix]);
      llvm::append_range(pending[prefix], checks);
    }
  }
  if (pending.empty())
    return Error::success();

  // Write the remaining checks for only the first prefix of each RUN line that
  // has any, as LLVM's scripts do.
  for (const GeneratedRunLine *run : runs)
    for (const std::string &prefix : run->prefixes)
      if (auto checks = pending.find(prefix); checks != pending.end()) {
        flush(prefix, checks->second);
        break;
      }
  out.push_back(separator);
  return Error::success();
}

} // namespace recheck::formats
