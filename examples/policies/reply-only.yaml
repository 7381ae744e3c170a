# The agent may answer reviewers on its own pull request, and nothing else.
writes:
  claimed:
    - text: Reply to reviewers on its own pull request.
      allow: {op: comment, marker: null}
