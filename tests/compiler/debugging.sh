#!/usr/bin/env bash
# Kernels in gdb and under sanitizers, and their lines on GPUs.
# shellcheck source=tests/harness.sh disable=SC2016 # gdb has variables too
source "$(dirname "$0")/../harness.sh"
LLVM=$(dirname "$(realpath "$CLANG")")
export HEDDLE_NUM_THREADS=1 ASAN_SYMBOLIZER_PATH=$LLVM/llvm-symbolizer
stepping=$SOURCES/stepping.c faults=$SOURCES/faults.c

line_of() { grep -n "// $2\$" "$1" | cut -d: -f1; }
at() { line_of "$stepping" "$1"; }

# in_gdb COMMAND...: on a.out.
in_gdb() {
    local command words=()
    for command in "$@"; do words+=(-ex "$command"); done
    succeeds gdb -nx -batch -iex "set debuginfod enabled off" "${words[@]}" ./a.out
}

# The numbers of the source lines that gdb showed.
shows_lines() {
    local shown
    shown=$(grep -oP '^\d+(?=\t)' <<<"$output" | xargs)
    [[ $shown == "$*" ]] || fail "lines $shown, not $*, in:"$'\n'"$output"
}

test_a_range_kernel_is_stepped_through() {
    local first helper
    first=$(at "first of scale") helper=$(at "in helper")
    for level in -O0 -Og; do
        succeeds heddle-cc $level -g "$stepping"
        in_gdb "break stepping.c:$first if hd_global_id[0] == 6" run next step backtrace finish next next \
            "info locals" "print given.offset" "print host_count" "set variable factor = 1000" next "print out[6]"
        shows_lines "$first" $((first + 1)) "$helper" $((first + 1)) $((first + 2)) $((first + 3)) $((first + 4))
        says "twice (value=11)" "in scale (factor=3, given=..., out=0x" 'Value returned is $1 = 22' \
            "hd_global_id = {6, 0, 0}" "base = 11" "total = 25" '$2 = 5' '$3 = 8' '$4 = 25000'
    done
}

test_breakpoints_by_name_see_the_arguments() {
    succeeds heddle-cc -O0 -g "$stepping"
    in_gdb "break scale" "break position" "break reverse" run continue continue "backtrace 2" "delete 1 2" continue \
        continue continue "print hd_local_id"
    says "scale (factor=3, given=..., out=0x" "#0  position ()" "reverse (offset=100, out=0x" '$1 = {1, 0, 0}'
}

test_a_kernel_with_barriers_is_stepped_through() {
    local first after
    first=$(at "first of reverse") after=$(at "after the barrier")
    succeeds heddle-cc -O0 -g "$stepping"
    in_gdb "break stepping.c:$first if hd_group_id[0] == 1 && hd_local_id[0] == 2" run delete next next next next next \
        next next next next "info locals" "print *second"
    shows_lines $(seq "$first" $((after - 1))) $(seq "$first" $((after - 1))) "$after" $((after + 1))
    says "tile = {100, 101, 102, 103}" "hd_global_id = {4, 0, 0}" "me = 0" "mine = {100, 7}" "other = 103" '$1 = 7'
    in_gdb "break stepping.c:$(at "after the helper's barrier") if me == 2" run "print mirror" up "print mine"
    says "from_mirror (value=20, me=2)" '$1 = {0, 10, 20, 30}' '$2 = {102, 7}'
}

# The sizes choose among the scalar loop, the vector loop and its remainder.
# These lines store. One that only loads may become part of the next one's instruction.
test_breakpoints_stop_in_optimised_kernels() {
    for flags in -g "-O2 -g" "-O3 -gline-tables-only"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc $flags "$stepping"
        for count in 1 8 1024; do
            in_gdb "break stepping.c:$(at "last of scale")" "run $count" "backtrace 1" delete \
                "break stepping.c:$(at "last of reverse")" continue "backtrace 1"
            says "#0  scale (" "#0  reverse ("
        done
    done
}

test_a_crash_has_a_backtrace() {
    succeeds heddle-cc -O2 -g "$faults"
    HEDDLE_NUM_THREADS=2 in_gdb "run heap -2000000000" "backtrace 2"
    says SIGSEGV " heap (" "faults.c:$(line_of "$faults" "fault: heap")" heap_plain
}

test_a_function_of_another_file_is_stepped_into() {
    with_heddle other.c <<<$'HD_FUNCTION int triple(int value) {\n    return 3 * value;\n}'
    sed -e 's/= twice(base)/= triple(base)/' -e 's/^static size_t host_count;/& int triple(int);/' "$stepping" >caller.c
    succeeds heddle-cc -O0 -g -c other.c caller.c
    succeeds heddle-cc other.o caller.o
    in_gdb "break triple" run "backtrace 2"
    says "triple (value=5) at other.c:3" "in scale (factor=3"
}

kernel_code() { objdump -d --no-show-raw-insn "$1" | awk '/^[0-9a-f]+ <.*>:$/ { keeps = /_(plain|wide)\.v/ } keeps'; }

# code_of FLAG...: of all targets, in files named after the first flag.
code_of() {
    succeeds heddle-cc -O2 "$@" --target-cuda=sm_50 --target-hip=gfx942 --target-spirv --save-temps -c "$stepping"
    kernel_code stepping.o >"cpu$1"
    grep -vP '^\s*(\.loc\t|\.file\t|$)' stepping.sm_50.ptx >"ptx$1"
    "$LLVM/llvm-objdump" -d stepping.gfx942.hsaco >"amd$1"
    cat stepping.*.spv >"spirv$1"
}

