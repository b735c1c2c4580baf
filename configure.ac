AC_INIT([oncowalk], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/base/table.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB
AC_CANONICAL_HOST
AM_CONDITIONAL([X86], [test "$host_cpu" = x86_64])

PKG_CHECK_MODULES([DEPS], [glib-2.0 >= 2.74 zlib libarchive igraph gsl jansson yaml-0.1 libcurl cairo
                           openblas lapacke ncursesw readline])
DEPS_CFLAGS=$(echo "$DEPS_CFLAGS" | sed 's/\(^\| \)-I/ -isystem /g')
DEPS_LIBS="$DEPS_LIBS -lcsv -lm -pthread"
PKG_CHECK_MODULES([CMOCKA], [cmocka])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
