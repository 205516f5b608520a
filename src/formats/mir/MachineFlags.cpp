#include "recheck/formats/MachineFlags.h"

#include "llvm/ADT/StringSwitch.h"

namespace recheck::formats {

bool isKnownMachineFlag(StringRef word, const testfile::Quirks &quirks) {
  return llvm::StringSwitch<bool>(word)
      .Cases({"frame-setup", "frame-destroy", "nnan", "ninf", "nsz", "arcp",
              "contract", "afn", "reassoc", "nuw", "nsw", "exact", "nofpexcept",
              "nomerge", "disjoint"},
             true)
      .Cases({"unpredictable", "noconvergent", "nneg", "nusw", "samesign",
              "inbounds"},
             quirks.miFlagsOf22)
      .Cases({"lr-split", "nonnull"}, quirks.miFlagsOf23)
      .Default(false);
}

bool isMachineFlag(StringRef word) {
  return isKnownMachineFlag(word, {.miFlagsOf22 = true, .miFlagsOf23 = true});
}

} // namespace recheck::formats
