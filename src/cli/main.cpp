#include "Commands.h"
#include "recheck/support/Interrupt.h"

#include "llvm/Support/raw_ostream.h"

#include <vector>

int main(int argc, char **argv) {
  recheck::holdInterrupts();
  int status = recheck::cli::dispatch(
      argv[0], std::vector<std::string>(argv + 1, argv + argc));
  llvm::outs().flush();
  if (llvm::outs().has_error()) {
    llvm::outs().clear_error();
    status = recheck::cli::exitFailure;
  }
  recheck::releaseInterrupts();
  return status;
}
