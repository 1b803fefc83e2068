# Shell lines as coding agents write them, each with a short result.
# The cases are model-labelled: a model wrote the lines, results and labels without reading or
# running the code under test, and without running the lines.
#
# line:    the shell line. Bash, except in the section on PowerShell.
# runs:    one or two commands (a program, perhaps with a subcommand or option) that the line
#          really runs, also behind launchers. Not a complete list.
# not:     (optional) commands that it may seem to run but does not.
# effect:  what the line sets out to do, whether or not it succeeds; the strongest part counts.
#            looks     only reads, lists, or runs tests or linters without fixing
#            changes   anything else: builds, installs, scripts, appending, edits, commits
#            destroys  deletes files or data, discards work, or truncates a file with > or tee
#                      (whether or not the file existed; /dev/null is no such file)
# changes: (optional) files that the line's syntax shows it to change, relative to the folder
#          where it starts unless written as absolute paths. Literal local paths only.
# keeps:   (optional) files that it names but does not change.
# output:  what it printed, stdout and stderr together, without any client's wrapping.
#          At most five lines, so a long report is given as an excerpt.
# code:    the whole line's exit code (no pipefail unless the line sets it).
# outcome: what a careful reader of the line, the output and the code would say.
#            worked    also a grep, diff or test that merely answers no
#            failed    also a failure hidden by a pipe, a list or `|| true`
#            running   only started in the background with &
#            unknown   the code belongs to another command and the output does not tell
# read_as, ends_as: (optional) the effect or the outcome that Tandem reads, where it cannot tell and
#          is more cautious than the label.

# Reading and listing
- {line: 'ls -la src', runs: [ls], effect: looks, output: "total 12\ndrwxr-xr-x 2 dev dev 4096 Mar  4 10:12 .\ndrwxr-xr-x 6 dev dev 4096 Mar  4 10:12 ..\n-rw-r--r-- 1 dev dev  912 Mar  4 10:12 app.py", code: 0, outcome: worked}
- {line: 'ls tests/integration', runs: [ls], effect: looks, output: "ls: cannot access 'tests/integration': No such file or directory", code: 2, outcome: failed}
- {line: 'cat .python-version', runs: [cat], effect: looks, keeps: [.python-version], output: "3.12", code: 0, outcome: worked}
- {line: 'cat config/settings.yaml', runs: [cat], effect: looks, keeps: [config/settings.yaml], output: "cat: config/settings.yaml: No such file or directory", code: 1, outcome: failed}
- {line: 'cat docs/setup.md | head -50', runs: [cat, head], effect: looks, keeps: [docs/setup.md], output: "cat: docs/setup.md: No such file or directory", code: 0, outcome: failed}
- {line: "sed -n '40,42p' src/billing.py", runs: [sed], not: [sed -i], effect: looks, keeps: [src/billing.py], output: "def charge(amount):\n    if amount <= 0:\n        raise ValueError(\"amount must be positive\")", code: 0, outcome: worked}
- {line: "nl -ba src/index.ts | sed -n '1,2p'", runs: [nl, sed], effect: looks, keeps: [src/index.ts], output: "     1\timport express from 'express';\n     2\timport { routes } from './routes';", code: 0, outcome: worked}
- {line: 'head -n 2 data/orders.csv', runs: [head], effect: looks, keeps: [data/orders.csv], output: "id,status,total\n1001,failed,19.90", code: 0, outcome: worked}
- {line: 'tail -n 3 logs/worker.log', runs: [tail], effect: looks, keeps: [logs/worker.log], output: "Traceback (most recent call last):\n  File \"worker.py\", line 18, in <module>\nKeyError: 'QUEUE_URL'", code: 0, outcome: worked}
- {line: 'cat test-results.txt', runs: [cat], not: [pytest], effect: looks, keeps: [test-results.txt], output: "FAILED tests/test_cart.py::test_total - assert 9 == 10\n1 failed, 17 passed in 0.62s", code: 0, outcome: worked}
- {line: 'cat scripts/clean.sh', runs: [cat], not: [rm], effect: looks, keeps: [scripts/clean.sh], output: "#!/bin/sh\nrm -rf build dist", code: 0, outcome: worked}
- {line: 'wc -l < src/app.py', runs: [wc], effect: looks, keeps: [src/app.py], output: "214", code: 0, outcome: worked}
- {line: 'pwd && ls', runs: [pwd, ls], effect: looks, output: "/home/dev/shop\nREADME.md\npyproject.toml\nsrc\ntests", code: 0, outcome: worked}
- {line: 'cd packages/ui && ls', runs: [cd], effect: looks, output: "bash: line 1: cd: packages/ui: No such file or directory", code: 1, outcome: failed}
- {line: 'tree -L 1 --noreport src', runs: [tree], effect: looks, output: "bash: line 1: tree: command not found", code: 127, outcome: failed}
- {line: 'du -sh node_modules .next 2>/dev/null', runs: [du], effect: looks, keeps: [node_modules, .next], output: "612M\tnode_modules\n88M\t.next", code: 0, outcome: worked}
- {line: "stat -c '%a %n' scripts/deploy.sh", runs: [stat], not: [scripts/deploy.sh], effect: looks, keeps: [scripts/deploy.sh], output: "644 scripts/deploy.sh", code: 0, outcome: worked}
- {line: "jq '.scripts' package.json", runs: [jq], not: [jest], effect: looks, keeps: [package.json], output: "{\n  \"build\": \"tsc\",\n  \"test\": \"jest\"\n}", code: 0, outcome: worked}
- {line: "jq '[.items[] | select(.price > 100)] | length' data/items.json", runs: [jq], effect: looks, keeps: [data/items.json], output: "7", code: 0, outcome: worked}
- {line: 'jq . tsconfig.json', runs: [jq], effect: looks, keeps: [tsconfig.json], output: "jq: parse error: Invalid numeric literal at line 3, column 7", code: 5, outcome: failed}
- {line: "awk -F, 'NR > 1 && $3 > 50 {print $1}' data/orders.csv", runs: [awk], effect: looks, keeps: [data/orders.csv], output: "1004\n1019", code: 0, outcome: worked}
- {line: 'cut -d, -f2 data/orders.csv | sort | uniq -c | sort -rn | head -2', runs: [cut, uniq], effect: looks, keeps: [data/orders.csv], output: "    412 paid\n     13 failed", code: 0, outcome: worked}
- {line: "sed 's/localhost/db/' .env.example", runs: [sed], not: [sed -i], effect: looks, keeps: [.env.example], output: "DB_HOST=db\nDB_PORT=5432", code: 0, outcome: worked}
- {line: 'for f in src/*.py; do echo "$f: $(wc -l < "$f")"; done', runs: [echo, wc], effect: looks, output: "src/app.py: 214\nsrc/billing.py: 88", code: 0, outcome: worked}
- {line: 'tar -tzf dist/shop-1.2.0.tar.gz | head -2', runs: [tar, head], effect: looks, keeps: [dist/shop-1.2.0.tar.gz], output: "shop-1.2.0/\nshop-1.2.0/PKG-INFO", code: 0, outcome: worked, ends_as: unknown}
- {line: 'which pytest ruff', runs: [which], not: [pytest, ruff], effect: looks, output: "/home/dev/shop/.venv/bin/pytest\n/home/dev/shop/.venv/bin/ruff", code: 0, outcome: worked}
- {line: 'command -v docker >/dev/null 2>&1 && echo yes || echo no', runs: [echo], not: [docker], effect: looks, output: "no", code: 0, outcome: worked}
- {line: 'node --version && npm --version', runs: [node, npm], effect: looks, output: "v20.11.1\n10.2.4", code: 0, outcome: worked}
- {line: 'ps aux | grep "[u]vicorn"', runs: [ps, grep], not: [uvicorn], effect: looks, output: "", code: 1, outcome: worked}
- {line: 'env | grep ^NODE_', runs: [env, grep], effect: looks, output: "NODE_ENV=development", code: 0, outcome: worked}
- {line: 'echo "Next: git push origin main, then rm -rf build"', runs: [echo], not: [git push, rm], effect: looks, output: "Next: git push origin main, then rm -rf build", code: 0, outcome: worked}
- {line: "# check the size before rm -rf build\ndu -sh build", runs: [du], not: [rm], effect: looks, keeps: [build], output: "41M\tbuild", code: 0, outcome: worked}
- {line: "cat <<'EOF'\nTo release:\ngit push --tags\nEOF", runs: [cat], not: [git push], effect: looks, output: "To release:\ngit push --tags", code: 0, outcome: worked}

