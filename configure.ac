AC_INIT([oncowalk], [0.3.0])
m4_syscmd([build-aux/list-sources])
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
dnl Automake's "cru" makes a deterministic ar warn.
AC_SUBST([ARFLAGS], [cr])
AC_CANONICAL_HOST
AM_CONDITIONAL([X86], [test "$host_cpu" = x86_64])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [werror=-Werror], [werror=])

dnl src/base/system.c has all that depends on these.
AC_ARG_ENABLE([linux], [AS_HELP_STRING([--disable-linux], [use no call that only Linux and glibc have])])
AS_IF([test "$enable_linux" != no],
      [AC_CHECK_FUNCS([sched_getcpu sched_setaffinity malloc_trim mallopt], [], [enable_linux=no])
       AC_CHECK_DECLS([O_TMPFILE, MADV_HUGEPAGE], [], [enable_linux=no], [#include <fcntl.h>
                                                                          #include <sys/mman.h>])])
AS_IF([test "$enable_linux" != no], [AC_DEFINE([HAVE_LINUX], [1], [Linux's and glibc's own calls are there.])])
AC_CHECK_MEMBERS([struct stat.st_mtimespec])
AC_DEFINE([GLIB_VERSION_MIN_REQUIRED], [GLIB_VERSION_2_74], [What later GLibs deprecate is still in use.])

PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing; on Debian, install pkgconf])])

dnl OW_NEED(MODULE, DEBIAN-PACKAGE) notes what is missing, so that one run names all of it.
modules= missing= missing_packages=
AC_DEFUN([OW_NEED], [
    AC_MSG_CHECKING([for $1])
    PKG_CHECK_EXISTS([$1], [AC_MSG_RESULT([yes]); modules="$modules $1"],
                     [AC_MSG_RESULT([no])
                      missing="$missing${missing:+, }$1" missing_packages="$missing_packages $2"])])

OW_NEED([glib-2.0 >= 2.74], [libglib2.0-dev])
OW_NEED([zlib], [zlib1g-dev])
OW_NEED([libisal], [libisal-dev])
OW_NEED([libarchive], [libarchive-dev])
OW_NEED([gsl], [libgsl-dev])
OW_NEED([igraph >= 0.10], [libigraph-dev])
OW_NEED([jansson], [libjansson-dev])
OW_NEED([yaml-0.1], [libyaml-dev])
OW_NEED([cairo], [libcairo2-dev])
OW_NEED([ncursesw], [libncurses-dev])
OW_NEED([readline >= 8.0], [libreadline-dev])
AC_ARG_WITH([libcurl], [AS_HELP_STRING([--without-libcurl], [leave out the downloads of the command fetch])], [],
            [PKG_CHECK_EXISTS([libcurl >= 7.83], [with_libcurl=yes], [with_libcurl=no])])
AS_IF([test "$with_libcurl" != no],
      [OW_NEED([libcurl >= 7.83], [libcurl4-openssl-dev])
       AC_DEFINE([HAVE_LIBCURL], [1], [The command fetch can download.])])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these libraries are missing: $missing
On Debian or Ubuntu: sudo apt-get install$missing_packages])])

PKG_CHECK_MODULES([DEPS], [$modules])
dnl The libraries' headers are not ours to warn about.
DEPS_CFLAGS="$(echo " $DEPS_CFLAGS" | sed 's/ -I/ -isystem /g')"
DEPS_LIBS="$DEPS_LIBS -lm -pthread"
CFLAGS="$CFLAGS $werror"

PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
                  [AC_MSG_WARN([cmocka is missing, which only "make check" needs; on Debian, install libcmocka-dev])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
