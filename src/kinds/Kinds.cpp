#include "recheck/kinds/Kinds.h"

#include "Definitions.h"

namespace recheck::kinds {

const TestKindCatalog &allKinds() {
  static const std::vector<TestKind> profiles = [] {
    std::vector<TestKind> all = llvmScripts();
    for (auto *make : {mlir, translation, otherSource, text})
      all.push_back(make());
    return all;
  }();
  static const TestKindCatalog catalog(profiles);
  return catalog;
}

} // namespace recheck::kinds