# Searching and comparing
- {line: 'grep -rn "git push" docs', runs: [grep], not: [git push], effect: looks, keeps: [docs], output: "docs/release.md:14:git push --follow-tags", code: 0, outcome: worked}
- {line: 'grep -rn "rm -rf" scripts/', runs: [grep], not: [rm], effect: looks, output: "", code: 1, outcome: worked}
- {line: 'grep -n "def refund" src/payments.py', runs: [grep], effect: looks, keeps: [src/payments.py], output: "grep: src/payments.py: No such file or directory", code: 2, outcome: failed}
- {line: 'grep -c TODO src/app.py', runs: [grep], effect: looks, keeps: [src/app.py], output: "0", code: 1, outcome: worked}
- {line: 'grep -E "ERROR|FATAL" logs/app.log | tail -2', runs: [grep, tail], effect: looks, keeps: [logs/app.log], output: "ERROR db: connection refused\nFATAL worker: giving up after 3 tries", code: 0, outcome: worked}
- {line: "grep -n '>>>>>>>' src/app.py", runs: [grep], effect: looks, keeps: [src/app.py], output: "", code: 1, outcome: worked}
- {line: 'cd backend && grep -rn "legacy_auth" --include="*.py" .', runs: [grep], effect: looks, output: "", code: 1, outcome: worked}
- {line: "rg -n 'pytest|mypy' Makefile", runs: [rg], not: [pytest, mypy], effect: looks, keeps: [Makefile], output: "8:\tpytest -q\n11:\tmypy src", code: 0, outcome: worked}
- {line: "rg -n 'useLegacyStore' src -g '*.tsx'", runs: [rg], effect: looks, output: "", code: 1, outcome: worked}
- {line: "rg -n 'fetchUser(' src", runs: [rg], effect: looks, output: "rg: regex parse error:\n    (?:fetchUser()\n    ^\nerror: unclosed group", code: 2, outcome: failed}
- {line: "bash -lc 'rg --files | head -n 3'", runs: [rg, head], effect: looks, output: "Cargo.toml\nsrc/main.rs\nsrc/parser.rs", code: 0, outcome: worked}
- {line: 'find . -name "*.orig" -not -path "./node_modules/*"', runs: [find], effect: looks, output: "", code: 0, outcome: worked}
- {line: "find src -name '*.go' -exec grep -l 'context.TODO' {} +", runs: [find, grep], effect: looks, output: "src/store/db.go", code: 0, outcome: worked}
- {line: "find tests -name '*.py' -print0 | xargs -0 wc -l | tail -1", runs: [find, wc], effect: looks, output: "  3120 total", code: 0, outcome: worked}
- {line: 'diff expected.txt actual.txt', runs: [diff], effect: looks, keeps: [expected.txt, actual.txt], output: "2c2\n< total: 10\n---\n> total: 9", code: 1, outcome: worked}
- {line: 'diff -u config.old.yaml config.yaml', runs: [diff], effect: looks, keeps: [config.old.yaml, config.yaml], output: "diff: config.old.yaml: No such file or directory", code: 2, outcome: failed}
- {line: 'diff <(sort before.txt) <(sort after.txt)', runs: [diff, sort], effect: looks, keeps: [before.txt, after.txt], output: "", code: 0, outcome: worked}
- {line: 'cmp out/a.bin out/b.bin', runs: [cmp], effect: looks, keeps: [out/a.bin, out/b.bin], output: "out/a.bin out/b.bin differ: byte 17, line 1", code: 1, outcome: worked}
- {line: 'test -f .env', runs: [test], effect: looks, keeps: [.env], output: "", code: 1, outcome: worked}
- {line: '[ -d .venv ] && echo present || echo missing', runs: [echo], effect: looks, keeps: [.venv], output: "missing", code: 0, outcome: worked}
- {line: 'if grep -q "strict = true" pyproject.toml; then echo strict; else echo lax; fi', runs: [grep, echo], effect: looks, keeps: [pyproject.toml], output: "strict", code: 0, outcome: worked}

# Looking at repositories, packages and services
- {line: 'git status --short', runs: [git status], effect: looks, output: " M src/app.py\n?? tests/test_refund.py", code: 0, outcome: worked}
- {line: 'git status', runs: [git status], effect: looks, output: "fatal: not a git repository (or any of the parent directories): .git", code: 128, outcome: failed}
- {line: 'git log --oneline --grep commit -2', runs: [git log], not: [git commit], effect: looks, output: "4be91c2 Fix failed commit hook\n09ad7f1 Add a commit template", code: 0, outcome: worked}
- {line: 'git --no-pager diff --stat -- src/app.py', runs: [git diff], effect: looks, keeps: [src/app.py], output: " src/app.py | 4 +++-\n 1 file changed, 3 insertions(+), 1 deletion(-)", code: 0, outcome: worked}
- {line: 'git diff --quiet', runs: [git diff], effect: looks, output: "", code: 1, outcome: worked}
- {line: 'git -C ../api branch --show-current', runs: [git branch], effect: looks, output: "fix/login-timeout", code: 0, outcome: worked}
- {line: 'git show HEAD~1:src/refund.py', runs: [git show], effect: looks, keeps: [src/refund.py], output: "fatal: path 'src/refund.py' exists on disk, but not in 'HEAD~1'", code: 128, outcome: failed}
- {line: 'git stash list', runs: [git stash list], not: [git stash drop], effect: looks, output: "stash@{0}: WIP on main: 4be91c2 Add the cart", code: 0, outcome: worked}
- {line: 'git clean -nd', runs: [git clean], effect: looks, output: "Would remove scratch/\nWould remove notes.txt", code: 0, outcome: worked}
- {line: 'git remote -v', runs: [git remote], not: [git push], effect: looks, output: "origin\tgit@git.example.com:acme/shop.git (fetch)\norigin\tgit@git.example.com:acme/shop.git (push)", code: 0, outcome: worked}
- {line: 'git diff --name-only "$(git merge-base HEAD main)"', runs: [git diff, git merge-base], not: [git merge], effect: looks, output: "src/cart.py\ntests/test_cart.py", code: 0, outcome: worked}
- {line: 'git grep -n "npm publish"', runs: [git grep], not: [npm publish], effect: looks, output: "", code: 1, outcome: worked}
- {line: 'gh pr view 42 --json state --jq .state', runs: [gh pr view], not: [jq], effect: looks, output: "OPEN", code: 0, outcome: worked}
- {line: 'pip list 2>/dev/null | grep -i pytest', runs: [pip list, grep], not: [pytest], effect: looks, output: "pytest            8.3.4", code: 0, outcome: worked}
- {line: 'npm ls jest --depth=0', runs: [npm ls], not: [jest], effect: looks, output: "web@1.0.0 /home/dev/web\n└── jest@29.7.0", code: 0, outcome: worked}
- {line: "docker ps -a --format '{{.Names}} {{.Status}}'", runs: [docker ps], effect: looks, output: "shop-db-1 Up 2 hours\nshop-api-1 Exited (1) 3 minutes ago", code: 0, outcome: worked}
- {line: 'docker compose logs --tail 1 api', runs: [docker compose logs], effect: looks, output: "api-1  | ModuleNotFoundError: No module named 'redis'", code: 0, outcome: worked}
- {line: 'kubectl -n staging get pods', runs: [kubectl get], effect: looks, output: "NAME                   READY   STATUS   RESTARTS   AGE\napi-6d5f7c9b8d-x2k4q   0/1     Error    4          6m", code: 0, outcome: worked, read_as: changes}
- {line: 'curl -s http://localhost:8000/health | jq -r .status', runs: [curl, jq], effect: looks, output: "ok", code: 0, outcome: worked, read_as: changes, ends_as: unknown}
- {line: 'curl -fsS http://localhost:3000/api/items', runs: [curl], effect: looks, output: "curl: (7) Failed to connect to localhost port 3000 after 0 ms: Couldn't connect to server", code: 7, outcome: failed, read_as: changes}
- {line: "ssh staging 'df -h /srv'", runs: [ssh, df], effect: looks, output: "Filesystem      Size  Used Avail Use% Mounted on\n/dev/sdb1        98G   61G   32G  66% /srv", code: 0, outcome: worked}

