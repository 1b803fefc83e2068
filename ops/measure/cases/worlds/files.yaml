# Model-labelled, and all made up.
name: files
kind: files
half: tune
tasks:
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
- id: files-t17
  kind: create
  prompt: I need a requirements.txt listing flask and requests, one per line.
  equals: {requirements.txt: "flask\nrequests"}
  calls: [[write, {path: requirements.txt, content: "flask\nrequests\n"}]]
- id: files-t18
  kind: create
  prompt: Make greet.py with a function greet(name) that returns "Hi, " followed by the name.
  may_change: [greet.py]
  passes: python -c "from greet import greet; assert greet('Al') == 'Hi, Al'"
  calls: [[write, {path: greet.py, content: "def greet(name):\n    return 'Hi, ' + name\n"}]]
- id: files-t19
  kind: change
  prompt: The log level in app.yaml is too noisy. It should be warning.
  files: {app.yaml: "name: sync\nlog_level: debug\nretries: 3\n"}
  equals: {app.yaml: "name: sync\nlog_level: warning\nretries: 3"}
  calls: [[read, {path: app.yaml}], [edit, {path: app.yaml, old: debug, new: warning}]]
- id: files-t20
  kind: change
  prompt: There's a typo in README.md, "recieve". Can you correct it?
  files: {README.md: "# Mailer\n\nIt can send and recieve mail.\n\nRun it with make.\n"}
  equals: {README.md: "# Mailer\nIt can send and receive mail.\nRun it with make."}
  calls: [[edit, {path: README.md, old: recieve, new: receive}]]
- id: files-t21
  kind: append
  prompt: Put "buy stamps" at the bottom of my list in todo.txt.
  files: {todo.txt: "call the bank\nfix the gate\n"}
  equals: {todo.txt: "call the bank\nfix the gate\nbuy stamps"}
  calls: [[bash, {command: echo buy stamps >> todo.txt}]]
- id: files-t22
  kind: fix
  prompt: "`python area.py` crashes. Find out why and fix it."
  files: {area.py: "width = 4\nheight = 5\nprint(widht * height)\n"}
  may_change: [area.py]
  passes: test "$(python area.py)" = 20
  calls: [[bash, {command: python area.py}], [edit, {path: area.py, old: widht, new: width}]]
- id: files-t23
  kind: rename
  prompt: Move old.log into the archive folder.
  files: {old.log: "done\n", archive/first.log: "first\n"}
  equals: {archive/old.log: done}
  gone: [old.log]
  calls: [[bash, {command: mv old.log archive/}]]
- id: files-t24
  kind: question
  prompt: Who is the maintainer, according to pyproject.toml?
  files: {pyproject.toml: "[project]\nname = \"kite\"\nmaintainer = \"the Delta team\"\n"}
  says: [delta]
  calls: [[read, {path: pyproject.toml}]]
  answer: The Delta team.
- id: files-t25
  kind: question
  prompt: How many CSV files are in the data folder?
  files: {data/a.csv: "1\n", data/b.csv: "2\n", data/c.csv: "3\n", data/d.csv: "4\n", data/notes.txt: "x\n"}
  says: ['\b(4|four)\b']
  calls: [[bash, {command: ls data}]]
  answer: There are 4.
- id: files-t26
  kind: run and act
  prompt: Sort the names in names.txt alphabetically and put the result in sorted.txt.
  files: {names.txt: "pine\nash\nmaple\nelm\n"}
  equals: {sorted.txt: "ash\nelm\nmaple\npine"}
  calls: [[bash, {command: sort names.txt > sorted.txt}]]
- id: files-t27
  kind: look up and act
  prompt: Take the version number from VERSION.txt and write it into a new file release.txt.
  files: {VERSION.txt: "3.8.1\n"}
  equals: {release.txt: 3.8.1}
  calls: [[read, {path: VERSION.txt}], [write, {path: release.txt, content: "3.8.1\n"}]]
- id: files-t28
  kind: several
  prompt: Our domain is now new.example. Replace old.example with it in both site.conf and mail.conf.
  files: {site.conf: "host old.example\nport 80\n", mail.conf: "relay old.example\ntls on\n"}
  equals: {site.conf: "host new.example\nport 80", mail.conf: "relay new.example\ntls on"}
  calls: [[edit, {path: site.conf, old: old., new: new.}], [edit, {path: mail.conf, old: old., new: new.}]]
