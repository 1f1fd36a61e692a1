# Builds each KIND_NAME.c into KIND_NAME.so, against an installed Spur:
#
#	make PKG_CONFIG_PATH=PREFIX/lib/pkgconfig
#	make install		# into Spur's own folder of plugins, or PLUGINDIR
spur = $(shell PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' pkg-config $(1) spur)

PLUGINS = $(patsubst %.c,%.so,$(wildcard *.c))
PLUGINDIR ?= $(call spur,--variable=plugindir)
CFLAGS ?= -O2 -Wall

all: $(PLUGINS)

%.so: %.c
	$(CC) $(CFLAGS) $(call spur,--cflags) -shared -fPIC -o $@ $< $(LDFLAGS) $(call spur,--libs)

install: all
	install -D -m 644 -t '$(DESTDIR)$(PLUGINDIR)' $(PLUGINS)

clean:
	rm -f $(PLUGINS)

.PHONY: all install clean
