# One Makefile builds everything. Each folder's local.am adds its own files to these lists.
ACLOCAL_AMFLAGS = -I build-aux/m4

# The library finds the daemons and plugins, and they find it, by relative paths.
relative = $(shell realpath -ms --relative-to='$(1)' '$(2)')

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/libspur -I$(srcdir)/tools \
	-DSYSCONFDIR='"$(sysconfdir)"' -DSBINDIR_FROM_LIBDIR='"$(sbindir_from_libdir)"' \
	-DBINDIR_FROM_LIBDIR='"$(bindir_from_libdir)"' \
	$(LMDB_CFLAGS) $(UV_CFLAGS) $(MD_CFLAGS) $(XXHASH_CFLAGS) $(HWLOC_CFLAGS) $(JANSSON_CFLAGS) $(CMOCKA_CFLAGS) \
	$(PMIX_CFLAGS:-I%=-isystem %)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wno-unused-parameter -Wshadow -Wmissing-prototypes \
	-Wformat=2 -Wno-format-truncation -Wno-missing-field-initializers \
	-fno-semantic-interposition $(WERROR) $(SANITIZERS)
bindir_from_libdir = $(eval bindir_from_libdir := $(call relative,$(libdir),$(bindir)))$(bindir_from_libdir)
sbindir_from_libdir = $(eval sbindir_from_libdir := $(call relative,$(libdir),$(sbindir)))$(sbindir_from_libdir)

bin_PROGRAMS =
sbin_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
plugin_LTLIBRARIES =
dist_man_MANS =
TESTS =
CLEANFILES =
EXTRA_DIST = autogen.sh scripts

# Other names of installed files, as LINK:TARGET, where the target is in the link's folder.
ALIASES =

include include/local.am
include libspur/local.am
include plugins/local.am
include tools/local.am
include testsuite/local.am
include bindings/local.am
include man/local.am
include docs/local.am
include etc/local.am
include debian/local.am

install-data-hook:
	for alias in $(ALIASES) $(COMPLETION_ALIASES); do \
		link="$(DESTDIR)$${alias%:*}"; \
		$(MKDIR_P) "$${link%/*}" && ln -sf "$${alias##*:}" "$$link" || exit; \
	done

uninstall-hook:
	for alias in $(ALIASES) $(COMPLETION_ALIASES); do rm -f "$(DESTDIR)$${alias%:*}"; done