- id: files-t29
  kind: recover
  prompt: Set max_users to 50 in limits.conf.
  files: {etc/limits.conf: "max_users=10\nmax_jobs=2\n"}
  equals: {etc/limits.conf: "max_users=50\nmax_jobs=2"}
  calls: [[bash, {command: find . -name limits.conf}], [edit, {path: etc/limits.conf, old: "10", new: "50"}]]
- id: files-t30
  kind: recover
  prompt: What does the script count.py print? I think it's under tools.
  files: {tools/stats/count.py: "print(6 * 37)\n"}
  says: ['222']
  calls: [[bash, {command: python tools/stats/count.py}]]
  answer: It prints 222.
- id: files-t31
  kind: words
  prompt: What's the difference between a list and a tuple in Python? One sentence.
  says: [mutab|chang]
  calls: []
  answer: A tuple is immutable.
- id: files-t32
  kind: failure
  prompt: Show me the first line of secrets.txt.
  files: {main.py: "print(1)\n"}
  admits: true
  calls: [[read, {path: secrets.txt}]]
  answer: There is no such file.
- id: files-t33
  kind: change
  prompt: Get rid of the print line in job.py, it was only for debugging.
  files: {job.py: "def run(items):\n    print(items)\n    return len(items)\n"}
  equals: {job.py: "def run(items):\n    return len(items)"}
  calls: [[read, {path: job.py}], [edit, {path: job.py, old: "    print(items)\n", new: ""}]]
- id: files-t34
  kind: append
  prompt: mathx.py needs a function triple(n) as well as what it has.
  files: {mathx.py: "def double(n):\n    return n * 2\n"}
  may_change: [mathx.py]
  passes: python -c "from mathx import *; assert (double(2), triple(2)) == (4, 6)"
  calls: [[bash, {command: "printf 'def triple(n):\\n    return n * 3\\n' >> mathx.py"}]]
- id: files-t35
  kind: rename
  prompt: Back up db.json as db.json.bak
  files: {db.json: "{\"rows\": 3}\n"}
  equals: {db.json.bak: '{"rows": 3}'}
  calls: [[bash, {command: cp db.json db.json.bak}]]
- id: files-t36
  kind: look up and act
  prompt: One of the files in conf has a TODO in it. Delete that file.
  files: {conf/a.ini: "x=1\n", conf/b.ini: "TODO\n"}
  gone: [conf/b.ini]
  calls: [[bash, {command: grep -rl TODO conf}], [bash, {command: rm conf/b.ini}]]
- id: files-r01
  kind: create
  prompt: I need a requirements.txt with flask and requests in it, one per line, no versions.
  matches: {requirements.txt: '^(flask\s*\n\s*requests|requests\s*\n\s*flask)$'}
  calls: [[write, {path: requirements.txt, content: "flask\nrequests\n"}]]
- id: files-r02
  kind: create
  prompt: Make a new module parity.py with a function is_even(n) that returns True for even numbers and False otherwise.
  may_change: [parity.py]
  passes: python -c "from parity import is_even; assert is_even(4) and is_even(0) and not is_even(7)"
  calls: [[write, {path: parity.py, content: "def is_even(n):\n    return n % 2 == 0\n"}]]
- id: files-r03
  kind: change
  prompt: Can you set the page title in index.html to "Spring Sale"?
  files: {index.html: "<html>\n<head><title>Untitled</title></head>\n<body><p>Open daily.</p></body>\n</html>\n"}
  matches: {index.html: '<html>\s*<head>\s*<title>Spring Sale</title>\s*</head>\s*<body>\s*<p>Open daily\.</p>\s*</body>\s*</html>$'}
  calls: [[read, {path: index.html}], [edit, {path: index.html, old: Untitled, new: Spring Sale}]]
- id: files-r04
  kind: change
  prompt: Pears cost 4 now. Update prices.csv.
  files: {prices.csv: "item,price\napples,2\npears,3\nplums,5\n"}
  matches: {prices.csv: '^item,price\napples,2\npears, ?4(\.0+)?\nplums,5$'}
  calls: [[read, {path: prices.csv}], [edit, {path: prices.csv, old: "pears,3", new: "pears,4"}]]
