# A suite's JSON report as a job summary. The table is HTML, in which a name cannot become Markdown.
def row:
  (if .verdict == "fail" then "Fail" else "Cannot judge" end) as $verdict
  | @html "<tr><td>\($verdict)</td><td>\(.name)</td><td><code>\(.cause // "")</code> \(.explanation)</td></tr>";

# A summary may hold 1 MiB.
200 as $most
| ([.checks[] | select(.verdict == "fail")] + [.checks[] | select(.verdict == "cannot_judge")])
as $others
| "### tidemark: \(.passed) passed, \(.failed) failed, \(.cannot_judge) could not be judged", "",
  (select($others != [])
   | "<table><tr><th>verdict</th><th>check</th><th>why</th></tr>", ($others[:$most][] | row),
     "</table>", ""),
  (select($others | length > $most) | "The uploaded report has \($others | length - $most) more.")
