#include "Executable.h"

#include "Descriptor.h"
#include "recheck/support/Text.h"

#include "llvm/BinaryFormat/ELF.h"

#include <array>
#include <climits>
#include <cstring>
#include <fcntl.h>

namespace recheck::inline support {
namespace {

using namespace llvm::ELF;

std::string bytesAt(const Descriptor &file, uint64_t offset, size_t size) {
  std::string bytes(size, '\0');
  std::ignore =
      pread(file.get(), bytes.data(), size, static_cast<off_t>(offset));
  return bytes;
}

template <typename Record>
Record recordAt(const Descriptor &file, uint64_t offset) {
  Record record{};
  std::memcpy(&record, bytesAt(file, offset, sizeof record).data(),
              sizeof record);
  return record;
}

} // namespace

std::string interpreterOf(StringRef path) {
  Descriptor file(open(path.str().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  std::string start = bytesAt(file, 0, PATH_MAX);
  if (StringRef line = start; line.consume_front("#!"))
    return line.ltrim(" \t")
        .take_until([](char c) { return isBlank(c) || c == '\n' || c == '\0'; })
        .str();
  if (!start.starts_with(ElfMagic) || start[EI_CLASS] != ELFCLASS64)
    return "";
  auto header = recordAt<Elf64_Ehdr>(file, 0);
  for (size_t index = 0; index < header.e_phnum; ++index)
    if (auto segment = recordAt<Elf64_Phdr>(
            file, header.e_phoff + (index * sizeof(Elf64_Phdr)));
        segment.p_type == PT_INTERP)
      return StringRef(bytesAt(file, segment.p_offset, PATH_MAX))
          .split('\0')
          .first.str();
  return "";
}

std::string linkTarget(StringRef path) {
  std::array<char, PATH_MAX> target;
  ssize_t size = readlink(path.str().c_str(), target.data(), target.size());
  return {target.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

} // namespace recheck::inline support
