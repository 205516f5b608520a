#include "recheck/profiles/Kinds.h"

#include "Mlir.h"
#include "Scripts.h"
#include "Text.h"

namespace recheck::profiles {

const Catalog &allKinds() {
  static const std::vector<Profile> profiles = [] {
    std::vector<Profile> all = llvmScripts();
    for (auto *make : {mlir, translation, text})
      all.push_back(make());
    return all;
  }();
  static const Catalog catalog(profiles);
  return catalog;
}

} // namespace recheck::profiles