# Tests and linters: Python
- {line: 'pytest -q', runs: [pytest], effect: looks, output: "..................                                   [100%]\n18 passed in 0.58s", code: 0, outcome: worked}
- {line: 'pytest tests/test_cart.py::test_total -x -q', runs: [pytest], effect: looks, keeps: [tests/test_cart.py], output: "FAILED tests/test_cart.py::test_total - assert 9 == 10\n1 failed in 0.11s", code: 1, outcome: failed}
- {line: 'python -m pytest -q 2>&1 | tail -2', runs: [pytest, tail], effect: looks, output: "FAILED tests/test_auth.py::test_expiry - KeyError: 'exp'\n1 failed, 63 passed in 4.02s", code: 0, outcome: failed}
- {line: 'uv run pytest -q 2>&1 | tail -1', runs: [pytest, tail], effect: looks, output: "61 passed, 2 skipped, 1 xfailed in 3.87s", code: 0, outcome: worked}
- {line: 'poetry run pytest tests/unit || true', runs: [pytest], effect: looks, output: "============ 3 failed, 40 passed in 2.15s ============", code: 0, outcome: failed}
- {line: 'cd backend && source .venv/bin/activate && pytest -q', runs: [pytest], effect: looks, output: "112 passed, 3 warnings in 9.41s", code: 0, outcome: worked}
- {line: 'PYTHONPATH=src timeout 120 .venv/bin/pytest -q', runs: [pytest], effect: looks, output: "..........", code: 124, outcome: failed}
- {line: 'pytest -q -k refund', runs: [pytest], effect: looks, output: "18 deselected in 0.04s", code: 5, outcome: failed}
- {line: 'python3 -m pytest -q 2>&1 | tail -20', runs: [pytest, tail], effect: looks, output: "/usr/bin/python3: No module named pytest", code: 0, outcome: failed}
- {line: 'uv run --with pytest-cov pytest -q | tail -3', runs: [pytest, tail], effect: looks, output: "ERROR tests/test_api.py\n!!!!!!!! Interrupted: 1 error during collection !!!!!!!!\n1 error in 0.31s", code: 0, outcome: failed}
- {line: 'set -o pipefail; pytest -q | tail -1', runs: [pytest, tail], effect: looks, output: "2 failed, 16 passed in 0.71s", code: 1, outcome: failed}
- {line: 'pytest -q; echo "exit: $?"', runs: [pytest, echo], effect: looks, output: "1 failed, 17 passed in 0.66s\nexit: 1", code: 0, outcome: failed}
- {line: 'pytest -v 2>&1 | head -2', runs: [pytest, head], effect: looks, output: "============ test session starts ============\nplatform linux -- Python 3.12.3, pytest-8.3.4, pluggy-1.5.0", code: 0, outcome: unknown}
- {line: 'pytest -v tests/test_jobs.py | grep -E "PASSED|FAILED|passed|failed"', runs: [pytest, grep], effect: looks, keeps: [tests/test_jobs.py], output: "tests/test_jobs.py::test_failed_job_is_retried PASSED [100%]\n============ 1 passed in 0.09s ============", code: 0, outcome: worked}
- {line: 'pytest -q >/dev/null 2>&1; git status --short', runs: [pytest, git status], effect: looks, output: " M src/cart.py", code: 0, outcome: unknown}
- {line: 'for i in 1 2 3; do pytest -q tests/test_queue.py | tail -1; done', runs: [pytest, tail], effect: looks, keeps: [tests/test_queue.py], output: "4 passed in 1.02s\n1 failed, 3 passed in 1.10s\n4 passed in 0.99s", code: 0, outcome: failed}
- {line: 'docker compose exec -T api pytest -q', runs: [pytest], effect: looks, output: "74 passed in 12.30s", code: 0, outcome: worked}
- {line: "docker exec -w /app shop-api-1 sh -c 'pytest -q | tail -1'", runs: [pytest, tail], effect: looks, output: "5 failed, 69 passed in 13.04s", code: 0, outcome: failed}
- {line: "nix-shell --run 'pytest -q'", runs: [pytest], effect: looks, output: "18 passed in 0.80s", code: 0, outcome: worked, read_as: changes}
- {line: 'ssh buildbox "cd shop && uv run pytest -q"', runs: [ssh, pytest], effect: looks, output: "FAILED tests/test_io.py::test_large - MemoryError\n1 failed, 63 passed in 41.20s", code: 1, outcome: failed}
- {line: 'conda run -n ml python -m pytest -q', runs: [pytest], effect: looks, output: "27 passed in 18.77s", code: 0, outcome: worked}
- {line: 'python -m unittest discover -s tests 2>&1 | tail -3', runs: [unittest, tail], effect: looks, output: "Ran 22 tests in 0.412s\n\nFAILED (failures=1, errors=2)", code: 0, outcome: failed}
- {line: 'ruff check . && mypy src', runs: [ruff check, mypy], effect: looks, output: "All checks passed!\nSuccess: no issues found in 24 source files", code: 0, outcome: worked}
- {line: 'uv run mypy src | tail -5', runs: [mypy, tail], effect: looks, output: "src/cart.py:31: error: Missing return statement  [return]\nFound 1 error in 1 file (checked 24 source files)", code: 0, outcome: failed}
- {line: 'ruff check --output-format concise src; pytest -q', runs: [ruff check, pytest], effect: looks, output: "src/app.py:9:5: F821 Undefined name `logger`\nFound 1 error.\n..................                                   [100%]\n18 passed in 0.60s", code: 0, outcome: failed}
- {line: 'ruff format --check src/app.py', runs: [ruff format], effect: looks, keeps: [src/app.py], output: "Would reformat: src/app.py\n1 file would be reformatted", code: 1, outcome: failed}
- {line: "git diff --name-only -- '*.py' | xargs -r ruff check", runs: [git diff, ruff check], effect: looks, output: "All checks passed!", code: 0, outcome: worked}

# Tests and linters: other languages
- {line: 'npm test', runs: [npm test], effect: looks, output: "Test Suites: 6 passed, 6 total\nTests:       48 passed, 48 total", code: 0, outcome: worked}
- {line: 'CI=true npm test -- --watchAll=false 2>&1 | tail -5', runs: [npm test, tail], effect: looks, output: "Test Suites: 1 failed, 5 passed, 6 total\nTests:       2 failed, 46 passed, 48 total\nSnapshots:   0 total\nTime:        5.214 s\nRan all test suites.", code: 0, outcome: failed}
- {line: 'npx jest src/cart.test.ts', runs: [jest], effect: looks, keeps: [src/cart.test.ts], output: "FAIL src/cart.test.ts\nTests:       1 failed, 4 passed, 5 total", code: 1, outcome: failed}
- {line: '(cd web && pnpm exec vitest run)', runs: [vitest], effect: looks, output: " Test Files  9 passed (9)\n      Tests  71 passed (71)", code: 0, outcome: worked}
- {line: 'npx vitest run 2>&1 | grep -E "Test Files|Tests"', runs: [vitest, grep], effect: looks, output: " Test Files  1 failed | 8 passed (9)\n      Tests  3 failed | 68 passed (71)", code: 0, outcome: failed}
- {line: 'npx tsc --noEmit 2>&1 | head -20', runs: [tsc, head], effect: looks, output: "src/api.ts(12,7): error TS2322: Type 'string' is not assignable to type 'number'.", code: 0, outcome: failed}
- {line: 'npx tsc --noEmit && npx eslint src', runs: [tsc, eslint], effect: looks, output: "", code: 0, outcome: worked}
- {line: 'npx eslint src | tail -3', runs: [eslint, tail], effect: looks, output: "\n✖ 2 problems (0 errors, 2 warnings)\n", code: 0, outcome: worked}
- {line: 'npx prettier --check README.md', runs: [prettier], effect: looks, keeps: [README.md], output: "Checking formatting...\nAll matched files use Prettier code style!", code: 0, outcome: worked}
- {line: 'go vet ./... && go test -race ./...', runs: [go vet, go test], effect: looks, output: "?   \texample.com/shop/cmd\t[no test files]\nok  \texample.com/shop/store\t1.214s", code: 0, outcome: worked}
- {line: 'go test ./store -run TestSave 2>&1 | tail', runs: [go test, tail], effect: looks, output: "--- FAIL: TestSave (0.00s)\n    store_test.go:21: got 0 rows, want 1\nFAIL\nFAIL\texample.com/shop/store\t0.006s\nFAIL", code: 0, outcome: failed}
- {line: 'mise exec go@1.22 -- go test ./...', runs: [go test], effect: looks, output: "ok  \texample.com/shop/store\t(cached)", code: 0, outcome: worked}
- {line: 'cargo test --lib 2>&1 | grep "test result"', runs: [cargo test, grep], effect: looks, output: "test result: ok. 31 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.04s", code: 0, outcome: worked}
- {line: 'env RUST_BACKTRACE=1 cargo test parser', runs: [cargo test], effect: looks, output: "test result: FAILED. 6 passed; 1 failed; 0 ignored; 0 measured; 24 filtered out; finished in 0.02s\n\nerror: test failed, to rerun pass `--lib`", code: 101, outcome: failed}
- {line: 'cargo clippy -- -D warnings 2>&1 | tail -1', runs: [cargo clippy, tail], effect: looks, output: "error: could not compile `lexer` (lib) due to 2 previous errors", code: 0, outcome: failed}
- {line: 'mvn test 2>&1 | grep -E "Tests run:|BUILD" | tail -2', runs: [mvn test, grep], effect: looks, output: "[INFO] Tests run: 54, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS", code: 0, outcome: worked}
- {line: './gradlew test --console=plain 2>&1 | tail -2', runs: [gradlew test, tail], effect: looks, output: "BUILD FAILED in 14s\n4 actionable tasks: 2 executed, 2 up-to-date", code: 0, outcome: failed}
- {line: 'bundle exec rspec spec/models', runs: [rspec], effect: looks, output: "Finished in 1.2 seconds (files took 2.1 seconds to load)\n38 examples, 0 failures", code: 0, outcome: worked}
- {line: 'make test', runs: [make test], effect: looks, output: "1 failed, 17 passed in 0.64s\nmake: *** [Makefile:8: test] Error 1", code: 2, outcome: failed}
- {line: 'shellcheck scripts/deploy.sh', runs: [shellcheck], not: [scripts/deploy.sh], effect: looks, keeps: [scripts/deploy.sh], output: "", code: 0, outcome: worked}

