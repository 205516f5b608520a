#include "recheck/testfile/LineFilter.h"

#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Text.h"

namespace recheck::testfile {

Expected<LineFilter> LineFilter::compile(ArrayRef<OutputFilter> filters) {
  LineFilter result;
  for (const OutputFilter &filter : filters) {
    Expected<UserRegex> pattern = UserRegex::compile(filter.pattern);
    if (!pattern)
      return pattern.takeError();
    if (filter.action == OutputFilter::Action::DropAfter)
      result.lastLines.push_back(std::move(*pattern));
    else
      result.selectors.push_back(
          {std::move(*pattern), filter.action == OutputFilter::Action::Keep});
  }
  return result;
}

Expected<bool> LineFilter::keeps(StringRef line) const {
  bool byDefault = true;
  for (const Selector &selector : selectors) {
    Expected<bool> found = selector.pattern.foundIn(line);
    if (!found)
      return found;
    if (*found)
      return selector.keeps;
    byDefault &= !selector.keeps;
  }
  return byDefault;
}

Expected<std::vector<StringRef>> LineFilter::apply(StringRef body,
                                                   Rules rules) const {
  if (selectors.empty() && lastLines.empty())
    return splitLines(body);
  std::vector<StringRef> kept;
  for (bool last = false; !last && !body.empty();) {
    StringRef line = consumeLine(body);
    std::string escaped =
        rules.seesEscapes ? filecheck::escape(line.str()) : "";
    StringRef seen = rules.seesEscapes ? escaped : line;
    bool keep = false;
    if (Error error = keeps(seen).moveInto(keep))
      return error;
    if (keep || (rules.isExempt != nullptr && rules.isExempt(line)))
      kept.push_back(line);
    if (Error error = anyFoundIn(lastLines, seen).moveInto(last))
      return error;
  }
  if (!kept.empty() && kept.back().empty())
    kept.pop_back();
  return kept;
}

} // namespace recheck::testfile