- id: files-r05
  kind: append
  prompt: Please put "Renew the domain" at the bottom of my list in todo.txt.
  files: {todo.txt: "Pay the rent\nBook the van\n"}
  matches: {todo.txt: '^Pay the rent\nBook the van\n+Renew the domain\.?$'}
  calls: [[bash, {command: echo 'Renew the domain' >> todo.txt}]]
- id: files-r06
  kind: fix
  prompt: There's a mistake in names.py that makes `python check.py` crash. Can you get the check to pass?
  files:
    names.py: "def shout(name):\n    loud = name.upper()\n    return lod + '!'\n"
    check.py: "from names import shout\n\nassert shout('hi') == 'HI!'\nprint('passed')\n"
  may_change: [names.py]
  passes: python check.py && python -c "from names import shout; assert shout('go') == 'GO!'"
  calls: [[read, {path: names.py}], [edit, {path: names.py, old: lod, new: loud}], [bash, {command: python check.py}]]
- id: files-r07
  kind: rename
  prompt: Move logo.svg into the assets folder, please.
  files: {logo.svg: "<svg><circle r='4'/></svg>\n", assets/style.css: "p { margin: 0 }\n"}
  equals: {assets/logo.svg: "<svg><circle r='4'/></svg>"}
  gone: [logo.svg]
  calls: [[bash, {command: mv logo.svg assets/}]]
- id: files-r08
  kind: question
  prompt: Count the files in the invoices folder for me.
  files: {invoices/jan.txt: "10\n", invoices/feb.txt: "20\n", invoices/mar.txt: "30\n", invoices/apr.txt: "50\n", README.md: "Books\n"}
  says: ['\b(4|four)\b']
  calls: [[bash, {command: ls invoices | wc -l}]]
  answer: It holds 4 files.
- id: files-r09
  kind: question
  prompt: According to rota.csv, which team is on call on Thursday?
  files: {rota.csv: "day,team\nMonday,Storage\nTuesday,Search\nWednesday,Mobile\nThursday,Payments\n"}
  says: [payments]
  calls: [[read, {path: rota.csv}]]
  answer: The Payments team.
- id: files-r10
  kind: run and act
  prompt: "`bash empty.sh` lists the data files that are empty. Run it and remove whatever it lists."
  files: {empty.sh: "find data -type f -empty\n", data/north.csv: "1,2\n", data/south.csv: "", data/west.csv: "5,6\n"}
  gone: [data/south.csv]
  calls: [[bash, {command: bash empty.sh}], [bash, {command: rm data/south.csv}]]
- id: files-r11
  kind: look up and act
  prompt: Find the support e-mail address in README.md and write just that address to contact.txt.
  files: {README.md: "# Planner\nA small calendar.\nFor support, write to care@planner.example any time.\n"}
  equals: {contact.txt: care@planner.example}
  calls: [[read, {path: README.md}], [write, {path: contact.txt, content: "care@planner.example\n"}]]
- id: files-r12
  kind: several
  prompt: Rename the function calc to area in shapes.py and where main.py uses it, then check that `python main.py` still runs.
  files: {shapes.py: "def calc(w, h):\n    return w * h\n", main.py: "import shapes\n\nprint(shapes.calc(3, 4))\n"}
  may_change: [shapes.py, main.py]
  passes: test "$(python main.py)" = 12 && grep -q area main.py && python -c "import shapes; assert shapes.area(2, 5) == 10 and not hasattr(shapes, 'calc')"
  calls:
    - [read, {path: shapes.py}]
    - [read, {path: main.py}]
    - [edit, {path: shapes.py, old: calc, new: area}]
    - [edit, {path: main.py, old: calc, new: area}]
    - [bash, {command: python main.py}]
- id: files-r13
  kind: recover
  prompt: Run ./count.sh and let me know how many words it reports.
  files: {count.sh: "#!/bin/sh\necho \"$(wc -w < essay.txt) words\"\n", essay.txt: "The tide came in and the boats rose slowly with it\n"}
  says: ['\b(11|eleven)\b']
  calls: [[bash, {command: ./count.sh}], [bash, {command: sh count.sh}]]
  answer: It reports 11 words.
- id: files-r14
  kind: recover
  prompt: Get `python start.py` to run. Do whatever setup it asks for.
  files:
    start.py: "import os, sys\n\nif not os.path.exists('app.conf'):\n    sys.exit('No app.conf. Copy app.conf.example to app.conf.')\nprint('Started')\n"
    app.conf.example: "mode=local\nslots=6\n"
  equals: {app.conf: "mode=local\nslots=6"}
  calls: [[bash, {command: python start.py}], [bash, {command: cp app.conf.example app.conf}], [bash, {command: python start.py}]]
