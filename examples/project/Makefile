# PKG_CONFIG_PATH=HEDDLE/lib/pkgconfig make TARGETS=--target-cuda LAUNCHER=ccache
HEDDLE_CC := $(shell pkg-config --variable=heddle_cc heddle)
CPPFLAGS += -MMD -MP $(shell pkg-config --cflags heddle)
LDLIBS += $(shell pkg-config --libs heddle)
CFLAGS ?= -O2

main: main.o kernels.o

kernels.o: kernels.c
	$(LAUNCHER) $(HEDDLE_CC) $(CPPFLAGS) $(CFLAGS) $(TARGETS) -c $< -o $@

-include *.d
