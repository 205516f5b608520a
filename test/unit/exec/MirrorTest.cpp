#include "../Expect.h"

#include "recheck/exec/Mirror.h"

#include "llvm/Support/FileSystem.h"

using namespace recheck;

TEST_CASE("a mirror can be copied while its neighbours are saved or deleted") {
  ScratchFolder scratch = valueOf(ScratchFolder::create());
  std::string folder = scratch.path() + "/tests";
  std::string saving = fileBeingSavedPrefix.str() + "1";
  for (const std::string &name :
       Strings{"stays", "goes", saving, "Inputs/stays", "Inputs/" + saving})
    llvm::cantFail(writeScratchFile(fmt::format("{}/{}", folder, name), name));

  auto mirror = valueOf(exec::TestFolderMirror::create({folder, true}));
  REQUIRE_FALSE(llvm::sys::fs::remove(folder + "/goes"));
  REQUIRE_FALSE(llvm::errorToBool(mirror->copyLinked(".")));

  std::string copy = mirror->path();
  CHECK(listFolder(copy).size() == 2);
  CHECK(listFolder(copy + "/Inputs").size() == 1);
  CHECK_FALSE(llvm::sys::fs::is_symlink_file(copy + "/Inputs"));
  CHECK(valueOf(readFile(copy + "/stays")) == "stays");
  CHECK(valueOf(readFile(copy + "/Inputs/stays")) == "Inputs/stays");
}
