# A Markdown table and a summary, from an array of predictions with their measured changes.
def points: . * 100 | round;
def signed: points | if . > 0 then "+\(.)" elif . == 0 then "0" else "\(.)" end;
def tenths: . * 1000 | round / 10;
def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def bound: .bounds != [];
def miss(said): said - .measured | fabs;
def errors(said): map(miss(said)) | "median \(median | tenths), worst \(max | tenths)";

def row:
    [.program, "`\(.asked)`",
     "\(if bound then "at best " else "" end)\(.change | signed)%",
     "\(.interval[0] | signed) to \(.interval[1] | signed)",
     "\(.measured | signed)%", "\(.amdahl_change | signed)%",
     (if bound then "bound: \(.bounds | map(.code) | join(", "))" else miss(.change) | points end)]
    | "| \(map(tostring) | join(" | ")) |";

def summary:
    "Error in points over \(length) estimates: \(errors(.change)). " +
    "Plain Amdahl: \(errors(.amdahl_change)). " +
    "The range held \(map(select(.interval[0] <= .measured and .measured <= .interval[1])) | length).";

def beaten: map(select(.measured < .interval[0])) | length;

select(length > 0)
| "\n### `\($set)`: \(map(.program) | unique | length) programs\n",
  "| Program | Change | Predicted | Range | Measured | Amdahl | Error |",
  "|---|---|---:|---:|---:|---:|---:|",
  (.[] | row),
  (map(select(bound | not)) | select(length > 0) | "\n\(summary)"),
  (map(select(bound)) | select(length > 0)
   | "Of \(length) bounds, the gain measured exceeded \(beaten). Their error: \(errors(.change)).")
