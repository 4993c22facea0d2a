# wick._core, the extension of the Python package. `pip install .` builds it: see pyproject.toml.

set(WICK_PYTHON_BASE "" CACHE PATH "A build of these sources, to save compiling another")

file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
Python_add_library(wick_python MODULE ${sources})
set_target_properties(wick_python PROPERTIES OUTPUT_NAME _core SUFFIX .abi3.so)
target_compile_definitions(wick_python PRIVATE Py_LIMITED_API=0x030A0000)
target_include_directories(wick_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
# The library's symbols stay inside, so another libwick in the process is not confused with it.
target_link_options(wick_python PRIVATE -Wl,--exclude-libs,ALL)
if(WICK_PYTHON_BASE)
  target_link_libraries(wick_python PRIVATE ${WICK_PYTHON_BASE}/lib/libwick.a
                                            $<TARGET_PROPERTY:wick_static,LINK_LIBRARIES>)
  file(GLOB wickd ${WICK_PYTHON_BASE}/lib*/wick/wickd)
  set(torch ${WICK_PYTHON_BASE}/bin/torch)
elseif(NOT SKBUILD)
  # The package for tests, benchmarks and generators, on the library that they also call from C.
  target_link_libraries(wick_python PRIVATE wick)
  set_target_properties(wick_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                               ${CMAKE_CURRENT_BINARY_DIR}/wick)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/wick)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} wick/*.py wick/array_api)
  foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
         SYMBOLIC)
  endforeach()
else()
  target_link_libraries(wick_python PRIVATE wick_static)
  add_dependencies(wick_python torch)
  set(wickd $<TARGET_FILE:wickd>)
  set(torch $<TARGET_FILE:torch>)
endif()

install(TARGETS wick_python DESTINATION wick COMPONENT python EXCLUDE_FROM_ALL)
if(SKBUILD)
  install(PROGRAMS ${wickd} DESTINATION wick COMPONENT python)
  foreach(name torch wick)
    install(PROGRAMS ${torch} DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME ${name} COMPONENT python)
  endforeach()
endif()
