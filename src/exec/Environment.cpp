#include "Environment.h"

#include "recheck/support/Format.h"
#include "recheck/support/Pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

namespace recheck::exec {
namespace {

constexpr StringLiteral passedOn =
    "ADB ADB_SERVER_SOCKET ANDROID_SERIAL ASAN_OPTIONS ASAN_SYMBOLIZER_PATH "
    "AVRLIT_BOARD AVRLIT_PORT CLANG CLANG_TOOLCHAIN_PROGRAM_TIMEOUT DFLTCC "
    "FILECHECK_OPTS GTEST_FILTER HOME HWASAN_OPTIONS HWASAN_SYMBOLIZER_PATH "
    "LD_LIBRARY_PATH LD_PRELOAD LIBRARY_PATH LLDB LLVM_PROFILE_FILE "
    "LLVM_SYMBOLIZER_PATH LSAN_OPTIONS LSAN_SYMBOLIZER_PATH MSAN_OPTIONS "
    "MSAN_SYMBOLIZER_PATH QEMU_CPU QEMU_LD_PREFIX RTSAN_OPTIONS "
    "SOURCE_DATE_EPOCH SSH_AUTH_SOCK TEMP TEMPDIR TERM TMP TMPDIR TSAN_OPTIONS "
    "TSAN_SYMBOLIZER_PATH UBSAN_OPTIONS UBSAN_SYMBOLIZER_PATH";

} // namespace

std::vector<std::string>
litEnvironment(std::optional<ArrayRef<std::string>> ofSuite) {
  std::vector<std::string> changes =
      ofSuite ? ofSuite->vec() : std::vector<std::string>();
  if (!StringRef(std::getenv("RECHECK_KEEP_ENV")).empty())
    return changes;
  changes.insert(changes.begin(), clearEnvironment.str());
  if (!ofSuite) {
    changes.emplace_back("LLVM_DISABLE_CRASH_REPORT=1");
    changes.emplace_back("CLANG_NO_DEFAULT_CONFIG=1");
    for (StringRef name : llvm::split(passedOn, ' '))
      if (StringRef value = std::getenv(name.str().c_str()); !value.empty())
        changes.push_back(fmt::format("{}={}", name, value));
  }
  // lit overrides TMPDIR and its synonyms for every test, even if the suite's
  // configuration sets them, unless LIT_PRESERVES_TMP is set.
  if (std::getenv("LIT_PRESERVES_TMP") == nullptr) {
    llvm::SmallString<64> temporary;
    llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, temporary);
    for (StringRef name : {"TEMP", "TEMPDIR", "TMP", "TMPDIR"})
      changes.push_back(fmt::format("{}={}", name, temporary.str()));
  }
  return changes;
}

} // namespace recheck::exec
