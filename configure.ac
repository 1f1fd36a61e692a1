AC_PREREQ([2.69])
AC_INIT([Spur], [0.1.0], [], [spur])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_SRCDIR([include/slurm/spur.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_LN_S
AM_PROG_AR
LT_INIT([disable-static dlopen pic-only])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build with AddressSanitizer and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
  [SANITIZERS='-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer'])
AC_SUBST([SANITIZERS])

dnl SPUR_NEED(PREFIX, MODULE)
AC_DEFUN([SPUR_NEED], [PKG_CHECK_MODULES([$1], [$2], [],
  [AC_MSG_ERROR([$2 is missing: scripts/install-deps installs it])])])
SPUR_NEED([LMDB], [lmdb])
SPUR_NEED([UV], [libuv])
SPUR_NEED([MD], [libmd])
SPUR_NEED([XXHASH], [libxxhash])
SPUR_NEED([HWLOC], [hwloc >= 2])
SPUR_NEED([JANSSON], [jansson])
SPUR_NEED([OPENSSL], [openssl >= 3])
SPUR_NEED([MUNGE], [munge])
SPUR_NEED([JWT], [libjwt < 3])
SPUR_NEED([MICROHTTPD], [libmicrohttpd >= 0.9.71])
SPUR_NEED([NCURSES], [ncursesw])
SPUR_NEED([PMIX], [pmix >= 4.2])
SPUR_NEED([RAFT], [raft])
SPUR_NEED([CMOCKA], [cmocka])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
