#include "Variants.h"

#include "Fingerprint.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::generate::vary {
namespace {

Variants joined(Variants first, const Variants &second) {
  llvm::append_range(first, second);
  return first;
}

Variants makeVariants(const ExampleFunction &example, VariantKind kind) {
  switch (kind) {
  case VariantKind::Commute:
    return commuteOperands(example);
  case VariantKind::MultiUse:
    return addExtraUses(example);
  case VariantKind::Vector:
    return useVectors(example);
  case VariantKind::Flags:
    return joined(toggleFlags(example), toggleEffects(example));
  case VariantKind::Types:
    return changeTypes(example);
  case VariantKind::Logical:
    return switchLogicalForm(example);
  case VariantKind::Negative:
    return joined(joined(changeAtomics(example), makeNearMisses(example)),
                  changeArgumentsAndMasks(example));
  }
  llvm_unreachable("each kind has a case");
}

} // namespace

FunctionVariant ExampleFunction::startVariant(StringRef suffix,
                                              std::string comment) const {
  FunctionVariant variant{function, std::move(comment)};
  variant.function.name += "_" + suffix.str();
  return variant;
}

VariantsWithinLimit makeFamily(const ExampleFunction &example,
                               ArrayRef<VariantKind> kinds, size_t limit) {
  llvm::StringSet<> seen{fingerprintOf(example.function)};
  std::vector<Variants> groups;
  size_t count = 0;
  for (VariantKind kind : kinds) {
    Variants &group = groups.emplace_back();
    for (FunctionVariant &variant : makeVariants(example, kind)) {
      variant.kind = kind;
      variant.comment.front() = llvm::toUpper(variant.comment.front());
      if (seen.insert(fingerprintOf(variant.function)).second)
        group.push_back(std::move(variant));
    }
    count += group.size();
  }

  // While there are too many variants, drop one from the largest group.
  // Negative tests guard against miscompiles, so their group may be twice as
  // large as the others.
  auto weightOf = [](const Variants &group) {
    bool isNegative = !group.empty() && group[0].kind == VariantKind::Negative;
    return group.size() * (isNegative ? 1 : 2);
  };
  VariantsWithinLimit family;
  for (; count > limit; --count, ++family.overLimit)
    std::ranges::max_element(groups, {}, weightOf)->pop_back();
  for (Variants &group : groups)
    std::ranges::move(group, std::back_inserter(family.variants));
  return family;
}

} // namespace recheck::generate::vary
