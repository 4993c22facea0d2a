# The Debian packages: wick, and apart from it wick-mpi, so that the first needs no MPI.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Wick authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY "=")

set(CPACK_DEBIAN_CORE_PACKAGE_NAME wick)
set(CPACK_DEBIAN_CORE_DESCRIPTION "The torch command, and libwick with its headers.")
# These are loaded at first use, so no tool finds them.
string(JOIN ", " CPACK_DEBIAN_CORE_PACKAGE_DEPENDS libopenblas0 liblapacke ${WICK_HDF5_PACKAGE} libzstd1
       libblosc1 libsnappy1v5 liblz4-1 libbrotli1 libpng16-16 libturbojpeg0)
# To link libwick.a.
set(CPACK_DEBIAN_CORE_PACKAGE_SUGGESTS "libsleef-dev, zlib1g-dev, libdeflate-dev")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME wick-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "torch-mpi, which shares a reduction over many files among machines.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "wick (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpich)

include(CPack)