# Even a label in the PTX would change what ptxas makes of it.
test_lines_change_no_code() {
    for flag in -g0 -g -gline-tables-only; do code_of $flag; done
    for target in cpu ptx amd spirv; do
        exists $target-g0
        same_files $target-g0 $target-g
        same_files $target-g0 $target-gline-tables-only
    done
}

test_only_an_explicit_level_slows_kernels() {
    for flags in "" -g -O0 "-O0 -g1" "-O0 -g -O1" "-O0 -g -g0"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc $flags -c "$stepping"
        succeeds objdump --disassemble=scale_plain.v3 stepping.o
        says ymm
    done
}

test_nothing_is_described_without_a_flag() {
    succeeds heddle-cc -O2 --target-cuda=sm_50,sm_90 --target-hip=gfx942 --target-spirv -c "$stepping"
    succeeds heddle inspect --extract images stepping.o
    succeeds readelf -SW stepping.o images/*.hsaco images/*.cubin
    lacks .debug_info .debug_line
    succeeds cat images/*.ptx
    lacks $'.loc\t' .file
}

# A wide entry's vector store is written anew, and must keep its line too.
test_gpu_code_has_lines() {
    local line store
    line=$(at "last of scale")
    for flag in -g -gline-tables-only -lineinfo; do
        succeeds heddle-cc -O2 $flag --target-cuda=sm_50,sm_90 --target-hip=gfx942 --save-temps -c "$stepping"
        succeeds cat stepping.sm_50.ptx
        says ".version 6.0" $'.target sm_50\n' "$stepping\""
        for store in st.global.b32 st.global.v4; do
            succeeds awk -v store=$store '/\.entry/ { inside = /scale_/ } $1 == ".loc" { line = $3 }
                inside && index($1, store) == 1 { print line; exit }' stepping.sm_50.ptx
            says_only "$line"
        done
        succeeds "$LLVM/llvm-objdump" -dl stepping.gfx942.hsaco
        says "stepping.c:$line" "stepping.c:$(at "after the barrier")"
        [[ -e stepping.sm_90.cubin ]] || continue
        succeeds readelf --debug-dump=decodedline stepping.sm_90.cubin
        grep -qP "stepping.c +$line " <<<"$output" || fail "the cubin lacks line $line:"$'\n'"$output"
    done
}

test_lines_do_not_record_the_sources_time() {
    cp "$stepping" source.c
    for year in 2001 2002; do
        touch -d "$year-01-01" source.c
        succeeds heddle-cc -g --target-cuda=sm_90 -c source.c -o $year.o
    done
    same_files 2001.o 2002.o
}

test_any_file_name_can_have_lines() {
    cp "$stepping" 'a "größe" \ b.c'
    succeeds heddle-cc -g --target-cuda=sm_90 ./*.c
    succeeds ./a.out
    says "scaled 39" "reversed 140"
}

# is_caught KERNEL WORDS [COUNT]
is_caught() {
    succeeds ./a.out "$1" 0 "${@:3}"
    says_only ""
    if output=$(./a.out "$1" 1 "${@:3}" 2>&1); then fail "$1 is not caught"; fi
    says "$2" "faults.c:$(line_of "$faults" "fault: ${1/freed/heap}"):"
}

test_address_sanitizer_finds_faults() {
    for flags in "-O2 -g" "-O0 -g" -gline-tables-only; do
        # shellcheck disable=SC2086
        succeeds heddle-cc $flags -fsanitize=address "$faults"
        is_caught heap heap-buffer-overflow 250
        says "1000-byte region" "in hd_alloc"
        says_times 2 " in main "
        is_caught heap heap-buffer-overflow $((1 << 20))
        is_caught freed heap-use-after-free
        is_caught constant global-buffer-overflow
        is_caught private_array stack-buffer-overflow
        is_caught group_heap heap-buffer-overflow
        is_caught group_private_array stack-buffer-overflow
        is_caught local_array stack-buffer-overflow
        says "local_array.tile"
        is_caught launch_memory heap-buffer-overflow
    done
}

test_undefined_behaviour_is_found() {
    succeeds heddle-cc -O2 -fsanitize=undefined -fno-sanitize-recover=all "$faults"
    is_caught overflow "signed integer overflow"
    is_caught inner_index "index 32 out of bounds"
    succeeds heddle-cc -O0 -g -fsanitize=undefined -fno-sanitize=bounds "$faults"
    succeeds ./a.out overflow 1
    says_times 1 "runtime error"
    succeeds ./a.out inner_index 1
    says_only ""
    succeeds heddle-cc -fsanitize=undefined -fsanitize-trap=all -c "$faults"
}

test_sanitizers_are_chosen_as_for_the_host() {
    for flags in "-fsanitize=address -fno-sanitize=all" "-fsanitize=leak,address -fno-sanitize=address" -fsanitize=thread; do
        # shellcheck disable=SC2086
        succeeds heddle-cc $flags -c "$faults"
        succeeds nm faults.o
        lacks __asan
    done
}

test_sanitizers_leave_gpu_code_alone() {
    for flag in -O2 -fsanitize=address,undefined; do
        succeeds heddle-cc -O2 $flag --target-cuda --target-hip=gfx942 --target-spirv -c "$faults"
        succeeds heddle inspect --extract "images$flag" faults.o
    done
    succeeds diff -r images*
}

test_checked_is_accepted() {
    succeeds heddle-cc --checked -c "$stepping"
    succeeds heddle-cc --checked stepping.o
    succeeds heddle-cc --help
    says --checked --kernel-report -lineinfo
}

run_tests "$@"
