// `chooseMostShared` follows LLVM's script step for step; see NOTICE.

#include "Findings.h"

#include "../common/Cover.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SmallBitVector.h"

namespace recheck::formats::mc {
namespace {

StringRef messagesOf(const OutputUnit &unit) { return unit.label; }

} // namespace

OutputUnits toUnits(StatementOutputs responses) {
  OutputUnits units;
  if (llvm::all_of(responses, [](const McOutputForStatement &response) {
        return response.printed.empty() && response.messages.empty();
      }))
    return units;
  units.reserve(responses.size());
  for (McOutputForStatement &response : responses)
    units.push_back({.name = std::to_string(units.size()),
                     .label = std::move(response.messages),
                     .body = std::move(response.printed)});
  return units;
}

McCheckPrefixChooser::McCheckPrefixChooser(
    ArrayRef<const GeneratedRunLine *> runs,
    ArrayRef<languages::AsmStatement> statements,
    const SourceWithChecks &context, bool exact)
    : runs(runs), statements(statements), context(context), exact(exact),
      lastMessages(runs.size()) {
  for (auto [index, run] : llvm::enumerate(runs)) {
    for (StringRef name : run->prefixes) {
      auto known = std::ranges::find(prefixes, name, &Prefix::name);
      (known == prefixes.end() ? prefixes.emplace_back(Prefix{name}) : *known)
          .runs.push_back(index);
    }
    for (auto [statement, unit] : llvm::enumerate(run->units))
      if (!messagesOf(unit).empty())
        lastMessages[index] = statement;
  }
  llvm::stable_sort(prefixes, [](const Prefix &a, const Prefix &b) {
    return a.runs.size() > b.runs.size();
  });
}

WhatToCheckOfMcStatement McCheckPrefixChooser::find(size_t run,
                                                    size_t statement) const {
  if (runs[run]->units.empty())
    return {};
  const OutputUnit &unit = runs[run]->units[statement];
  if (StringRef messages = messagesOf(unit); !messages.empty())
    return {exact ? messages : consumeLine(messages), true};
  if (exact && statement < lastMessages[run])
    return {};
  return {unit.body};
}

std::optional<WhatToCheckOfMcStatement>
McCheckPrefixChooser::sharedBy(const Prefix &prefix, size_t statement) const {
  WhatToCheckOfMcStatement first = find(prefix.runs.front(), statement);
  for (size_t run : llvm::drop_begin(prefix.runs))
    if (find(run, statement) != first)
      return std::nullopt;
  return first;
}

McCheckPrefixChooser::Choices
McCheckPrefixChooser::agreed(size_t statement) const {
  Choices choices;
  for (const Prefix &prefix : prefixes)
    if (std::optional<WhatToCheckOfMcStatement> finding =
            sharedBy(prefix, statement))
      choices.push_back({prefix.name, *finding});
  return choices;
}

/// Chooses the prefixes for a statement as LLVM's script does. A prefix marks
/// its RUN lines as covered even if it is not chosen because it overlaps an
/// earlier prefix. That can leave a RUN line without a check.
McCheckPrefixChooser::Choices
McCheckPrefixChooser::chooseMostShared(size_t statement) const {
  Choices choices;
  llvm::SmallBitVector claimed(runs.size());
  for (const Prefix &prefix : prefixes) {
    std::optional<WhatToCheckOfMcStatement> finding =
        sharedBy(prefix, statement);
    if (!finding)
      continue;
    if (llvm::none_of(prefix.runs, [&](size_t run) { return claimed[run]; }))
      choices.push_back({prefix.name, *finding});
    for (size_t run : prefix.runs)
      claimed.set(run);
    if (claimed.all())
      break;
  }
  return choices;
}

std::vector<size_t>
McCheckPrefixChooser::leftOut(size_t statement, const Choices &choices) const {
  std::vector<size_t> result;
  for (size_t run = 0; run < runs.size(); ++run)
    if (!find(run, statement).text.empty() &&
        llvm::none_of(choices, [&](const Choice &choice) {
          return llvm::is_contained(runs[run]->prefixes, choice.prefix);
        }))
      result.push_back(run);
  return result;
}

bool McCheckPrefixChooser::hadCheck(size_t run, size_t statement) const {
  ArrayRef<Line> below(statements[statement].lines.end(), context.lines.end());
  for (const Line &line : below) {
    std::optional<filecheck::Directive> check =
        filecheck::parseComment(line.text);
    if (!check)
      break;
    if (llvm::is_contained(runs[run]->oldPrefixes, check->prefix))
      return true;
  }
  return false;
}

McCheckPrefixChooser::Choices
McCheckPrefixChooser::choose(size_t statement) const {
  Choices choices = chooseMostShared(statement);
  std::vector<size_t> missing = leftOut(statement, choices);
  if (llvm::none_of(missing, [&](size_t run) {
        return exact || !context.followsScript || hadCheck(run, statement);
      }))
    return choices;

  std::vector<StringRef> texts;
  for (size_t run = 0; run < runs.size(); ++run)
    texts.push_back(find(run, statement).text);
  PrefixSet cover = coverOnce(runs, texts);
  Choices better = agreed(statement);
  std::erase_if(better, [&](const Choice &choice) {
    return !cover.contains(choice.prefix);
  });
  return leftOut(statement, better).size() < missing.size() ? better : choices;
}

Error McCheckPrefixChooser::reportGaps(Diagnostics &diagnostics) const {
  constexpr StringLiteral advice = "give that RUN line a prefix of its own";
  std::vector<std::vector<unsigned>> gaps(runs.size());
  for (auto [index, statement] : llvm::enumerate(statements)) {
    const Line &line = statement.lines.front();
    if (runs.size() == 1 ||
        !context.optionSpans.at(&line - context.lines.begin()).enabled)
      continue;
    for (size_t run : leftOut(index, choose(index))) {
      if (hadCheck(run, index))
        return makeError(ErrorCode::ChecksLost, line.number,
                         "this line would lose its check for the RUN line at "
                         "line {}, whose prefixes all conflict",
                         runs[run]->line)
            .withHint("{}", advice);
      gaps[run].push_back(line.number);
    }
  }

  for (auto [run, lines, lastMessage] : llvm::zip(runs, gaps, lastMessages)) {
    if (!lines.empty())
      diagnostics.push_back(makeWarning(lines.front(),
                                        "conflicting prefixes leave {} "
                                        "unchecked for the RUN line at line {}",
                                        countOf(lines.size(), "line"),
                                        run->line)
                                .withHint("{}", advice));
    if (llvm::any_of(ArrayRef(run->units).take_front(lastMessage),
                     [](const OutputUnit &unit) {
                       return messagesOf(unit).empty() && !unit.body.empty();
                     }))
      diagnostics.push_back(
          makeWarning(run->line,
                      "messages overtake instructions in this output, so "
                      "instructions above the last message cannot be checked")
              .withHint("check them with a RUN line that has no '2>&1'"));
  }
  return Error::success();
}

} // namespace recheck::formats::mc
