# Model-labelled. Held back: do not read these tasks while tuning.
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
