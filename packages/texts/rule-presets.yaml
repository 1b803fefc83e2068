# Sets of rules for `tandem rules add --preset NAME`, each by the name that it is stored under.
careful:
  no-push:
    deny: command:git push
    reason: The user pushes by hand.
  no-secrets:
    deny: >-
      path:.env, .env.local, .env.dev*, .env.prod*, .env.staging, .netrc, .npmrc, .pypirc, .git-credentials, .ssh, .aws,
      .gnupg, .kube, id_rsa, id_ed25519, *.key, *.pem, *.p12, *.pfx, *.tfvars, credentials.json, secrets.yml, secrets.yaml
    reason: These files hold secrets.
  stay-in-the-project:
    deny: outside:project
    reason: Keep scratch files in the project too.
  ask-before-destroying:
    ask: effect:destroys
