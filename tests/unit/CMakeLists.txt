# Each test_*.c is a cmocka program that may use the library's internal headers.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE wick_static PkgConfig::CMOCKA m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
target_link_libraries(test_opencl PRIVATE PkgConfig::OPENCL)
# PoCL's cache does not notice a change in an included file, and its compiler never frees.
set_tests_properties(test_opencl PROPERTIES ENVIRONMENT "POCL_KERNEL_CACHE=0;ASAN_OPTIONS=detect_leaks=0")
