# Builds for the Linux architecture CROSS_MACHINE (aarch64 or x86_64) against
# the Debian packages that are unpacked in CMAKE_SYSROOT.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CROSS_MACHINE)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${CROSS_MACHINE})
set(CMAKE_CXX_COMPILER ${CROSS_MACHINE}-linux-gnu-g++)
# protoc and its plugin are the host's.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

set(sysroot_libraries ${CMAKE_SYSROOT}/usr/lib/${CROSS_MACHINE}-linux-gnu)
# -Wno-psabi: notes on old compilers do not concern a static program.
set(CMAKE_CXX_FLAGS_INIT "-B${sysroot_libraries} -Wno-psabi")
set(ENV{PKG_CONFIG_LIBDIR} ${sysroot_libraries}/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
