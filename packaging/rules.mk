# make install, uninstall, dist and deb.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
STRIP ?= strip

ROOT = $(DESTDIR)$(PREFIX)
LIBRARY_ROOT = $(DESTDIR)$(LIBDIR)

# A folder as an absolute path, quoted for pkg-config and then for sed.
for_pkg_config = $$(realpath -ms '$1' | sed 's/\#/\\&/g; s/[&|\\]/\\&/g')

# The CMake package finds the rest from its own place, so an installed tree can be moved.
FILL_IN = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|' -e 's|@DEPENDENCIES@|$(LIBRARY_DEPENDENCIES)|' \
	-e "s|@PREFIX@|$(call for_pkg_config,$(PREFIX))|" -e "s|@LIBDIR@|$(call for_pkg_config,$(LIBDIR))|" \
	-e "s|@LIBDIR_TO_PREFIX@|$$(realpath -ms --relative-to='$(LIBDIR)' '$(PREFIX)')|"

# Installs packaging/NAME.in, filled in, as NAME in a folder of LIBDIR. The first command makes the folder and sets the mode.
install_template = install -Dm644 /dev/null '$(LIBRARY_ROOT)/$2/$1' && $(FILL_IN) packaging/$1.in > '$(LIBRARY_ROOT)/$2/$1'

# The page appears whole, since two installations may run at once.
$(BUILD)/wavecc.1: packaging/make-manual packaging/wavecc.1.in $(BUILD)/wavecc
	packaging/make-manual $(BUILD)/wavecc packaging/wavecc.1.in > $@.$$$$ && mv $@.$$$$ $@

.PHONY: install uninstall dist deb
install: all $(BUILD)/wavecc.1
	install -Dm755 $(BUILD)/wavecc '$(ROOT)/bin/wavecc'
	install -Dm644 include/wavecc.h '$(ROOT)/include/wavecc.h'
	install -Dm644 -t '$(ROOT)/include/wavecc' include/wavecc/*.h
	install -Dm644 $(BUILD)/wavecc.1 '$(ROOT)/share/man/man1/wavecc.1'
	install -Dm644 packaging/completion.bash '$(ROOT)/share/bash-completion/completions/wavecc'
	install -Dm644 $(BUILD)/libwavecc.a '$(LIBRARY_ROOT)/libwavecc.a'
	install -Dm644 $(BUILD)/libwavecc.so '$(LIBRARY_ROOT)/libwavecc.so.$(VERSION)'
	ln -sf libwavecc.so.$(VERSION) '$(LIBRARY_ROOT)/$(SONAME)'
	ln -sf $(SONAME) '$(LIBRARY_ROOT)/libwavecc.so'
	install -Dm644 -t '$(ROOT)/lib/wavecc' $(BUILD)/libvulkan_wavecc.so $(BUILD)/wavecc_icd.json
	$(call install_template,wavecc.pc,pkgconfig)
	$(call install_template,wavecc-config.cmake,cmake/wavecc)
	$(call install_template,wavecc-config-version.cmake,cmake/wavecc)
	if [ -z '$(DESTDIR)' ] && [ '$(PREFIX)' = /usr/local ] && [ "$$(id -u)" = 0 ]; then ldconfig; fi

uninstall:
	rm -f '$(ROOT)/bin/wavecc' '$(ROOT)/include/wavecc.h' '$(ROOT)/share/man/man1/wavecc.1' \
		'$(ROOT)/share/bash-completion/completions/wavecc' '$(LIBRARY_ROOT)/pkgconfig/wavecc.pc' \
		$(foreach name,libwavecc.a libwavecc.so $(SONAME) libwavecc.so.$(VERSION),'$(LIBRARY_ROOT)/$(name)')
	rm -rf '$(LIBRARY_ROOT)/cmake/wavecc' '$(ROOT)/include/wavecc' '$(ROOT)/lib/wavecc'

# Where the archive and the package go.
OUT ?= $(BUILD)

# In a clone, the files that git knows; in an unpacked archive, all but what is built.
dist:
	mkdir -p '$(OUT)'
	if [ -e .git ]; then git ls-files -z; else find . -path ./build -prune -o -type f -printf '%P\0' | sort -z; fi | \
		tar --null --files-from - --owner=0 --group=0 --transform 's|^|wavecc-$(VERSION)/|S' \
		-czf '$(OUT)/wavecc-$(VERSION).tar.gz'

DEBIAN_TREE = $(OUT)/debian-tree
deb: all $(BUILD)/wavecc.1
	rm -rf '$(DEBIAN_TREE)'
	$(MAKE) install DESTDIR='$(DEBIAN_TREE)' PREFIX=/usr LIBDIR=/usr/lib
	$(STRIP) --strip-unneeded '$(DEBIAN_TREE)/usr/bin/wavecc' '$(DEBIAN_TREE)/usr/lib/libwavecc.so.$(VERSION)' \
		'$(DEBIAN_TREE)/usr/lib/wavecc/libvulkan_wavecc.so'
	$(STRIP) --strip-debug '$(DEBIAN_TREE)/usr/lib/libwavecc.a'
	gzip -9n '$(DEBIAN_TREE)/usr/share/man/man1/wavecc.1'
	install -Dm644 LICENSE '$(DEBIAN_TREE)/usr/share/doc/wavecc/copyright'
	packaging/make-package '$(DEBIAN_TREE)' $(VERSION) '$(OUT)'
	rm -rf '$(DEBIAN_TREE)'
