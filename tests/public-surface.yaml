# What the manual shows, and a program may rely on. A line goes only with an upgrade step in CHANGELOG.md.
commands:
  status: --home --json
  stop: --home
  logs: --home --lines -n --follow -f
  serve: --model --model-folders --backend --steering --engine --precision --deciders --skills --library --workforce --context --cache-gib --host --port --allow-host --allow-origin --insecure --home --ray-address --replicas --guidance --coaching --fit-clients --config
  inspect: --precision --context --cache-gib --home --json
  chat: --url --model --raw --max-tokens
  ask: ''
  drive: ''
  doctor: --model --deciders --port --home --backend --config
  migrate: --home --dry-run
  backup: --home
  judge-report: --url --home --json
  equivalence: --deciders --precision
  gen: --check
  roster: --json
  node: ''
  mcp: --url
  launch: --model --keep --url --home --config
  bench: --url --home --peer --rows --rounds --model --data --laya --minutes --json --subjects --half --jobs --out --ablate --run-code
  eval: --url --limit --run-code --json --cases --split --text --proposal --concurrency --fresh --home --tasks
  tune: --minutes --run-code --concurrency --cases --url --home
  models list: --json
  models pull: ''
  models rm: --yes -y
  packages list: --url --home --json
  packages show: --url --home --json
  packages add: --class --name --replace --url --home
  packages rm: --url --home
  rules test: --tool --url --home --json
  rules add: --preset --before --after --for --reason --name --url --home
  rules try: --before --after --for --data --url --home --json
  rules list: --url --home --json
  rules rm: --url --home
  rules effect: --for --url --home
  trace: --follow --prompts --to-task --to-replay --url --home --json
settings:
- traces
- otlp_endpoint
- otlp_content
- models
- model_folders
- model_stores
- cache_share
- model
- backend
- backend_key
- backend_timeout_s
- precision
- device
- context
- cache_gib
- cache_bits
- activation_bits
- disk_cache_gib
- disk_cache_days
- thinking_s
- batch_size
- queue_size
- decider_models
- decider_precision
- memory_floor_gib
- skills
- workforce
- block_timeout_s
- worker_steps
- guidance
- library
- library_rate
- ask_rate
- retention_days
- host
- port
- allow_host
- allow_origin
- insecure
- api_key
- admin_token
- home
- ray_address
- replicas
- drain_s
- config
routes:
- PUT /v1/conductor/documents
- GET /v1/conductor/guards
- POST /v1/conductor/rules/try
- POST /v1/conductor/rules/test
- GET /v1/conductor/traces
- GET /v1/conductor/traces/{turn}
- GET /v1/conductor/traces/{turn}/effects
- POST /v1/rerank
- POST /api/chat
- POST /api/generate
- POST /api/embed
- POST /api/embeddings
- GET /api/tags
- POST /api/show
- GET /api/ps
- GET /api/version
- GET /v1/conductor/models
- POST /v1/conductor/models/load
- POST /v1/conductor/models/unload
- POST /v1/chat/completions
- POST /v1/messages
- POST /v1/responses
- POST /v1/completions
- POST /v1/conductor/explain
- POST /v1/messages/count_tokens
- GET /v1/models
- GET /v1/models/{name}
- POST /v1/embeddings
- GET /health
- GET /ready
- GET /metrics
- GET /v1/library
- GET /v1/library/search
- GET /v1/library/{name}
- GET /v1/library/{name}/files/{path}
- GET /v1/laya/kit/laya_drive.py
- GET /v1/laya/kit/check
- GET /v1/laya/kit/laya-drive.js
- GET /v1/memory/search
- GET /v1/memory/{memory_id}
- GET /v1/conductor/memories
- DELETE /v1/conductor/memories/{memory_id}
- GET /v1/conductor/documents/{name}
- PUT /v1/conductor/documents/{name}
- POST /v1/conductor/documents/{name}/parse
- POST /v1/conductor/documents/{name}/check
- GET /v1/conductor/documents/{name}/versions
- GET /v1/conductor/documents/{name}/versions/{number}
- POST /v1/conductor/migrate
- GET /v1/conductor/packages
- GET /v1/conductor/packages/{name}
- GET /v1/conductor/packages/{name}/versions
- POST /v1/conductor/preview
- GET /v1/conductor/evals
- POST /v1/conductor/evals
- GET /v1/conductor/proposals
- POST /v1/conductor/proposals
- POST /v1/conductor/proposals/{proposal_id}/apply
- POST /v1/conductor/proposals/{proposal_id}/reject
- GET /v1/conductor/journal
- GET /v1/conductor/judge-report
- GET /v1/conductor/actors
- GET /v1/conductor/deciders
- POST /v1/conductor/deciders/{name}/load
- POST /v1/conductor/deciders/{name}/unload
- GET /v1/conductor/overview
- POST /v1/conductor/try
- GET /dashboard
- GET /dashboard/static/{name}
- GET /dashboard/sign-in
- POST /dashboard/session
- DELETE /dashboard/session
- POST /v1/laya/ask
- POST /v1/laya/drive/end
- GET /v1/laya
- POST /v1/predict
- POST /v1/systemone
