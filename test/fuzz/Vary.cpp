// Each function of any text is varied, and each variant is read again.

#include "Fuzz.h"

#include "generate/vary/Fingerprint.h"
#include "generate/vary/Variants.h"
#include "recheck/testfile/TestFile.h"

namespace recheck {

Error fuzz(StringRef input) {
  using namespace generate::vary;
  using enum generate::VariantKind;
  constexpr size_t limit = 27;
  Lines lines = testfile::TestFile(input).lines();
  for (const languages::SourceItem &item :
       findItems(lines, languages::SourceSyntax::IR)) {
    std::optional<IrFunction> function =
        item.function.empty() ? std::nullopt : IrFunction::parse(lines, item);
    if (!function)
      continue;
    ExampleFunction example{*function, /*isForBackend=*/input.size() % 2 == 0,
                            /*isForInstCombine=*/true};
    VariantsWithinLimit family = makeFamily(
        example, {Commute, MultiUse, Vector, Flags, Types, Logical, Negative},
        limit);
    require(family.variants.size() <= limit, "a family keeps to its limit");
    for (const FunctionVariant &variant : family.variants)
      require(fingerprintOf(variant.function) != fingerprintOf(*function) &&
                  StringRef(variant.function.print()).starts_with("define"),
              "a variant is a function that differs from its example");
  }
  return Error::success();
}

} // namespace recheck
