# Commit this at the top of a repository, on its default branch.
# forgewatch then refuses to add or remove these labels, whatever config.yaml allows.
protectedLabels: [auto-merge, ready-to-deploy, sev/0]
