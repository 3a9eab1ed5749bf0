# Used by the build and by the installed package.
find_package(PkgConfig REQUIRED)
# Debian's SimGrid has no CMake package that works.
pkg_check_modules(SimGrid REQUIRED IMPORTED_TARGET simgrid)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
set(KUMOSIM_LIBRARIES PkgConfig::SimGrid yaml-cpp pugixml ZLIB::ZLIB glpk csv xxhash)