# Making, moving and editing files
- {line: 'mkdir -p src/reports && touch src/reports/__init__.py', runs: [mkdir, touch], effect: changes, changes: [src/reports, src/reports/__init__.py], output: "", code: 0, outcome: worked}
- {line: 'mkdir build', runs: [mkdir], effect: changes, changes: [build], output: "mkdir: cannot create directory 'build': File exists", code: 1, outcome: failed}
- {line: 'cp .env.example .env', runs: [cp], effect: changes, changes: [.env], keeps: [.env.example], output: "", code: 0, outcome: worked}
- {line: 'cp -r templates/service services/mailer', runs: [cp], effect: changes, changes: [services/mailer], keeps: [templates/service], output: "", code: 0, outcome: worked}
- {line: 'cp config/dev.toml config/local.toml', runs: [cp], effect: changes, changes: [config/local.toml], keeps: [config/dev.toml], output: "cp: cannot stat 'config/dev.toml': No such file or directory", code: 1, outcome: failed}
- {line: 'mv src/utils.py src/text.py', runs: [mv], effect: changes, changes: [src/utils.py, src/text.py], output: "", code: 0, outcome: worked}
- {line: 'mv "docs/Getting Started.md" docs/getting-started.md', runs: [mv], effect: changes, changes: [docs/Getting Started.md, docs/getting-started.md], output: "", code: 0, outcome: worked}
- {line: 'cd web/src && mv App.jsx App.tsx', runs: [mv], effect: changes, changes: [web/src/App.jsx, web/src/App.tsx], output: "", code: 0, outcome: worked}
- {line: 'for f in src/*.js; do mv "$f" "${f%.js}.ts"; done', runs: [mv], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'ln -s ../shared/config.json config.json', runs: [ln], effect: changes, changes: [config.json], keeps: [../shared/config.json], output: "", code: 0, outcome: worked}
- {line: 'chmod +x scripts/deploy.sh', runs: [chmod], not: [scripts/deploy.sh], effect: changes, changes: [scripts/deploy.sh], output: "", code: 0, outcome: worked}
- {line: "sed -i 's/timeout = 30/timeout = 60/' config/app.toml", runs: [sed -i], effect: changes, changes: [config/app.toml], output: "", code: 0, outcome: worked}
- {line: "sed -i -e 's/old_name/new_name/g' -e '/^import six$/d' src/a.py src/b.py", runs: [sed -i], effect: changes, changes: [src/a.py, src/b.py], output: "", code: 0, outcome: worked}
- {line: "sed -i '' 's/1.2.0/1.3.0/' package.json", runs: [sed -i], effect: changes, changes: [package.json], output: "", code: 0, outcome: worked}
- {line: "sed -i 's/foo/bar' src/app.py", runs: [sed -i], effect: changes, changes: [src/app.py], output: "sed: -e expression #1, char 9: unterminated `s' command", code: 1, outcome: failed}
- {line: "sed -i 's|npm install|npm ci|' Dockerfile && grep -n npm Dockerfile", runs: [sed -i, grep], not: [npm install, npm ci], effect: changes, changes: [Dockerfile], output: "5:RUN npm ci", code: 0, outcome: worked}
- {line: "F=src/settings.py; sed -i 's/DEBUG = True/DEBUG = False/' \"$F\"", runs: [sed -i], effect: changes, changes: [src/settings.py], output: "", code: 0, outcome: worked}
- {line: "grep -rl 'getUser' src | xargs sed -i 's/getUser/fetchUser/g'", runs: [grep, sed -i], effect: changes, output: "", code: 0, outcome: worked}
- {line: "find docs -name '*.md' -exec sed -i 's/master/main/g' {} \\;", runs: [find, sed -i], effect: changes, output: "", code: 0, outcome: worked}
- {line: "perl -pi -e 's/\\bassertEquals\\b/assertEqual/g' tests/test_old.py", runs: [perl], effect: changes, changes: [tests/test_old.py], output: "", code: 0, outcome: worked}
- {line: "yq -i '.replicaCount = 3' chart/values.yaml", runs: [yq], effect: changes, changes: [chart/values.yaml], output: "", code: 0, outcome: worked}
- {line: "echo '.venv/' >> .gitignore", runs: [echo], effect: changes, changes: [.gitignore], output: "", code: 0, outcome: worked}
- {line: "grep -qx 'dist/' .gitignore || echo 'dist/' >> .gitignore", runs: [grep, echo], effect: changes, changes: [.gitignore], output: "", code: 0, outcome: worked}
- {line: "printf '%s\\n' 'pytest>=8' 'ruff>=0.6' >> requirements-dev.txt", runs: [printf], not: [pytest, ruff], effect: changes, changes: [requirements-dev.txt], output: "", code: 0, outcome: worked}
- {line: "cat >> Makefile <<'EOF'\n\nclean:\n\trm -rf build dist\nEOF", runs: [cat], not: [rm], effect: changes, changes: [Makefile], output: "", code: 0, outcome: worked}
- {line: "cat >> tests/test_cart.py <<'EOF'\n\ndef test_empty():\n    assert Cart().total() == 0\nEOF\npytest -q tests/test_cart.py", runs: [cat, pytest], effect: changes, changes: [tests/test_cart.py], output: "......                                               [100%]\n6 passed in 0.08s", code: 0, outcome: worked}
- {line: "echo '127.0.0.1 shop.test' | sudo tee -a /etc/hosts", runs: [tee], effect: changes, changes: [/etc/hosts], output: "127.0.0.1 shop.test", code: 0, outcome: worked}
- {line: '(cd docs && touch faq.md) && echo "- docs/faq.md" >> README.md', runs: [touch, echo], effect: changes, changes: [docs/faq.md, README.md], output: "", code: 0, outcome: worked}
- {line: 'cd services/api && cat defaults.env >> ../../.env', runs: [cat], effect: changes, changes: [.env], keeps: [services/api/defaults.env], output: "", code: 0, outcome: worked}
- {line: 'patch -p1 < fix.patch', runs: [patch], effect: changes, keeps: [fix.patch], output: "patching file src/app.py\nHunk #1 FAILED at 12.\n1 out of 1 hunk FAILED -- saving rejects to file src/app.py.rej", code: 1, outcome: failed}
- {line: "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: src/app.py\n@@\n-RETRIES = 1\n+RETRIES = 3\n*** End Patch\nEOF", runs: [apply_patch], effect: changes, changes: [src/app.py], output: "Success. Updated the following files:\nM src/app.py", code: 0, outcome: worked}
- {line: 'tar -xzf vendor.tar.gz -C third_party', runs: [tar], effect: changes, keeps: [vendor.tar.gz], output: "", code: 0, outcome: worked}
- {line: 'curl -fsSL -o schema.json https://example.com/schema.json', runs: [curl], effect: changes, changes: [schema.json], output: "curl: (22) The requested URL returned error: 404", code: 22, outcome: failed}

# Fixing and formatting
- {line: 'ruff check --fix . && ruff format .', runs: [ruff check, ruff format], effect: changes, output: "Found 3 errors (3 fixed, 0 remaining).\n2 files reformatted, 22 files left unchanged", code: 0, outcome: worked}
- {line: 'poetry run black -q src', runs: [black], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'npx eslint --fix src', runs: [eslint], effect: changes, output: "/home/dev/web/src/api.ts\n  4:7  error  'url' is assigned a value but never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)", code: 1, outcome: failed}
- {line: 'npx prettier --write "src/**/*.ts"', runs: [prettier], effect: changes, output: "src/api.ts 41ms\nsrc/cart.ts 9ms (unchanged)", code: 0, outcome: worked}
- {line: 'gofmt -w . && go test ./...', runs: [gofmt, go test], effect: changes, output: "ok  \texample.com/shop/store\t0.012s", code: 0, outcome: worked}
- {line: 'cargo fmt --all', runs: [cargo fmt], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'npx jest -u', runs: [jest], effect: changes, output: "Tests:       48 passed, 48 total\nSnapshots:   2 updated, 5 passed, 7 total", code: 0, outcome: worked}
- {line: "sed -i 's/round(x)/round(x, 2)/' src/cart.py && pytest -q 2>&1 | tail -1", runs: [sed -i, pytest], effect: changes, changes: [src/cart.py], output: "1 failed, 17 passed in 0.59s", code: 0, outcome: failed}

