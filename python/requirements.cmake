# pip installs no system package and shows little of a failure, so one message names all that lack.

set(missing "")
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  list(APPEND missing python3-dev)
endif()
find_package(PkgConfig)
if(NOT PKG_CONFIG_FOUND)
  list(APPEND missing pkg-config)
endif()

set(modules sleef zlib libdeflate openblas lapacke libpng16 libzstd blosc snappy liblz4
    libbrotlidec libturbojpeg)
set(packages libsleef-dev zlib1g-dev libdeflate-dev libopenblas-dev liblapacke-dev libpng-dev
    libzstd-dev libblosc-dev libsnappy-dev liblz4-dev libbrotli-dev libturbojpeg0-dev)
foreach(module package IN ZIP_LISTS modules packages)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(has_${module} QUIET ${module})
  endif()
  if(NOT has_${module}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()
if(PKG_CONFIG_FOUND)
  pkg_search_module(has_hdf5 QUIET hdf5-serial hdf5)
endif()
if(NOT has_hdf5_FOUND)
  list(APPEND missing libhdf5-dev)
endif()

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "Wick needs system packages that are missing. On Debian or Ubuntu, run\n"
                      " sudo apt-get install ${missing}\n"
                      "and elsewhere install your system's packages for the same.")
endif()
