#!/usr/bin/env bash
# Heddle as others get it: by pkg-config, from its packages, and from a git URL.
# shellcheck source=tests/manual/common.sh
source "$(dirname "$0")/../manual/common.sh"
export HEDDLE_DEVICE=cpu PATH=${PATH#"$BUILD/bin:"}

squares() { succeeds "$1" && says_only "C: 1 4 9"; }

test_make_and_meson_find_it_by_pkg_config() {
    export PKG_CONFIG_PATH=$BUILD/lib/pkgconfig CCACHE_DIR=$PWD/cache CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime
    cp "$EXAMPLES"/project/* .
    for _ in 1 2; do
        rm -f ./*.o && succeeds make TARGETS=--target-cuda LAUNCHER=ccache && squares ./main
    done
    succeeds make --question
    output=$(ccache --print-stats)
    says $'direct_cache_hit\t1'

    succeeds meson setup build && succeeds meson compile -C build && squares build/main
    succeeds "$BUILD/bin/heddle" inspect build/main && says sm_50
    sleep 1 && touch kernels.h && succeeds meson compile -C build
    says kernels.o
}

# works_alone PREFIX: builds and runs the main job, and leaves ./sorts. Nothing of the build tree or the checkout may be opened.
works_alone() {
    with_heddle sorts.c <<'END'
#include <stdio.h>
HD_KERNEL void fill(int *keys) { keys[hd_global_id(0)] = 9 - (int)hd_global_id(0); }
int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    int *keys = hd_alloc(q, HD_SHARED, 3 * sizeof *keys);
    hd_launch(q, hd_range(3), fill, keys);
    hd_sort(q, keys, 3);
    hd_check(hd_wait(q));
    printf("%d %d %d\n", keys[0], keys[1], keys[2]);
}
END
    cp -r "$EXAMPLES/project" .
    # shellcheck disable=SC2016
    succeeds env -u OLDPWD strace -f -qq -e trace=%file -o opened bash -ec '
        "$1/bin/heddle-cc" --target-cuda --target-hip=gfx90a --target-spirv sorts.c -o sorts && "$1/bin/heddle" trace ./sorts
        cmake -S project -B build -DCMAKE_PREFIX_PATH="$1" && cmake --build build --target from_c && build/from_c' - "$1"
    says "7 8 9" hd_launch "C: 1 4 9"
    ! grep -F -e "\"$BUILD/" -e "\"$root/" opened || fail "the installed Heddle looked in the build tree or the checkout"
}

test_the_tarballs_work_anywhere_and_the_runtime_is_enough_to_run() {
    succeeds cpack --config "$BUILD/CPackConfig.cmake" -G TGZ -B "$PWD/packages"
    mkdir whole runtime
    for part in packages/*.tar.gz; do tar -xf "$part" -C whole --strip-components=1; done
    works_alone "$PWD/whole"
    rm -r whole
    tar -xf packages/*-runtime.tar.gz -C runtime --strip-components=1
    output=$(cd runtime && find . -type f | sort | xargs)
    says_only "./lib/libheddle.so.0 ./lib/libheddle_algorithm.so.0 ./share/doc/libheddle0/copyright"
    LD_LIBRARY_PATH=$PWD/runtime/lib succeeds ./sorts
    says_only "7 8 9"
}

test_the_debian_packages_work_and_the_runtime_needs_only_libc() {
    succeeds cpack --config "$BUILD/CPackConfig.cmake" -G DEB -B "$PWD/packages"
    output=$(dpkg-deb -f packages/libheddle0_*.deb Depends)
    [[ $output =~ ^libc6\ [^,]*$ ]] || fail "the runtime depends on $output"
    succeeds dpkg-deb -f packages/heddle_*.deb Depends && says libheddle0 clang-22 lld-22 libllvm22
    succeeds dpkg-deb -f packages/heddle-tools_*.deb Depends && says libheddle0 && lacks llvm clang
    for part in packages/*.deb; do dpkg-deb -x "$part" root; done
    exists root/usr/share/{man/man1/heddle{,-cc}.1,bash-completion/completions/heddle{,-cc},doc/heddle/get-started.md}
    works_alone "$PWD/root/usr"
}

test_libraries_have_sonames_and_export_only_public_names() {
    for library in libheddle.so.0 libheddle_algorithm.so.0; do
        succeeds readelf -d "$BUILD/lib/$library" && says "soname: [$library]"
        for symbol in $(nm -D --defined-only "$BUILD/lib/$library" | awk '$2 != "A" && $3 !~ /@HEDDLE_PRIVATE/ { sub(/@.*/, "", $3); print $3 }'); do
            grep -rqw "$symbol" "$BUILD/include" "$root/src/image/abi.h" || fail "$library exports $symbol"
        done
    done
}