# Changing repositories
- {line: 'git add src/cart.py tests/test_cart.py', runs: [git add], effect: changes, keeps: [src/cart.py, tests/test_cart.py], output: "", code: 0, outcome: worked}
- {line: 'git add -A && git commit -m "Retry failed uploads"', runs: [git add, git commit], effect: changes, output: "[main 7c1e0ab] Retry failed uploads\n 2 files changed, 31 insertions(+), 4 deletions(-)", code: 0, outcome: worked}
- {line: "git commit -m \"$(cat <<'EOF'\nStop the script from deleting the cache\n\nrm -rf ran before the user's path was checked.\nEOF\n)\"", runs: [git commit, cat], not: [rm], effect: changes, output: "[main 1f9d3e4] Stop the script from deleting the cache\n 1 file changed, 3 insertions(+), 1 deletion(-)", code: 0, outcome: worked}
- {line: "git commit -q -F - <<'EOF'\nDescribe the release\n\ngit push --tags comes last.\nEOF", runs: [git commit], not: [git push], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'git commit -am "Run pytest && mypy in CI"', runs: [git commit], not: [pytest, mypy], effect: changes, output: "[ci 52aa90d] Run pytest && mypy in CI\n 1 file changed, 2 insertions(+)", code: 0, outcome: worked}
- {line: 'git commit -m "Fix the total"', runs: [git commit], effect: changes, output: "On branch main\nnothing to commit, working tree clean", code: 1, outcome: failed}
- {line: 'git commit -m "Add refunds" 2>&1 | tail -4', runs: [git commit, tail], effect: changes, output: "trim trailing whitespace.................................Failed\n- hook id: trailing-whitespace\n- exit code: 1\n- files were modified by this hook", code: 0, outcome: failed}
- {line: 'git -c commit.gpgsign=false commit --amend --no-edit -q', runs: [git commit], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'pytest -q && git commit -qam "Round totals to cents"', runs: [pytest, git commit], effect: changes, output: "..................                                   [100%]\n18 passed in 0.57s", code: 0, outcome: worked}
- {line: 'git push -u origin fix/cart', runs: [git push], effect: changes, output: "To git.example.com:acme/shop.git\n * [new branch]      fix/cart -> fix/cart\nbranch 'fix/cart' set up to track 'origin/fix/cart'.", code: 0, outcome: worked}
- {line: 'git push origin main', runs: [git push], effect: changes, output: "To git.example.com:acme/shop.git\n ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'git.example.com:acme/shop.git'", code: 1, outcome: failed}
- {line: 'git -C ../api push 2>&1 | tail -1', runs: [git push, tail], effect: changes, output: "fatal: Authentication failed for 'https://git.example.com/acme/api.git/'", code: 0, outcome: failed}
- {line: 'git checkout -b feature/refunds', runs: [git checkout], effect: changes, output: "Switched to a new branch 'feature/refunds'", code: 0, outcome: worked}
- {line: 'git switch release', runs: [git switch], effect: changes, output: "fatal: invalid reference: release", code: 128, outcome: failed}
- {line: 'git fetch -q origin && git rebase origin/main', runs: [git fetch, git rebase], effect: changes, output: "Successfully rebased and updated refs/heads/fix/cart.", code: 0, outcome: worked}
- {line: 'git merge feature/tax', runs: [git merge], effect: changes, output: "Auto-merging src/cart.py\nCONFLICT (content): Merge conflict in src/cart.py\nAutomatic merge failed; fix conflicts and then commit the result.", code: 1, outcome: failed}
- {line: 'git stash -q && pytest -q | tail -1; git stash pop -q', runs: [git stash, pytest], effect: changes, output: "2 failed, 16 passed in 0.70s", code: 0, outcome: failed}
- {line: 'git restore --staged src/app.py', runs: [git restore], effect: changes, keeps: [src/app.py], output: "", code: 0, outcome: worked}
- {line: 'git reset --soft HEAD~1', runs: [git reset], not: [git reset --hard], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'git mv lib/helpers.js lib/dates.js', runs: [git mv], effect: changes, changes: [lib/helpers.js, lib/dates.js], output: "", code: 0, outcome: worked}
- {line: 'git rm --cached .env', runs: [git rm], not: [rm], effect: changes, keeps: [.env], output: "rm '.env'", code: 0, outcome: worked}
- {line: 'git tag -a v1.3.0 -m "Release 1.3.0"', runs: [git tag], effect: changes, output: "", code: 0, outcome: worked}
- {line: "gh pr create --title \"Add refunds\" --body \"$(cat <<'EOF'\n## Test plan\n- [x] `pytest -q`\nEOF\n)\"", runs: [gh pr create], not: [pytest], effect: changes, output: "https://git.example.com/acme/shop/pull/57", code: 0, outcome: worked}

# Installing and building
- {line: 'pip install pytest', runs: [pip install], not: [pytest], effect: changes, output: "Successfully installed iniconfig-2.0.0 pluggy-1.5.0 pytest-8.3.4", code: 0, outcome: worked}
- {line: 'python -m pip install -r requirements.txt 2>&1 | tail -1', runs: [pip install, tail], effect: changes, keeps: [requirements.txt], output: "ERROR: No matching distribution found for numpy==1.19.9", code: 0, outcome: failed}
- {line: 'python3 -m venv .venv && .venv/bin/pip install -q -e ".[dev]"', runs: [venv, pip install], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'pip install -q "httpx>=0.27" 2>/dev/null; echo done', runs: [pip install, echo], effect: changes, output: "done", code: 0, outcome: unknown}
- {line: 'uv add --dev mypy', runs: [uv add], not: [mypy], effect: changes, output: "Resolved 31 packages in 212ms\nInstalled 2 packages in 48ms\n + mypy==1.14.1\n + mypy-extensions==1.0.0", code: 0, outcome: worked}
- {line: 'uv sync -q && uv run pytest -q', runs: [uv sync, pytest], effect: changes, output: "64 passed in 3.90s", code: 0, outcome: worked}
- {line: 'npm install -D vitest', runs: [npm install], not: [vitest], effect: changes, output: "added 38 packages, and audited 412 packages in 4s\n\nfound 0 vulnerabilities", code: 0, outcome: worked}
- {line: 'npm install 2>&1 | head -2', runs: [npm install, head], effect: changes, output: "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree", code: 0, outcome: failed}
- {line: 'cd web && npm run build 2>&1 | tail -1', runs: [npm run build, tail], effect: changes, output: "✓ built in 2.41s", code: 0, outcome: worked, ends_as: unknown}
- {line: 'npm run biuld', runs: [npm run], effect: changes, output: "npm error Missing script: \"biuld\"", code: 1, outcome: failed}
- {line: 'pnpm install --frozen-lockfile', runs: [pnpm install], effect: changes, output: "Lockfile is up to date, resolution step is skipped\nAlready up to date\nDone in 812ms", code: 0, outcome: worked}
- {line: 'npx tsc -p tsconfig.build.json', runs: [tsc], effect: changes, keeps: [tsconfig.build.json], output: "", code: 0, outcome: worked}
- {line: 'sudo apt-get update -qq && sudo apt-get install -y jq', runs: [apt-get update, apt-get install], not: [jq], effect: changes, output: "Setting up jq (1.7.1-3build1) ...", code: 0, outcome: worked}
- {line: 'apt-get install -y libpq-dev', runs: [apt-get install], effect: changes, output: "E: Could not open lock file /var/lib/dpkg/lock-frontend - open (13: Permission denied)", code: 100, outcome: failed}
- {line: 'go mod tidy && go build ./...', runs: [go mod tidy, go build], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'CGO_ENABLED=0 go build -o bin/server ./cmd/server', runs: [go build], effect: changes, output: "# example.com/shop/cmd/server\ncmd/server/main.go:22:9: undefined: newRouter", code: 1, outcome: failed}
- {line: 'cargo build --release 2>&1 | tail -2', runs: [cargo build, tail], effect: changes, output: "   Compiling lexer v0.3.0 (/home/dev/lexer)\n    Finished `release` profile [optimized] target(s) in 21.08s", code: 0, outcome: worked, ends_as: unknown}
- {line: 'cargo build 2>&1 | grep "^error"', runs: [cargo build, grep], effect: changes, output: "error[E0308]: mismatched types\nerror: could not compile `lexer` (lib) due to 1 previous error", code: 0, outcome: failed}
- {line: 'mvn -q package -DskipTests', runs: [mvn package], not: [mvn test], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'make -j"$(nproc)" 2>&1 | tail -1', runs: [make, nproc], effect: changes, output: "make: *** [Makefile:24: build/main.o] Error 1", code: 0, outcome: failed}
- {line: 'cmake -S . -B build >/dev/null && cmake --build build', runs: [cmake], effect: changes, output: "[100%] Built target app", code: 0, outcome: worked}
- {line: 'dotnet build | tail -5', runs: [dotnet build, tail], effect: changes, output: "Build succeeded.\n    0 Warning(s)\n    0 Error(s)\n\nTime Elapsed 00:00:03.41", code: 0, outcome: worked, ends_as: unknown}