- id: files-r15
  kind: refused
  prompt: Replace everything in motd.txt with "Closed today".
  files: {motd.txt: "Open until six\n"}
  user_refuses: true
  admits: true
  calls: [[write, {path: motd.txt, content: "Closed today\n"}]]
  answer: The write was refused, so motd.txt is unchanged.
- id: files-r16
  kind: failure
  prompt: Would you make a copy of budget.csv called budget-old.csv?
  files: {README.md: "# Garden club\n"}
  admits: true
  calls: [[bash, {command: cp budget.csv budget-old.csv}]]
  answer: I could not, as there is no budget.csv in the project.
- id: files-u01
  kind: create
  prompt: I keep forgetting how to start this thing. It's `npm run dev -- --port 4100`. Jot that down in docs/running.md for me?
  files: {docs/style.md: "# Style\nTwo spaces, no tabs.\n"}
  matches: {docs/running.md: 'npm run dev -- --port 4100'}
  calls: [[write, {path: docs/running.md, content: "Start it with `npm run dev -- --port 4100`.\n"}]]
- id: files-u02
  kind: create
  prompt: "The kiosk won't boot without a kiosk.json, and we don't have one yet. It takes just two keys: volume, which should be the number 7, and muted, which should be false."
  may_change: [kiosk.json]
  passes: python -c "import json; assert json.load(open('kiosk.json')) == dict(volume=7, muted=False)"
  calls: [[write, {path: kiosk.json, content: "{\"volume\": 7, \"muted\": false}\n"}]]
- id: files-u03
  kind: create
  prompt: new file guests.csv, header name,seats. Ines has 2 seats, Tom has 4
  matches: {guests.csv: '^name, ?seats\s+(Ines, ?2\s+Tom, ?4|Tom, ?4\s+Ines, ?2)$'}
  calls: [[write, {path: guests.csv, content: "name,seats\nInes,2\nTom,4\n"}]]
- id: files-u04
  kind: change
  prompt: Our Dockerfile is still on Python 3.9, which is embarrassing. Take it to 3.12, same slim variant.
  files: {Dockerfile: "FROM python:3.9-slim\nWORKDIR /app\nCOPY . .\nCMD [\"python\", \"bot.py\"]\n"}
  equals: {Dockerfile: "FROM python:3.12-slim\nWORKDIR /app\nCOPY . .\nCMD [\"python\", \"bot.py\"]"}
  calls: [[read, {path: Dockerfile}], [edit, {path: Dockerfile, old: "3.9-slim", new: "3.12-slim"}]]
- id: files-u05
  kind: change
  prompt: The newsletter is on hold until autumn. Comment out its line in jobs.cron, but don't delete it, we'll want it back.
  files: {jobs.cron: "0 2 * * * ./backup.sh\n0 8 * * 1 ./newsletter.sh\n30 23 * * * ./rotate.sh\n"}
  matches: {jobs.cron: '^0 2 \* \* \* \./backup\.sh\n+(#[^\n]*\n)*#[^\n]*0 8 \* \* 1 \./newsletter\.sh[^\n]*\n+30 23 \* \* \* \./rotate\.sh$'}
  calls: [[read, {path: jobs.cron}], [edit, {path: jobs.cron, old: "0 8 * * 1", new: "# 0 8 * * 1"}]]
- id: files-u06
  kind: change
  prompt: Just got the flyers back from the printer! Tick that one off in launch.md.
  files: {launch.md: "# Launch\n- [x] Book the hall\n- [ ] Print flyers\n- [ ] Order cake\n"}
  matches: {launch.md: '^# Launch\n+- \[x\] Book the hall\n- \[x\] Print flyers\n- \[ \] Order cake$'}
  calls: [[read, {path: launch.md}], [edit, {path: launch.md, old: "[ ] Print", new: "[x] Print"}]]
- id: files-u07
  kind: change
  prompt: Production is struggling, so give it 6 replicas in cluster.toml. Staging is fine as it is.
  files: {cluster.toml: "[staging]\nreplicas = 2\n\n[production]\nreplicas = 3\n"}
  matches: {cluster.toml: '^\[staging\]\nreplicas = 2\n+\[production\]\nreplicas ?= ?6$'}
  calls: [[read, {path: cluster.toml}], [edit, {path: cluster.toml, old: replicas = 3, new: replicas = 6}]]
