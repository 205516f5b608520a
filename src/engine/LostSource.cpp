#include "GateChecks.h"

#include "recheck/support/Text.h"
#include "recheck/testfile/Conflicts.h"
#include "recheck/testfile/Footer.h"
#include "recheck/testfile/Header.h"

namespace recheck::engine {
namespace {

constexpr size_t mostQuotes = 20;

/// Whether the removal of this source line deserves a warning. That of a RUN
/// line does not, since RUN lines are rewrapped when their prefixes change.
bool isWorthQuoting(const Line &line) {
  StringRef text = StringRef(line.text).rtrim();
  return !line.owner && !text.trim(" \t;#/.").empty() &&
         !text.contains("RUN:") && !text.ends_with(testfile::matchAnything);
}

/// The removed lines of source whose text appears nowhere in the new test.
std::vector<const Line *> findLostLines(const Proposal &proposal) {
  llvm::DenseSet<unsigned> kept;
  for (const Line &line : proposal.after().lines())
    kept.insert(line.number);
  std::vector<const Line *> lost;
  for (const Line &line : proposal.before().lines())
    if (!kept.contains(line.number) && isWorthQuoting(line))
      lost.push_back(&line);
  if (lost.empty())
    return lost;
  llvm::DenseSet<StringRef> texts;
  for (const Line &line : proposal.after().lines())
    texts.insert(StringRef(line.text).trim());
  std::erase_if(lost, [&](const Line *line) {
    return texts.contains(StringRef(line->text).trim());
  });
  return lost;
}

} // namespace

Diagnostics quoteLostSource(const Proposal &proposal) {
  StringRef old = proposal.file().bytes();
  if (!proposal.generation() || !testfile::findConflicts(old).lines.empty())
    return {};
  Diagnostics quotes;
  if (std::optional<testfile::Header> header = testfile::findHeader(old);
      header && llvm::any_of(header->remark, isWordChar) &&
      !StringRef(proposal.text()).contains(header->remark))
    quotes.push_back(makeWarning(header->line,
                                 "this text is removed from the header: {}",
                                 header->remark)
                         .withHint("to keep it, give it a line of its own"));
  std::vector<const Line *> lost = findLostLines(proposal);
  for (const Line *line : ArrayRef(lost).take_front(mostQuotes))
    quotes.push_back(makeWarning(line->number, "this line is removed: {}",
                                 StringRef(line->text).trim()));
  if (lost.size() > mostQuotes)
    quotes.back().hint = fmt::format("so are {} more, which --diff shows",
                                     lost.size() - mostQuotes);
  return quotes;
}

} // namespace recheck::engine