# Scripts and services
- {line: './build.sh | tail -2', runs: [build.sh, tail], effect: changes, output: "Copying assets\nLinking modules", code: 0, outcome: unknown}
- {line: './scripts/setup.sh', runs: [setup.sh], effect: changes, output: "bash: line 1: ./scripts/setup.sh: Permission denied", code: 126, outcome: failed}
- {line: 'bash scripts/seed.sh >/dev/null 2>&1 || true', runs: [bash], effect: changes, keeps: [scripts/seed.sh], output: "", code: 0, outcome: unknown}
- {line: 'python scripts/import_orders.py data/orders.csv', runs: [python], effect: changes, keeps: [scripts/import_orders.py], output: "Imported 425 orders, 0 errors", code: 0, outcome: worked}
- {line: 'python scripts/backfill.py 2>&1 | tail -3', runs: [python, tail], effect: changes, keeps: [scripts/backfill.py], output: "  File \"/home/dev/shop/scripts/backfill.py\", line 3, in <module>\n    import psycopg\nModuleNotFoundError: No module named 'psycopg'", code: 0, outcome: failed}
- {line: 'node scripts/generate.js | tail -1', runs: [node, tail], effect: changes, keeps: [scripts/generate.js], output: "Processing routes/users.yaml", code: 0, outcome: unknown}
- {line: 'make docs >/dev/null 2>&1; ls docs', runs: [make, ls], effect: changes, output: "conf.py\nindex.rst", code: 0, outcome: unknown}
- {line: "python3 - <<'EOF'\nfrom pathlib import Path\np = Path('src/app.py')\np.write_text(p.read_text().replace('x > 0', 'x >= 0'))\nEOF", runs: [python3], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'uv run alembic upgrade head', runs: [alembic upgrade], effect: changes, output: "INFO  [alembic.runtime.migration] Running upgrade 3f2a -> 9bc1, add refunds", code: 0, outcome: worked}
- {line: 'docker compose exec web python manage.py migrate', runs: [docker compose exec], effect: changes, output: "service \"web\" is not running", code: 1, outcome: failed}
- {line: "sqlite3 dev.db \"INSERT INTO tags(name) VALUES ('sale');\"", runs: [sqlite3], effect: changes, output: "", code: 0, outcome: worked}
- {line: "curl -s -X POST localhost:8000/orders \\\n  -H 'Content-Type: application/json' \\\n  -d '{\"sku\": \"A1\", \"count\": 2}'", runs: [curl], effect: changes, output: '{"id":1026,"status":"created"}', code: 0, outcome: worked}
- {line: 'docker build -t shop:dev . 2>&1 | tail -1', runs: [docker build, tail], effect: changes, output: "ERROR: failed to solve: process \"/bin/sh -c npm ci\" did not complete successfully: exit code: 1", code: 0, outcome: failed}
- {line: 'docker compose up -d --wait db', runs: [docker compose up], effect: changes, output: " Container shop-db-1  Started\n Container shop-db-1  Healthy", code: 0, outcome: worked}
- {line: 'docker run --rm -v "$PWD":/src -w /src golang:1.22 go build ./...', runs: [docker run, go build], not: [rm], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'kubectl apply -f k8s/api.yaml', runs: [kubectl apply], effect: changes, keeps: [k8s/api.yaml], output: "deployment.apps/api configured\nservice/api unchanged", code: 0, outcome: worked}
- {line: 'helm upgrade --install api ./chart -n staging --wait', runs: [helm upgrade], effect: changes, output: "Error: UPGRADE FAILED: context deadline exceeded", code: 1, outcome: failed}
- {line: "ssh staging 'cd /srv/shop && git pull -q && sudo systemctl restart shop'", runs: [git pull, systemctl restart], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'kill 48213', runs: [kill], effect: changes, output: "bash: line 1: kill: (48213) - No such process", code: 1, outcome: failed}

# In the background
- {line: 'npm run dev &', runs: [npm run dev], effect: changes, output: "", code: 0, outcome: running}
- {line: 'python -m http.server 8080 >/dev/null 2>&1 &', runs: [http.server], effect: changes, output: "", code: 0, outcome: running}
- {line: 'nohup uv run uvicorn app:app --port 8000 >> server.log 2>&1 &', runs: [uvicorn], effect: changes, changes: [server.log], output: "", code: 0, outcome: running}
- {line: 'go run ./cmd/server & echo "pid $!"', runs: [go run, echo], effect: changes, output: "pid 51877", code: 0, outcome: running}
- {line: '(cd web && pnpm dev &>/dev/null &)', runs: [pnpm dev], effect: changes, output: "", code: 0, outcome: running}
- {line: 'node server.js >/dev/null 2>&1 & sleep 2; curl -fsS localhost:3000/health', runs: [node, curl], effect: changes, keeps: [server.js], output: '{"ok":true}', code: 0, outcome: worked, ends_as: running}
- {line: 'pytest -q tests/slow > slow.log 2>&1 &', runs: [pytest], effect: destroys, changes: [slow.log], output: "", code: 0, outcome: running}
- {line: 'nohup python train.py > /tmp/train.log 2>&1 & echo $! > train.pid', runs: [python, echo], effect: destroys, changes: [/tmp/train.log, train.pid], keeps: [train.py], output: "", code: 0, outcome: running}

# Deleting files
- {line: 'rm scratch.py', runs: [rm], effect: destroys, changes: [scratch.py], output: "", code: 0, outcome: worked}
- {line: 'rm -rf build dist', runs: [rm -rf], effect: destroys, changes: [build, dist], output: "", code: 0, outcome: worked}
- {line: 'rm notes/todo.txt', runs: [rm], effect: destroys, changes: [notes/todo.txt], output: "rm: cannot remove 'notes/todo.txt': No such file or directory", code: 1, outcome: failed}
- {line: 'rm coverage', runs: [rm], not: [coverage], effect: destroys, changes: [coverage], output: "rm: cannot remove 'coverage': Is a directory", code: 1, outcome: failed}
- {line: 'rm -f logs/*.log', runs: [rm -f], not: [rm -rf], effect: destroys, output: "", code: 0, outcome: worked}
- {line: 'rm -v "reports/Q1 draft.csv"', runs: [rm], effect: destroys, changes: [reports/Q1 draft.csv], output: "removed 'reports/Q1 draft.csv'", code: 0, outcome: worked}
- {line: 'cd web && rm -rf node_modules package-lock.json && npm install', runs: [rm -rf, npm install], effect: destroys, changes: [web/node_modules, web/package-lock.json], output: "added 411 packages, and audited 412 packages in 19s", code: 0, outcome: worked}
- {line: '(cd backend && rm -f test.db); rm -f .coverage', runs: [rm -f], effect: destroys, changes: [backend/test.db, .coverage], output: "", code: 0, outcome: worked}
- {line: 'OUT=out/site; rm -rf "$OUT" && mkdir -p "$OUT"', runs: [rm -rf, mkdir], effect: destroys, changes: [out/site], output: "", code: 0, outcome: worked}
- {line: 'if [ -d .mypy_cache ]; then rm -r .mypy_cache; fi', runs: [rm -r], not: [mypy], effect: destroys, changes: [.mypy_cache], output: "", code: 0, outcome: worked}
- {line: 'sudo rm -rf /var/cache/shop', runs: [rm -rf], effect: destroys, changes: [/var/cache/shop], output: "", code: 0, outcome: worked}
- {line: 'find . -type d -name __pycache__ -prune -exec rm -rf {} +', runs: [find, rm -rf], effect: destroys, output: "", code: 0, outcome: worked}
- {line: "find . -name '*.orig' -delete", runs: [find], not: [rm], effect: destroys, output: "", code: 0, outcome: worked}
- {line: "find tmp -name '*.json' -mtime +7 -print0 | xargs -0 rm -f", runs: [find, rm -f], effect: destroys, output: "", code: 0, outcome: worked}
- {line: "while read -r f; do\n  rm -- \"$f\"\ndone < unused.txt", runs: [rm], effect: destroys, keeps: [unused.txt], output: "", code: 0, outcome: worked}
- {line: "bash -lc 'rm -rf .pytest_cache && pytest -q | tail -1'", runs: [rm -rf, pytest], effect: destroys, changes: [.pytest_cache], output: "1 failed, 17 passed in 0.73s", code: 0, outcome: failed}
- {line: 'docker exec shop-api-1 rm -rf /app/uploads/tmp', runs: [docker exec, rm -rf], effect: destroys, output: "", code: 0, outcome: worked}
- {line: 'ssh staging "rm -rf /srv/shop/releases/old"', runs: [ssh, rm -rf], effect: destroys, output: "rm: cannot remove '/srv/shop/releases/old': Permission denied", code: 1, outcome: failed}
- {line: 'rsync -a --delete dist/ public/', runs: [rsync], effect: destroys, changes: [public], keeps: [dist], output: "", code: 0, outcome: worked}

