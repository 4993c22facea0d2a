# Gives the targets wick::wick and wick::wick_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/wick-targets.cmake)
