# Writes for `forgewatch policy check --effects`. Every policy here denies the last two.
- {scope: claimed, op: comment}
- {scope: claimed, op: comment_edit, marker: summary}
- {scope: claimed, op: label_add, label: sev/2}
- {scope: claimed, op: label_remove, label: Needs Info}
- {scope: repository, op: comment}
- {scope: repository, op: create_issue}
- {scope: claimed, op: label_remove, label: Status/Blocked}
- {scope: other, op: comment}