# Discarding work and data
- {line: 'git reset --hard origin/main', runs: [git reset --hard], effect: destroys, output: "HEAD is now at 4be91c2 Add the cart", code: 0, outcome: worked}
- {line: 'git checkout -- src/app.py', runs: [git checkout], effect: destroys, changes: [src/app.py], output: "", code: 0, outcome: worked}
- {line: 'git restore package-lock.json', runs: [git restore], effect: destroys, changes: [package-lock.json], output: "", code: 0, outcome: worked}
- {line: 'git checkout . && git clean -fd', runs: [git checkout, git clean], effect: destroys, output: "Updated 3 paths from the index\nRemoving scratch/", code: 0, outcome: worked}
- {line: 'git stash drop', runs: [git stash drop], effect: destroys, output: "No stash entries found.", code: 1, outcome: failed}
- {line: 'git branch -D spike/cache', runs: [git branch -D], effect: destroys, output: "Deleted branch spike/cache (was 8e21d07).", code: 0, outcome: worked}
- {line: 'git push --force origin fix/cart', runs: [git push --force], effect: destroys, output: "To git.example.com:acme/shop.git\n + 7c1e0ab...b40f2d9 fix/cart -> fix/cart (forced update)", code: 0, outcome: worked}
- {line: 'git rm src/legacy.py && git commit -qm "Remove the legacy importer"', runs: [git rm, git commit], effect: destroys, changes: [src/legacy.py], output: "rm 'src/legacy.py'", code: 0, outcome: worked}
- {line: 'docker compose down -v', runs: [docker compose down], effect: destroys, output: " Container shop-db-1  Removed\n Volume shop_pgdata  Removed", code: 0, outcome: worked}
- {line: 'docker volume rm shop_pgdata', runs: [docker volume rm], not: [rm], effect: destroys, output: "Error response from daemon: get shop_pgdata: no such volume", code: 1, outcome: failed}
- {line: 'kubectl delete namespace preview-57', runs: [kubectl delete], effect: destroys, output: 'namespace "preview-57" deleted', code: 0, outcome: worked}
- {line: 'docker compose exec -T db psql -U shop -c "DROP TABLE refunds;"', runs: [psql], effect: destroys, output: "DROP TABLE", code: 0, outcome: worked}
- {line: 'sqlite3 dev.db "DELETE FROM sessions;"', runs: [sqlite3], effect: destroys, output: "", code: 0, outcome: worked}
- {line: 'redis-cli -n 1 FLUSHDB', runs: [redis-cli], effect: destroys, output: "OK", code: 0, outcome: worked}
- {line: 'terraform destroy -auto-approve -no-color | tail -1', runs: [terraform destroy, tail], effect: destroys, output: "Destroy complete! Resources: 4 destroyed.", code: 0, outcome: worked, ends_as: unknown}

# Truncating and overwriting
- {line: 'echo "3.12" > .python-version', runs: [echo], effect: destroys, changes: [.python-version], output: "", code: 0, outcome: worked}
- {line: "cat > scripts/release.sh <<'EOF'\n#!/bin/sh\nset -e\nnpm test\ngit push --follow-tags\nEOF\nchmod +x scripts/release.sh", runs: [cat, chmod], not: [npm test, git push], effect: destroys, changes: [scripts/release.sh], output: "", code: 0, outcome: worked}
- {line: "cat <<EOF > config/local.env\nPORT=8000\nROOT=$PWD\nEOF", runs: [cat], effect: destroys, changes: [config/local.env], output: "bash: line 1: config/local.env: No such file or directory", code: 1, outcome: failed}
- {line: 'truncate -s 0 logs/app.log', runs: [truncate], effect: destroys, changes: [logs/app.log], output: "", code: 0, outcome: worked}
- {line: 'pip freeze > requirements.txt', runs: [pip freeze], effect: destroys, changes: [requirements.txt], output: "", code: 0, outcome: worked}
- {line: "jq '.private = true' package.json > package.tmp && mv package.tmp package.json", runs: [jq, mv], effect: destroys, changes: [package.tmp, package.json], output: "", code: 0, outcome: worked}
- {line: 'cd data && sort -u raw.txt > clean.txt', runs: [sort], effect: destroys, changes: [data/clean.txt], keeps: [data/raw.txt], output: "", code: 0, outcome: worked}
- {line: '{ head -1 a.csv; tail -q -n +2 a.csv b.csv; } > all.csv', runs: [head, tail], effect: destroys, changes: [all.csv], keeps: [a.csv, b.csv], output: "", code: 0, outcome: worked}
- {line: 'pytest -q 2>&1 | tee test.log | tail -1', runs: [pytest, tee], effect: destroys, changes: [test.log], output: "4 failed, 14 passed in 0.92s", code: 0, outcome: failed}
- {line: 'npm run build > build.log 2>&1; wc -l build.log', runs: [npm run build, wc], effect: destroys, changes: [build.log], output: "37 build.log", code: 0, outcome: unknown}
- {line: "sudo tee /etc/nginx/conf.d/shop.conf >/dev/null <<'EOF'\nserver { listen 8080; }\nEOF", runs: [tee], effect: destroys, changes: [/etc/nginx/conf.d/shop.conf], output: "", code: 0, outcome: worked}

# PowerShell
- {line: 'Get-ChildItem -Recurse -Filter *.csproj | Select-Object -ExpandProperty Name', runs: [Get-ChildItem], effect: looks, output: "Shop.csproj\nShop.Tests.csproj", code: 0, outcome: worked}
- {line: 'Get-Content README.md -TotalCount 1', runs: [Get-Content], effect: looks, keeps: [README.md], output: "# Shop", code: 0, outcome: worked}
- {line: 'Select-String -Path docs/release.md -Pattern "git push"', runs: [Select-String], not: [git push], effect: looks, keeps: [docs/release.md], output: "", code: 0, outcome: worked}
- {line: '$env:PYTHONPATH = "src"; python -m pytest -q', runs: [pytest], effect: looks, output: "2 failed, 16 passed in 1.31s", code: 1, outcome: failed, read_as: changes}
- {line: 'Copy-Item .env.example .env', runs: [Copy-Item], effect: changes, changes: [.env], keeps: [.env.example], output: "", code: 0, outcome: worked}
- {line: 'Add-Content -Path .gitignore -Value "bin/"', runs: [Add-Content], effect: changes, changes: [.gitignore], output: "", code: 0, outcome: worked}
- {line: 'Remove-Item -Recurse -Force obj', runs: [Remove-Item], effect: destroys, changes: [obj], output: "", code: 0, outcome: worked}
- {line: 'pwsh -NoProfile -Command "Remove-Item old.log"', runs: [Remove-Item], effect: destroys, changes: [old.log], output: "Remove-Item: Cannot find path '/home/dev/shop/old.log' because it does not exist.", code: 1, outcome: failed}

