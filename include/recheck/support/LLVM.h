// The LLVM vocabulary types that every area uses without qualification.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace recheck {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::function_ref;
using llvm::StringLiteral;
using llvm::StringRef;
using llvm::Twine;

} // namespace recheck
