# Ends Chimera's children when Chimera cannot, as after SIGKILL. It follows the same rule as members.ts, and is a
# shell script so that it costs next to nothing while it waits.
#
# $1 is where to list processes from: "proc" or "ps". $2 is the prefix that the run gives to mkdtemp. The first line
# of stdin is the run's mark; as an argument it would make `ps` show this script as marked. Each later line replaces
# the list of children's ids.

read -r mark || exit
known=
while read -r line; do known=$line; done
# Only Chimera held the other end of stdin, so Chimera has gone.

# Both print "marked PID" and "process PID PARENT SESSION STATE" lines.
list_from_proc() {
  grep -lsF -e "$mark" /proc/[0-9]*/environ /proc/[0-9]*/limits | awk -F/ '{ print "marked", $3 }'
  cat /proc/[0-9]*/stat | awk '{ pid = $1; sub(/.*\) /, ""); print "process", pid, $2, $4, $1 }'
}

list_from_ps() {
  { echo "$mark"; ps axeww -o pid= -o ppid= -o pgid= -o stat= -o command=; } | awk '
    NR == 1 { mark = $0; next }
    index($0, mark) { print "marked", $1 }
    { print "process", $1, $2, $3, $4 }'
}

members() {
  "list_from_$1" | awk -v known="$known" '
    BEGIN { split(known, ids); for (i in ids) ours[ids[i]] = 1 }
    $1 == "marked" { ours[$2] = 1 }
    $1 == "process" && $5 !~ /^Z/ { parent[$2] = $3; session[$2] = $4 }
    END {
      do {
        grew = 0
        for (pid in parent) if (!(pid in found) && (pid in ours || parent[pid] in ours || session[pid] in ours)) {
          found[pid] = ours[pid] = grew = 1
          printf "%s ", pid
        }
      } while (grew)
    }'
}

# SIGTERM once, SIGKILL from a second later. One empty look proves nothing: a process hides its mark while it starts.
look=0
empty_looks=0
while [ "$look" -lt 50 ]; do
  known=$(members "$1")
  if [ -z "$known" ]; then
    empty_looks=$((empty_looks + 1))
    [ "$empty_looks" -lt 2 ] || break
  elif [ "$look" -ge 10 ]; then
    kill -s KILL $known
  elif [ -z "$asked" ]; then
    asked=yes
    kill -s TERM $known
  fi
  look=$((look + 1))
  sleep 0.1
done

[ -z "$2" ] || rm -rf -- "$2"??????
