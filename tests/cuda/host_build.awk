# Rewrites optimised NVPTX IR for the host, and adds a host_kernel (see threads.h) for each entry point.

BEGIN {
    split("tid ctaid ntid nctaid", vectors)
    for (i = 0; i < 12; i++) registers[vectors[int(i / 3) + 1] "." substr("xyz", i % 3 + 1, 1)] = i
    registers["laneid"] = 12
    registers["warpsize"] = 13
    NAME = "@(\"[^\"]*\"|[-A-Za-z0-9_.$]+)"
}

/^target / || /^declare .*@llvm\.nvvm\.read/ { next }

/^@.* addrspace\(3\) global / && !/ = external / {
    type = $0
    sub(/.* addrspace\(3\) global /, "", type)
    sub(/ (undef|poison|zeroinitializer)(,.*)?$/, "", type)
    variable_types[$1] = type
}

/^define / {
    match($0, NAME)
    owner = "helpers"
    if (/ ptx_kernel /) {
        owner = substr($0, RSTART, RLENGTH)
        match($0, / #[0-9]+/)
        attributes_of[owner] = substr($0, RSTART + 1, RLENGTH - 1)
        match($0, /byval\(\[[0-9]+/)
        parameter_bytes[owner] = substr($0, RSTART + 7, RLENGTH - 7)
    }
}

/^  / {
    if (/@llvm\.nvvm\.(bar|shfl|vote)/) meets[owner] = 1
    for (rest = $0; match(rest, NAME); rest = substr(rest, RSTART + RLENGTH))
        uses[owner, substr(rest, RSTART, RLENGTH)] = 1
}

/^attributes / && match($0, /"nvvm\.maxntid"="[0-9,]+/) {
    most_threads[$2] = 1
    for (i = split(substr($0, RSTART + 16, RLENGTH - 16), sizes, ","); i > 0; i--) most_threads[$2] *= sizes[i]
}

# An intrinsic's attributes would hide from the optimiser that other threads run during the call.
/^declare .*@llvm\.nvvm\./ { sub(/ #[0-9]+$/, ""); gsub(/ immarg/, "") }

{
    sub(/ptx_kernel /, "")
    sub(/ external dso_local /, " external ")
    sub(/^@hd_literals = /, "&internal ") # each module has its own
    sub(/byval\(\[[0-9]+ x i8\]\) /, "")
    sub(/ syncscope\("[a-z]+"\)/, "")
    gsub(/ "target-(cpu|features)"="[^"]*"/, "")
    gsub(/@llvm\.nvvm\./, "@nvvm.")
    print
}

function describe(entry,    name, count, list, variable, threads) {
    for (variable in variable_types) {
        if (!((entry, variable) in uses) && !(("helpers", variable) in uses)) continue
        list = list ", ptr addrspace(3) " variable \
            ", i64 ptrtoint (ptr getelementptr (" variable_types[variable] ", ptr null, i64 1) to i64)"
        types[entry] = types[entry] ", ptr addrspace(3), i64"
        count++
    }
    name = substr(entry, 2)
    gsub(/"/, "", name)
    threads = attributes_of[entry] in most_threads ? most_threads[attributes_of[entry]] : 1024
    printf "@\"%s.host\" = constant {ptr, i32, i32, i64, i64%s} {ptr %s, i32 %d, i32 %d, i64 %d, i64 %d%s}\n", name,
        types[entry], entry, threads, meets[entry] || meets["helpers"], parameter_bytes[entry], count, list
}

END {
    for (entry in attributes_of) describe(entry)
    print "@stand_in_registers = external global [14 x i32]"
    for (name in registers) {
        print "define internal i32 @nvvm.read.ptx.sreg." name "() alwaysinline {"
        print "  %value = load i32, ptr getelementptr (i32, ptr @stand_in_registers, i64 " registers[name] ")"
        print "  ret i32 %value\n}"
    }
}