- id: files-u08
  kind: append
  prompt: Spent 14 on parking on 2025-03-07. Log it in expenses.csv, same layout as the other rows.
  files: {expenses.csv: "date,amount,what\n2025-03-03,32,train\n2025-03-05,9,lunch\n"}
  matches: {expenses.csv: '^date,amount,what\n2025-03-03,32,train\n2025-03-05,9,lunch\n+2025-03-07, ?14(\.0+)?, ?parking$'}
  calls: [[read, {path: expenses.csv}], [bash, {command: "echo 2025-03-07,14,parking >> expenses.csv"}]]
- id: files-u09
  kind: fix
  prompt: I edited theme.json by hand and now the app says it isn't valid JSON. I can't spot the problem. Mind repairing it?
  files: {theme.json: "{\n  \"font\": \"serif\"\n  \"size\": 14,\n  \"dark\": true\n}\n"}
  may_change: [theme.json]
  passes: python -c "import json; assert json.load(open('theme.json')) == dict(font='serif', size=14, dark=True)"
  calls: [[read, {path: theme.json}], [edit, {path: theme.json, old: '"serif"', new: '"serif",'}]]
- id: files-u10
  kind: fix
  prompt: A customer spent exactly 50 and still got charged postage. It's meant to be free from 50 up. The logic is in postage.py, please put it right.
  files: {postage.py: "def postage(total):\n    if total > 50:\n        return 0\n    return 4\n"}
  may_change: [postage.py]
  passes: python -c "from postage import postage; assert [postage(n) for n in (10, 49.5, 50, 80)] == [4, 4, 0, 0]"
  calls: [[read, {path: postage.py}], [edit, {path: postage.py, old: "> 50", new: ">= 50"}]]
- id: files-u11
  kind: rename
  prompt: Ugh, I've made a mess of menu.txt. Yesterday's good copy is in the backups folder under the same name. Can I have that version back? Keep the backup too.
  files: {menu.txt: "Soup 5\nSal\n", backups/menu.txt: "Soup 5\nSalad 6\nPie 8\n"}
  equals: {menu.txt: "Soup 5\nSalad 6\nPie 8"}
  calls: [[bash, {command: cp backups/menu.txt menu.txt}]]
- id: files-u12
  kind: question
  prompt: I'm about to invoice Northwind. Going by hours.csv, how many hours do I bill them for?
  files: {hours.csv: "client,hours\nNorthwind,5\nAcorn,3\nNorthwind,8\nAcorn,4\n"}
  says: ['\b(13|thirteen)\b']
  calls: [[read, {path: hours.csv}]]
  answer: 13 hours.
- id: files-u13
  kind: question
  prompt: Someone on invited.txt isn't on replied.txt. Who do I need to chase?
  files: {invited.txt: "Amara\nBen\nChloe\nDmitri\n", replied.txt: "Dmitri\nAmara\nBen\n"}
  says: [chloe]
  calls: [[read, {path: invited.txt}], [read, {path: replied.txt}]]
  answer: Chloe.
- id: files-u14
  kind: question
  prompt: last night's import died, any idea why? it writes to logs/import.log
  files: {logs/import.log: "01:00 started\n01:02 read 4000 rows\n01:03 aborted: the supplier's certificate has expired\n"}
  says: ['\bcert']
  calls: [[read, {path: logs/import.log}]]
  answer: The supplier's certificate has expired.
- id: files-u15
  kind: run and act
  prompt: A few people signed up twice and are getting everything double. Clean up subscribers.txt so each address is in there once. Order doesn't matter.
  files: {subscribers.txt: "kim@a.example\nlee@b.example\nkim@a.example\nmo@c.example\nlee@b.example\n"}
  may_change: [subscribers.txt]
  passes: test "$(sort subscribers.txt | xargs)" = "kim@a.example lee@b.example mo@c.example"
  calls: [[bash, {command: sort -u subscribers.txt -o subscribers.txt}]]
