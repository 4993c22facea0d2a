# A user's project, built by test_install.py against an installed tree.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

find_package(wick 0.1 REQUIRED)
foreach(library wick wick_static)
  add_executable(with_${library} consumer.c)
  target_link_libraries(with_${library} PRIVATE wick::${library})
endforeach()
