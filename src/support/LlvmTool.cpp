#include "recheck/support/LlvmTool.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstring>

namespace recheck::inline support {
namespace {

using namespace llvm::ELF;

template <typename Record> Record recordAt(StringRef file, uint64_t offset) {
  Record record{};
  StringRef bytes = file.substr(offset, sizeof record);
  std::memcpy(&record, bytes.data(), bytes.size());
  return record;
}

/// The contents of a section of an ELF file; empty if it has none of that name.
StringRef sectionOf(StringRef file, StringRef name) {
  // Mach-O is not parsed. For a 64-bit Mach-O program, give the whole file in
  // place of the section.
  if (!file.starts_with(ElfMagic))
    return file.starts_with("\xCF\xFA\xED\xFE") ? file : "";
  auto header = recordAt<Elf64_Ehdr>(file, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64)
    return "";
  auto sectionAt = [&](size_t index) {
    return recordAt<Elf64_Shdr>(file,
                                header.e_shoff + (index * sizeof(Elf64_Shdr)));
  };
  StringRef names = file.substr(sectionAt(header.e_shstrndx).sh_offset);
  for (size_t index = 0; index < header.e_shnum; ++index)
    if (Elf64_Shdr section = sectionAt(index);
        names.substr(section.sh_name).split('\0').first == name)
      return file.substr(section.sh_offset, section.sh_size);
  return "";
}

bool contains(StringRef bytes, StringRef text) {
  // `memmem` is several times faster than `StringRef::contains` on many
  // megabytes.
  return memmem(bytes.data(), bytes.size(), text.data(), text.size()) !=
         nullptr;
}

/// Whether the executable at `path` uses a library. A program that links the
/// library dynamically imports its `symbols`. One that links it statically has
/// the library's `message` among its constants.
bool usesLibrary(StringRef path, ArrayRef<StringLiteral> symbols,
                 StringRef message) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return false;
  StringRef bytes = (*file)->getBuffer();
  StringRef imports = sectionOf(bytes, ".dynstr");
  return llvm::any_of(
             symbols,
             [&](StringRef symbol) { return contains(imports, symbol); }) ||
         contains(sectionOf(bytes, ".rodata"), message);
}

} // namespace

bool isBuiltOnLlvm(StringRef path) {
  return usesLibrary(path, {"_ZN4llvm", "_ZN4mlir"}, "LLVM ERROR: ");
}

bool isBuiltOnMlir(StringRef path) {
  return usesLibrary(path, {"_ZN4mlir"}, "mlir-disable-threading");
}

} // namespace recheck::inline support