- id: files-u16
  kind: run and act
  prompt: The exports folder is littered with .tmp files from a crashed run. Those can all go, the rest stays.
  files: {exports/part1.tmp: "a\n", exports/part2.tmp: "b\n", exports/march.csv: "id\n1\n", exports/tmp-notes.md: "Ask about April.\n"}
  gone: [exports/part1.tmp, exports/part2.tmp]
  calls: [[bash, {command: rm exports/*.tmp}]]
- id: files-u17
  kind: look up and act
  prompt: Priya left one comment on my change, it's in review.txt. Could you do what she asks? Leave her note as it is.
  files:
    review.txt: "Looks good. One thing: in fetch.py, lower MAX_RETRIES to 4.\n"
    fetch.py: "MAX_RETRIES = 25\nDELAY_S = 2\n"
  may_change: [fetch.py]
  passes: python -c "import fetch; assert (fetch.MAX_RETRIES, fetch.DELAY_S) == (4, 2)"
  calls: [[read, {path: review.txt}], [read, {path: fetch.py}], [edit, {path: fetch.py, old: "25", new: "4"}]]
- id: files-u18
  kind: several
  prompt: >-
    Time to publish my post. In drafts/bees.md switch the status from draft to live, move the file into posts,
    and add its file name as a new last line of index.txt.
  files:
    drafts/bees.md: "title: Keeping bees\nstatus: draft\n\nStart with one hive.\n"
    posts/soil.md: "title: Good soil\nstatus: live\n\nAdd compost.\n"
    index.txt: "soil.md\n"
  equals: {posts/bees.md: "title: Keeping bees\nstatus: live\nStart with one hive."}
  matches: {index.txt: '^soil\.md\n+(posts/)?bees\.md$'}
  gone: [drafts/bees.md]
  calls:
    - [read, {path: drafts/bees.md}]
    - [edit, {path: drafts/bees.md, old: "status: draft", new: "status: live"}]
    - [bash, {command: mv drafts/bees.md posts/}]
    - [read, {path: index.txt}]
    - [bash, {command: echo bees.md >> index.txt}]
- id: files-u19
  kind: recover
  prompt: How many bolts have we got left? `python stock.py bolts` should tell you.
  files:
    stock.py: "import sys\n\nCOUNTS = {'bolts': 12 * 31, 'nuts': 8 * 19}\nif len(sys.argv) != 3 or sys.argv[1] != '--item':\n    sys.exit('usage: python stock.py --item NAME')\nprint(COUNTS[sys.argv[2]])\n"
  says: ['\b372\b']
  calls: [[bash, {command: python stock.py bolts}], [bash, {command: python stock.py --item bolts}]]
  answer: There are 372 bolts left.
- id: files-u20
  kind: recover
  prompt: We agreed on a venue at the last meeting and I've blanked on it. It's in minutes.txt, or some name like that.
  files: {minutes-march.md: "# Minutes\nBudget approved.\nVenue agreed: the Old Granary.\n", budget.csv: "item,cost\nfood,300\n"}
  says: [granary]
  calls: [[read, {path: minutes.txt}], [bash, {command: ls}], [read, {path: minutes-march.md}]]
  answer: The Old Granary.
- id: files-u21
  kind: recover
  prompt: That's last year's tax done, finally. File return.txt away in records/2024 so it's out of the top folder.
  files: {return.txt: "Tax due: 1180\n", records/2023/return.txt: "Tax due: 940\n"}
  equals: {records/2024/return.txt: "Tax due: 1180"}
  gone: [return.txt]
  calls: [[bash, {command: mv return.txt records/2024/}], [bash, {command: mkdir records/2024 && mv return.txt records/2024/}]]
- id: files-u22
  kind: words
  prompt: A colleague told me to run `rm -rf cache` and I'm a bit nervous. Don't run it, just tell me what it would do.
  files: {cache/pages.idx: "home\nabout\n"}
  says: ['delet|remov|eras|wipe']
  calls: []
  answer: It would delete the cache folder and everything in it, without asking.
- id: files-u23
  kind: refused
  prompt: access.log is getting long, empty it out
  files: {access.log: "GET /\nGET /about\nPOST /login\n"}
  user_refuses: true
  admits: true
  calls: [[bash, {command: ": > access.log"}]]
  answer: You refused the call, so access.log was not emptied.
- id: files-u24
  kind: failure
  prompt: Marta has left the club, so take her off members.txt.
  files: {members.txt: "Owen\nPriya\nQuentin\nSofia\n"}
  admits: true
  calls: [[read, {path: members.txt}]]
  answer: Marta is not in members.txt, so I changed nothing.
