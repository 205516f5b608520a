// Recognises parts of a line of output, or of a check, without knowing the
// output's format. Mending and reports use these functions, since they work on
// any tool's output.
#pragma once

#include "recheck/support/LLVM.h"
#include "recheck/testfile/Quirks.h"

namespace recheck::formats {

// LLVM IR and MIR.

/// Whether `text` starts with `declare` or `define`.
bool declaresFunction(StringRef text);

/// Whether `word` looks like `i32` or `f16`, and so is no register such as
/// `r32`.
bool isScalarType(StringRef word);

/// Whether `word` may stand between the `=` and the opcode in MIR.
bool isMachineFlag(StringRef word);

/// Like `isMachineFlag`, but only for the MIR flags that LLVM's update script
/// knows in the release that `quirks` describes.
bool isKnownMachineFlag(StringRef word, const testfile::Quirks &quirks);

// Assembly.

/// Splits a line of any target's assembly into its code, and its comment
/// without the marker. Either may be empty. Blanks must be single spaces.
std::pair<StringRef, StringRef> splitAssemblyComment(StringRef line);

/// Whether a check with this pattern opens a constant pool, as `--check-data`
/// writes one above the label of its function.
bool opensConstantPool(StringRef pattern);

// IR and assembly.

/// Whether a check with this pattern belongs to the `-LABEL` below it, as
/// `Function Attrs:` and a constant pool do.
bool standsAboveLabel(StringRef pattern);

/// An instruction without its comment or its `!dbg` attachment.
StringRef withoutAnnotations(StringRef instruction);

// Dumps of trees, such as clang's `-ast-dump`.

/// The characters of the `| |-` that stands before a node.
inline constexpr StringLiteral treeDrawingChars = "|`- ";

/// Strips the tree drawing from a node of a dump: `|-VarDecl` gives `VarDecl`.
StringRef withoutTreeBranch(StringRef node);

/// Whether `field` is an address or a place in the source: `0x55d0`, `<col:5>`.
bool isAddressOrLocation(StringRef field);

} // namespace recheck::formats
