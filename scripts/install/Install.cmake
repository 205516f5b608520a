# What `cmake --install` and the Debian package hold. See docs/install.md.

include(GNUInstallDirs)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

if(RECHECK_BUNDLE_LIBRARIES)
  # All but the C library go beside the program, which can then move anywhere.
  set_target_properties(recheck PROPERTIES INSTALL_RPATH $ORIGIN/../lib/recheck)
  install(TARGETS recheck RUNTIME_DEPENDENCY_SET libraries)
  # conda's compiler adds a folder of its own.
  install(CODE [[file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/recheck"
                      NEW_RPATH "$ORIGIN/../lib/recheck")]])
  install(FILES scripts/install/README-archive.md RENAME README.md DESTINATION .)
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib OUTPUT_VARIABLE library_folders)
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/recheck
          DIRECTORIES ${library_folders}
          PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|rt)\\.so")
else()
  # Libraries from outside the system's folders, such as conda's, must be found
  # once the build folder is gone.
  set_target_properties(recheck PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS recheck)
endif()

# The program looks for its templates here, starting from its own place.
set(data share/recheck)
install(DIRECTORY templates DESTINATION ${data} PATTERN report EXCLUDE)
install(FILES scripts/install/recheck_lit.py DESTINATION ${data})
install(DIRECTORY scripts/install/recheck_suite DESTINATION ${data}
        PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/install/git-pre-commit DESTINATION ${data})
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE NOTICE
        TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC USE_SOURCE_PERMISSIONS)

set(described ${PROJECT_BINARY_DIR}/shell)
file(GLOB shell_templates scripts/install/shell/*.in)
add_custom_command(
  OUTPUT ${described}/recheck.1 ${described}/recheck.bash ${described}/_recheck
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/install/describe_cli.py
          $<TARGET_FILE:recheck> ${described}
  DEPENDS recheck scripts/install/describe_cli.py ${shell_templates}
  COMMENT "Writing the man page and the completions"
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${described}/recheck.1)
install(FILES ${described}/recheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${described}/recheck.bash RENAME recheck
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh reads only the second under /usr, and others only the first.
foreach(folder site-functions vendor-completions)
  install(FILES ${described}/_recheck
          DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()

# The links are not on PATH, where they would hide LLVM's scripts unasked.
set(links libexec/recheck)
set(program ${CMAKE_INSTALL_BINDIR}/recheck)
if(NOT IS_ABSOLUTE ${program})
  set(program ../../${program})
endif()
set(scripts update_test_checks update_test_body update_test_prefix)
foreach(kind analyze any cc givaluetracking llc mc mca mir)
  list(APPEND scripts update_${kind}_test_checks)
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
foreach(script IN LISTS scripts)
  file(CREATE_LINK ${program} ${PROJECT_BINARY_DIR}/links/${script}.py SYMBOLIC)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ DESTINATION ${links})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The recheck project" CACHE STRING
    "The maintainer named in the package")
set(CPACK_PACKAGE_DESCRIPTION
    "One program in place of LLVM's update_*_test_checks.py scripts.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, llvm-22, clang-22")
include(CPack)
