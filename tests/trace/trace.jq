# Questions about a trace, for the tests.

def slices: .traceEvents[] | select(.ph == "X");
def slices($category): slices | select(.cat == $category);
def names($category): [slices($category)] | sort_by(.ts) | map(.name);
def named($kind): [.traceEvents[] | select(.name == $kind) | .args.name] | sort;
def tracks: named("thread_name");
def processes: named("process_name");
def work: slices | select(.cat | IN("kernel", "copy", "fill"));
def start_ns: .ts * 1000 | round;
def end_ns: start_ns + (.dur * 1000 | round);

# No two slices of a track overlap, unless one holds the other.
def is_nested:
    [slices] | group_by([.pid, .tid]) | all(
        sort_by(start_ns, -end_ns)
        | reduce .[] as $slice ({ends: [], holds: true};
            .ends |= map(select(. > ($slice | start_ns)))
            | .holds = (.holds and (.ends | all(. >= ($slice | end_ns))))
            | .ends += [$slice | end_ns])
        | .holds);

# Each arrow, as the names of the calls that hold its start, and the name of the work at its end.
def arrows:
    [slices] as $slices
    | def around: . as $point | [$slices[] | select(.pid == $point.pid and .tid == $point.tid and start_ns <= ($point | start_ns)
                                                    and end_ns >= ($point | start_ns))] | sort_by(.ts);
    [.traceEvents[] | select(.cat == "arrow")] | group_by(.id)
    | map({from: (.[0] | around | map(.name)), to: (.[1] | around | last.name)});

def is_whole: is_nested and .otherData.lostEvents == 0 and ([slices | select(.args.unfinished)] == []);