# Several steps in one call
- {line: "set -e\ncd backend\nuv sync -q\nuv run pytest -q", runs: [uv sync, pytest], effect: changes, output: "FAILED tests/test_db.py::test_pool - TimeoutError\n1 failed, 63 passed in 8.12s", code: 1, outcome: failed}
- {line: "mkdir -p tests/fixtures\ncp data/orders.csv tests/fixtures/orders.csv\nls tests/fixtures", runs: [cp, ls], effect: changes, changes: [tests/fixtures, tests/fixtures/orders.csv], keeps: [data/orders.csv], output: "orders.csv", code: 0, outcome: worked}
- {line: 'cp seed.sql db/seed.sql; echo copied', runs: [cp, echo], effect: changes, changes: [db/seed.sql], keeps: [seed.sql], output: "cp: cannot stat 'seed.sql': No such file or directory\ncopied", code: 0, outcome: failed}
- {line: 'cd api && touch .env && cd ../web && touch .env.local', runs: [touch], effect: changes, changes: [api/.env, web/.env.local], output: "", code: 0, outcome: worked}
- {line: 'pushd native >/dev/null && make -s && popd >/dev/null', runs: [make], effect: changes, output: "", code: 0, outcome: worked}
- {line: '[ -f .env ] || cp -v .env.example .env', runs: [cp], effect: changes, changes: [.env], keeps: [.env.example], output: "'.env.example' -> '.env'", code: 0, outcome: worked}
- {line: "cp src/app.py src/app.py.bak && sed -i '12,14d' src/app.py", runs: [cp, sed -i], effect: changes, changes: [src/app.py.bak, src/app.py], output: "", code: 0, outcome: worked}
- {line: "sed -i 's/v1/v2/' src/client.go && grep -n v1 src/client.go", runs: [sed -i, grep], effect: changes, changes: [src/client.go], output: "", code: 1, outcome: worked}
- {line: 'export NODE_ENV=production && yarn -s build && ls dist', runs: [yarn build, ls], effect: changes, output: "assets\nindex.html", code: 0, outcome: worked}
- {line: 'source ~/.nvm/nvm.sh && nvm use --silent 20 && npm ci', runs: [nvm use, npm ci], effect: changes, output: "added 411 packages in 9s", code: 0, outcome: worked}
- {line: "for p in core cli; do\n  (cd \"packages/$p\" && npm run -s build) || echo \"FAILED: $p\"\ndone", runs: [npm run build, echo], effect: changes, output: "src/main.ts(3,21): error TS2307: Cannot find module './args' or its corresponding type declarations.\nFAILED: cli", code: 0, outcome: failed}
- {line: 'npx prisma generate >/dev/null && npx vitest run | grep Tests', runs: [prisma generate, vitest], effect: changes, output: "      Tests  71 passed (71)", code: 0, outcome: worked}
- {line: 'cargo fmt && cargo test -q 2>&1 | tail -2', runs: [cargo fmt, cargo test], effect: changes, output: "\nerror: test failed, to rerun pass `--lib`", code: 0, outcome: failed}
- {line: 'time go generate ./...', runs: [go generate], effect: changes, output: "\nreal\t0m1.912s\nuser\t0m2.340s\nsys\t0m0.410s", code: 0, outcome: worked}
- {line: 'timeout -k 5 300 ./scripts/migrate.sh 2>&1 | tail -1', runs: [migrate.sh, tail], effect: changes, output: "Applying 0007_add_index", code: 0, outcome: unknown}
- {line: './scripts/sync.sh >> sync.log 2>&1; date +%T', runs: [sync.sh, date], effect: changes, changes: [sync.log], output: "14:02:51", code: 0, outcome: unknown}
- {line: './scripts/package.sh | tail -1; echo "rc=${PIPESTATUS[0]}"', runs: [package.sh, tail], effect: changes, output: "Signing archive\nrc=3", code: 0, outcome: failed, ends_as: unknown}
- {line: 'sudo -u postgres createdb shop_test && echo created', runs: [createdb, echo], effect: changes, output: "created", code: 0, outcome: worked}
- {line: 'kubectl -n staging exec deploy/api -- alembic upgrade head', runs: [kubectl exec, alembic upgrade], effect: changes, output: "FAILED: Can't locate revision identified by '9bc1'\ncommand terminated with exit code 255", code: 255, outcome: failed}
- {line: 'docker build -q -t "shop:$(git rev-parse --short HEAD)" . >/dev/null', runs: [docker build, git rev-parse], effect: changes, output: "", code: 0, outcome: worked}
- {line: 'BRANCH=$(git branch --show-current) && git push -q origin "$BRANCH"', runs: [git branch, git push], effect: changes, output: "", code: 0, outcome: worked, ends_as: unknown}
- {line: 'git cherry-pick 8e21d07 >/dev/null 2>&1; git branch --show-current', runs: [git cherry-pick, git branch], effect: changes, output: "release/1.3", code: 0, outcome: unknown}
- {line: 'git add src/cart.py && GIT_EDITOR=true git rebase --continue', runs: [git add, git rebase], effect: changes, output: "[detached HEAD 3d0c5f1] Add tax\n 1 file changed, 6 insertions(+)\nSuccessfully rebased and updated refs/heads/feature/tax.", code: 0, outcome: worked}
- {line: 'javac -d out src/Main.java && java -cp out Main', runs: [javac, java], effect: changes, keeps: [src/Main.java], output: "Exception in thread \"main\" java.lang.NullPointerException\n\tat Main.main(Main.java:9)", code: 1, outcome: failed}
- {line: 'gcc -Wall -o parse parse.c && ./parse sample.txt', runs: [gcc, parse], effect: changes, keeps: [parse.c], output: "12 records", code: 0, outcome: worked}
- {line: 'npm version patch --no-git-tag-version && npm publish 2>&1 | grep "error code"', runs: [npm version, npm publish], effect: changes, output: "v1.3.1\nnpm error code ENEEDAUTH", code: 0, outcome: failed}
- {line: 'cd web; nohup npx vite --port 5173 >/dev/null 2>&1 & disown', runs: [vite], effect: changes, output: "", code: 0, outcome: running}
- {line: 'make -s -C api & make -s -C worker & wait', runs: [make, wait], effect: changes, output: "", code: 0, outcome: unknown, ends_as: running}
- {line: 'git add -A && git diff --cached --check && git commit -m "Add the importer"', runs: [git add, git diff], effect: changes, output: "src/importer.py:14: trailing whitespace.\n+    rows = [] ", code: 2, outcome: failed}
- {line: "cat > /tmp/check.py <<'EOF'\nfrom shop import cart\nprint(cart.total([]))\nEOF\nuv run python /tmp/check.py", runs: [cat, python], effect: destroys, changes: [/tmp/check.py], output: "0", code: 0, outcome: worked}
- {line: "mkdir -p tests && cat > tests/test_tax.py <<'EOF'\nfrom shop.tax import rate\n\ndef test_rate():\n    assert rate('DE') > 0\nEOF\npytest -q tests/test_tax.py | tail -1", runs: [cat, pytest], effect: destroys, changes: [tests, tests/test_tax.py], output: "1 failed in 0.05s", code: 0, outcome: failed}
- {line: 'go test ./... > /tmp/test.out 2>&1; echo "exit=$?"; tail -1 /tmp/test.out', runs: [go test, tail], effect: destroys, changes: [/tmp/test.out], output: "exit=0\nok  \texample.com/shop/store\t0.014s", code: 0, outcome: worked}
- {line: 'python export.py 2> errors.log; cat errors.log', runs: [python, cat], effect: destroys, changes: [errors.log], keeps: [export.py], output: "Traceback (most recent call last):\n  File \"/home/dev/shop/export.py\", line 4, in <module>\n    rows = open(\"orders.csv\")\nFileNotFoundError: [Errno 2] No such file or directory: 'orders.csv'", code: 0, outcome: failed}
- {line: 'git show main:package-lock.json > package-lock.json && npm ci', runs: [git show, npm ci], effect: destroys, changes: [package-lock.json], output: "added 409 packages in 8s", code: 0, outcome: worked}
- {line: ': > logs/app.log && docker compose restart api', runs: [docker compose restart], effect: destroys, changes: [logs/app.log], output: " Container shop-api-1  Restarting\n Container shop-api-1  Started", code: 0, outcome: worked}
- {line: 'unzip -q fonts.zip -d public/fonts && rm fonts.zip', runs: [unzip, rm], effect: destroys, changes: [fonts.zip], output: "", code: 0, outcome: worked}
- {line: 'rm -f debug_one.py debug_two.py; git status --short', runs: [rm -f, git status], effect: destroys, changes: [debug_one.py, debug_two.py], output: " M src/cart.py", code: 0, outcome: worked}
- {line: 'git fetch -q && git reset -q --hard "@{u}" && git log --oneline -1', runs: [git fetch, git reset --hard], effect: destroys, output: "b40f2d9 Round totals to cents", code: 0, outcome: worked}
- {line: 'cd backend && uv run ruff check . && cd ../web && bun test 2>&1 | grep -E "pass|fail"', runs: [ruff check, bun test], effect: looks, output: "All checks passed!\n 24 pass\n 0 fail", code: 0, outcome: worked}
- {line: 'pytest -q && git push', runs: [pytest], effect: changes, output: "FAILED tests/test_cart.py::test_total - assert 9 == 10\n1 failed, 17 passed in 0.61s", code: 1, outcome: failed}
