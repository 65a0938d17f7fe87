# Makes a Markdown table from run.sh's results (section, who, work, figure, unit) and from targets.txt.

function median(key,    n, i, j, sorted, value) {
    n = count[key]
    for (i = 1; i <= n; i++) {
        value = figures[key, i]
        for (j = i; j > 1 && sorted[j - 1] > value; j--) sorted[j] = sorted[j - 1]
        sorted[j] = value
    }
    return sorted[int(n / 2) + 1]
}

function rounded(value) { return sprintf(value >= 100 ? "%.0f" : value >= 10 ? "%.1f" : "%.2f", value) }

FILENAME == ARGV[1] {
    key = $1 SUBSEP $2 SUBSEP $3
    figures[key, ++count[key]] = $4 + 0
    unit[$1, $3] = $5
    next
}

function verdict(target, judged,    bound) {
    if (target == "-") return ""
    if (judged == "") return target
    bound = substr(target, 3) + 0
    return target ((target ~ /^>/ ? judged >= bound : judged <= bound) ? " met" : " **missed**")
}

/^#/ { next }

$2 == "geometric_mean" {
    if (ratios[$1] == rows[$1]) {
        mean = exp(logarithms[$1] / ratios[$1])
        printf "| %s | geometric mean | | | %.3f | %s |\n", $1, mean, verdict($4, mean)
    }
    ratios[$1] = rows[$1] = logarithms[$1] = 0
    next
}

{ rows[$1]++ }

!(($1, "heddle", $2) in count) { next }

{
    if (!has_heading++) print "| where | work | Heddle | peer | ratio | target |\n|---|---|--:|---|--:|---|"
    ours = median($1 SUBSEP "heddle" SUBSEP $2)
    best = 0
    peers = ""
    n = split($3, names, ",")
    for (i = 1; i <= n && $3 != "-"; i++) {
        name = names[i]
        key = sub(/^work:/, "", name) ? $1 SUBSEP "heddle" SUBSEP name : $1 SUBSEP name SUBSEP $2
        peers = peers (i > 1 ? ", " : "") name " " (key in count ? rounded(median(key)) : "not run")
        if (key in count && (!best || (unit[$1, $2] ~ /\/s$/) == (median(key) > best))) best = median(key)
    }
    judged = $3 == "-" ? ours : best ? ours / best : ""
    if (best) {
        ratios[$1]++
        logarithms[$1] += log(judged)
    }
    printf "| %s | %s | %s %s | %s | %s | %s |\n", $1, $2, rounded(ours), unit[$1, $2], peers, best ? sprintf("%.3f", judged) : "", verdict($4, judged)
}