# This one build also tries the oldest CMake, Make, and conda-forge's LLVM.
test_a_project_fetches_it_from_a_git_url() {
    needs_tool old_cmake && needs_tool llvm
    mkdir heddle && cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,docs,include,packaging,src} heddle && cp -r "$EXAMPLES/project" .
    (cd heddle && git init -q -b main && git add . && git -c user.name=test -c user.email=test@localhost commit -qm Heddle)
    extract_blocks && sed -i "s|URL|file://$PWD/heddle|" blocks/projects_2.cmake
    sed -i -e '/^find_package(Heddle/{r blocks/projects_2.cmake' -e 'd}' project/CMakeLists.txt
    local cmake=$TOOLS/old_cmake/bin/cmake llvm
    export HEDDLE_ONLY_CPU_LEVEL_=x86-64-v2
    llvm=$(realpath "$TOOLS/llvm")
    refuses "$cmake" -S project -B build -DHEDDLE_LLVM_CONFIG="$llvm/bin/llvm-config" -DCMAKE_C_FLAGS=-std=c11 -DHEDDLE_TARGET_CUDA=sm80
    says "'sm80'" sm_80
    succeeds "$cmake" build -DHEDDLE_TARGET_CUDA=OFF && succeeds "$cmake" --build build && squares build/from_c
    succeeds "$cmake" --install build/_deps/heddle-build/tree --prefix "$PWD/installed"
    rm -rf build heddle project
    mv installed moved
    succeeds ldd moved/libexec/heddle/heddle-lower && says "$llvm/lib"
    root=$root/src BUILD=$BUILD/lib works_alone "$PWD/moved"
}

# completes LINE OFFERS
completes() {
    local words
    read -ra words <<<"$1"
    [[ $1 != *' ' ]] || words+=('')
    COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS=("${words[@]}") COMP_CWORD=$((${#words[@]} - 1)) COMPREPLY=()
    "_${words[0]//-/_}" "${words[0]}" "${words[-1]}" "${words[-2]}" || true
    output=${COMPREPLY[*]}
    says_only "$2"
}

test_completion_and_the_man_pages_know_each_flag() {
    PATH=$BUILD/bin:$PATH
    for tool in heddle heddle-cc; do
        # shellcheck source=/dev/null
        source "$root/packaging/completions/$tool"
        succeeds groff -man -ww -Tascii -P-cbou -rLL=999n "$root/packaging/man/$tool.1"
        lacks warning
        # shellcheck disable=SC2046
        says $($tool --help | grep -oE -- '--[a-z][-a-z]+')
    done
    completes "heddle tr" trace
    completes "heddle inspect --e" --extract
    completes "heddle trace -- ./app --c" ""
    completes "heddle-cc -O2 --target-" "--target-cuda --target-hip= --target-spirv --target-native"
    completes "heddle-cc --target-cuda=sm_80,sm_9" "sm_80,sm_90 sm_80,sm_90a"
    completes "heddle-cc --target-hip=gfx94" gfx942
    completes "heddle-cc --ch" --checked
    completes "heddle-cc main" ""
}

run_tests "$@"
