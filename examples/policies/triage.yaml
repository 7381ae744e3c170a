# The agent may label and discuss its own item, and keep one summary up to date.
writes:
  claimed:
    - text: Set the severity of its own item, and clear needs-info once it is answered.
      allow:
        - {op: label_add, label: "sev/*"}
        - {op: label_remove, label: "sev/*"}
        - {op: label_remove, label: needs-info}
    - text: Reply to reviewers.
      allow: {op: comment, marker: null}
    - text: Post one comment with the marker summary, and edit it as the work goes on.
      allow:
        - {op: comment, marker: summary}
        - {op: comment_edit, marker: summary}
