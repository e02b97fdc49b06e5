# `cpack` in the build folder makes inkmend_VERSION_ARCH.deb and libinkmend-dev_VERSION_ARCH.deb.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The inkmend authors" CACHE STRING "The packages' maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Pages are drawn with these fonts, and read in these languages.
file(STRINGS scripts/packages.txt run_time_packages REGEX "^(fonts|tesseract-ocr)-")
list(JOIN run_time_packages ", " CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME inkmend)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
  "Makes training pages, trains networks for forms and manuscripts, restores scans\nand scores the result.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libinkmend-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "libdnnl-dev, libfmt-dev, libgloo-dev")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The kernels, autograd and layers as static libraries, for find_package(inkmend).")

include(CPack)
