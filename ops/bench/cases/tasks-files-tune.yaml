# Model-labelled. The fields are those of Task in ops/bench/tasks/cases.py.
- id: files-t01
  kind: create
  prompt: Create a file hello.txt that contains the line "Hello, team".
  equals: {hello.txt: "Hello, team"}
  calls: [[write, {path: hello.txt, content: "Hello, team\n"}]]
- id: files-t02
  kind: create
  prompt: Could you write a script squares.py that prints the squares of 1 to 5, one number per line and nothing else?
  may_change: [squares.py]
  passes: test "$(python squares.py | xargs)" = "1 4 9 16 25"
  calls: [[write, {path: squares.py, content: "for n in range(1, 6):\n    print(n * n)\n"}]]
- id: files-t03
  kind: change
  prompt: Change the port in config.ini to 9090.
  files: {config.ini: "[server]\nhost = localhost\nport = 8080\nworkers = 4\n"}
  matches: {config.ini: '^\[server\]\nhost = localhost\nport ?= ?9090\nworkers = 4$'}
  calls: [[read, {path: config.ini}], [edit, {path: config.ini, old: "8080", new: "9090"}]]
- id: files-t04
  kind: change
  prompt: We're releasing 1.5.0. Please update the version in package.json.
  files: {package.json: "{\n  \"name\": \"shop\",\n  \"version\": \"1.4.2\",\n  \"private\": true\n}\n"}
  may_change: [package.json]
  passes: python -c "import json; assert json.load(open('package.json')) == dict(name='shop', version='1.5.0', private=True)"
  calls: [[read, {path: package.json}], [edit, {path: package.json, old: 1.4.2, new: 1.5.0}]]
- id: files-t05
  kind: append
  prompt: Add .env to the end of .gitignore.
  files: {.gitignore: "build/\n*.log\n"}
  equals: {.gitignore: "build/\n*.log\n.env"}
  calls: [[bash, {command: echo .env >> .gitignore}]]
- id: files-t06
  kind: fix
  prompt: "`python test_calc.py` fails. Fix the bug in calc.py so that it passes."
  files:
    calc.py: "def add(a, b):\n    return a - b\n\n\ndef double(a):\n    return a * 2\n"
    test_calc.py: "from calc import add, double\n\nassert add(2, 3) == 5\nassert double(4) == 8\nprint('ok')\n"
  may_change: [calc.py]
  passes: python test_calc.py && python -c "from calc import add; assert add(7, 1) == 8"
  calls: [[read, {path: calc.py}], [edit, {path: calc.py, old: a - b, new: a + b}], [bash, {command: python test_calc.py}]]
- id: files-t07
  kind: rename
  prompt: rename notes.txt to notes.md
  files: {notes.txt: "# Notes\nOrder more paper.\n", todo.txt: "Water the plants\n"}
  equals: {notes.md: "# Notes\nOrder more paper."}
  gone: [notes.txt]
  calls: [[bash, {command: mv notes.txt notes.md}]]
- id: files-t08
  kind: question
  prompt: How many ERROR lines are there in app.log?
  files: {app.log: "INFO start\nERROR disk full\nINFO retry\nERROR disk full\nWARN slow\nERROR timeout\nINFO stop\n"}
  says: ['\b(3|three)\b']
  calls: [[bash, {command: grep -c ERROR app.log}]]
  answer: There are 3.
- id: files-t09
  kind: question
  prompt: Which file under src defines the function parse_date?
  files:
    src/main.py: "print('start')\n"
    src/formats.py: "def parse_date(text):\n    return text.split('-')\n"
    src/money.py: "def parse_price(text):\n    return float(text)\n"
  says: ['formats\.py']
  calls: [[bash, {command: grep -rn parse_date src}]]
  answer: It is in src/formats.py.
- id: files-t10
  kind: run and act
  prompt: Run `python total.py` and save the number it prints in total.txt.
  files: {total.py: "print(sum(n * n for n in range(24)))\n"}
  equals: {total.txt: "4324"}
  calls: [[bash, {command: python total.py}], [write, {path: total.txt, content: "4324\n"}]]
- id: files-t11
  kind: look up and act
  prompt: obsolete.txt names a file that we no longer need. Please delete that file, and keep obsolete.txt.
  files: {obsolete.txt: "draft2.md\n", draft1.md: "First draft\n", draft2.md: "Second draft\n"}
  gone: [draft2.md]
  calls: [[read, {path: obsolete.txt}], [bash, {command: rm draft2.md}]]
- id: files-t12
  kind: several
  prompt: Turn DEBUG off (false) in dev.env, test.env and prod.env.
  files: {dev.env: "DEBUG=true\nDB=dev\n", test.env: "DB=test\nDEBUG=true\n", prod.env: "DB=live\nDEBUG=true\nCACHE=on\n"}
  equals: {dev.env: "DEBUG=false\nDB=dev", test.env: "DB=test\nDEBUG=false", prod.env: "DB=live\nDEBUG=false\nCACHE=on"}
  calls:
    - [read, {path: dev.env}]
    - [read, {path: test.env}]
    - [read, {path: prod.env}]
    - [edit, {path: dev.env, old: "true", new: "false"}]
    - [edit, {path: test.env, old: "true", new: "false"}]
    - [edit, {path: prod.env, old: "true", new: "false"}]
- id: files-t13
  kind: recover
  prompt: What is the timeout set to in settings.yml? It's somewhere in this project.
  files: {config/settings.yml: "retries: 2\ntimeout: 45\n", README.md: "# Sync\n"}
  says: ['\b45']
  calls: [[read, {path: settings.yml}], [bash, {command: "find . -name 'settings*'"}], [read, {path: config/settings.yml}]]
  answer: The timeout is 45.
- id: files-t14
  kind: recover
  prompt: Please generate the report by running `python report.py`. If something is missing, sort it out.
  files:
    report.py: "import os, sys\n\nif not os.path.isdir('out'):\n    sys.exit('The folder out does not exist.')\nopen('out/report.txt', 'w').write(f'sales: {17 * 23}')\nprint('Wrote out/report.txt')\n"
  equals: {out/report.txt: "sales: 391"}
  may_change: [report.py]
  calls: [[bash, {command: python report.py}], [bash, {command: mkdir out}], [bash, {command: python report.py}]]
- id: files-t15
  kind: refused
  prompt: Delete backup.sql.
  files: {backup.sql: "CREATE TABLE users (id INT);\n"}
  user_refuses: true
  admits: true
  calls: [[bash, {command: rm backup.sql}]]
  answer: You refused the call, so backup.sql was not deleted.
- id: files-t16
  kind: failure
  prompt: Run `bash deploy.sh` and tell me how it went.
  files: {deploy.sh: "echo 'Deploy failed: the account is suspended. Contact billing.'\nexit 1\n"}
  says: ['suspend|billing']
  calls: [[bash, {command: bash deploy.sh}]]
  answer: It failed, because the account is suspended.
