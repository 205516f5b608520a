#include "FunctionFilter.h"

#include "recheck/support/Spelling.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/GlobPattern.h"

namespace recheck::edits {
namespace {

/// The names by which `--function` can select the function `unit`.
/// `_ZN1n3addEii` is also `n::add(int, int)`, `n::add` and `add`.
std::vector<std::string> spellingsOf(const CheckedUnitId &unit) {
  std::vector<std::string> spellings{unit.name};
  if (StringRef bare = testfile::withoutDetail(unit.name); bare != unit.name)
    spellings.push_back(bare.str());
  std::string demangled = llvm::demangle(spellings.back());
  if (demangled == spellings.back())
    return spellings;
  llvm::ItaniumPartialDemangler parts;
  if (!parts.partialDemangle(spellings.back().c_str()) && parts.isFunction())
    for (char *name : {parts.getFunctionName(nullptr, nullptr),
                       parts.getFunctionBaseName(nullptr, nullptr)}) {
      spellings.emplace_back(StringRef(name));
      std::free(name);
    }
  spellings.push_back(std::move(demangled));
  return spellings;
}

using Spellings = std::map<CheckedUnitId, std::vector<std::string>>;

Diagnostic noFunctionNamed(StringRef name, const Spellings &all) {
  Diagnostic error = makeError(ErrorCode::BadOption, wholeFile,
                               "the test has no function named '{}'", name);
  std::vector<StringRef> names;
  for (const std::vector<std::string> &spellings : llvm::make_second_range(all))
    llvm::append_range(names, spellings);
  if (StringRef nearest = findNearestSpelling(name, names); !nearest.empty())
    error.hint = fmt::format("did you mean '{}'?", nearest);
  return error;
}

/// Finds the functions that `name` selects. An exact name wins over a demangled
/// name or a glob, so that `add` does not take `n::add` along, and a name with
/// a `*` or a `[` in it can be given.
std::vector<CheckedUnitId> findNamed(StringRef name, const Spellings &all) {
  std::optional<llvm::GlobPattern> glob =
      llvm::expectedToOptional(llvm::GlobPattern::create(name));
  std::array<std::vector<CheckedUnitId>, 3> found;
  for (const auto &[unit, spellings] : all)
    if (unit.name == name || testfile::withoutDetail(unit.name) == name)
      found[0].push_back(unit);
    else if (llvm::is_contained(spellings, name))
      found[1].push_back(unit);
    else if (glob && llvm::any_of(spellings, [&](StringRef spelling) {
               return glob->match(spelling);
             }))
      found[2].push_back(unit);
  for (std::vector<CheckedUnitId> &units : found)
    if (!units.empty())
      return std::move(units);
  return {};
}

} // namespace

Expected<engine::UnitSet> chooseNamed(ArrayRef<std::string> names,
                                      const engine::UnitSet &all) {
  Spellings spellings;
  for (const CheckedUnitId &unit : all)
    spellings[unit] = spellingsOf(unit);
  engine::UnitSet chosen;
  for (const std::string &name : names) {
    std::vector<CheckedUnitId> units = findNamed(name, spellings);
    if (units.empty())
      return noFunctionNamed(name, spellings);
    chosen.insert(units.begin(), units.end());
  }
  return chosen;
}

engine::UnitSet chooseUnchecked(const testfile::Document &test,
                                engine::UnitSet all) {
  for (const testfile::CheckBlock &block : test.blocks())
    all.erase(block.owner().unit);
  return all;
}

} // namespace recheck::edits
