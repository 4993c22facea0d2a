# libwick, shared (wick) and static (wick_static), from one set of objects.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(WICK_REQUIRES sleef zlib libdeflate)
pkg_check_modules(WICK_DEPS REQUIRED IMPORTED_TARGET ${WICK_REQUIRES})
# Only their headers: the libraries are loaded at first use (src/base/library.h).
pkg_check_modules(WICK_LOADED REQUIRED openblas lapacke libzstd blosc snappy liblz4 libbrotlidec
                  libpng16 libturbojpeg)
# Its interface and its file's name change from release to release.
pkg_search_module(WICK_HDF5 REQUIRED hdf5-serial hdf5)
list(FILTER WICK_HDF5_LINK_LIBRARIES INCLUDE REGEX "libhdf5")
file(REAL_PATH "${WICK_HDF5_LINK_LIBRARIES}" hdf5_file)
string(REGEX MATCH "libhdf5[^/]*\\.so\\.([0-9]+)" hdf5_file "${hdf5_file}")
set(WICK_HDF5_PACKAGE libhdf5-${CMAKE_MATCH_1})
string(JOIN "\n" for_formats ${hdf5_file} libzstd.so.1 libblosc.so.1 libsnappy.so.1 liblz4.so.1
       libbrotlidec.so.1 libturbojpeg.so.0)
file(WRITE ${PROJECT_BINARY_DIR}/format_libraries.txt "${for_formats}\n") # for tools/tarball.sh
set_source_files_properties(src/io/formats/hdf5/lister.c PROPERTIES COMPILE_DEFINITIONS
                            "WK_HDF5_FILE=\"${hdf5_file}\";WK_HDF5_PACKAGE=\"${WICK_HDF5_PACKAGE}\"")

include(cmake/kernels.cmake)
include(cmake/gpu_texts.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/kernels/")

file(GLOB_RECURSE op_sources CONFIGURE_DEPENDS src/ops/*.c)
set(op_table ${PROJECT_BINARY_DIR}/generated/op_table.c)
add_custom_command(
  OUTPUT ${op_table}
  COMMAND ${CMAKE_COMMAND} -DOPS=${PROJECT_SOURCE_DIR}/src/ops -DOUTPUT=${op_table}
          -P ${PROJECT_SOURCE_DIR}/cmake/op_table.cmake
  DEPENDS ${op_sources} cmake/op_table.cmake)

add_library(wick_objects OBJECT ${sources} ${kernel_sources} ${gpu_texts} ${op_table})
target_include_directories(wick_objects PRIVATE include src)
target_include_directories(wick_objects SYSTEM PRIVATE ${WICK_LOADED_INCLUDE_DIRS} ${WICK_HDF5_INCLUDE_DIRS})
target_link_libraries(wick_objects PRIVATE PkgConfig::WICK_DEPS)

add_library(wick SHARED $<TARGET_OBJECTS:wick_objects>)
add_library(wick_static STATIC $<TARGET_OBJECTS:wick_objects>)
# Any release may lay its structs out anew, so a program loads only the one that it was built for.
set_target_properties(wick PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(wick_static PROPERTIES OUTPUT_NAME wick)
# nodelete: the pool's threads outlive dlclose.
target_link_options(wick PRIVATE -Wl,-z,nodelete -Wl,-Bsymbolic-functions)

foreach(library wick wick_static)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${WICK_DEPS_LDFLAGS} Threads::Threads ${CMAKE_DL_LIBS}
                                   PUBLIC m) # a caller's own kernel is likely to need it too
endforeach()
